// Reads the lock files of a revision, and links their entries to its skills.
import { LIMITS } from '../../core/limits.ts';
import { getBasename, getDirname, joinPath } from '../../core/text/paths.ts';
import type { Revision } from '../../hosts/revision.ts';
import type { FileContent } from '../../snapshot/snapshot.ts';
import { type ParsedLock, parseLockFile } from './lock-formats.ts';
import type { Source, SourceEntry, VendoredSkill } from './source.ts';

export interface LockFile extends ParsedLock {
  path: string;
  sources: Source[];
}

/** Installers derive a directory name from a skill's name in this way. */
const toDirectoryName = (name: string): string => name.toLowerCase().replace(/[^a-z\d._]+/g, '-');

/** Returns a lookup of the skills that `entry` installs. An installer can copy a skill to each host's directory. */
function createSkillLookup({ files }: Revision): (entry: SourceEntry, lockPath: string) => VendoredSkill[] {
  const skills = files.flatMap((file) =>
    file.loadPaths
      .filter(({ kind, directory }) => kind === 'skill' && directory)
      .map((loadPath) => ({ file, loadPath })),
  );
  const skillsByDirectory = Map.groupBy(skills, ({ loadPath }) => getDirname(loadPath.path));
  const skillsByName = Map.groupBy(skills, ({ loadPath: { project, path } }) =>
    joinPath(project, toDirectoryName(getBasename(getDirname(path)))),
  );
  return ({ kind, name, directory }, lockPath) => {
    const project = getDirname(lockPath);
    if (directory !== undefined) return skillsByDirectory.get(joinPath(project, directory)) ?? [];
    const matches = (kind === 'skill' && skillsByName.get(joinPath(project, toDirectoryName(name)))) || [];
    return matches.filter(({ file }, index) => matches.findIndex((match) => match.file === file) === index);
  };
}

/** Reads the lock files at those of `lockPaths` that exist in `revision`. */
export async function readLockFiles(revision: Revision, lockPaths: readonly string[]): Promise<LockFile[]> {
  const { tree } = revision;
  const paths = lockPaths.filter((path) => tree.snapshot.entries.has(path));
  const contents = new Map<string | undefined, FileContent>();
  const realPaths = new Set(paths.flatMap((path) => tree.resolveFile(path) ?? []));
  await tree.snapshot.read([...realPaths], LIMITS.fileBytes, (path, content) => contents.set(path, content));
  const listSkills = createSkillLookup(revision);
  return paths.map((path) => {
    const content = contents.get(tree.resolveFile(path)) ?? 'unreadable';
    if (typeof content === 'string') {
      const cause = content === 'too-large' ? 'it is too large' : 'it is not a readable file in this repository';
      return { path, text: '', entries: [], sources: [], error: { cause } };
    }
    const lock = parseLockFile(path, content);
    const sourceFile = { path, text: lock.text };
    const sources = lock.entries.flatMap((entry) => {
      const skills = listSkills(entry, path);
      return (skills.length > 0 ? skills : [undefined]).map((skill) => ({ ...entry, sourceFile, skill }));
    });
    return { ...lock, path, sources };
  });
}
