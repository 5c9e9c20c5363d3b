// Checks whether each host other than Claude Code finds and loads a skill.
import { YamlLimitError } from '../parsers/frontmatter/yaml.ts';
import { codex } from './codex/skills.ts';
import { copilot } from './copilot/skills.ts';
import { gemini } from './gemini/skills.ts';
import {
  type SkillLoader,
  OTHER_HOST_IDS,
  type OtherHostId,
  type HostInput,
  type HostSupport,
  type LoadError,
} from './skill-loader.ts';
import { createFailedLoadResult } from './load-errors.ts';
import { opencode } from './opencode/skills.ts';
import { checkCommandLocation, checkFileName, checkSkillLocation } from './skill-location.ts';

export const SKILL_LOADERS: Record<OtherHostId, SkillLoader> = { codex, gemini, copilot, opencode };

export interface HostCompatibility {
  host: OtherHostId;
  /** Set if the host does not search the skill's path. */
  discoveryError: LoadError | undefined;
  /** The errors that would prevent loading, regardless of `discoveryError`. */
  loadErrors: readonly LoadError[];
  modelInvocable: boolean;
}

function checkHostCompatibility(host: OtherHostId, skill: HostInput): HostCompatibility {
  const { search } = SKILL_LOADERS[host];
  const isCommand = skill.kind === 'command';
  const discoveryError = isCommand
    ? checkCommandLocation(search, skill.paths)
    : checkSkillLocation(search, skill.paths);
  // A host never loads some kinds of file, regardless of their directory.
  const fileKindError = isCommand ? (search.commandDirectory ? undefined : discoveryError) : checkFileName(skill.paths);
  const { loadErrors, isHidden = false } = fileKindError
    ? createFailedLoadResult(fileKindError)
    : SKILL_LOADERS[host].loadSkill(skill);
  return { host, discoveryError, loadErrors, modelInvocable: loadErrors.length === 0 && !isHidden };
}

/** Returns one result per host, omitting a host whose YAML source exceeds skillvet's limits. */
export const checkAllHosts = (skill: HostInput): HostCompatibility[] =>
  OTHER_HOST_IDS.map((host) => {
    try {
      return checkHostCompatibility(host, skill);
    } catch (error) {
      if (error instanceof YamlLimitError) return undefined;
      throw error;
    }
  }).filter((result) => result !== undefined);

/** Converts a result to its report format. */
export function toHostSupport({ discoveryError, loadErrors, modelInvocable }: HostCompatibility): HostSupport {
  const support = { finds: !discoveryError, loads: loadErrors.length === 0, modelInvocable };
  if (loadErrors.length === 0) return discoveryError ? { ...support, reason: discoveryError.reason } : support;
  const reasons = new Set([...(discoveryError ? [discoveryError] : []), ...loadErrors].map(({ reason }) => reason));
  return { ...support, reason: [...reasons].slice(0, 3).join(', and ') };
}
