import { setTimeout as sleep } from 'node:timers/promises';
import type { GitHubClient } from '../client.ts';
import { type Conversation, readConversation } from '../read/conversation.ts';
import { type Hunks, readHunks } from '../read/hunks.ts';
import { describeRequestError, isAccessDenied, isServerError } from '../request-errors.ts';
import type { LogMessage } from '../runner/log.ts';
import type { PullRequest } from '../target.ts';
import { type CommentContext, type CommentDraft, createCommentDrafts, needsInlineComment } from './inline.ts';
import { parseMarkerTags } from './markers.ts';
import { planReview } from './plan.ts';
import { applyCommentUpdate, listSummaryComments, postReview, upsertSummary } from './writes.ts';

export interface PublishOptions extends CommentContext {
  pull: PullRequest;
  head: string;
  conversation: Conversation;
  /** Formats the summary, given the fingerprints of the findings that have an inline comment. */
  formatSummary: (inlineFingerprints: ReadonlySet<string>) => string;
}

/** Allows a write that returned an error but succeeded to become visible before the retry. */
const RETRY_DELAY_MS = 1000;

const STALE_MESSAGE: LogMessage = {
  level: 'notice',
  text: 'Nothing was posted, because the pull request has changed or closed since this run began.',
};
const READ_ONLY_MESSAGE: LogMessage = {
  level: 'notice',
  text: 'No comment was posted, because a run for a fork or Dependabot lacks `pull-requests: write`. The job summary has the review.',
};

const isPullRequestUnchanged = ({ open, head, baseRef }: Conversation, options: PublishOptions): boolean =>
  open && head === options.head && baseRef === options.pull.baseRef;

/** Updates the inline review and the summary comment. */
export async function publishReview(api: GitHubClient, options: PublishOptions): Promise<LogMessage | undefined> {
  const { pull, head, revisions, outcome } = options;
  let { conversation } = options;
  const needsSummary = outcome.isRelevant || listSummaryComments(conversation.comments).length > 0;
  if (!needsSummary && !conversation.threads.some((thread) => parseMarkerTags(thread, 'finding'))) return undefined;
  if (!isPullRequestUnchanged(conversation, options)) return STALE_MESSAGE;

  /** A POST that returns a server error may have succeeded, so the conversation is read again before the retry. */
  async function writeWithRetry(write: () => Promise<void>): Promise<void> {
    await write().catch(async (error: unknown) => {
      if (!isServerError(error)) throw error;
      await sleep(RETRY_DELAY_MS);
      conversation = await readConversation(api, pull.number);
      if (isPullRequestUnchanged(conversation, options)) await write();
    });
  }

  let logMessage: LogMessage | undefined;
  function recordError(error: unknown, task: string): void {
    const text = describeRequestError(error, task, 'pull-requests: write');
    logMessage = isAccessDenied(error) && pull.isExternal ? READ_ONLY_MESSAGE : { level: 'warning', text };
  }

  const paths = outcome.report.findings.filter(needsInlineComment).map(({ path }) => path);
  const hunks = await readHunks(api, pull.number, revisions, paths).catch((error: unknown): Hunks => {
    recordError(error, 'read the diff for inline comments');
    return new Map();
  });
  const drafts = createCommentDrafts(options, hunks);
  let postedDrafts: CommentDraft[] = [];
  try {
    await writeWithRetry(async () => {
      const { newComments } = planReview(drafts, conversation.threads);
      await postReview(api, pull.number, head, newComments);
      postedDrafts = newComments;
    });
  } catch (error) {
    recordError(error, 'post the inline comments');
    if (isAccessDenied(error)) return logMessage;
  }
  if (!isPullRequestUnchanged(conversation, options)) return STALE_MESSAGE;

  const { existingComments, updates } = planReview(drafts, conversation.threads);
  const inlineFingerprints = new Set(
    [...existingComments, ...postedDrafts].flatMap(({ findings }) => findings.map((finding) => finding.fingerprint)),
  );
  try {
    if (needsSummary) {
      await writeWithRetry(() =>
        upsertSummary(api, pull.number, conversation.comments, options.formatSummary(inlineFingerprints)),
      );
    }
    for (const update of updates) await applyCommentUpdate(api, update);
  } catch (error) {
    recordError(error, 'update the comments');
  }
  return logMessage;
}
