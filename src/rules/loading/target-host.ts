// Determines which host a file is intended for, and that host's skills directory.
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { isForOtherHosts } from '../../artifacts/host-verdicts.ts';
import { getLoadPriority, type LoadPath } from '../../hosts/discovered-file.ts';
import { HOSTS } from '../../hosts/registry.ts';

/** Whether Claude Code loads `artifact`, either in this repository or after installation. */
export const isForClaudeCode = (artifact: Artifact): boolean =>
  getLoadPriority(artifact.loadPath.placement) > 0 &&
  (isSkill(artifact) ? !isForOtherHosts(artifact) : artifact.loadPath.host === 'claude-code');

/** The start of a path within its project, up to a name such as `.codex/skills` or a plugin's `skills`. */
const SKILLS_DIRECTORY = /^\/?(?:\.[a-z]+\/)?skills?(?=\/)/i;

export const getTargetHostName = ({ host }: LoadPath): string => HOSTS[host].name;

export function findSkillsDirectory({ path, project, pluginRoot }: LoadPath): string | undefined {
  const root = pluginRoot ?? project;
  const match = SKILLS_DIRECTORY.exec(path.slice(root.length));
  return match ? root + match[0] : undefined;
}
