// Watches a project on disk. A client may have no watchers, or watch only a subdirectory of the project.
import fs from 'node:fs';
import path from 'node:path';
import { getDirname, joinPath } from '../core/text/paths.ts';

/** Linux has no native recursive watch, and Node's emulation would also watch every ignored file. */
const IS_RECURSIVE = process.platform !== 'linux';
const SKIPPED_ERROR_CODES = new Set(['ENOENT', 'ENOTDIR', 'EACCES']);

export interface WatchListener {
  /** `relativePath` is '' if the path is unknown. `isContentChange` is false if it was created, deleted or renamed. */
  onChange: (relativePath: string, isContentChange: boolean) => void;
  onError: (error: unknown) => void;
}

/** Whether `paths` contains `relativePath` or one of its ancestors. */
export const hasPathOrAncestor = (paths: ReadonlySet<string>, relativePath: string): boolean =>
  paths.has(relativePath) || (relativePath !== '' && hasPathOrAncestor(paths, getDirname(relativePath)));

function collectAncestors(filePaths: Iterable<string>): Set<string> {
  const directories = new Set(['']);
  for (const filePath of filePaths) {
    for (let parent = getDirname(filePath); !directories.has(parent); parent = getDirname(parent)) {
      directories.add(parent);
    }
  }
  return directories;
}

export class DirectoryWatcher {
  private readonly root: string;
  private readonly baseDirectory: string;
  private readonly listener: WatchListener;
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private hasReportedError = false;

  /** Watches only `baseDirectory`, which is relative to `root` like every other path. */
  constructor(root: string, baseDirectory: string, listener: WatchListener) {
    this.root = root;
    this.baseDirectory = baseDirectory;
    this.listener = listener;
  }

  /**
   * Watches the directories of `filePaths` and their subdirectories. Watches those at or under `changedPaths` anew,
   * since a watcher follows an inode. Returns true if it started a watcher.
   */
  updateWatchers(filePaths: Iterable<string>, changedPaths: ReadonlySet<string>): boolean {
    for (const [directory, watcher] of this.watchers) {
      if (!hasPathOrAncestor(changedPaths, directory)) continue;
      watcher.close();
      this.watchers.delete(directory);
    }
    const previousCount = this.watchers.size;
    const listedDirectories = collectAncestors(filePaths);
    const pendingDirectories = [this.baseDirectory];
    for (const directory of pendingDirectories) {
      try {
        this.watchDirectory(directory);
        if (IS_RECURSIVE) break;
        const children = fs.readdirSync(path.join(this.root, directory), { withFileTypes: true });
        // An unlisted directory that contains a file is ignored, as `node_modules` is.
        if (!listedDirectories.has(directory) && children.some((child) => !child.isDirectory())) continue;
        for (const child of children) {
          if (child.isDirectory() && child.name !== '.git') pendingDirectories.push(joinPath(directory, child.name));
        }
      } catch (error) {
        this.reportError(error);
      }
    }
    return this.watchers.size > previousCount;
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private watchDirectory(directory: string): void {
    if (this.watchers.has(directory)) return;
    const options = { recursive: IS_RECURSIVE, persistent: false };
    const watcher = fs.watch(path.join(this.root, directory), options, (eventType, name) => {
      const relativePath = name ? joinPath(directory, name.replaceAll(path.sep, '/')) : directory;
      this.listener.onChange(relativePath, eventType === 'change');
    });
    watcher.on('error', (error) => {
      this.reportError(error);
    });
    this.watchers.set(directory, watcher);
  }

  private reportError(error: unknown): void {
    if (this.hasReportedError || SKIPPED_ERROR_CODES.has((error as NodeJS.ErrnoException).code ?? '')) return;
    this.hasReportedError = true;
    this.listener.onError(error);
  }
}
