// Matches head diagnostics against the base's to determine which are new.
import type { Config } from '../../config/config.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import type { Rule } from '../../rules/rule.ts';
import type { RuleDiagnostic } from '../lint/located-diagnostic.ts';
import { getRuleSeverity } from '../lint/policy.ts';

const getDiagnosticKey = (rule: Rule, { subject, content = '' }: Diagnostic, scope = ''): string =>
  JSON.stringify([rule.id, scope, subject, content]);

/**
 * Returns a predicate that is true for a diagnostic without an equivalent in `base`. Each match consumes a base
 * diagnostic, so call it once per head diagnostic.
 */
export function createIsNewPredicate(
  base: readonly (RuleDiagnostic & { project?: string })[],
  config: Config,
): (ruleDiagnostic: RuleDiagnostic & { project?: string }) => boolean {
  const unmatched = Map.groupBy(base, ({ rule, diagnostic, project }) => getDiagnosticKey(rule, diagnostic, project));
  return ({ rule, diagnostic, project }) => {
    const baseDiagnostic = unmatched.get(getDiagnosticKey(rule, diagnostic, project))?.shift();
    return (
      !baseDiagnostic ||
      (getRuleSeverity(rule, config) === 'error' && (diagnostic.size ?? 0) > (baseDiagnostic.diagnostic.size ?? 0))
    );
  };
}
