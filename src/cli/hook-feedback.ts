// The text that `skillvet hook` returns to the model. Each finding's `resolution` decides whether the model may act on it.
import type { Finding } from '../core/finding.ts';
import { formatCompactLine } from '../reporters/compact.ts';
import { mergeFieldFindings, sortByPriority } from '../reporters/summary/findings.ts';
import { formatSeverityCounts } from '../reporters/summary/verdict.ts';

const MAX_FINDINGS = 20;

const FIX_INSTRUCTION =
  'Fix the problems above that your edit caused. Tell the user about any that are intended or were there before.';
const DECISION_INSTRUCTION = 'The user decides on the following. Mention them, and leave the reported text as it is:';
const CONFIG_INSTRUCTION = 'Leave the skillvet config as it is.';

const needsUserDecision = ({ resolution }: Finding): boolean => resolution !== undefined;

/** The default filter. Omits notices, and non-blocking findings whose text normally stays. */
export const shouldInterruptModel = ({ severity, blocking, resolution }: Finding): boolean =>
  severity !== 'notice' && (blocking || resolution !== 'keep');

const formatFindingLines = (findings: readonly Finding[]): string[] =>
  findings.flatMap((finding) => [formatCompactLine(finding, finding.path), `  ${finding.help}`]);

/** Returns the lines for stderr, or an empty list if there are no `findings`. */
export function formatHookFeedback(findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  const decisions = mergeFieldFindings(findings.filter(needsUserDecision));
  const problems = mergeFieldFindings(findings.filter((finding) => !needsUserDecision(finding)));
  const listedFindings = sortByPriority([...problems, ...decisions]).slice(0, MAX_FINDINGS);
  const problemLines = formatFindingLines(listedFindings.filter((finding) => problems.includes(finding)));
  const decisionLines = formatFindingLines(listedFindings.filter((finding) => decisions.includes(finding)));
  return [
    `skillvet found ${formatSeverityCounts([...problems, ...decisions])}:`,
    ...(problemLines.length > 0 ? [...problemLines, FIX_INSTRUCTION] : []),
    ...(decisionLines.length > 0 ? [DECISION_INSTRUCTION, ...decisionLines] : []),
    CONFIG_INSTRUCTION,
  ];
}
