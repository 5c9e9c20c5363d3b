// Evaluates GitHub's own reviews: one that withdraws an earlier approval, and one that is itself an approval.
import type { Post, Review } from '../read/conversation.ts';
import type { Timeline } from '../read/timeline.ts';
import { REJECTION_REASONS } from './messages.ts';

/** Returns the later reviews by the author of `post`. A review in the same second as a comment counts as later. */
const listLaterReviews = (post: Post, reviews: readonly Review[]): Review[] => {
  const index = reviews.findIndex((review) => review === post);
  return reviews
    .slice(index + 1)
    .filter(({ author, createdAt }) => author === post.author && createdAt >= post.createdAt);
};

/** Whether the author of `post` later requested changes. Dismissing that request does not restore the approval. */
export async function isSuperseded(
  post: Post,
  reviews: readonly Review[],
  getTimeline: () => Promise<Timeline>,
): Promise<boolean> {
  const laterReviews = listLaterReviews(post, reviews);
  if (laterReviews.some(({ state }) => state === 'CHANGES_REQUESTED')) return true;
  for (const { id, state } of laterReviews) {
    if (state === 'DISMISSED' && !(await getTimeline()).dismissedApprovalIds.has(id)) return true;
  }
  return false;
}

/** As on GitHub, a reviewer's latest review counts, except that one which only comments replaces nothing. */
export const isLatestDecision = (review: Review, reviews: readonly Review[]): boolean =>
  listLaterReviews(review, reviews).every(({ state }) => state === 'COMMENTED');

/** Returns the rejection reason if the diff of `review.commit` may not be the diff that the reviewer saw. */
export function findReviewedCommitRejection({ commit, createdAt }: Review, timeline: Timeline): string | undefined {
  if (timeline.baseChangeTimes.some((time) => time >= createdAt)) return REJECTION_REASONS.baseChanged;
  // After a force push, GitHub can report the new head as the commit of an earlier review.
  const laterPushes = timeline.forcePushes.filter(({ time }) => time >= createdAt);
  const isOriginalCommit =
    laterPushes.length === 0 ||
    (laterPushes[0]?.before === commit && laterPushes.every(({ after }) => after !== commit));
  return isOriginalCommit ? undefined : REJECTION_REASONS.forcePushed;
}
