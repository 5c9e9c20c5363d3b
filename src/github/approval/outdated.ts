// Explains an outdated approval. A digest identifies no file, so the commit that has the digest is checked again.
import { memoize, removeDuplicates } from '../../core/collections.ts';
import type { RangeCheckResult } from '../check-target.ts';
import type { CommitList } from '../read/commits.ts';
import type { Timeline } from '../read/timeline.ts';
import { computeApprovalDigest, listChangedInputs } from './digest.ts';
import { formatOutdatedReason } from './messages.ts';

/** Limits the requests of one run, because each commit costs several. */
const MAX_CHECKED_COMMITS = 5;

export interface PullRequestHistory {
  head: string;
  result: RangeCheckResult;
  checkCommit: (commit: string) => Promise<RangeCheckResult>;
  getCommitList: () => Promise<CommitList>;
  getTimeline: () => Promise<Timeline>;
}

export const computeResultDigest = ({ outcome, revisions }: RangeCheckResult): string =>
  computeApprovalDigest(outcome, revisions.head);

/** Names the files that changed between `commit` and the head. Returns undefined if only the base changed. */
export async function describeChangesSince(
  commit: string,
  { result, checkCommit }: PullRequestHistory,
): Promise<string | undefined> {
  const { outcome, revisions } = await checkCommit(commit);
  const changedPaths = listChangedInputs([outcome, revisions.head], [result.outcome, result.revisions.head]);
  return formatOutdatedReason(changedPaths, commit);
}

/** Returns the commits that may have been the head at `time`, most likely first. */
async function listHeadCandidates(time: number, history: PullRequestHistory): Promise<string[]> {
  const [{ commits }, { forcePushes }] = await Promise.all([history.getCommitList(), history.getTimeline()]);
  const latestFirst = commits.toReversed();
  return removeDuplicates([
    ...forcePushes.flatMap((push) => (push.time >= time && push.before) || []).slice(0, 2),
    // A commit can be pushed long after its date, and its author can set any date.
    ...[...latestFirst.filter(({ committedAt }) => committedAt <= time), ...latestFirst].map(({ id }) => id),
  ]).filter((commit) => commit !== history.head);
}

/** Returns a function that explains why `digests`, posted at `time`, are outdated, if it finds their commit. */
export function createOutdatedExplainer(history: PullRequestHistory) {
  let checkedCount = 0;
  const findDigest = memoize(async (commit: string) =>
    ++checkedCount > MAX_CHECKED_COMMITS ? undefined : computeResultDigest(await history.checkCommit(commit)),
  );
  return async (digests: readonly string[], time: number): Promise<string | undefined> => {
    for (const commit of await listHeadCandidates(time, history)) {
      if (digests.includes((await findDigest(commit)) ?? '')) return describeChangesSince(commit, history);
    }
    return undefined;
  };
}
