import { context } from '@actions/github';
import { removeDuplicates } from '../core/collections.ts';
import { formatGithub } from '../reporters/github.ts';
import { formatHeadline, formatMarkdown, type MarkdownOptions } from '../reporters/markdown.ts';
import { formatMarkdownMessage } from '../reporters/markdown/escape.ts';
import { joinParagraphs } from '../reporters/markdown/sections.ts';
import { runFollowUp } from './approval/follow-up.ts';
import { decideVerdict } from './approval/verdict.ts';
import { checkTarget } from './check-target.ts';
import { createClient, createOctokit, type GitHubClient } from './client.ts';
import { type Conversation, readConversation } from './read/conversation.ts';
import { describeRequestError } from './request-errors.ts';
import { publishReview } from './review/publish.ts';
import { readInputs } from './runner/inputs.ts';
import { logAnnotation, logInfo, type LogMessage } from './runner/log.ts';
import { createOutputs, EMPTY_REPORT, writeJobSummary, writeOutputs, writeReports } from './runner/results.ts';
import { resolveTarget } from './target.ts';

/** Returns the URLs of the checked files and of the rule reference for the running skillvet version. */
export function createLinkOptions(serverUrl: string, { owner, repo }: GitHubClient['repo'], head: string) {
  const { GITHUB_ACTION_REPOSITORY: actionRepository, GITHUB_ACTION_REF: actionRef } = process.env;
  return {
    filesUrl: `${serverUrl}/${owner}/${repo}/blob/${head}`,
    rulesUrl:
      actionRepository && actionRef ? `${serverUrl}/${actionRepository}/blob/${actionRef}/docs/rules.md` : undefined,
  };
}

/** GitHub accepts 65,536 characters in a comment, and 65,535 bytes in a check run. */
const MAX_COMMENT_BYTES = 65_000;

const appendMessages = (markdown: string, messages: readonly LogMessage[]): string =>
  joinParagraphs(markdown, ...removeDuplicates(messages.map(({ text }) => formatMarkdownMessage(text))));

/**
 * Runs the Action: reads the commits, checks them, decides the verdict and reports it. Returns whether the step
 * succeeds.
 */
export async function runAction(): Promise<boolean> {
  const inputs = readInputs();
  const api = createClient(inputs.token, context.repo);
  const target = await resolveTarget(api, context);
  if ('reason' in target) {
    logInfo(`Nothing to check. ${target.reason}`);
    if (target.reportsPass) writeOutputs(createOutputs(EMPTY_REPORT));
    return true;
  }

  const { head, pull, followUp } = target;
  const checkResult = await checkTarget(api, target, inputs);
  const membersClient = inputs.membersToken === undefined ? undefined : createOctokit(inputs.membersToken);
  const decision = await decideVerdict(api, { ...checkResult, target, membersClient });
  const { report, approvalText } = decision;

  // A run for a comment or for another run belongs to the default branch, where annotations would be misplaced.
  const isAttachedToHead = !followUp || followUp.after === 'review';
  process.stdout.write(formatGithub(report, isAttachedToHead ? undefined : 0));
  writeOutputs(createOutputs(report));
  writeReports(report, inputs);

  const links = createLinkOptions(context.serverUrl, api.repo, head);
  const formatSummary = (options: MarkdownOptions = {}): string =>
    formatMarkdown(report, { ...links, maxBytes: MAX_COMMENT_BYTES, approvalText, ...options });
  async function publishComments(conversation: Conversation | undefined, text: string): Promise<LogMessage[]> {
    if (!inputs.comment || !pull || !conversation) return [];
    const message = await publishReview(api, {
      ...checkResult,
      ...links,
      verdict: report.verdict,
      conversation,
      pull,
      head,
      formatSummary: (inlineFingerprints) => formatSummary({ inlineFingerprints, approvalText: text }),
    });
    return message ? [message] : [];
  }

  const publishMessages = await publishComments(checkResult.conversation, approvalText);
  const followUpMessages = await runFollowUp(api, target, decision, formatSummary);
  const logMessages = [...checkResult.logMessages, ...publishMessages, ...followUpMessages];

  // The summary must report a refused re-run. A notice means that the token or the pull request permits no comment.
  const canComment = inputs.comment && publishMessages.every(({ level }) => level !== 'notice');
  const warnings = followUpMessages.filter(({ level }) => level === 'warning');
  if (pull && canComment && warnings.length > 0) {
    const conversation = await readConversation(api, pull.number).catch((error: unknown) => {
      logInfo(describeRequestError(error, 'add the result of the re-run to the summary'));
      return undefined;
    });
    logMessages.push(...(await publishComments(conversation, appendMessages(approvalText, warnings))));
  }

  for (const { level, text } of logMessages) logAnnotation(level, text);
  writeJobSummary(formatMarkdown(report, { ...links, approvalText: appendMessages(approvalText, logMessages) }));

  // A comment-triggered run belongs to the default branch, which must not show a pull request's failure.
  const shouldFail = report.verdict === 'fail' && followUp?.after !== 'comment';
  if (shouldFail) logAnnotation('error', `${formatHeadline(report)}.`);
  else logInfo(`skillvet: ${formatHeadline(report)}.${report.approval ? ` Approved by ${report.approval.by}.` : ''}`);
  return !shouldFail;
}
