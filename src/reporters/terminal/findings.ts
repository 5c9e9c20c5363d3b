import { memoize } from '../../core/collections.ts';
import { type Finding, SEVERITIES } from '../../core/finding.ts';
import { LineIndex } from '../../core/text/lines.ts';
import { formatInteger } from '../../core/text/strings.ts';
import { getDisplayWidth } from '../../core/text/width.ts';
import { escapeControlCharacters } from '../escape.ts';
import { alignColumns, type StyledCell } from './columns.ts';
import { SEVERITY_STYLE, styleMessage, type TerminalOptions, type TextStyler } from './style.ts';

const FRAME_CONTEXT_WIDTH = 50;
const FRAME_WIDTH = 110;

const escapeSourceText = (text: string): string => escapeControlCharacters(text.replaceAll('\t', '  '));

/** Returns the finding's first line, truncated to a window around its span, and the underline for the span. */
export function createCodeFrame(
  { line, column, endLine, endColumn }: Finding,
  lines: LineIndex,
): { source: string; indent: string; underline: string } {
  const text = lines.getLineText(line);
  const start = column - 1;
  const end = endLine === line ? endColumn - 1 : text.length;
  const windowStart = text.length > FRAME_WIDTH && start > FRAME_CONTEXT_WIDTH ? start - FRAME_CONTEXT_WIDTH : 0;
  const before = (windowStart > 0 ? '…' : '') + escapeSourceText(text.slice(windowStart, start).replace(/^\uFEFF/, ''));
  const marked = escapeSourceText(text.slice(start, Math.min(end, windowStart + FRAME_WIDTH)));
  const after =
    escapeSourceText(text.slice(Math.max(start, end), windowStart + FRAME_WIDTH)) +
    (text.length > windowStart + FRAME_WIDTH ? '…' : '');
  return {
    // Escape again, because a runner command could span two segments.
    source: escapeControlCharacters(before + marked + after),
    indent: ' '.repeat(getDisplayWidth(before)),
    underline: '^'.repeat(Math.max(1, getDisplayWidth(marked))),
  };
}

type FindingGroup = [Finding, ...Finding[]];

/** Above this count, each rule gets one block, and only errors include a code frame. */
export const MAX_DETAILED_FINDINGS = 15;
/** The number of additional findings that a per-rule block lists. */
const MAX_ADDITIONAL_FINDINGS = { error: 4, warning: 1 };

/** Puts the most severe findings last, next to the verdict, so that they stay on screen after long output. */
const compareBySeverityAscending = ([a]: FindingGroup, [b]: FindingGroup): number =>
  SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);

const groupByRule = (findings: readonly Finding[]): FindingGroup[] =>
  [...Map.groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()].sort(compareBySeverityAscending);

const formatLocation = ({ path, line, column }: Finding, { toDisplayPath }: TerminalOptions): string =>
  `${escapeControlCharacters(toDisplayPath(path))}:${line}:${column}`;

/** Formats the first finding of `group` in detail, then up to `maxAdditional` others on one line each. */
function formatFindingBlock(
  group: FindingGroup,
  maxAdditional: number,
  lines: LineIndex | undefined,
  options: TerminalOptions,
): string[] {
  const { styleText } = options;
  const [firstFinding] = group;
  const { severity, rule, message, help, line, column, endLine, endColumn, fix } = firstFinding;
  const style = SEVERITY_STYLE[severity];
  const gutter = ' '.repeat(String(line).length);
  const formatNote = (label: string, text: string): string => `${styleText(`${gutter} = ${label}:`, 'dim')} ${text}`;

  const output = [
    `${styleText(`${severity}[${rule}]`, style, 'bold')}: ${styleMessage(message, styleText)}`,
    `${gutter}${styleText('-->', 'dim')} ${formatLocation(firstFinding, options)}`,
  ];
  if (lines && (endLine > line || endColumn > column)) {
    const { source, indent, underline } = createCodeFrame(firstFinding, lines);
    output.push(`${styleText(`${line} |`, 'dim')} ${source}`);
    output.push(`${styleText(`${gutter} |`, 'dim')} ${indent}${styleText(underline, style, 'bold')}`);
  }
  output.push(
    formatNote('help', styleMessage(help, styleText) + (fix?.safe ? styleText(' (--fix does this)', 'green') : '')),
  );
  for (const finding of group.slice(1, 1 + maxAdditional)) {
    const messageSuffix = finding.message === message ? '' : `: ${styleMessage(finding.message, styleText)}`;
    output.push(formatNote('also', formatLocation(finding, options) + messageSuffix));
  }
  const hiddenCount = group.length - 1 - maxAdditional;
  if (hiddenCount > 0) output.push(formatNote('also', `${formatInteger(hiddenCount)} more`));
  return output;
}

export function formatFindingBlocks(findings: readonly Finding[], options: TerminalOptions): string[][] {
  const getLineIndex = memoize((path: string) => {
    const source = options.getSource(path);
    return source === undefined ? undefined : new LineIndex(source);
  });
  const groups = groupByRule(findings);
  if (options.showAllDetails || findings.length <= MAX_DETAILED_FINDINGS) {
    // Each distinct error gets a code frame. Warnings and notices share a block if they have the same help.
    const subgroups = groups.flatMap((group) => [
      ...Map.groupBy(group, ({ severity, message, help }) => (severity === 'error' ? message + help : help)).values(),
    ]);
    return subgroups.map((group) => formatFindingBlock(group, Infinity, getLineIndex(group[0].path), options));
  }
  const blocks = groups.flatMap((group) => {
    const [{ severity, blocking, path }] = group;
    if (blocking || severity === 'error') {
      return [formatFindingBlock(group, MAX_ADDITIONAL_FINDINGS.error, getLineIndex(path), options)];
    }
    return severity === 'warning'
      ? [formatFindingBlock(group, MAX_ADDITIONAL_FINDINGS.warning, undefined, options)]
      : [];
  });
  const hint =
    'This list is shortened, and notices are only counted. `--rule <id>` shows all findings of a rule, and `--fix --dry-run` the fixes.';
  return [...blocks, [styleMessage(hint, options.styleText)]];
}

export function formatCountsByRule(findings: readonly Finding[], styleText: TextStyler): string[] {
  const groups = groupByRule(findings).sort((a, b) => compareBySeverityAscending(b, a) || b.length - a.length);
  const rows = groups.map((group): StyledCell[] => {
    const [{ severity, rule }] = group;
    return [formatInteger(group.length), [severity, SEVERITY_STYLE[severity]], rule];
  });
  return alignColumns(rows, styleText, [true]);
}
