// Resolves a workflow event to the commits to check.
import * as v from 'valibot';
import { RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import { hasWriteAccess } from './approval/access.ts';
import { hasApprovalCommand } from './approval/command.ts';
import { formatRejection, REJECTION_REASONS } from './approval/messages.ts';
import type { GitHubClient } from './client.ts';
import type { CommitRange } from './read/comparison.ts';
import type { QueueEntry } from './read/merge-queue.ts';
import { findTrunk } from './read/trunk.ts';
import { createFatalErrorHandler, describeRequestError } from './request-errors.ts';
import {
  CommentEventSchema,
  MergeGroupEventSchema,
  parsePayload,
  PullRequestEventSchema,
  PullRequestSchema,
  PushEventSchema,
  ReviewEventSchema,
  type WorkflowEvent,
  WorkflowRunEventSchema,
} from './runner/event.ts';

export interface PullRequest {
  number: number;
  baseRef: string;
  /** Whether `baseRef` is the repository's default branch. */
  hasDefaultBase: boolean;
  /** From a fork or from Dependabot, whose runs get a read-only token. */
  isExternal: boolean;
}

export interface MergeGroup {
  /** The branch that the queue merges into. */
  branch: string;
  /** Undefined if the name of the queue's branch contains no pull request number. */
  lastEntry: QueueEntry | undefined;
}

export interface Target extends CommitRange {
  /** The pull request to comment on, and whose approvals count. */
  pull?: PullRequest;
  mergeGroup?: MergeGroup;
  followUp?: FollowUp;
}

/** Describes a run that follows the pull request's own check, and therefore has to update that check. */
interface FollowUp {
  after: 'comment' | 'review' | 'run';
  /** The path of the workflow file that runs the check, if known. */
  workflow: string | undefined;
  /** The pull request's own check is known to have passed. */
  hasPassed?: boolean;
  /** A review was submitted or dismissed that may have withdrawn an approval. */
  mayWithdrawApproval?: boolean;
}

/** An event with nothing to check. With `reportsPass`, there is also no change, so the `verdict` output is `pass`. */
export interface SkippedEvent {
  reason: string;
  reportsPass?: true;
}

const isNullSha = (sha: string): boolean => /^0+$/.test(sha);
const QUEUE_BRANCH = /\/pr-(?<number>\d+)-[0-9a-f]+$/;
/** GITHUB_WORKFLOW_REF, such as `acme/widgets/.github/workflows/skills.yml@refs/heads/main`. */
const WORKFLOW_REF = /^[^/]+\/[^/]+\/(?<path>[^@]+)/;

const findCurrentWorkflowPath = (): string | undefined =>
  WORKFLOW_REF.exec(process.env.GITHUB_WORKFLOW_REF ?? '')?.groups?.path;

async function resolvePullRequestTarget(
  api: GitHubClient,
  { pull_request, repository }: v.InferOutput<typeof PullRequestEventSchema>,
): Promise<Target> {
  const { number, state, merged, user, base, head } = pull_request;
  const isExternal = head.repo?.full_name !== base.repo?.full_name || user?.login === 'dependabot[bot]';
  // `base.sha` lags behind the branch, so it is used only if the branch contains the head or was deleted.
  const bases = merged ? [base.sha] : [base.ref, base.sha];
  if (state === 'closed') bases.push(repository.default_branch);
  return {
    head: head.sha,
    bases,
    trunk: await findTrunk(api, pull_request, repository.default_branch),
    pull: { number, baseRef: base.ref, hasDefaultBase: base.ref === repository.default_branch, isExternal },
  };
}

async function resolveReviewTarget(api: GitHubClient, event: v.InferOutput<typeof ReviewEventSchema>): Promise<Target> {
  const mayWithdrawApproval = ['changes_requested', 'dismissed'].includes(event.review?.state.toLowerCase() ?? '');
  return {
    ...(await resolvePullRequestTarget(api, event)),
    followUp: { after: 'review', workflow: findCurrentWorkflowPath(), mayWithdrawApproval },
  };
}

function createMergeGroupTarget({ merge_group }: v.InferOutput<typeof MergeGroupEventSchema>): Target {
  const { base_ref, base_sha: base, head_ref, head_sha: head } = merge_group;
  // The event has no pull request number, but the queue's branch name contains it.
  const number = QUEUE_BRANCH.exec(head_ref)?.groups?.number;
  const branch = base_ref.replace(/^refs\/heads\//, '');
  const lastEntry = number ? { pullNumber: Number(number), base, head } : undefined;
  // `base` may be an entry that is still queued or that failed, so it is used only after the group has merged.
  return { head, bases: [branch, base], mergeGroup: { branch, lastEntry } };
}

function createPushTarget(push: v.InferOutput<typeof PushEventSchema>, sha: string): Target | SkippedEvent {
  const { ref, before, after, forced, repository } = push;
  if (isNullSha(after)) return { reason: 'The push deletes a branch or tag.', reportsPass: true };
  // For an annotated tag, `after` names the tag rather than its commit.
  const head = ref.startsWith('refs/tags/') ? sha : after;
  if (ref !== `refs/heads/${repository.default_branch}`) {
    if (isNullSha(before) || forced) return { head, bases: [repository.default_branch], fallbackToAudit: true };
    // On an unprotected branch, an earlier push could have weakened the config without a review.
    const trunk = process.env.GITHUB_REF_PROTECTED === 'true' ? undefined : repository.default_branch;
    return { head, bases: [before], trunk, fallbackToAudit: true };
  }
  // Compare with `before` instead of the merge base, so that a force push to an ancestor reports what it restores.
  return isNullSha(before) ? { head, bases: [] } : { head, bases: [before], before, fallbackToAudit: true };
}

/** The event lists no pull requests for forks, and the output of the triggering run is untrusted. */
async function resolveWorkflowRunTarget(
  api: GitHubClient,
  event: v.InferOutput<typeof WorkflowRunEventSchema>,
): Promise<Target | SkippedEvent> {
  const { octokit, repo } = api;
  const { head_sha, head_branch, head_repository, path, conclusion } = event.workflow_run;
  // A fork's token cannot re-run the check, so this run does it for a run that a review triggered.
  const isAfterReview = event.workflow_run.event === 'pull_request_review';
  const headRepository = head_repository?.full_name ?? '';
  const head = `${headRepository.replace(/\/.*/, '')}:${head_branch ?? ''}`;
  const openPulls = await octokit
    .paginate(octokit.rest.pulls.list, { ...repo, state: 'open', head, per_page: 100 })
    .catch(createFatalErrorHandler('find the pull request', 'pull-requests: read'));
  const matches = v
    .parse(v.array(PullRequestSchema), openPulls)
    .filter((pull) => pull.head.sha === head_sha && pull.head.repo?.full_name === headRepository);
  const pull = matches.find(({ base }) => base.ref === event.repository.default_branch) ?? matches[0];
  if (!pull) return { reason: 'No open pull request has this commit as its head.', reportsPass: true };
  return {
    ...(await resolvePullRequestTarget(api, { ...event, pull_request: pull })),
    followUp: {
      after: 'run',
      workflow: path,
      hasPassed: conclusion === 'success' && !isAfterReview,
      mayWithdrawApproval: conclusion === 'failure' && isAfterReview,
    },
  };
}

/** Anyone can comment, so the author's write access is verified before any other read or write. */
async function resolveCommentTarget(
  api: GitHubClient,
  event: v.InferOutput<typeof CommentEventSchema>,
): Promise<Target | SkippedEvent> {
  const { action, issue, comment } = event;
  const login = comment.user?.login;
  if (action === 'deleted' || !issue.pull_request || !hasApprovalCommand(comment.body ?? '') || login === undefined) {
    return { reason: 'The comment is not an approval of a pull request.' };
  }
  if (issue.state === 'closed') return { reason: 'The pull request is closed.' };
  if (login.endsWith('[bot]')) return { reason: formatRejection(login, REJECTION_REASONS.bot) };
  const canWrite = await hasWriteAccess(api, login).catch((error: unknown) => {
    throw new RunError(describeRequestError(error, `look up the access of ${quoteText(login)}`));
  });
  if (!canWrite) return { reason: formatRejection(login, REJECTION_REASONS.noAccess) };

  const { data } = await api.octokit.rest.pulls
    .get({ ...api.repo, pull_number: issue.number })
    .catch(createFatalErrorHandler('read the pull request', 'pull-requests: read'));
  return {
    ...(await resolvePullRequestTarget(api, { ...event, pull_request: v.parse(PullRequestSchema, data) })),
    followUp: { after: 'comment', workflow: findCurrentWorkflowPath() },
  };
}

export async function resolveTarget(api: GitHubClient, event: WorkflowEvent): Promise<Target | SkippedEvent> {
  switch (event.eventName) {
    case 'pull_request':
    case 'pull_request_target':
      return resolvePullRequestTarget(api, parsePayload(event, PullRequestEventSchema));
    case 'pull_request_review':
      return resolveReviewTarget(api, parsePayload(event, ReviewEventSchema));
    case 'issue_comment':
      return resolveCommentTarget(api, parsePayload(event, CommentEventSchema));
    case 'merge_group':
      return createMergeGroupTarget(parsePayload(event, MergeGroupEventSchema));
    case 'push':
      return createPushTarget(parsePayload(event, PushEventSchema), event.sha);
    case 'workflow_run':
      return resolveWorkflowRunTarget(api, parsePayload(event, WorkflowRunEventSchema));
    case 'schedule':
    case 'workflow_dispatch':
      return { head: event.sha, bases: [] };
    default:
      throw new RunError(
        `skillvet does not run on ${quoteText(event.eventName)}. Use pull_request, pull_request_target, ` +
          'pull_request_review, issue_comment, merge_group, push, workflow_run, schedule or workflow_dispatch.',
      );
  }
}
