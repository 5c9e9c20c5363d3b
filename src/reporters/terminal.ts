import { formatCount, formatInteger } from '../core/text/strings.ts';
import type { Report } from '../engine/report/report.ts';
import { describeWidenings } from './summary/changes.ts';
import { formatTotalCost } from './summary/costs.ts';
import { createSkillTable } from './summary/skill-table.ts';
import { describeSources, SOURCES_TITLE } from './summary/sources.ts';
import { createSummary, type Summary } from './summary/summary.ts';
import { describeOutcome, formatSeverityCounts } from './summary/verdict.ts';
import { formatTerminalTable } from './terminal/columns.ts';
import { formatCountsByRule, formatFindingBlocks, MAX_DETAILED_FINDINGS } from './terminal/findings.ts';
import { formatScriptLines } from './terminal/scripts.ts';
import {
  joinBlocks,
  RISK_STYLE,
  styleMessage,
  styleMessages,
  type TerminalOptions,
  type TextStyler,
} from './terminal/style.ts';

/** A table with more rows is omitted (`skillvet tokens` prints it), and a longer list of changes is truncated. */
const MAX_ROWS = 30;

const truncateRows = (lines: string[]): string[] =>
  lines.length > MAX_ROWS
    ? [...lines.slice(0, MAX_ROWS), `${formatInteger(lines.length - MAX_ROWS)} more; --format markdown lists all.`]
    : lines;

function formatChangeLines({ report, narrowings }: Summary, styleText: TextStyler): string[] {
  const lines = [
    ...describeWidenings(report, report.permissionChanges).map(
      ({ risk, text }) => `${styleText(`+ ${risk.padEnd(8)}`, RISK_STYLE[risk])} ${styleMessage(text, styleText)}`,
    ),
    ...narrowings.map((text) => `${styleText('- narrowed', 'dim')} ${styleMessage(text, styleText)}`),
  ];
  if (lines.length === 0) return [];
  return [styleText('Permission changes', 'bold'), ...truncateRows(lines)];
}

function formatSourceLines(report: Report, styleText: TextStyler): string[] {
  const lines = styleMessages(describeSources(report), styleText);
  return lines.length > 0 ? [styleText(SOURCES_TITLE, 'bold'), ...truncateRows(lines)] : [];
}

function formatCostLines({ report, tokenSourceCount, listingUsage }: Summary, styleText: TextStyler): string[] {
  if (tokenSourceCount === 0) return [];
  return [
    ...(tokenSourceCount <= MAX_ROWS ? formatTerminalTable(createSkillTable(report), styleText) : []),
    ...styleMessages([`Estimated cost: ${formatTotalCost(report)}.`, ...listingUsage], styleText),
  ];
}

function formatVerdictLine(summary: Summary, styleText: TextStyler): string {
  const { report, newFindings, visibleFindings, preexistingFindings } = summary;
  const fixableCount = report.findings.filter((finding) => finding.new && finding.fix?.safe).length;
  const details = [
    newFindings.length > visibleFindings.length &&
      `${formatInteger(newFindings.length - visibleFindings.length)} not shown`,
    // Above `MAX_DETAILED_FINDINGS`, not every fix is computed, so `fixableCount` would be too low.
    fixableCount > 0 &&
      newFindings.length <= MAX_DETAILED_FINDINGS &&
      `--fix can apply ${formatCount(fixableCount, 'fix', 'fixes')}`,
    preexistingFindings.length > 0 && `${formatInteger(preexistingFindings.length)} already on the base branch`,
  ].filter(Boolean);
  const verdictLabel =
    report.verdict === 'fail' ? styleText('✖ Blocked', 'red', 'bold') : styleText('✔ Passed', 'green', 'bold');
  return `${verdictLabel}: ${describeOutcome(report, formatSeverityCounts(newFindings))}${details.length > 0 ? ` (${details.join('; ')})` : ''}.`;
}

/** With `options.shouldShowFinding`, omits the permission changes and costs. */
export function formatTerminal(report: Report, options: TerminalOptions): string {
  const { styleText, shouldShowFinding } = options;
  const summary = createSummary(report, options);
  const { visibleFindings, ignoreSuggestion, configSource, omissions } = summary;
  const overview = shouldShowFinding
    ? []
    : [
        formatChangeLines(summary, styleText),
        formatScriptLines(report, styleText),
        formatSourceLines(report, styleText),
        formatCostLines(summary, styleText),
      ];
  return joinBlocks([
    ...formatFindingBlocks(visibleFindings, options),
    ignoreSuggestion ? [styleMessage(ignoreSuggestion.instruction, styleText), ignoreSuggestion.yaml] : [],
    ...overview,
    styleMessages([...report.notes, configSource, ...omissions], styleText),
    [...formatCountsByRule(visibleFindings, styleText), formatVerdictLine(summary, styleText)],
  ]);
}
