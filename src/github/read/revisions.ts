// Creates snapshots of the head, the merge base and the base branch tip from the API.
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { collectAncestorDirectories } from '../../core/text/paths.ts';
import type { CheckOptions } from '../../engine/load-repository.ts';
import type { FileContent, Snapshot } from '../../snapshot/snapshot.ts';
import type { GitHubClient } from '../client.ts';
import type { BlobStore } from './blobs.ts';
import { type CommitRange, type Comparison, type Diff, readComparison } from './comparison.ts';
import type { GitTreeEntry } from './git-tree.ts';
import { listPrefetchCandidates } from './prefetch.ts';
import type { TreeStore } from './tree-store.ts';

export interface RemoteRevisions extends Pick<CheckOptions, 'head' | 'base'> {
  diff: Diff;
  /** The commit of `base.mergeBase`. */
  mergeBaseId?: string;
}

/** The data that is fetched before the first GraphQL query. */
export interface CommitTrees {
  head: string;
  comparison: Comparison | undefined;
  trees: TreeStore;
}

/** Prefetching scans every path, which in a very large repository costs more than the requests that it saves. */
const MAX_FILES_FOR_PREFETCH = 50_000;

function createApiSnapshot(entries: ReadonlyMap<string, GitTreeEntry>, blobs: BlobStore): Snapshot {
  async function readContent(path: string, maxBytes: number): Promise<FileContent> {
    const { kind, id, size = 0 } = entries.get(path) ?? {};
    if (id === undefined || kind === 'submodule') return 'unreadable';
    return size > maxBytes ? 'too-large' : blobs.getContent({ id, size, path });
  }
  return {
    entries,
    async read(paths, maxBytes, visit) {
      await Promise.all(
        paths.map(async (path) => {
          visit(path, await readContent(path, maxBytes));
        }),
      );
    },
  };
}

/** Resolves the commits to compare, and fetches the trees of the head and the base branch tip. */
export async function fetchCommitTrees(api: GitHubClient, trees: TreeStore, range: CommitRange): Promise<CommitTrees> {
  const { head } = range;
  // If both fail, report the head's error: a token without access also fails to find the base.
  const [treeResult, comparisonResult] = await Promise.allSettled([
    trees.fetchRecursiveTree(head),
    readComparison(api, range),
  ]);
  if (treeResult.status === 'rejected') throw treeResult.reason;
  if (comparisonResult.status === 'rejected') throw comparisonResult.reason;

  const comparison = comparisonResult.value;
  if (comparison) await trees.fetchRecursiveTree(comparison.tip);
  if (comparison?.trunkTip) await trees.fetchRecursiveTree(comparison.trunkTip);
  if (comparison && !comparison.diff.isComplete) await trees.fetchRecursiveTree(comparison.mergeBase);
  await trees.fetchMissingTrees([head, comparison?.tip ?? head, comparison?.trunkTip ?? head]);
  return { head, comparison, trees };
}

/**
 * Uses one query, which fetches the merge base's missing trees and prefetches the files that the check is expected to
 * read.
 */
export async function loadRemoteRevisions(
  { head: headCommit, comparison, trees }: CommitTrees,
  blobs: BlobStore,
): Promise<RemoteRevisions> {
  const getEntries = memoize((commit: string) => trees.listEntries(commit));
  const getSnapshot = memoize((commit: string) => createApiSnapshot(getEntries(commit), blobs));
  const head = getSnapshot(headCommit);
  const files = comparison?.diff.files ?? [];
  const changedDirectories = collectAncestorDirectories(
    files.flatMap((file) => [file.filename, file.previous_filename ?? file.filename]),
  );
  if (head.entries.size <= MAX_FILES_FOR_PREFETCH) {
    blobs.prefetchBlobs(
      listPrefetchCandidates(
        removeDuplicates([headCommit, comparison?.tip ?? headCommit]).map(getEntries),
        changedDirectories,
      ),
    );
  }
  if (!comparison) return { head, diff: { files: [], isComplete: true } };

  const { mergeBase, tip, trunkTip, diff } = comparison;
  await trees.fetchMissingTrees([mergeBase], [...changedDirectories].filter(Boolean));
  const trunk = trunkTip === undefined ? undefined : getSnapshot(trunkTip);
  return {
    head,
    base: { mergeBase: getSnapshot(mergeBase), tip: getSnapshot(tip), trunk },
    diff,
    mergeBaseId: mergeBase,
  };
}
