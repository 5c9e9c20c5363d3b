import type { GitHubClient } from '../client.ts';
import type { ChangedFile } from './comparison.ts';
import type { RemoteRevisions } from './revisions.ts';

/** An inclusive range of lines at the head. */
export interface LineRange {
  first: number;
  last: number;
}

export type Hunks = ReadonlyMap<string, LineRange[]>;

/** Does not use the `m` flag, which would also match a header after a carriage return inside a line. */
const HUNK_HEADER = /(?:^|\n)@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@/g;

/** Returns the head's line range for each hunk of `patch`. GitHub accepts comments only on these lines. */
export const parseHunks = (patch: string): LineRange[] =>
  [...patch.matchAll(HUNK_HEADER)]
    .map(([, start, count = '1']) => ({ first: Number(start), last: Number(start) + Number(count) - 1 }))
    .filter(({ first, last }) => last >= first);

/** Returns the hunks of `paths`. Paginates the pull request's files only for paths that the comparison omitted. */
export async function readHunks(
  api: GitHubClient,
  pullNumber: number,
  revisions: RemoteRevisions,
  paths: string[],
): Promise<Hunks> {
  const { head, base, diff } = revisions;
  const missingPaths = new Set(
    paths.filter((path) => head.entries.get(path)?.id !== base?.mergeBase.entries.get(path)?.id),
  );
  const hunks = new Map<string, LineRange[]>();
  const collectHunks = (page: readonly ChangedFile[]): void => {
    for (const { filename, patch = '' } of page) {
      if (missingPaths.delete(filename)) hunks.set(filename, parseHunks(patch));
    }
  };
  collectHunks(diff.files);
  if (diff.isComplete || missingPaths.size === 0) return hunks;

  const { octokit, repo } = api;
  const request = { ...repo, pull_number: pullNumber, per_page: 100 };
  for await (const { data } of octokit.paginate.iterator(octokit.rest.pulls.listFiles, request)) {
    collectHunks(data);
    if (missingPaths.size === 0) break;
  }
  return hunks;
}
