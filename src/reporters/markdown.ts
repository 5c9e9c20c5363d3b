import { sumValues } from '../core/collections.ts';
import { formatCount } from '../core/text/strings.ts';
import type { Report } from '../engine/report/report.ts';
import { createCostDetailSection, createSkillTableSection, formatCostParagraph } from './markdown/cost.ts';
import { formatMarkdownMessage } from './markdown/escape.ts';
import { createRuleSection } from './markdown/findings.ts';
import { createListSections, type ListOptions } from './markdown/lists.ts';
import {
  allocateRetainedItems,
  allocateVisibleItems,
  countCollapsedLines,
  formatDetails,
  joinParagraphs,
  renderSection,
  SECTION_OVERHEAD_BYTES,
} from './markdown/sections.ts';
import { isAdvisoryNotice } from './summary/findings.ts';
import { describeSources, SOURCES_TITLE } from './summary/sources.ts';
import { createSummary, listNewFindings, type Summary, type SummaryOptions } from './summary/summary.ts';
import { describeUnresolved, listApprovedReferences } from './summary/unresolved.ts';
import { describeOutcome, formatSeverityCounts } from './summary/verdict.ts';

export interface MarkdownOptions extends ListOptions, SummaryOptions {
  /** Items are dropped to keep the output within this size. The default suits a job summary. */
  maxBytes?: number;
  /** Trusted Markdown that explains how to accept blocking findings. Never dropped. Defaults to an `ignore` entry. */
  approvalText?: string;
}

/** Excludes the lines of an expanded table. */
const MAX_VISIBLE_LINES = 25;
const MAX_VISIBLE_NOTES = 3;
const MAX_VISIBLE_SOURCES = 3;
const MAX_VISIBLE_UNRESOLVED = 3;
/** Omission sentences are never dropped, so their length is limited. */
const MAX_OMISSION_LENGTH = 1000;

/** Formats the verdict, such as "1 blocking problem in 2 changed skills". */
export function formatHeadline(report: Report): string {
  const findings = listNewFindings(report);
  const blockingCount = findings.filter((finding) => finding.blocking).length;
  if (blockingCount > 0) {
    return describeOutcome(
      report,
      formatCount(blockingCount, report.verdict === 'fail' ? 'blocking problem' : 'approved problem'),
    );
  }
  const countSummary = formatSeverityCounts(findings.filter(({ severity }) => severity !== 'notice'));
  return describeOutcome(report, countSummary && `passed, with ${countSummary}`);
}

function formatIgnoreSuggestion({ report, ignoreSuggestion }: Summary): string {
  if (report.verdict !== 'fail' || !ignoreSuggestion) return '';
  const { instruction, yaml } = ignoreSuggestion;
  return formatDetails(
    'How to accept a finding',
    joinParagraphs(formatMarkdownMessage(instruction), `\`\`\`yaml\n${yaml}\n\`\`\``),
  );
}

function formatFooter(summary: Summary): string {
  const { report, newFindings, visibleFindings, preexistingFindings, configSource, tokenSourceCount } = summary;
  const omittedFindings = [...new Set(newFindings).difference(new Set(visibleFindings))];
  const { config, policy } = report.coverage;
  const sentences = [
    omittedFindings.length > 0 && `Not shown: ${formatSeverityCounts(omittedFindings)}.`,
    preexistingFindings.length > 0 && `Already on the base branch: ${formatSeverityCounts(preexistingFindings)}.`,
    (config !== null || policy) && configSource,
    tokenSourceCount > 0 && 'Token counts are estimates.',
  ].filter(Boolean);
  return sentences.length > 0 ? `<sub>${formatMarkdownMessage(sentences.join(' '))}</sub>` : '';
}

/** Formats the summary of `report` as GitHub Flavored Markdown. */
export function formatMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = 1_000_000, rulesUrl } = options;
  const { shouldShowFinding = (finding) => !report.compared || !isAdvisoryNotice(finding) } = options;
  const summary = createSummary(report, { shouldShowFinding });
  const { blocking, changes, scripts, others } = createListSections(summary, options);
  const table = createSkillTableSection(report);
  const sources = {
    title: SOURCES_TITLE,
    items: describeSources(report).map((text) => `- ${formatMarkdownMessage(text)}`),
    maxVisibleItems: MAX_VISIBLE_SOURCES,
  };
  const notes = {
    title: 'Notes',
    items: report.notes.map((note) => `- ${formatMarkdownMessage(note)}`),
    maxVisibleItems: MAX_VISIBLE_NOTES,
  };
  const unresolved = {
    title: 'Unresolved references',
    items: describeUnresolved(listApprovedReferences(report)).map((text) => `- ${formatMarkdownMessage(text)}`),
    maxVisibleItems: MAX_VISIBLE_UNRESOLVED,
  };
  const extraSections = [
    createCostDetailSection(report),
    ...(rulesUrl ? [] : [createRuleSection(summary.visibleFindings)]),
  ];

  const hasBlockingFindings = blocking.items.length > 0;
  const layout = [
    `### ${report.verdict === 'pass' ? '✅' : '❌'} skillvet: ${formatHeadline(report)}`,
    blocking,
    // A script's effects are the evidence for a blocking finding, so they precede the request for an approval.
    ...(hasBlockingFindings ? [scripts] : []),
    unresolved,
    options.approvalText ?? formatIgnoreSuggestion(summary),
    notes,
    changes,
    ...(hasBlockingFindings ? [] : [scripts]),
    sources,
    table,
    formatCostParagraph(summary),
    others,
    summary.omissions.map((sentence) => formatMarkdownMessage(sentence, MAX_OMISSION_LENGTH)).join(' '),
    ...extraSections,
    formatFooter(summary),
  ];
  const fixedBytes = sumValues(layout, (part) =>
    typeof part === 'string' ? Buffer.byteLength(part) + 2 : SECTION_OVERHEAD_BYTES,
  );
  const lists = [blocking, notes, scripts, unresolved, changes, others, sources];
  const retainedCounts = allocateRetainedItems([...lists, table, ...extraSections], maxBytes - fixedBytes);
  const visibleCounts = allocateVisibleItems(lists, MAX_VISIBLE_LINES - countCollapsedLines(layout));
  const parts = layout.map((part) =>
    typeof part === 'string'
      ? part
      : renderSection(part, retainedCounts.get(part) ?? 0, visibleCounts.get(part) ?? part.maxVisibleItems),
  );
  return `${joinParagraphs(...parts)}\n`;
}
