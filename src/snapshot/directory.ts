import glob from 'fast-glob';
import fs from 'node:fs';
import { relative, sep } from 'node:path';
import { getErrorMessage, RunError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { joinPath } from '../core/text/paths.ts';
import { quoteText } from '../core/text/strings.ts';
import { createDiskSnapshot, findFileStats, hasExecuteBit, readDiskEntry } from './disk.ts';
import type { Snapshot, SnapshotEntry } from './snapshot.ts';

const SYMLINK: SnapshotEntry = { kind: 'symlink', executable: false };
const SKIPPED_DIRECTORIES = new Set(['.git', '.venv', 'node_modules']);
const LINE_BREAK = /[\n\r\u2028\u2029]/;

/** Returns true for a relative `directory` in which `SKIPPED_DIRECTORIES` are listed too. */
type DirectoryPredicate = (directory: string) => boolean;

/** Reads the file mode lazily, since that takes one system call per file. */
class DiskFileEntry implements SnapshotEntry {
  private readonly file: string;
  readonly kind = 'file';

  constructor(file: string) {
    this.file = file;
  }

  get executable(): boolean {
    if (process.platform !== 'win32') return hasExecuteBit(findFileStats(this.file));
    // Windows has no execute bit, and Git Bash runs any file that starts with `#!`.
    return readDiskEntry(this.file, 'file', LIMITS.fileBytes).toString().startsWith('#!');
  }
}

/** Returns the children of `directory` that can contain a reviewed file, or none if it has been deleted. */
function readDirectory(directory: string, isSearched: () => boolean): fs.Dirent[] {
  let children: fs.Dirent[] = [];
  try {
    children = fs.readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
  return children.filter((child) => {
    if (LINE_BREAK.test(child.name) && (!child.isFile() || /\.md$/i.test(child.name))) {
      throw new Error(`${quoteText(child.name)} has a line break in its name`);
    }
    return !SKIPPED_DIRECTORIES.has(child.name) || isSearched();
  });
}

/** Lists the files and symlinks at or under `startPaths`. Follows a symlink only if it is a start path's directory. */
function listEntries(
  root: string,
  startPaths: readonly string[],
  isSearched: DirectoryPredicate,
): Map<string, SnapshotEntry> {
  const entries = new Map<string, SnapshotEntry>();
  const toRelativePath = (directory: string): string => relative(root, directory).replaceAll(sep, '/');
  // Pruning here saves fast-glob a second pattern match for every entry.
  const readdirSync = (directory: string): fs.Dirent[] => {
    const children = readDirectory(directory, () => isSearched(toRelativePath(directory)));
    // No glob matches a name with a line break.
    for (const { name } of children.filter((child) => LINE_BREAK.test(child.name))) {
      entries.set(joinPath(toRelativePath(directory), name), new DiskFileEntry(`${directory}/${name}`));
    }
    return children;
  };
  const patterns = startPaths.map((path) => {
    const literal = path && glob.escapePath(path);
    const isDirectory = fs.statSync(joinPath(root, path), { throwIfNoEntry: false })?.isDirectory();
    return isDirectory ? joinPath(literal, '**') : literal;
  });
  const matches = glob.sync(patterns, {
    cwd: root,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    objectMode: true,
    unique: false,
    fs: { readdirSync: readdirSync as unknown as glob.FileSystemAdapter['readdirSync'] },
  });
  for (const { path, dirent } of matches) {
    if (!dirent.isDirectory()) {
      entries.set(path, dirent.isSymbolicLink() ? SYMLINK : new DiskFileEntry(`${root}/${path}`));
    }
  }
  return entries;
}

/** Creates a snapshot of a directory that is not a git work tree. `includedPaths` restricts the traversal. */
export function createDirectorySnapshot(
  root: string,
  isSearched: DirectoryPredicate,
  includedPaths: readonly string[] = [''],
): Snapshot {
  try {
    return createDiskSnapshot(root, listEntries(root, includedPaths, isSearched));
  } catch (error) {
    throw new RunError(`Cannot list the files in ${quoteText(root)}: ${getErrorMessage(error)}.`);
  }
}
