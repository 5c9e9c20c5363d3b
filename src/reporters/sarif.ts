import { createHash } from 'node:crypto';
import type { Finding, Severity } from '../core/finding.ts';
import { formatCount, truncateText } from '../core/text/strings.ts';
import { VERSION } from '../core/version.ts';
import type { Report } from '../engine/report/report.ts';
import { RULES } from '../rules/index.ts';
import { encodeUrlPath, escapeControlCharacters } from './escape.ts';
import { formatJson } from './json.ts';
import { sortByPriority } from './summary/findings.ts';
import { describeOmissions } from './summary/verdict.ts';

/** GitHub rejects a run with more results. */
const MAX_RESULTS = 25_000;
const MAX_DESCRIPTION_LENGTH = 1024;
const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', notice: 'note' };

const escapeBraces = (text: string): string => text.replace(/[{}]/g, '$&$&');

/** Even in plain text, SARIF reads `{0}` as a placeholder (3.11.5) and `[text](target)` as a link (3.11.6). */
const createMessage = (text: string) => ({ text: escapeBraces(escapeControlCharacters(text)).replaceAll('](', '] (') });

function createRuleDescriptor({
  id,
  group,
  severity,
  summary,
  rationale,
  remediation,
  securitySeverity,
}: (typeof RULES)[number]) {
  const help = `${rationale}\n\n${remediation}`;
  return {
    id,
    shortDescription: { text: truncateText(summary, MAX_DESCRIPTION_LENGTH) },
    fullDescription: { text: truncateText(rationale, MAX_DESCRIPTION_LENGTH) },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[severity] },
    properties:
      securitySeverity === undefined
        ? { tags: [group] }
        : { tags: [group, 'security'], 'security-severity': securitySeverity.toFixed(1) },
  };
}

function createResult(finding: Finding, compared: boolean) {
  const { rule, line, column, endLine, endColumn } = finding;
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[finding.severity],
    message: createMessage(`${finding.message} ${finding.help}`.trim()),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: encodeUrlPath(finding.path), uriBaseId: '%SRCROOT%' },
          region: { startLine: line, startColumn: column, endLine, endColumn },
        },
      },
    ],
    partialFingerprints: { 'skillvet/v1': createHash('sha256').update(finding.fingerprint).digest('hex') },
    ...(compared && { baselineState: finding.new ? 'new' : 'unchanged' }),
  };
}

/** Converts `report` to a SARIF 2.1.0 log, within the limits of GitHub code scanning. */
export function createSarifLog(report: Report): object {
  const omittedCount = report.findings.length - MAX_RESULTS;
  const notes = [
    ...report.notes,
    ...describeOmissions(report),
    ...(omittedCount > 0 ? [`Omitted: the ${formatCount(omittedCount, 'least severe finding')}.`] : []),
  ];
  const run = {
    tool: { driver: { name: 'skillvet', semanticVersion: VERSION, rules: RULES.map(createRuleDescriptor) } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: createMessage(note) })),
      },
    ],
    columnKind: 'utf16CodeUnits',
    results: sortByPriority(report.findings)
      .slice(0, MAX_RESULTS)
      .map((finding) => createResult(finding, report.compared)),
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

export const formatSarif = (report: Report): string => formatJson(createSarifLog(report));
