import type { GitHubClient } from '../client.ts';
import { type Page, PAGE_INFO_FIELDS, readPages } from './connection.ts';

/** A pull request in a merge queue. `head` is the commit that merges it into `base`, the preceding entry's `head`. */
export interface QueueEntry {
  pullNumber: number;
  base: string;
  head: string;
}

interface EntryNode {
  pullRequest: { number: number } | null;
  baseCommit: { oid: string } | null;
  headCommit: { oid: string } | null;
}

/** Returns the entries of the merge queue of `branch` that already have a commit. */
export async function readQueueEntries(api: GitHubClient, branch: string): Promise<QueueEntry[]> {
  const pages = await readPages<Page<EntryNode>>(
    api,
    (pageArguments) => `mergeQueue(branch: ${JSON.stringify(branch)}) { page: entries(${pageArguments}) {
      ${PAGE_INFO_FIELDS} nodes { pullRequest { number } baseCommit { oid } headCommit { oid } } } }`,
  );
  return pages
    .flatMap(({ nodes }) => nodes)
    .flatMap(({ pullRequest, baseCommit, headCommit }) =>
      pullRequest && baseCommit && headCommit
        ? [{ pullNumber: pullRequest.number, base: baseCommit.oid, head: headCommit.oid }]
        : [],
    );
}
