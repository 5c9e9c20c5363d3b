import { removeDuplicates } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { formatCount } from '../../core/text/strings.ts';
import type { CheckResult } from '../../engine/check.ts';
import { formatMarkdownMessage } from '../../reporters/markdown/escape.ts';
import { APPROVED_ICON, formatRuleLink, SEVERITY_ICONS } from '../../reporters/markdown/findings.ts';
import { joinParagraphs } from '../../reporters/markdown/sections.ts';
import {
  isApprovedFinding,
  mergeFieldFindings,
  omitCompletedHelp,
  sortByPriority,
} from '../../reporters/summary/findings.ts';
import { computeBlobId } from '../../snapshot/snapshot.ts';
import type { Hunks, LineRange } from '../read/hunks.ts';
import type { RemoteRevisions } from '../read/revisions.ts';
import { createMarkerTag, formatMarker } from './markers.ts';
import { createSuggestion, isWithinHunk, type Suggestion } from './suggestion.ts';

/** The inline comment for the findings of one rule in one file. */
export interface CommentDraft {
  key: string;
  path: string;
  /** The findings that the comment lists. */
  findings: Finding[];
  /** Undefined if no finding is within the diff. */
  range: LineRange | undefined;
  /** Contains no line numbers, so it remains valid when lines move. */
  text: string;
  /** `text` plus the suggestion, if any. Valid only at `range`. */
  body: string;
}

/** The inputs for creating inline comments. */
export interface CommentContext {
  outcome: CheckResult;
  revisions: RemoteRevisions;
  rulesUrl: string | undefined;
  /** The verdict after approvals. */
  verdict: CheckResult['report']['verdict'];
}

const MAX_FINDINGS = 10;
/** Together with the suggestion length limit, keeps a comment under GitHub's 65,536 characters. */
const MAX_MESSAGE_LENGTH = 1000;
const SUGGESTION_TITLE = '\n\n**Suggested fix:**';

export const needsInlineComment = (finding: Finding): boolean => finding.new && finding.severity !== 'notice';

function formatCommentText(
  findings: Finding[],
  totalCount: number,
  primaryFinding: Finding,
  { rulesUrl, verdict }: CommentContext,
): string {
  const { rule, severity, blocking } = primaryFinding;
  const [icon, status] = isApprovedFinding(primaryFinding, verdict)
    ? [APPROVED_ICON, ' (approved)']
    : [SEVERITY_ICONS[severity], blocking ? ' (blocking)' : ''];
  const formatBulletList = (texts: string[]): string =>
    removeDuplicates(texts)
      .map((text, _, uniqueTexts) => (uniqueTexts.length > 1 ? `- ${text}` : text))
      .join('\n');
  // Help is never truncated, because it can contain a line to paste.
  const entries = mergeFieldFindings(findings).map((finding) => ({
    message: formatMarkdownMessage(finding.message, MAX_MESSAGE_LENGTH),
    help: formatMarkdownMessage(omitCompletedHelp(finding, verdict).help, Infinity),
  }));
  const helpTexts = removeDuplicates(entries.map(({ help }) => help));
  return joinParagraphs(
    `${icon} **${rulesUrl ? formatRuleLink(rule, rulesUrl) : rule}**${status}`,
    formatBulletList(entries.map(({ message, help }) => (helpTexts.length > 1 ? `${message} ${help}` : message))),
    totalCount > findings.length &&
      `The summary has ${formatCount(totalCount - findings.length, 'more finding')} like this.`,
    helpTexts.length === 1 && formatBulletList(helpTexts),
  );
}

function formatSuggestionBlock({ text, fixes }: Suggestion): string {
  const longestBacktickRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestBacktickRun + 1);
  const descriptions = removeDuplicates(fixes.map(({ description }) => description.replace(/\.?$/, '.')));
  const caution = fixes.every(({ safe }) => safe) ? '' : ' Read it first: it changes what Claude may do, or when.';
  const title = `${SUGGESTION_TITLE} ${formatMarkdownMessage(descriptions.join(' '), MAX_MESSAGE_LENGTH)}${caution}`;
  return `${title}\n\n${fence}suggestion\n${text}${fence}`;
}

/** Rewrites the comment `body` to state that its findings are fixed. */
export function formatFixedBody(body: string): string {
  const [originalText = ''] = body.slice(body.indexOf('\n') + 1).split(SUGGESTION_TITLE);
  return `${formatMarker('fixed')}✅ **Fixed.** skillvet no longer reports this.\n\n${originalText.replace(/^/gm, '> ')}`;
}

/**
 * Returns the checked source of `path` only if it matches the blob that a suggestion edits. Checkout conversion or
 * decoding can make them differ.
 */
function findEditableSource(path: string, { outcome, revisions }: CommentContext): string | undefined {
  const source = outcome.getSourceText(path);
  const id = revisions.head.entries.get(path)?.id;
  const lineEndingVariants = source === undefined ? [] : [source, source.replaceAll('\r\n', '\n')];
  return lineEndingVariants.some((text) => computeBlobId(Buffer.from(text), id) === id) ? source : undefined;
}

function createDraft(key: string, group: [Finding, ...Finding[]], hunks: Hunks, context: CommentContext): CommentDraft {
  const [primaryFinding] = group;
  const { path } = primaryFinding;
  const fileHunks = hunks.get(path) ?? [];
  const findings = group.slice(0, MAX_FINDINGS);
  const fixes = findings.flatMap(({ fix }) => fix ?? []);
  const source = fixes.length > 0 ? findEditableSource(path, context) : undefined;
  const suggestion = source === undefined ? undefined : createSuggestion(source, fixes, fileHunks);
  const anchor = group.map(({ line }) => ({ first: line, last: line })).find((range) => isWithinHunk(fileHunks, range));
  const tags = [key, ...findings.map(({ fingerprint }) => createMarkerTag(fingerprint))];
  const text = formatMarker('finding', tags) + formatCommentText(findings, group.length, primaryFinding, context);
  const body = suggestion ? text + formatSuggestionBlock(suggestion) : text;
  return { key, path, findings, range: suggestion?.range ?? anchor, text, body };
}

/** Returns drafts in descending severity. */
export function createCommentDrafts(context: CommentContext, hunks: Hunks): CommentDraft[] {
  const findings = sortByPriority(context.outcome.report.findings.filter(needsInlineComment));
  const groups = Map.groupBy(findings, ({ rule, path }) => createMarkerTag(`${rule} ${path}`));
  return [...groups].map(([key, group]) => createDraft(key, group, hunks, context));
}
