import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';
import { type GitHubClient, NO_RETRY } from '../client.ts';
import { createFatalErrorHandler, getErrorStatus, isServerError } from '../request-errors.ts';

/** The commits to check. */
export interface CommitRange {
  head: string;
  /** Candidate base refs or commits. The first that exists and that the head is ahead of is used. Empty for an audit. */
  bases: string[];
  /** The commit to compare with, if it is not the merge base. */
  before?: string;
  /** The branch to read the config from, if the base has unmerged changes. */
  trunk?: string | undefined;
  /** Whether to run a full audit instead of failing if there is no usable base. */
  fallbackToAudit?: boolean;
}

export interface ChangedFile {
  filename: string;
  previous_filename?: string;
  /** Absent for a binary file or a large diff. */
  patch?: string | undefined;
}

/** GitHub's list of changed files. Used to position comments and to save requests, never to decide what is checked. */
export interface Diff {
  files: ChangedFile[];
  isComplete: boolean;
}

export interface Comparison {
  mergeBase: string;
  tip: string;
  /** The tip of `CommitRange.trunk`. */
  trunkTip?: string | undefined;
  diff: Diff;
}

const MAX_COMPARED_FILES = 300;

/** If GitHub cannot generate the diff, page 1 fails. Page 2 has no file list, so it still succeeds. */
async function compareCommits({ octokit, repo }: GitHubClient, base: string, head: string): Promise<Comparison> {
  const request = { ...repo, basehead: `${base}...${head}`, per_page: 1 };
  const { compareCommitsWithBasehead } = octokit.rest.repos;
  const firstPage = await compareCommitsWithBasehead({ ...request, ...NO_RETRY }).catch((error: unknown) => {
    if (getErrorStatus(error) === 422 || isServerError(error)) return undefined;
    throw error;
  });
  const { data } = firstPage ?? (await compareCommitsWithBasehead({ ...request, page: 2 }));
  const files = data.files ?? [];
  const diff = { files, isComplete: firstPage !== undefined && files.length < MAX_COMPARED_FILES };
  return { mergeBase: data.merge_base_commit.sha, tip: data.base_commit.sha, diff };
}

/** Compares `branch` with itself, which succeeds even if it shares no history with the head. */
const readBranchTip = (api: GitHubClient, branch: string): Promise<string> =>
  compareCommits(api, branch, branch).then(
    ({ tip }) => tip,
    createFatalErrorHandler(`read the branch ${quoteText(branch)}`),
  );

/** Returns undefined if `range` gets a full audit. */
export async function readComparison(api: GitHubClient, range: CommitRange): Promise<Comparison | undefined> {
  const { head, bases, fallbackToAudit, before, trunk } = range;
  let comparison: Comparison | undefined;
  for (const base of bases) {
    comparison = await compareCommits(api, base, head).catch((error: unknown) =>
      getErrorStatus(error) === 404
        ? comparison
        : createFatalErrorHandler(`compare ${quoteText(base)} with the head`)(error),
    );
    if (comparison && comparison.mergeBase !== head) break;
  }
  if (comparison) {
    const trunkTip = trunk === undefined ? undefined : await readBranchTip(api, trunk);
    return { ...comparison, mergeBase: before ?? comparison.mergeBase, trunkTip };
  }
  if (fallbackToAudit || bases[0] === undefined) return undefined;
  throw new RunError(`The base ${quoteText(bases[0])} no longer exists, or shares no history with the head.`);
}
