// Batches the reads of all references, because each batch is one API request in the Action.
import { posix } from 'node:path';
import { setImmediate as afterPendingWork } from 'node:timers/promises';
import { RunError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { getDirname, isWithinDirectory } from '../core/text/paths.ts';
import { getSharedInstance } from '../core/session-state.ts';
import { SCRIPT_NAME } from '../shell/assessment.ts';
import type { FileContent } from '../snapshot/snapshot.ts';
import type { Tree } from '../snapshot/tree.ts';
import { listAncestorDirectories } from './paths.ts';

/** Most runs need no more batches than this. */
const BATCHES_WITHOUT_PREFETCH = 3;
/** From this batch on, prefetching ignores file extensions. */
const FIRST_UNFILTERED_BATCH = 9;
const INITIAL_PREFETCH_COUNT = 100;

/**
 * Selects unread files similar to `requestedPaths`, nearest first, doubling the count with each batch. Without
 * prefetching, a long import chain would need one batch per import.
 */
export function selectPrefetchPaths(
  tree: Tree,
  requestedPaths: readonly string[],
  batchNumber: number,
  isPathRead: (path: string) => boolean,
): string[] {
  if (batchNumber <= BATCHES_WITHOUT_PREFETCH) return [];
  const extensions = new Set(requestedPaths.map((path) => posix.extname(path)));
  const isPrefetchCandidate = (path: string): boolean =>
    batchNumber >= FIRST_UNFILTERED_BATCH || (SCRIPT_NAME.test(path) && extensions.has(posix.extname(path)));
  const ancestorDirectories = listAncestorDirectories(getDirname(requestedPaths[0] ?? ''));
  return [...tree.snapshot.entries]
    .filter(([path, { kind }]) => kind === 'file' && isPrefetchCandidate(path) && !isPathRead(path))
    .map(([path]) => ({
      path,
      distance: ancestorDirectories.findIndex((directory) => isWithinDirectory(path, directory)),
    }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, INITIAL_PREFETCH_COUNT * 2 ** (batchNumber - BATCHES_WITHOUT_PREFETCH - 1))
    .map(({ path }) => path);
}

const PREFETCH_LIMITS = { bytesPerFile: 100_000, totalBytes: 50_000_000 };

interface ReadRequest {
  tree: Tree;
  path: string;
}

/** Object ids are absent only when there is a single revision. */
const getRequestKey = ({ tree, path }: ReadRequest): string => tree.findObjectId(path) ?? path;

class BatchReader {
  private readonly contents = new Map<string, FileContent>();
  private pendingRequests = new Map<string, ReadRequest>();
  private lastBatch: Promise<void> = Promise.resolve();
  private batchCount = 0;
  private prefetchedBytes = 0;

  async readFile(tree: Tree, path: string): Promise<FileContent> {
    const key = getRequestKey({ tree, path });
    if (!this.contents.has(key)) {
      if (this.pendingRequests.size === 0) this.lastBatch = this.lastBatch.then(() => this.readBatch());
      this.pendingRequests.set(key, { tree, path });
      await this.lastBatch;
    }
    return this.contents.get(key) ?? 'unreadable';
  }

  private async readBatch(): Promise<void> {
    await afterPendingWork();
    const requests = [...this.pendingRequests].filter(([key]) => !this.contents.has(key));
    this.pendingRequests = new Map();
    this.batchCount++;
    const keys = new Set(requests.map(([key]) => key));
    const reads = [...Map.groupBy(requests, ([, { tree }]) => tree)].flatMap(([tree, group]) => {
      const paths = group.map(([, { path }]) => path);
      const storeContent = (path: string, content: FileContent) =>
        this.contents.set(getRequestKey({ tree, path }), content);
      return [tree.snapshot.read(paths, LIMITS.fileBytes, storeContent), this.prefetchFiles(tree, paths, keys)];
    });
    await Promise.all(reads);
  }

  /** Ignores read failures; the batch that requests such a file reads it again. */
  private async prefetchFiles(
    tree: Tree,
    requestedPaths: readonly string[],
    requestedKeys: ReadonlySet<string>,
  ): Promise<void> {
    const isPathRead = (path: string): boolean =>
      [this.contents, requestedKeys].some((keys) => keys.has(getRequestKey({ tree, path })));
    const paths =
      this.prefetchedBytes < PREFETCH_LIMITS.totalBytes
        ? selectPrefetchPaths(tree, requestedPaths, this.batchCount, isPathRead)
        : [];
    if (paths.length === 0) return;
    const storeContent = (path: string, content: FileContent): void => {
      if (typeof content === 'string' || this.prefetchedBytes >= PREFETCH_LIMITS.totalBytes) return;
      this.prefetchedBytes += content.length;
      this.contents.set(getRequestKey({ tree, path }), content);
    };
    await tree.snapshot.read(paths, PREFETCH_LIMITS.bytesPerFile, storeContent).catch((error: unknown) => {
      if (!(error instanceof RunError)) throw error;
    });
  }
}

/** All revisions share their batches, so a file that they have in common is read once. */
export const readBatchedFile = (tree: Tree, path: string): Promise<FileContent> =>
  getSharedInstance(BatchReader).readFile(tree, path);
