import { type GitHubClient, NO_RETRY } from '../client.ts';
import type { Post } from '../read/conversation.ts';
import { getErrorStatus } from '../request-errors.ts';
import { formatMarker, parseMarkerTags } from './markers.ts';
import { type CommentUpdate, hasSameBody, type PositionedDraft } from './plan.ts';

/** A review cannot be deleted, so its body contains nothing that can become outdated. */
const REVIEW_BODY = `${formatMarker('review')}skillvet's comments on this commit. Its summary has the current verdict.`;

function ignoreNotFound(error: unknown): void {
  if (getErrorStatus(error) !== 404) throw error;
}

export const listSummaryComments = (comments: readonly Post[]): Post[] =>
  comments.filter((post) => parseMarkerTags(post, 'summary'));

export async function postReview(
  { octokit, repo }: GitHubClient,
  pullNumber: number,
  head: string,
  drafts: PositionedDraft[],
) {
  if (drafts.length === 0) return;
  const comments = drafts.map(({ path, body, range: { first, last } }) => ({
    path,
    body,
    line: last,
    side: 'RIGHT',
    ...(first < last && { start_line: first, start_side: 'RIGHT' }),
  }));
  // A REQUEST_CHANGES review would persist after the fix. The check status blocks the merge instead.
  const review = { pull_number: pullNumber, commit_id: head, event: 'COMMENT', body: REVIEW_BODY, comments } as const;
  await octokit.rest.pulls.createReview({ ...repo, ...review, ...NO_RETRY });
}

export async function applyCommentUpdate({ octokit, repo }: GitHubClient, { id, body }: CommentUpdate): Promise<void> {
  const comment = { ...repo, comment_id: id };
  await (
    body === undefined
      ? octokit.rest.pulls.deleteReviewComment(comment)
      : octokit.rest.pulls.updateReviewComment({ ...comment, body })
  ).catch(ignoreNotFound);
}

/** Creates or updates the summary comment with `text`, and deletes duplicates. */
export async function upsertSummary(
  { octokit, repo }: GitHubClient,
  pullNumber: number,
  comments: readonly Post[],
  text: string,
) {
  const body = formatMarker('summary') + text;
  const [existingSummary, ...duplicateSummaries] = listSummaryComments(comments);
  if (!existingSummary) {
    await octokit.rest.issues.createComment({ ...repo, issue_number: pullNumber, body, ...NO_RETRY });
  } else if (!hasSameBody(existingSummary, body)) {
    await octokit.rest.issues.updateComment({ ...repo, comment_id: existingSummary.id, body });
  }
  for (const { id } of duplicateSummaries) {
    await octokit.rest.issues.deleteComment({ ...repo, comment_id: id }).catch(ignoreNotFound);
  }
}
