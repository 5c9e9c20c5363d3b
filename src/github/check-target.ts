import { RunError } from '../core/errors.ts';
import { formatCount, quoteText } from '../core/text/strings.ts';
import { checkRepository, type CheckResult } from '../engine/check.ts';
import type { GitHubClient } from './client.ts';
import { BlobStore } from './read/blobs.ts';
import type { CommitRange } from './read/comparison.ts';
import { type Conversation, readConversation } from './read/conversation.ts';
import { fetchCommitTrees, loadRemoteRevisions, type RemoteRevisions } from './read/revisions.ts';
import { TreeStore } from './read/tree-store.ts';
import { describeRequestError, isAccessDenied } from './request-errors.ts';
import type { ActionInputs } from './runner/inputs.ts';
import type { LogMessage } from './runner/log.ts';
import type { PullRequest, Target } from './target.ts';

/** An older conversation is read again, to avoid writing to a pull request that has changed since. */
const CONVERSATION_MAX_AGE_MS = 10_000;
/** Each binary file costs one request, so a larger number of unchanged media files is not read. */
const MAX_UNCHANGED_MEDIA_READS = 5;

export interface RangeCheckResult {
  revisions: RemoteRevisions;
  outcome: CheckResult;
  skippedMediaCount: number;
}

export interface TargetCheckResult extends RangeCheckResult {
  conversation: Conversation | undefined;
  logMessages: LogMessage[];
  /** Checks other commits with the same inputs, and reuses the trees and blobs that were already fetched. */
  checkRange: (range: CommitRange) => Promise<RangeCheckResult>;
}

interface ConversationRead {
  conversation?: Conversation;
  error?: unknown;
}

async function checkRevisions(revisions: RemoteRevisions, inputs: ActionInputs): Promise<RangeCheckResult> {
  const { scope, configPath, overrides, policy } = inputs;
  let skippedMediaCount = 0;
  const shouldSkipUnchangedMedia = (fileCount: number): boolean => {
    if (fileCount <= MAX_UNCHANGED_MEDIA_READS) return false;
    skippedMediaCount = Math.max(skippedMediaCount, fileCount);
    return true;
  };
  const { head, base } = revisions;
  const requirements = { shouldSkipUnchangedMedia };
  const outcome = await checkRepository({ head, base, scope, configPath, overrides, policy, requirements });
  return { revisions, outcome, skippedMediaCount };
}

/** A re-run repeats its event, so its result would describe a base that the pull request no longer has. */
function assertSameBase(pull: PullRequest, { conversation, error }: ConversationRead): void {
  // Reopening a closed pull request starts a new run.
  if (conversation?.open && conversation.baseRef !== pull.baseRef) {
    throw new RunError(
      `Nothing was posted: this run is for the base ${quoteText(pull.baseRef)}, but the pull request now targets ` +
        `${quoteText(conversation.baseRef)}. To start a new run, push a commit, or close and reopen the pull request.`,
    );
  }
  const isRerun = Number(process.env.GITHUB_RUN_ATTEMPT) > 1;
  // A workflow may omit the `pull-requests` permission, and the default branch's config is always trusted.
  if (!conversation && isRerun && !(pull.hasDefaultBase && isAccessDenied(error))) {
    throw new RunError(describeRequestError(error, 'confirm the base branch for this re-run', 'pull-requests: read'));
  }
}

/** Reads the commits and the conversation in a shared query, and checks the change. */
export async function checkTarget(api: GitHubClient, target: Target, inputs: ActionInputs): Promise<TargetCheckResult> {
  const { pull } = target;
  const tryReadConversation = async (): Promise<ConversationRead> =>
    pull
      ? readConversation(api, pull.number).then(
          (conversation) => ({ conversation }),
          (error: unknown) => ({ error }),
        )
      : {};
  const [trees, blobs] = [new TreeStore(api), new BlobStore(api)];
  const checkRange = async (range: CommitRange): Promise<RangeCheckResult> =>
    checkRevisions(await loadRemoteRevisions(await fetchCommitTrees(api, trees, range), blobs), inputs);

  const commitTrees = await fetchCommitTrees(api, trees, target);
  const [revisions, initialRead] = await Promise.all([loadRemoteRevisions(commitTrees, blobs), tryReadConversation()]);
  const result = await checkRevisions(revisions, inputs);
  const { outcome, skippedMediaCount } = result;

  const isStale =
    outcome.isRelevant &&
    initialRead.conversation &&
    Date.now() - initialRead.conversation.readAt > CONVERSATION_MAX_AGE_MS;
  const { conversation, error } = isStale ? await tryReadConversation() : initialRead;
  if (pull) assertSameBase(pull, { conversation: conversation ?? initialRead.conversation, error });

  const logMessages: LogMessage[] = [];
  if (skippedMediaCount > 0) {
    const files = formatCount(skippedMediaCount, 'unchanged media file');
    const text = `${files} were not read, because they can have no new finding. \`scope: all\` reads every file.`;
    logMessages.push({ level: 'notice', text });
  }
  if (error && (outcome.report.verdict === 'fail' || inputs.comment)) {
    const text = describeRequestError(error, 'read the comments and approvals', 'pull-requests: write');
    logMessages.push({ level: 'warning', text });
  }
  return { ...result, conversation, logMessages, checkRange };
}
