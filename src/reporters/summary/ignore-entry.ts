// Generates `ignore` entries that the user can paste into the config to accept findings.
import { CONFIG_PATH } from '../../config/config.ts';
import { removeDuplicates } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Report } from '../../engine/report/report.ts';
import { toUnicodeEscape } from '../json.ts';
import { sortByPriority } from './findings.ts';

export interface IgnoreSuggestion {
  instruction: string;
  yaml: string;
}

const MAX_ENTRIES = 3;
/** These report one edit, whereas an entry would also suppress every later edit of the script. */
const SCRIPT_EDIT_RULE_IDS = new Set(['automatic-script-changed', 'trusted-script-changed']);
const GLOB_SYNTAX = /[\\*?[\]{}()!+@|,]/g;
/** Matches characters outside printable ASCII, and the start of a runner command or an HTML comment. */
const UNSAFE_TO_PRINT = /[^ -~]|#(?=#\[)|<(?=!--)/g;

/** A JSON string is also a YAML string. */
const toYamlString = (text: string): string => JSON.stringify(text).replace(UNSAFE_TO_PRINT, toUnicodeEscape);

/** Returns a glob that matches every path from which the finding's file is loaded. */
function createOwnerGlob({ skills, files }: Report, { owner, path }: Finding): string {
  const paths = [...skills, ...files].find((file) => file.path === owner)?.loadedFrom ?? [owner ?? path];
  const globs = paths.map((loadPath) => loadPath.replace(GLOB_SYNTAX, '\\$&')).join(',');
  return paths.length > 1 ? `{${globs}}` : globs;
}

function formatIgnoreEntry({ rule, subject }: Finding, glob: string): string {
  return [
    `  - rule: ${rule}`,
    `    path: ${toYamlString(glob)}`,
    ...(subject ? [`    subject: ${toYamlString(subject)}`] : []),
    '    reason: Say why this is acceptable.',
  ].join('\n');
}

/**
 * Suggests entries for the blocking findings if there are at most `MAX_ENTRIES`, otherwise for the most severe finding.
 * `instruction` uses backtick quoting.
 */
export function suggestIgnoreEntries(report: Report, findings: readonly Finding[]): IgnoreSuggestion | undefined {
  const { coverage, compared } = report;
  // An entry cannot suppress a finding in the config file (`owner` is null) or one that the organisation's policy
  // enforces.
  const ignorableFindings = findings.filter(
    ({ rule, owner, severity, enforced }) =>
      owner !== null && !enforced && severity !== 'notice' && !SCRIPT_EDIT_RULE_IDS.has(rule),
  );
  const blocking = ignorableFindings.filter((finding) => finding.blocking);
  const canListAllBlocking = blocking.length > 0 && blocking.length <= MAX_ENTRIES;
  // An entry for a finding that does not block would leave the verdict as it is.
  const relevantFindings = findings.some((finding) => finding.blocking) ? blocking : ignorableFindings;
  const selectedFindings = canListAllBlocking ? blocking : sortByPriority(relevantFindings).slice(0, 1);
  if (selectedFindings.length === 0) return undefined;
  const configLocation = `${quoteText(coverage.config ?? CONFIG_PATH, 300)}${compared ? ' on the base branch' : ''}`;
  return {
    instruction: `To accept a finding instead of fixing it, add an entry like this to ${configLocation}:`,
    yaml: [
      'ignore:',
      ...removeDuplicates(
        selectedFindings.map((finding) => formatIgnoreEntry(finding, createOwnerGlob(report, finding))),
      ),
    ].join('\n'),
  };
}
