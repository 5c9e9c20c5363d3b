// Deduplicates diagnostics that several rules report for one cause. `sameCauseAs` is resolved before `ignore` entries
// apply, so one entry accepts the cause. `coveredBy` is resolved after them, so an ignored finding never hides another.
import type { Config } from '../../config/config.ts';
import { type Finding, SEVERITIES } from '../../core/finding.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import type { RuleDiagnostic } from './located-diagnostic.ts';
import { getRuleSeverity } from './policy.ts';

const SEVERITY_LEVELS = { off: 0, notice: 1, warning: 2, error: 3 };

const hasSameCause = ({ sameCauseAs = [] }: Diagnostic, { rule, diagnostic }: RuleDiagnostic): boolean =>
  sameCauseAs.some(({ rule: id, subject = diagnostic.subject }) => id === rule.id && subject === diagnostic.subject);

/** Merges the rejection message, span, fix and content of `duplicate` into the retained diagnostic. */
function mergeDiagnostics({ rule, diagnostic }: RuleDiagnostic, duplicate: Diagnostic): RuleDiagnostic {
  // Portability rules already name the hosts that reject the skill.
  const rejectionMessage =
    rule.group === 'portability' || rule.violatesStandard ? undefined : duplicate.loadErrorMessage;
  return {
    rule,
    diagnostic: {
      ...diagnostic,
      message: rejectionMessage === undefined ? diagnostic.message : `${diagnostic.message} ${rejectionMessage}`,
      span: diagnostic.span ?? duplicate.span,
      fix: diagnostic.fix ?? duplicate.fix,
      content: duplicate.content ? `${diagnostic.content ?? ''} ${duplicate.content}` : diagnostic.content,
    },
  };
}

/**
 * True if `retained` can be suppressed where `dropped` cannot, which would bypass an organisation's policy or the
 * config's `hosts`.
 */
function canWeakenEnforcement(
  retained: RuleDiagnostic,
  dropped: RuleDiagnostic,
  { enforced, ignore }: Config,
): boolean {
  if (enforced?.rules.has(dropped.rule.id) && !enforced.rules.has(retained.rule.id)) return true;
  return dropped.diagnostic.severity === 'error' && ignore.some(({ rule }) => rule === retained.rule.id);
}

/**
 * Deduplicates diagnostics that share a cause. Keeps the higher severity; on a tie, drops the one that declares the
 * link.
 */
export function deduplicateByCause(ruleDiagnostics: RuleDiagnostic[], config: Config): RuleDiagnostic[] {
  if (!ruleDiagnostics.some(({ diagnostic }) => diagnostic.sameCauseAs)) return ruleDiagnostics;
  const getSeverityLevel = ({ rule, diagnostic }: RuleDiagnostic): number =>
    SEVERITY_LEVELS[getRuleSeverity(rule, config, diagnostic)];
  const retainedByIndex = new Map(ruleDiagnostics.entries());
  for (const [index, current] of retainedByIndex) {
    if (!current.diagnostic.sameCauseAs || getSeverityLevel(current) === SEVERITY_LEVELS.off) continue;
    const duplicates = [...retainedByIndex].filter(([, candidate]) => hasSameCause(current.diagnostic, candidate));
    const preferredDuplicates = duplicates.filter(
      ([, candidate]) =>
        getSeverityLevel(candidate) >= getSeverityLevel(current) && !canWeakenEnforcement(candidate, current, config),
    );
    const weakerDuplicates = duplicates.filter(
      ([, candidate]) =>
        getSeverityLevel(candidate) < getSeverityLevel(current) && !canWeakenEnforcement(current, candidate, config),
    );
    if (preferredDuplicates.length > 0) {
      for (const [duplicateIndex, preferred] of preferredDuplicates) {
        retainedByIndex.set(duplicateIndex, mergeDiagnostics(preferred, current.diagnostic));
      }
      retainedByIndex.delete(index);
    } else if (weakerDuplicates[0]) {
      retainedByIndex.set(index, mergeDiagnostics(current, weakerDuplicates[0][1].diagnostic));
      for (const [duplicateIndex] of weakerDuplicates) retainedByIndex.delete(duplicateIndex);
    }
  }
  return [...retainedByIndex.values()];
}

export interface CoverableFinding {
  finding: Finding;
  coveredBy: Diagnostic['coveredBy'];
}

const isAtLeastAsStrict = (coveringFinding: Finding, { severity, blocking, enforced }: Finding): boolean =>
  SEVERITIES.indexOf(coveringFinding.severity) <= SEVERITIES.indexOf(severity) &&
  (coveringFinding.blocking || !blocking) &&
  (coveringFinding.enforced === true || enforced !== true);

/** Removes each finding whose `coveredBy` matches an equally strict or stricter finding of the same file. */
export function removeCoveredFindings(candidates: readonly CoverableFinding[]): Finding[] {
  const getKey = (rule: string, { owner }: Finding): string => `${rule} ${owner ?? ''}`;
  const coveringRules = new Set(candidates.map(({ coveredBy }) => coveredBy?.rule));
  const coveringCandidates = candidates.filter(({ finding }) => coveringRules.has(finding.rule));
  const candidatesByRule = Map.groupBy(coveringCandidates, ({ finding }) => getKey(finding.rule, finding));
  const isCovered = ({ finding, coveredBy }: CoverableFinding): boolean =>
    coveredBy !== undefined &&
    (candidatesByRule.get(getKey(coveredBy.rule, finding)) ?? []).some(
      ({ finding: coveringFinding }) =>
        (coveredBy.subject ?? coveringFinding.subject) === coveringFinding.subject &&
        isAtLeastAsStrict(coveringFinding, finding),
    );
  return candidates.filter((candidate) => !isCovered(candidate)).map(({ finding }) => finding);
}
