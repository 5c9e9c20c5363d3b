import { type Finding, SEVERITIES } from '../core/finding.ts';
import { formatCount } from '../core/text/strings.ts';
import type { Report } from '../engine/report/report.ts';
import { escapeControlCharacters, escapeLogLine } from './escape.ts';
import { omitCompletedHelp } from './summary/findings.ts';
import { describeOmissions } from './summary/verdict.ts';

/** A step displays ten annotations per severity. One is reserved for messages about the run. */
const MAX_ANNOTATIONS = 9;

const escapeData = (text: string): string => escapeControlCharacters(text).replaceAll('%', '%25');
const escapeProperty = (text: string): string => escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function formatAnnotation({ severity, rule, path, line, column, endLine, endColumn, message, help }: Finding): string {
  // The runner accepts columns only for a single-line range, and its `endColumn` is inclusive.
  const range = endLine > line ? `endLine=${endLine}` : `col=${column},endColumn=${Math.max(column, endColumn - 1)}`;
  const properties = `title=${escapeProperty(`skillvet: ${rule}`)},file=${escapeProperty(path)},line=${line},${range}`;
  return `::${severity} ${properties}::${[message, help].filter(Boolean).map(escapeData).join('%0A')}`;
}

const formatPlainFinding = ({ severity, rule, path, line, message }: Finding): string =>
  escapeLogLine(`${severity}: ${path}:${line}: ${message} (${rule})`);

/** Formats new findings as workflow commands. Findings beyond `maxAnnotations` per severity follow as plain lines. */
export function formatGithub(report: Report, maxAnnotations = MAX_ANNOTATIONS): string {
  const findings = report.findings
    .filter((finding) => finding.new)
    .map((finding) => omitCompletedHelp(finding, report.verdict));
  const groups = SEVERITIES.map((severity) => findings.filter((finding) => finding.severity === severity));
  const overflowFindings = groups.flatMap((group) => group.slice(maxAnnotations));
  return [
    ...groups.flatMap((group) => group.slice(0, maxAnnotations)).map(formatAnnotation),
    ...(overflowFindings.length > 0
      ? [`${formatCount(overflowFindings.length, 'finding')} without an annotation:`]
      : []),
    ...overflowFindings.map(formatPlainFinding),
    ...[...report.notes, ...describeOmissions(report)].map(escapeLogLine),
  ]
    .map((line) => `${line}\n`)
    .join('');
}
