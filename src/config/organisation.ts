// Merges an organisation's policy with a repository's settings, which can add to it but only make its values stricter.
import { SEVERITIES } from '../core/finding.ts';
import { DEFAULT_CONFIG, type EnforcedPolicy, PORTABILITY_LEVELS, type RuleIdentity } from './config.ts';
import { toConfig } from './resolve.ts';
import type { Settings } from './schema.ts';

// Each list is ordered strictest first.
const RULE_LEVELS = [...SEVERITIES, 'off'] as const;
const PORTABILITY_ORDER = [...PORTABILITY_LEVELS].reverse();
const FAIL_ON_ORDER = ['warning', 'error', 'never'] as const;

const pickStricterLevel = <T>(order: readonly T[], a: T | undefined, b: T | undefined): T | undefined =>
  order.find((level) => level === a || level === b);

const pickLowerLimit = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);

const concatLists = <T>(a: T[] = [], b: T[] = []): T[] => [...a, ...b];

/** Returns the ids of the `rules` that `policy` configures, or enables through another setting. */
function collectEnforcedRuleIds(policy: Settings, rules: readonly RuleIdentity[]): Set<string> {
  const { tokens = {}, hosts = [], portability = 'off' } = policy;
  const enabledBySetting: Partial<Record<string, boolean>> = {
    'body-too-long': policy['max-body-lines'] !== undefined,
    'token-budget': (tokens['max-body'] ?? tokens['max-listing']) !== undefined,
    'denied-grant': (policy.permissions?.deny ?? []).length > 0,
    'denied-source': policy.sources?.allow !== undefined,
    'host-rejects': hosts.length > 0,
    'host-differs': hosts.length > 0,
  };
  const isEnforced = ({ id, group }: RuleIdentity): boolean => {
    const level = policy.rules?.[id];
    if (level !== undefined) return level !== 'off';
    return enabledBySetting[id] === true || (group === 'portability' && portability !== 'off');
  };
  return new Set(rules.filter(isEnforced).map(({ id }) => id));
}

function mergeApprovals(
  { approvals: policy }: Settings,
  { approvals: repositoryApprovals }: Settings,
): Settings['approvals'] {
  if (!policy) return repositoryApprovals;
  // A policy that sets `approvals` disables `self` and `reviews` unless it enables them.
  const isEnabled = (key: 'self' | 'reviews'): boolean => policy[key] === true && repositoryApprovals?.[key] !== false;
  return { by: repositoryApprovals?.by ?? policy.by, self: isEnabled('self'), reviews: isEnabled('reviews') };
}

function mergeSettings(policy: Settings, repositorySettings: Settings, enforcedRuleIds: ReadonlySet<string>): Settings {
  const maxBodyLines = enforcedRuleIds.has('body-too-long') ? DEFAULT_CONFIG.maxBodyLines : undefined;
  const { model, price } =
    (policy.tokens?.model ?? policy.tokens?.price) === undefined
      ? (repositorySettings.tokens ?? {})
      : (policy.tokens ?? {});
  const ruleIds = Object.keys({ ...policy.rules, ...repositorySettings.rules });
  return {
    ...repositorySettings,
    portability: pickStricterLevel(PORTABILITY_ORDER, policy.portability, repositorySettings.portability),
    'fail-on': pickStricterLevel(FAIL_ON_ORDER, policy['fail-on'], repositorySettings['fail-on']),
    'project-code': concatLists(policy['project-code'], repositorySettings['project-code']),
    hosts: concatLists(policy.hosts, repositorySettings.hosts),
    rules: Object.fromEntries(
      ruleIds.map((id) => [id, pickStricterLevel(RULE_LEVELS, policy.rules?.[id], repositorySettings.rules?.[id])]),
    ),
    'max-body-lines': pickLowerLimit(policy['max-body-lines'] ?? maxBodyLines, repositorySettings['max-body-lines']),
    tokens: {
      model,
      price,
      'max-body': pickLowerLimit(policy.tokens?.['max-body'], repositorySettings.tokens?.['max-body']),
      'max-listing': pickLowerLimit(policy.tokens?.['max-listing'], repositorySettings.tokens?.['max-listing']),
    },
    permissions: { deny: concatLists(policy.permissions?.deny, repositorySettings.permissions?.deny) },
    approvals: mergeApprovals(policy, repositorySettings),
  };
}

/**
 * Applies `policy` to `repositorySettings`, which must already include flags and Action inputs, since the repository's
 * workflow controls those.
 */
export function applyOrganisationPolicy(
  policy: Settings,
  repositorySettings: Settings,
  rules: readonly RuleIdentity[],
): { settings: Settings; enforced: EnforcedPolicy } {
  const enforcedRuleIds = collectEnforcedRuleIds(policy, rules);
  return {
    settings: mergeSettings(policy, repositorySettings, enforcedRuleIds),
    enforced: { config: toConfig(policy), rules: enforcedRuleIds },
  };
}
