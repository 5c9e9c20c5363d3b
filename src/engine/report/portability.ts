// Builds the portability fields of a skill's report.
import { removeDuplicates } from '../../core/collections.ts';
import { CLAUDE_FIELDS } from '../../core/facts/claude-code.ts';
import { formatList, truncateText } from '../../core/text/strings.ts';
import { isLoaded } from '../../hosts/revision.ts';
import { type HostCompatibility, toHostSupport } from '../../hosts/compatibility.ts';
import { OTHER_HOST_IDS } from '../../hosts/skill-loader.ts';
import { listRepeatedFields } from '../../rules/loading/value-misread.ts';
import { formatHostNames } from '../../rules/portability/host-messages.ts';
import { listNonStandardFields } from '../../rules/portability/non-standard-field.ts';
import { isSubjectToStandard, type SkillArtifact } from '../../artifacts/artifact.ts';
import type { LintedArtifact } from '../lint/lint-artifacts.ts';
import type { SkillReport } from './report.ts';

/**
 * Rules that do not count as portability issues. Every host accepts commas (`grant-format`); the other rules depend on
 * the config, so the skill is inspected directly.
 */
const NON_ISSUE_RULE_IDS = ['grant-format', 'host-differs', 'host-rejects', 'non-standard-field'];

/** The label for each portability rule, in priority order. */
const ISSUE_LABELS = new Map([
  ['fixed-path', 'fixed paths'],
  ['claude-only-syntax', 'Claude Code syntax'],
  ['invalid-name', 'non-standard name'],
  ['spec-name', 'non-standard name'],
  ['spec-description', 'non-standard description'],
  ['spec-value', 'non-standard value'],
  ['upload-rejected', 'all but claude.ai'],
]);
const MAX_DISPLAYED_FIELDS = 3;

function listRuleIssues(artifact: LintedArtifact<SkillArtifact>): string[] {
  const issues = artifact.findings
    .filter(
      ({ rule }) => (rule.group === 'portability' || rule.violatesStandard) && !NON_ISSUE_RULE_IDS.includes(rule.id),
    )
    .map(({ rule }) => rule.id);
  if (listRepeatedFields(artifact.document).length > 0) issues.push('value-misread');
  if (!isSubjectToStandard(artifact) && issues.length === 0) {
    issues.push(artifact.file.readError ? 'broken-link' : 'misplaced-skill');
  }
  return issues;
}

/** Returns undefined if every host loads `skill`. */
function formatHostsLabel(skill: SkillArtifact, verdicts: readonly HostCompatibility[]): string | undefined {
  const rejectingHosts = verdicts.filter(({ loadErrors }) => loadErrors.length > 0).map(({ host }) => host);
  if (rejectingHosts.length === 0) return undefined;
  if (rejectingHosts.length < OTHER_HOST_IDS.length) return `all but ${formatHostNames(rejectingHosts)}`;
  return isLoaded(skill.file) ? 'only Claude Code' : 'none of the other hosts';
}

function formatFieldsLabel(fields: readonly string[]): string | undefined {
  if (fields.length === 0) return undefined;
  const category = fields.every((key) => CLAUDE_FIELDS.has(key)) ? 'Claude Code' : 'non-standard';
  return `${category} fields: ${formatList(
    fields.map((key) => truncateText(key, 30)),
    MAX_DISPLAYED_FIELDS,
  )}`;
}

function formatRulesLabel(issues: readonly string[]): string {
  if (issues.length === 0) return 'standard';
  return [...ISSUE_LABELS].find(([ruleId]) => issues.includes(ruleId))?.[1] ?? 'not standard';
}

export function buildPortabilityReport(
  skill: LintedArtifact<SkillArtifact>,
): Pick<SkillReport, 'portable' | 'portabilityGaps' | 'portability' | 'hosts'> {
  const verdicts = skill.hosts;
  const hosts = Object.fromEntries(verdicts.map((verdict) => [verdict.host, toHostSupport(verdict)]));
  if (skill.kind === 'command') return { portable: null, portabilityGaps: [], portability: null, hosts };

  const fields = isSubjectToStandard(skill) ? listNonStandardFields(skill.document) : [];
  const ruleIssues = listRuleIssues(skill);
  const hostsLabel = formatHostsLabel(skill, verdicts);
  const issues = removeDuplicates([...fields, ...ruleIssues, ...(hostsLabel === undefined ? [] : ['host-rejects'])]);
  return {
    portable: issues.length === 0,
    portabilityGaps: issues,
    portability: hostsLabel ?? formatFieldsLabel(fields) ?? formatRulesLabel(ruleIssues),
    hosts,
  };
}
