// Combines the engine's verdict with the approvals of a pull request or of a merge group's entries.
import { memoize } from '../../core/collections.ts';
import type { Report } from '../../engine/report/report.ts';
import { joinParagraphs } from '../../reporters/markdown/sections.ts';
import type { RangeCheckResult, TargetCheckResult } from '../check-target.ts';
import type { GitHubClient, Octokit } from '../client.ts';
import { readConversation } from '../read/conversation.ts';
import { type QueueEntry, readQueueEntries } from '../read/merge-queue.ts';
import { describeRequestError } from '../request-errors.ts';
import type { MergeGroup, Target } from '../target.ts';
import { findApproval } from './approvals.ts';
import { type Approval, formatApproval, formatApprovalPrompt } from './messages.ts';

export interface Decision {
  report: Report & { approval?: Approval };
  /** Markdown that explains how to approve, or names the approver. */
  approvalText: string;
}

interface VerdictInput extends TargetCheckResult {
  target: Target;
  membersClient: Octokit | undefined;
}

const addNotes = (report: Report, notes: readonly string[]): Report => ({
  ...report,
  notes: [...notes, ...report.notes],
});

const listBlockingFingerprints = ({ outcome }: RangeCheckResult): string[] =>
  outcome.unredactedReport.findings.filter(({ blocking }) => blocking).map(({ fingerprint }) => fingerprint);

async function decidePullRequestVerdict(api: GitHubClient, input: VerdictInput): Promise<Decision> {
  const { target, conversation, membersClient, checkRange } = input;
  const { report, config } = input.outcome;
  if (!conversation) return { report, approvalText: '' };
  const { digest, approval, isReview, rejections } = await findApproval(api, {
    membersClient,
    conversation,
    head: target.head,
    result: input,
    checkCommit: (head) => checkRange({ ...target, head }),
  });
  if (approval) {
    return { report: { ...report, verdict: 'pass', approval }, approvalText: formatApproval(approval, isReview) };
  }
  const isInternalAuthor = target.pull?.isExternal === false;
  return {
    report: addNotes(report, rejections),
    approvalText: formatApprovalPrompt({ digest, config, author: conversation.author, isInternalAuthor }),
  };
}

/**
 * A group can merge on the result of its last entry alone, so `input` compares the whole group with the branch. Walks
 * the entries backwards until each blocking finding is approved in the pull request that introduces it.
 */
async function decideMergeGroupVerdict(api: GitHubClient, input: VerdictInput, group: MergeGroup): Promise<Decision> {
  const { target, membersClient, checkRange } = input;
  const { report } = input.outcome;
  const getQueueEntries = memoize((branch: string) => readQueueEntries(api, branch));
  const unapprovedFingerprints = new Set(listBlockingFingerprints(input));
  const approvalTexts: string[] = [];

  let entry: QueueEntry | undefined = group.lastEntry;
  while (entry) {
    const { pullNumber, base, head }: QueueEntry = entry;
    const isOnlyEntry = head === target.head && base === input.revisions.mergeBaseId;
    const result = isOnlyEntry ? input : await checkRange({ head, bases: [group.branch], before: base });
    if (result.outcome.report.verdict === 'fail') {
      const { approval, isReview, rejections } = await findApproval(api, {
        membersClient,
        conversation: await readConversation(api, pullNumber),
        head,
        result,
        checkCommit: (commit) => checkRange({ head: commit, bases: [group.branch] }),
      });
      if (!approval) {
        const note = `Pull request ${pullNumber} in this merge group has blocking findings and no valid approval.`;
        return { report: addNotes(report, [note, ...rejections]), approvalText: '' };
      }
      approvalTexts.push(formatApproval(approval, isReview));
      for (const fingerprint of listBlockingFingerprints(result)) unapprovedFingerprints.delete(fingerprint);
      if (unapprovedFingerprints.size === 0) {
        return { report: { ...report, verdict: 'pass', approval }, approvalText: joinParagraphs(...approvalTexts) };
      }
    }
    if (base === input.revisions.mergeBaseId) break;
    entry = (await getQueueEntries(group.branch)).find((precedingEntry) => precedingEntry.head === base);
  }
  const note = 'This merge group has blocking findings that no approval of one of its pull requests covers.';
  return { report: addNotes(report, [note]), approvalText: '' };
}

/** Returns the engine's verdict, changed to `pass` if the blocking findings have a valid approval. */
export async function decideVerdict(api: GitHubClient, input: VerdictInput): Promise<Decision> {
  const { report } = input.outcome;
  const { mergeGroup } = input.target;
  if (report.verdict === 'pass') return { report, approvalText: '' };
  if (!mergeGroup) return decidePullRequestVerdict(api, input);
  return decideMergeGroupVerdict(api, input, mergeGroup).catch((error: unknown) => {
    const note = describeRequestError(error, "read the merge group's approvals", 'pull-requests: read');
    return { report: addNotes(report, [note]), approvalText: '' };
  });
}
