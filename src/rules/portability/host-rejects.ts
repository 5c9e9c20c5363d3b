import type { Config } from '../../config/config.ts';
import { OTHER_HOST_IDS, type OtherHostId, type LoadError } from '../../hosts/skill-loader.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillInput, SkillRule } from '../rule.ts';
import { formatHostsWithVerb, formatNotLoadedClause } from './host-messages.ts';
import { getLoadErrorSuggestion } from './load-error-suggestions.ts';

interface HostLoadError {
  host: OtherHostId;
  loadError: LoadError;
}

const isLocationError = ({ cause }: LoadError): boolean => cause === 'place' || cause === 'linked-file';

/** An error if `configuredHosts` is not empty. If the config names only other hosts, at most a warning. */
function getSeverityOverride(configuredHosts: readonly OtherHostId[], config: Config): Pick<Diagnostic, 'severity'> {
  if (configuredHosts.length > 0) return { severity: 'error' };
  // A repository cannot loosen its organisation's `portability: error` by naming a host.
  const { hosts, portability } = config.enforced?.config.portability === 'error' ? config.enforced.config : config;
  return hosts.length > 0 && portability === 'error' ? { severity: 'warning' } : {};
}

/** Formats one sentence per reason, since hosts search different directories. */
function formatLoadErrors(group: readonly HostLoadError[]): string {
  const sentences = [...Map.groupBy(group, ({ loadError }) => loadError.reason)].map(([reason, hostErrors]) => {
    const hosts = hostErrors.map(({ host }) => host);
    const verdict = isLocationError(hostErrors[0].loadError)
      ? `${formatHostsWithVerb(hosts, 'does', 'do')} not find the skill`
      : formatNotLoadedClause(hosts);
    return `${verdict}, because ${reason}.`;
  });
  return sentences.join(' ');
}

/**
 * Reports configured hosts that have no verdict because the file exceeds skillvet's limits, so that they do not pass
 * unchecked.
 */
function* checkMissingVerdicts({ hosts }: SkillInput, config: Config): Generator<Diagnostic> {
  const hostsWithoutVerdict = config.hosts.filter((id) => !hosts.some(({ host }) => host === id));
  if (hostsWithoutVerdict.length === 0) return;
  yield {
    subject: 'unknown',
    severity: 'error',
    message: `The skill's YAML is too long or complex to tell what ${formatHostsWithVerb(hostsWithoutVerdict, 'makes', 'make')} of it.`,
    help: 'Shorten the frontmatter and `agents/openai.yaml`, and make sure that both are valid YAML.',
  };
}

export const hostRejects: SkillRule = {
  id: 'host-rejects',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: 'Codex, Gemini, Copilot or OpenCode does not load the skill.',
  rationale:
    "Each [reads frontmatter in its own way](hosts.md), and drops the whole skill over a value that it does not expect. For a host that the config's `hosts` names, this is an error, and so is a skill in a directory that the host does not read.",
  remediation:
    'Correct the value that the message names. For Codex and Gemini, symlink `.agents/skills` to `.claude/skills`.',
  examples: () => ({
    bad: createSkillExample('argument-hint: [tag]'),
    good: createSkillExample('argument-hint: "[tag]"'),
  }),
  *check(input, config) {
    const verdicts = input.hosts;
    yield* checkMissingVerdicts(input, config);
    const hostLoadErrors = verdicts.flatMap(({ host, discoveryError, loadErrors }) => {
      const isUndiscovered = discoveryError && isLocationError(discoveryError) && config.hosts.includes(host);
      return (isUndiscovered ? [discoveryError, ...loadErrors] : loadErrors).map((loadError) => ({ host, loadError }));
    });
    if (hostLoadErrors.length === 0) return;

    const loadingHosts = verdicts.filter(({ loadErrors }) => loadErrors.length === 0).map(({ host }) => host);
    const loadingHostsNote =
      loadingHosts.length > 0 ? ` ${formatHostsWithVerb(loadingHosts, 'loads', 'load')} it.` : '';
    for (const [subject, group] of Map.groupBy(hostLoadErrors, ({ loadError: { cause, field } }) =>
      field ? `${field} ${cause}` : cause,
    )) {
      const [{ loadError }] = group;
      const hosts = OTHER_HOST_IDS.filter((id) => group.some(({ host }) => host === id));
      const configuredHosts = hosts.filter((host) => config.hosts.includes(host));
      yield {
        subject,
        content: configuredHosts.join(),
        message: formatLoadErrors(group) + (isLocationError(loadError) ? '' : loadingHostsNote),
        loadErrorMessage: `${formatNotLoadedClause(hosts)}.`,
        ...getSeverityOverride(configuredHosts, config),
        ...getLoadErrorSuggestion(loadError, input),
      };
    }
  },
};
