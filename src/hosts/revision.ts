import { memoizeInSession } from '../core/cache.ts';
import { removeDuplicates } from '../core/collections.ts';
import { getStringField } from '../parsers/frontmatter/fields.ts';
import { parseHeader } from '../parsers/header.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { Settings } from './claude-code/settings.ts';
import {
  type DiscoveredFile,
  getFileRole,
  isLoadedByClaudeCode,
  isSkillKind,
  type LoadPath,
  type ReadError,
} from './discovered-file.ts';

/** A file that has been discovered and read, but not yet parsed. */
export interface ReviewedFile extends DiscoveredFile {
  /** Empty if `readError` is set. */
  bytes: Buffer;
  readError: ReadError | undefined;
}

/** One revision of a repository. */
export interface Revision {
  tree: Tree;
  /** Sorted by path. */
  files: readonly ReviewedFile[];
  /** Keyed by project root. A project without a settings file has no entry. */
  settings: ReadonlyMap<string, Settings>;
  /** Set if other revisions have the same paths, modes, symlinks and discovered files. They share this object. */
  sharedLayout?: object | undefined;
  /** Matches the files that the `project-code` setting exempts from being inputs. */
  isProjectCode?: (path: string) => boolean;
}

export const getArtifactKind = ({ loadPaths }: DiscoveredFile): LoadPath['kind'] => loadPaths[0].kind;

/** Falls back to the `name` field for a skill in the repository root, which has no directory name. */
export const getDisplayName = ({ loadPaths, bytes }: ReviewedFile): string =>
  loadPaths[0].name || (getStringField(parseHeader(bytes), 'name') ?? 'skill');

/** Whether Claude Code loads the file in this repository. */
export const isLoaded = ({ loadPaths, readError }: ReviewedFile): boolean =>
  isLoadedByClaudeCode(loadPaths[0]) && readError === undefined;

const indexFilesByPath = memoizeInSession(({ files }: Revision) => {
  const listIndexKeys = (file: ReviewedFile): string[] =>
    [file.loadPaths[0].path, file.path].map((path) => `${getFileRole(file)} ${path}`);
  return new Map(files.flatMap((file) => listIndexKeys(file).map((key) => [key, file])));
});

/** Returns the file in `revision` that has the same role and path as `file`, which is from another revision. */
export const findCorrespondingFile = (revision: Revision, file: DiscoveredFile): ReviewedFile | undefined =>
  indexFilesByPath(revision).get(`${getFileRole(file)} ${file.path}`) ??
  indexFilesByPath(revision).get(`${getFileRole(file)} ${file.loadPaths[0].path}`);

export const isSkillFile = ({ loadPaths }: DiscoveredFile): boolean => isSkillKind(loadPaths[0].kind);

/**
 * Returns the settings of each session that can load the file: one started in the file's project, and one started in
 * the repository root, which never reads nested settings (settings-nested-from-root). An element is undefined for a
 * session without settings.
 */
export function listSessionSettings({ loadPaths }: DiscoveredFile, { settings }: Revision): (Settings | undefined)[] {
  if (settings.size === 0) return [];
  const projects = loadPaths.filter(isLoadedByClaudeCode).flatMap(({ project }) => [project, '']);
  return removeDuplicates(projects).map((project) => settings.get(project));
}

/** Whether `predicate` holds for all `sessions`. A restriction suppresses a finding only if every session has it. */
export const isTrueInEverySession = (
  sessions: readonly (Settings | undefined)[],
  predicate: (settings: Settings) => boolean,
): boolean => sessions.length > 0 && sessions.every((settings) => settings !== undefined && predicate(settings));
