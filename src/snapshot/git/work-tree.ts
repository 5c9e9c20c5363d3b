// Lists a git work tree: the index, and what differs from it on disk.
import fs from 'node:fs';
import { RunError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { getDirname } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { createDiskSnapshot, findFileStats, hasExecuteBit, readDiskEntry } from '../disk.ts';
import { computeBlobId, createGitEntry, type Snapshot, type SnapshotEntry } from '../snapshot.ts';
import { createObjectSnapshot } from './objects.ts';
import { runGit, runGitSync } from './process.ts';

/** git's warning for an unreadable directory that may contain a file to review. */
const UNREADABLE_DIRECTORY_WARNING = /could not open directory '((?:.*\/)?(?:\.claude|skills)\/.*)'/i;
const RELEVANT_CONFIG_KEYS = '^filter\\.|^core\\.(autocrlf|filemode|attributesfile)$';
const FALSE_VALUE = /^(?:false|no|off|0|)$/i;

export interface WorkTreeSettings {
  /** Config overrides that disable the filter programs that git would run to detect changes. */
  filterOverrides: [string, string][];
  /** git may convert a file even where the repository has no `.gitattributes`. */
  mayConvert: boolean;
  /** False on Windows, where the file system has no execute bit. */
  supportsFileMode: boolean;
}

export interface WorkTree {
  root: string;
  settings: WorkTreeSettings;
  entries: Map<string, SnapshotEntry>;
  /** Edited or untracked, so git has no object for them. */
  edited: Set<string>;
  untracked: Set<string>;
  /** Paths that a sparse checkout excludes. */
  notCheckedOut: Set<string>;
  /** Any object id. Its length identifies the repository's hash function. */
  sampleId: string | undefined;
}

function readWorkTreeSettings(root: string): WorkTreeSettings {
  const rows = runGitSync(root, ['config', '-z', '--get-regexp', RELEVANT_CONFIG_KEYS]);
  const values = new Map<string, string>();
  for (const row of rows?.split('\0').slice(0, -1) ?? []) {
    const [key = '', value = 'true'] = row.split('\n');
    values.set(key, value);
  }
  return {
    filterOverrides: [...values.keys()].filter((key) => key.startsWith('filter.')).map((key) => [key, '']),
    mayConvert: !FALSE_VALUE.test(values.get('core.autocrlf') ?? 'false') || values.has('core.attributesfile'),
    supportsFileMode: !FALSE_VALUE.test(values.get('core.filemode') ?? 'true'),
  };
}

/** Creates the entry for a file without a current object id. The `id` is computed lazily. */
function createEditedEntry({ root, entries, settings, sampleId }: WorkTree, path: string): SnapshotEntry | undefined {
  const file = `${root}/${path}`;
  const stats = findFileStats(file);
  // A name that is not UTF-8 cannot be opened, and is then reported as unreadable.
  if (!stats && file.includes('\uFFFD')) return createGitEntry('100644', 'unreadable');
  if (!stats || stats.isDirectory()) return undefined;
  const kind = stats.isSymbolicLink() ? 'symlink' : 'file';
  let id: string | undefined;
  const hashContent = (): string => {
    const content = readDiskEntry(file, kind, LIMITS.fileBytes);
    return typeof content === 'string' ? `${content}:${stats.size}:${stats.mtimeMs}` : computeBlobId(content, sampleId);
  };
  return {
    kind,
    executable:
      kind === 'file' && (settings.supportsFileMode ? hasExecuteBit(stats) : entries.get(path)?.executable === true),
    // A named pipe has no size, and must not be passed to git for reading.
    size: stats.isFile() ? stats.size : undefined,
    get id() {
      return (id ??= hashContent());
    },
  };
}

/** Updates the entry of `listedPath` from disk, or removes it if the file no longer exists. */
export function updateEntryFromDisk(workTree: WorkTree, listedPath: string): void {
  // Only a nested repository is listed with a trailing slash, and git would add it as a submodule.
  const isRepository = listedPath.endsWith('/');
  const path = isRepository ? listedPath.slice(0, -1) : listedPath;
  const entry = isRepository ? createGitEntry('160000', 'untracked') : createEditedEntry(workTree, path);
  if (entry) workTree.entries.set(path, entry);
  else workTree.entries.delete(path);
}

/** git still lists the files of a directory that a symlink has replaced. */
function removeEntriesUnderSymlinks(entries: Map<string, SnapshotEntry>): void {
  for (const path of entries.keys()) {
    for (let directory = getDirname(path); directory; directory = getDirname(directory)) {
      if (entries.get(directory)?.kind === 'symlink') entries.delete(path);
    }
  }
}

/** Files that match `forceIncludedPatterns` are listed even if git ignores them. */
export async function listWorkTree(root: string, forceIncludedPatterns: readonly string[] = []): Promise<WorkTree> {
  const settings = readWorkTreeSettings(root);
  const args = ['ls-files', '-z', '-v', '--stage', '--cached', '--modified', '--others', '--exclude-standard'];
  const exceptions = forceIncludedPatterns.map((pattern) => `--exclude=!${pattern}`);
  const { stdout, stderr } = await runGit(root, [...args, ...exceptions], { settings: settings.filterOverrides });
  const unreadableDirectory = UNREADABLE_DIRECTORY_WARNING.exec(stderr)?.[1];
  if (unreadableDirectory) {
    throw new RunError(
      `Cannot list ${quoteText(unreadableDirectory)}, which may contain a skill. Check its permissions.`,
    );
  }

  const entries = new Map<string, SnapshotEntry>();
  const [edited, untracked, notCheckedOut] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let sampleId: string | undefined;
  for (const row of stdout.split('\0').slice(0, -1)) {
    if (row.startsWith('?')) {
      untracked.add(row.slice(2));
      edited.add(row.slice(2));
      continue;
    }
    const tabIndex = row.indexOf('\t');
    const path = row.slice(tabIndex + 1);
    const entry = createGitEntry(row.slice(2, 8), row.slice(9, tabIndex - 2));
    entries.set(path, entry);
    sampleId ??= entry.id;
    if (row.startsWith('H') || entry.kind === 'submodule') continue;
    if (/^s/i.test(row) && !fs.existsSync(`${root}/${path}`)) notCheckedOut.add(path);
    else edited.add(path);
  }

  const workTree = { root, settings, entries, edited, untracked, notCheckedOut, sampleId };
  for (const path of edited) updateEntryFromDisk(workTree, path);
  if ([...edited].some((path) => entries.get(path)?.kind === 'symlink')) removeEntriesUnderSymlinks(entries);
  return workTree;
}

/** Reads files from disk, or from git's object store if a sparse checkout excludes them. */
export function createWorkTreeSnapshot({ root, entries, notCheckedOut }: WorkTree): Snapshot {
  const [disk, objects] = [createDiskSnapshot(root, entries), createObjectSnapshot(root, entries)];
  return {
    ...disk,
    async read(paths, maxBytes, visit) {
      const sparsePaths = paths.filter((path) => notCheckedOut.has(path));
      const diskPaths = paths.filter((path) => !notCheckedOut.has(path));
      await objects.read(sparsePaths, maxBytes, visit);
      await disk.read(diskPaths, maxBytes, visit);
    },
  };
}
