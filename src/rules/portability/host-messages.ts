// Message fragments that name the hosts that load or reject a skill.
import type { Config } from '../../config/config.ts';
import { formatList } from '../../core/text/strings.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { isForOtherHosts } from '../../artifacts/host-verdicts.ts';
import { OTHER_HOST_IDS, HOST_NAMES, type OtherHostId, type LoadError } from '../../hosts/skill-loader.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { SkillInput } from '../rule.ts';

export const STRICT_VALIDATORS = 'claude.ai and the Agent Skills validator';

export const formatHostNames = (hosts: readonly OtherHostId[]): string =>
  formatList(hosts.map((host) => HOST_NAMES[host]));

/** Formats `hosts` with the `singular` or `plural` verb, as in "Codex ignores" or "Codex and Gemini ignore". */
export const formatHostsWithVerb = (hosts: readonly OtherHostId[], singular: string, plural: string): string =>
  `${formatHostNames(hosts)} ${hosts.length === 1 ? singular : plural}`;

export const formatNotLoadedClause = (hosts: readonly OtherHostId[]): string =>
  `${formatHostsWithVerb(hosts, 'does', 'do')} not load the skill`;

/**
 * Formats a sentence naming the other hosts that reject the skill with an error accepted by `matchesCause`, and those
 * that load it.
 */
export function formatRejectingHosts(
  { hosts: verdicts }: SkillInput,
  matchesCause: (loadError: LoadError) => boolean,
): string {
  if (verdicts.length === 0) return 'It is too complex to say what the other hosts do.';
  const rejectingHosts = verdicts.filter(({ loadErrors }) => loadErrors.some(matchesCause)).map(({ host }) => host);
  const loadingHosts = verdicts.filter(({ loadErrors }) => loadErrors.length === 0).map(({ host }) => host);
  if (rejectingHosts.length > 0) {
    return `${formatNotLoadedClause(rejectingHosts)}${loadingHosts.length > 0 ? `; ${formatHostsWithVerb(loadingHosts, 'does', 'do')}` : ''}.`;
  }
  if (loadingHosts.length === OTHER_HOST_IDS.length) return 'The other hosts load it.';
  return loadingHosts.length > 0
    ? `${formatHostsWithVerb(loadingHosts, 'loads', 'load')} it.`
    : 'The other hosts reject it for another reason.';
}

/**
 * For an error that Claude Code tolerates: turns the diagnostic off under `portability: off`, unless `skill` is for
 * other hosts.
 */
export const getPortabilityOverride = (skill: SkillArtifact, { portability }: Config): Pick<Diagnostic, 'severity'> =>
  portability === 'off' && !isForOtherHosts(skill) ? { severity: 'off' } : {};
