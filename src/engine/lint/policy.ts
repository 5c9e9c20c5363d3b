// Applies the config to rules and diagnostics: severity and enforcement.
import type { Config } from '../../config/config.ts';
import { SEVERITIES, type Severity } from '../../core/finding.ts';
import { doGrantsOverlap } from '../../grants/coverage.ts';
import { parseGrant } from '../../grants/grant.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import type { Rule } from '../../rules/rule.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';

const RULE_LEVELS = [...SEVERITIES, 'off'] as const;

function getConfiguredSeverity(
  { rules, portability }: Config,
  { id, group, severity }: Rule,
  diagnostic?: Diagnostic,
): Severity | 'off' {
  const groupSeverity = group !== 'portability' || portability === 'warn' ? severity : portability;
  return rules[id] ?? diagnostic?.severity ?? groupSeverity;
}

export function getRuleSeverity(rule: Rule, config: Config, diagnostic?: Diagnostic): Severity | 'off' {
  const configuredSeverity = getConfiguredSeverity(config, rule, diagnostic);
  const minimumSeverity = config.enforced?.rules.has(rule.id)
    ? getConfiguredSeverity(config.enforced.config, rule, diagnostic)
    : configuredSeverity;
  return RULE_LEVELS.find((level) => level === configuredSeverity || level === minimumSeverity) ?? configuredSeverity;
}

/** True if the organisation's policy enforces the diagnostic, so that the repository cannot suppress it. */
export function isEnforced({ rule, diagnostic: { grant } }: LocatedDiagnostic, { enforced }: Config): boolean {
  if (!enforced?.rules.has(rule.id)) return false;
  const { rules, deny } = enforced.config;
  if (rule.id !== 'denied-grant' || rules[rule.id] !== undefined || !grant) return true;
  // The repository may make exceptions to its own deny list, so only the policy's entries are enforced.
  return deny.some((denial) => doGrantsOverlap(grant, parseGrant(denial)));
}

/** Returns the severity of `located` before `ignore` entries apply. */
export function getDiagnosticSeverity(located: LocatedDiagnostic, config: Config): Severity | 'off' {
  const { rule, diagnostic } = located;
  return (
    located.severity ??
    (isEnforced(located, config)
      ? getRuleSeverity(rule, config, diagnostic)
      : getConfiguredSeverity(config, rule, diagnostic))
  );
}
