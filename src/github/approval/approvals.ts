// Finds a valid approval in the conversation of one pull request.
import { memoize } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import type { RangeCheckResult } from '../check-target.ts';
import type { GitHubClient, Octokit } from '../client.ts';
import { readCommits } from '../read/commits.ts';
import type { Conversation, Post, Review } from '../read/conversation.ts';
import { readTimeline } from '../read/timeline.ts';
import { describeRequestError } from '../request-errors.ts';
import { MARKER_START } from '../review/markers.ts';
import { findAccessRejection } from './access.ts';
import { findAuthorshipRejection } from './authorship.ts';
import { parseApprovalAttempt } from './command.ts';
import { createApprovedPathMatcher } from './digest.ts';
import { findMembershipRejection } from './membership.ts';
import { type Approval, formatRejection, REJECTION_REASONS } from './messages.ts';
import { computeResultDigest, createOutdatedExplainer, describeChangesSince } from './outdated.ts';
import { findReviewedCommitRejection, isLatestDecision, isSuperseded } from './reviews.ts';

export interface ApprovalRequest {
  /** The client for the input `members-token`. */
  membersClient: Octokit | undefined;
  conversation: Conversation;
  /** The commit that `result` describes. */
  head: string;
  result: RangeCheckResult;
  /** Checks another commit of the pull request against the same base branch. */
  checkCommit: (commit: string) => Promise<RangeCheckResult>;
}

export interface ApprovalSearchResult {
  digest: string;
  approval?: Approval;
  /** Whether `approval` is a review rather than a comment. */
  isReview?: boolean;
  /** The rejection message for each author's last attempt, latest first. Empty if there is an `approval`. */
  rejections: string[];
}

/** A post that may be an approval. */
interface Candidate {
  post: Post;
  /** Set if the post is invalid regardless of its author and of later events. */
  postRejection?: string | undefined;
  /** The digests in the post's command, if they are the reason for `postRejection`. */
  outdatedDigests?: string[] | undefined;
  /** Set if the approval is the review's state rather than a command in its text. */
  approvingReview?: Review;
}

/** Returns the posts that contain the approval command, except skillvet's own. */
async function listCommandCandidates({ comments, reviews, threads }: Conversation, digest: string) {
  const isActiveReview = ({ state }: Review): boolean => state === 'APPROVED' || state === 'COMMENTED';
  const posts: [post: Post, locationRejection?: string | undefined][] = [
    ...threads
      .flatMap((thread) => [thread, ...thread.replies])
      .map((post): [Post, string] => [post, REJECTION_REASONS.inline]),
    ...reviews.map((review): [Post, string | undefined] => [
      review,
      isActiveReview(review) ? undefined : REJECTION_REASONS.withdrawn,
    ]),
    ...comments.map((post): [Post] => [post]),
  ];
  const candidates: Candidate[] = [];
  for (const [post, locationRejection] of posts) {
    if (post.isByViewer && post.body.startsWith(MARKER_START)) continue;
    const attempt = await parseApprovalAttempt(post.body);
    if (!attempt) continue;
    let contentRejection: string | undefined = post.edited ? REJECTION_REASONS.edited : undefined;
    if ('rejectionReason' in attempt) contentRejection = attempt.rejectionReason;
    else if (!attempt.digests.includes(digest)) contentRejection = REJECTION_REASONS.stale;
    const postRejection = locationRejection ?? contentRejection;
    const outdatedDigests =
      postRejection === REJECTION_REASONS.stale && 'digests' in attempt ? attempt.digests : undefined;
    candidates.push({ post, postRejection, outdatedDigests });
  }
  return candidates;
}

/** Returns each reviewer's last approving review. */
const listReviewCandidates = ({ reviews }: Conversation): Candidate[] =>
  [
    ...new Map(reviews.filter(({ state }) => state === 'APPROVED').map((review) => [review.author, review])).values(),
  ].map((review) => ({ post: review, approvingReview: review }));

/** Returns the functions that find a candidate's rejection reason. Checks that need no request come first. */
function createCandidateValidator(api: GitHubClient, request: ApprovalRequest, digest: string) {
  const { membersClient, conversation, head, result } = request;
  const { config } = result.outcome;
  const getTimeline = memoize<void, ReturnType<typeof readTimeline>>(() => readTimeline(api, conversation.number));
  const checkCommit = memoize(request.checkCommit);
  const getCommitDigest = memoize(async (commit: string) =>
    commit === head ? digest : computeResultDigest(await checkCommit(commit)),
  );
  const getCommitList = memoize<void, ReturnType<typeof readCommits>>(() => readCommits(api, conversation.number));
  const history = { head, result, checkCommit, getCommitList, getTimeline };
  const explainOutdatedDigests = createOutdatedExplainer(history);

  function findAccountRejection({ isHumanAuthor, isByViewer, author }: Post): string | undefined {
    if (!isHumanAuthor) return REJECTION_REASONS.bot;
    if (isByViewer) return REJECTION_REASONS.ownToken;
    return author === conversation.author && !config.selfApproval ? REJECTION_REASONS.author : undefined;
  }

  const findApproverRejection = memoize(async (login: string) => {
    const reason =
      (await findAccessRejection(api, head, { by: login, digest })) ??
      (await findMembershipRejection(membersClient, config, login));
    if (reason !== undefined || config.selfApproval) return reason;
    const isApprovedPath = createApprovedPathMatcher(result.outcome);
    return findAuthorshipRejection(api, { conversation, commitList: await getCommitList(), isApprovedPath }, login);
  });

  async function findReviewRejection(review: Review): Promise<string | undefined> {
    if (!isLatestDecision(review, conversation.reviews)) return REJECTION_REASONS.dismissed;
    if (review.commit === undefined) return REJECTION_REASONS.forcePushed;
    const reason = findReviewedCommitRejection(review, await getTimeline());
    if (reason !== undefined || (await getCommitDigest(review.commit)) === digest) return reason;
    return (await describeChangesSince(review.commit, history)) ?? REJECTION_REASONS.staleReview;
  }

  /** The explanation costs requests, so only an account with write access gets one. An error leaves it out. */
  async function findOutdatedReason({ post, outdatedDigests }: Candidate): Promise<string | undefined> {
    if (!outdatedDigests || findAccountRejection(post)) return undefined;
    if (await findAccessRejection(api, head, { by: post.author, digest })) return undefined;
    return explainOutdatedDigests(outdatedDigests, post.createdAt).catch(() => undefined);
  }

  async function findRejection({ post, postRejection, approvingReview }: Candidate): Promise<string | undefined> {
    try {
      return (
        findAccountRejection(post) ??
        postRejection ??
        ((await isSuperseded(post, conversation.reviews, getTimeline)) ? REJECTION_REASONS.superseded : undefined) ??
        (await findApproverRejection(post.author)) ??
        (approvingReview && (await findReviewRejection(approvingReview)))
      );
    } catch (error) {
      if (error instanceof RunError) return `Could not check the reviewed commit. ${error.message}`;
      return describeRequestError(error, "read the pull request's history", 'pull-requests: read');
    }
  }

  return { findRejection, findOutdatedReason };
}

/** Returns the first valid approval of the blocking findings of `request.result`, or else the rejections. */
export async function findApproval(api: GitHubClient, request: ApprovalRequest): Promise<ApprovalSearchResult> {
  const { conversation, result } = request;
  const digest = computeResultDigest(result);
  const { findRejection, findOutdatedReason } = createCandidateValidator(api, request, digest);
  const candidates = [
    ...(await listCommandCandidates(conversation, digest)),
    ...(result.outcome.config.reviewApproval ? listReviewCandidates(conversation) : []),
  ].sort((a, b) => a.post.createdAt - b.post.createdAt);
  const rejectionsByAuthor = new Map<string, [Candidate, reason: string]>();
  for (const candidate of candidates) {
    const { author, url } = candidate.post;
    const reason = await findRejection(candidate);
    if (reason === undefined) {
      const isReview = candidate.approvingReview !== undefined;
      return { digest, approval: { by: author, digest, url }, isReview, rejections: [] };
    }
    rejectionsByAuthor.delete(author);
    rejectionsByAuthor.set(author, [candidate, reason]);
  }
  const rejections: string[] = [];
  for (const [candidate, reason] of [...rejectionsByAuthor.values()].reverse()) {
    rejections.push(formatRejection(candidate.post.author, (await findOutdatedReason(candidate)) ?? reason));
  }
  return { digest, rejections };
}
