// Lists every file of several commits. A tree that the commits share is fetched once.
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { getDirname } from '../../core/text/paths.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
import { type GitHubClient, NO_RETRY } from '../client.ts';
import { createFatalErrorHandler, isServerError } from '../request-errors.ts';
import {
  fromGraphqlTree,
  fromRestEntry,
  type GitTree,
  type GitTreeEntry,
  GRAPHQL_TREE_FIELDS,
  type GraphqlTree,
  isCompleteTree,
  isDirectoryEntry,
  listEntryPaths,
} from './git-tree.ts';

/** A few trees that reference each other repeatedly can expand to billions of paths. */
const MAX_PATHS = 2_000_000;
/** Each tree that GraphQL fails to list costs one REST request, out of the token's 1,000 per hour. */
const MAX_REST_REQUESTS = 100;
const ENTRIES_PER_QUERY = 10_000;
/** Limits a query to 1,000 trees. */
const MIN_WEIGHT = 1 / 1000;

const formatPathSelector = (commit: string, path: string): string =>
  `expression: ${JSON.stringify(`${commit}:${path}`)}`;

export class TreeStore {
  private readonly api: GitHubClient;
  /** A commit's root tree is keyed by the commit id. */
  private readonly treesById = new Map<string, GitTree>();
  /** Set after a recursive listing is truncated or fails, so that no other is requested. */
  private isRecursiveListingDisabled = false;
  private restRequestCount = 0;

  /**
   * Memoized by tree id and directory path. Revisions share the path strings, which saves most of the time and memory
   * for a second revision.
   */
  private readonly getEntryPaths = memoize((id: string) =>
    memoize((path: string) => listEntryPaths(path, this.getTree(id))),
  );

  constructor(api: GitHubClient) {
    this.api = api;
  }

  /** Fetches the trees of `commit` in one request, or as many as GitHub returns before it truncates. */
  async fetchRecursiveTree(commit: string): Promise<void> {
    if (this.isRecursiveListingDisabled || this.treesById.has(commit)) return;
    const { octokit, repo } = this.api;
    try {
      const { data } = await octokit.rest.git.getTree({ ...repo, tree_sha: commit, recursive: '1', ...NO_RETRY });
      const treeIdsByPath = new Map(
        data.tree.filter(({ type }) => type === 'tree').map(({ path, sha }) => [path, sha]),
      );
      treeIdsByPath.set('', commit);
      const entriesByDirectory = Map.groupBy(data.tree, ({ path }) => getDirname(path));
      const isComplete = !data.truncated && [...entriesByDirectory.keys()].every((path) => treeIdsByPath.has(path));
      for (const [path, id] of treeIdsByPath) {
        const gitTree = entriesByDirectory.get(path)?.map(fromRestEntry) ?? [];
        if (isComplete || isCompleteTree(gitTree, id)) this.treesById.set(id, gitTree);
      }
      this.isRecursiveListingDisabled = !isComplete;
    } catch (error) {
      if (!isServerError(error)) createFatalErrorHandler(`list the files of ${commit.slice(0, 7)}`)(error);
      this.isRecursiveListingDisabled = true;
    }
  }

  /**
   * Fetches the missing trees of `commits`, one depth level at a time. `paths` names directories that are expected to
   * be missing, to save round trips; a wrong or incomplete list only costs requests.
   */
  async fetchMissingTrees(commits: readonly string[], paths: readonly string[] = []): Promise<void> {
    const roots = removeDuplicates(commits).filter((commit) => !this.treesById.has(commit));
    const prefetches = roots.flatMap((commit) =>
      paths.map((path) => this.fetchGraphqlTree(formatPathSelector(commit, path), MIN_WEIGHT)),
    );
    const visited = new Set<string>();
    try {
      await Promise.all([
        ...prefetches,
        ...roots.map((commit) => this.fetchTree(commit, formatPathSelector(commit, ''), MIN_WEIGHT)),
      ]);
      let level = this.listMissingSubtrees(commits, visited);
      while (level.length > 0) {
        const weight = this.estimateTreeWeight();
        await Promise.all(level.map((id) => this.fetchTree(id, `oid: "${id}"`, weight)));
        level = this.listMissingSubtrees(level, visited);
      }
    } catch (error) {
      createFatalErrorHandler("list the repository's files")(error);
    }
  }

  /** Returns every file, symlink and submodule of `commit`. All of its trees must have been fetched. */
  listEntries(commit: string): Map<string, GitTreeEntry> {
    const entries = new Map<string, GitTreeEntry>();
    const pending: (readonly [directory: string, id: string])[] = [['', commit]];
    for (const [directory, id] of pending) {
      const paths = this.getEntryPaths(id)(directory);
      this.getTree(id).forEach((entry, index) => {
        const path = paths[index] ?? '';
        if (isDirectoryEntry(entry)) pending.push([path, entry.id]);
        else entries.set(path, entry);
      });
      if (entries.size + pending.length > MAX_PATHS) {
        throw new RunError(
          `The commit ${commit.slice(0, 7)} has more than ${formatInteger(MAX_PATHS)} files and directories.`,
        );
      }
    }
    return entries;
  }

  private getTree(id: string): GitTree {
    const gitTree = this.treesById.get(id);
    if (!gitTree) throw new Error(`The tree ${id} was not fetched.`);
    return gitTree;
  }

  /** Returns the ids of the missing trees that are reachable from the fetched trees `ids`. */
  private listMissingSubtrees(ids: readonly string[], visited: Set<string>): string[] {
    const parents = [...ids];
    const missingIds: string[] = [];
    for (const parent of parents) {
      for (const { id } of this.getTree(parent).filter(isDirectoryEntry)) {
        if (visited.has(id)) continue;
        visited.add(id);
        (this.treesById.has(id) ? parents : missingIds).push(id);
      }
    }
    return missingIds;
  }

  /** Estimates the size of an unfetched tree as the median size of the fetched trees. */
  private estimateTreeWeight(): number {
    const sizes = [...this.treesById.values()].map(({ length }) => length).sort((a, b) => a - b);
    return Math.max(MIN_WEIGHT, (sizes[(sizes.length - 1) >> 1] ?? 0) / ENTRIES_PER_QUERY);
  }

  private async fetchTree(id: string, selector: string, weight: number): Promise<void> {
    this.treesById.set(id, (await this.fetchGraphqlTree(selector, weight)) ?? (await this.fetchRestTree(id)));
  }

  /** GraphQL does not indicate truncation, so a listing is accepted only if it hashes to its object id. */
  private async fetchGraphqlTree(selector: string, weight: number): Promise<GitTree | undefined> {
    const field = `object(${selector}) ${GRAPHQL_TREE_FIELDS}`;
    const { value: tree } = await this.api.batcher
      .fetchField<GraphqlTree | null>(field, weight)
      .catch((error: unknown) => {
        if (isServerError(error)) return { value: null };
        throw error;
      });
    const gitTree = tree ? fromGraphqlTree(tree) : [];
    if (!tree || !isCompleteTree(gitTree, tree.oid)) return undefined;
    this.treesById.set(tree.oid, gitTree);
    return gitTree;
  }

  private async fetchRestTree(id: string): Promise<GitTree> {
    if (++this.restRequestCount > MAX_REST_REQUESTS) {
      throw new RunError("GitHub's GraphQL API did not list the repository's directories. Re-run the job later.");
    }
    const { data } = await this.api.octokit.rest.git.getTree({ ...this.api.repo, tree_sha: id });
    if (data.truncated) {
      throw new RunError(`GitHub lists only part of the tree ${quoteText(id)}: one directory is too large.`);
    }
    return data.tree.map(fromRestEntry);
  }
}
