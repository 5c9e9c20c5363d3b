import { RunError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { collectAncestorDirectories, joinPath } from '../core/text/paths.ts';
import { formatInteger, quoteText } from '../core/text/strings.ts';
import type { DiscoveredFile, UnresolvedEntry } from '../hosts/discovered-file.ts';
import type { Tree } from '../snapshot/tree.ts';

export interface SkillDirectory {
  /** Maps each skill-relative path to its resolved path. */
  files: Map<string, string>;
  /** The resolved directories whose files all belong to the skill. */
  directories: string[];
  /** Symlinks and submodules whose targets cannot be read. */
  unresolvedEntries: { name: string; path: string; kind: UnresolvedEntry }[];
  /** True if the entry count exceeds `LIMITS.filesPerSkill`, so `files` is incomplete. */
  isTruncated: boolean;
}

/**
 * The entries that belong to a skill at a repository or plugin root: the standard's directories and Codex's `agents`.
 */
const ROOT_SKILL_ENTRIES = new Set(['SKILL.md', 'scripts', 'references', 'assets', 'agents']);

/** Lists the contents of the directories from which a skill is loaded, following symlinks within the repository. */
export function listSkillDirectory(tree: Tree, { loadPaths }: DiscoveredFile): SkillDirectory {
  const skillDirectory: SkillDirectory = {
    files: new Map(),
    directories: [],
    unresolvedEntries: [],
    isTruncated: false,
  };
  const prefixByDirectory = new Map<string, string>();
  for (const { directory } of loadPaths) {
    // A second directory that only symlinks the SKILL.md may contain different files with the same names, so prefix
    // them.
    if (directory !== null && !prefixByDirectory.has(directory)) {
      prefixByDirectory.set(directory, prefixByDirectory.size === 0 ? '' : directory);
    }
  }
  const dedicatedDirectories = new Set(loadPaths.filter(({ isAtRoot }) => !isAtRoot).map(({ directory }) => directory));
  const rootDirectories = new Set(
    [...prefixByDirectory.keys()].filter((directory) => !dedicatedDirectories.has(directory)),
  );

  for (const [directory, prefix] of prefixByDirectory) {
    const isRoot = rootDirectories.has(directory);
    if (!isRoot) skillDirectory.directories.push(directory);
    for (const child of tree.listChildren(directory)) {
      if (isRoot && !ROOT_SKILL_ENTRIES.has(child)) continue;
      const resolvedPath = tree.resolvePath(joinPath(directory, child));
      const name = joinPath(prefix, child);
      if (resolvedPath.kind === 'file') skillDirectory.files.set(name, resolvedPath.path);
      else if (resolvedPath.kind !== 'directory') {
        skillDirectory.unresolvedEntries.push({ name, path: resolvedPath.path ?? name, kind: resolvedPath.kind });
      }
      // Subdirectories of a command's directory contain other commands, so only recurse for skills.
      else if (!prefixByDirectory.has(resolvedPath.path) && loadPaths[0].kind === 'skill') {
        prefixByDirectory.set(resolvedPath.path, name);
      }
    }
    skillDirectory.isTruncated =
      skillDirectory.files.size + skillDirectory.unresolvedEntries.length > LIMITS.filesPerSkill;
    if (skillDirectory.isTruncated) break;
  }
  return skillDirectory;
}

/**
 * Throws a `RunError` above `LIMITS.sharedFiles`. Through symlinks and nesting, many skills can each list the same
 * files.
 */
export function assertSharedFileLimit(tree: Tree, discoveredFiles: readonly DiscoveredFile[]): void {
  const symlinkAncestors = collectAncestorDirectories(tree.listSymlinks());
  const directories = discoveredFiles.flatMap(({ loadPaths }) => loadPaths[0].directory ?? []);
  const skillAncestors = collectAncestorDirectories(directories);
  const mayShareFiles = ({ loadPaths }: DiscoveredFile): boolean =>
    loadPaths.some(
      ({ directory }) => directory !== null && (symlinkAncestors.has(directory) || skillAncestors.has(directory)),
    );

  let fileCount = 0;
  for (const discoveredFile of discoveredFiles.filter(mayShareFiles)) {
    const { files, directories: subdirectories, unresolvedEntries } = listSkillDirectory(tree, discoveredFile);
    fileCount += files.size + subdirectories.length + unresolvedEntries.length;
    if (fileCount <= LIMITS.sharedFiles) continue;
    throw new RunError(
      `Skills such as ${quoteText(discoveredFile.path)} contain more than ${formatInteger(LIMITS.sharedFiles)} files in total, counting a file once for each skill that links to it. Link to smaller directories, or \`exclude\` those skills.`,
    );
  }
}
