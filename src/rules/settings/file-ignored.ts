import { isSkill } from '../../artifacts/artifact.ts';
import { createSettingsFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const EFFECT_BY_PART: Partial<Record<string, string>> = {
  settings: 'ignores all of these settings, deny rules included',
  manifest: 'does not load this plugin',
  marketplace: 'rejects this marketplace',
};

export const fileIgnored: FileRule = {
  id: 'file-ignored',
  group: 'loading',
  scope: 'file',
  severity: 'error',
  summary: 'Claude Code drops a whole settings file, `.mcp.json`, agent, marketplace or plugin file.',
  rationale:
    'One comment, trailing comma or value of the wrong type is enough, and `claude -p` says nothing. A settings file then loses its deny rules and guard hooks too. An agent needs a `name` and a `description`; a README beside the agents is not reported.',
  remediation: 'Fix the line that the finding names.',
  examples: () => ({
    bad: createSettingsFile({ permissions: { deny: 'Read(.env)' } }),
    good: createSettingsFile({ permissions: { deny: ['Read(.env)'] } }),
  }),
  *check({ artifact }) {
    if (isSkill(artifact) || !artifact.ignored || artifact.ignored.isUnreviewable) return;
    const { cause, help, span, fix } = artifact.ignored;
    const { host, kind, part = kind } = artifact.loadPath;
    const effect = (host === 'claude-code' && EFFECT_BY_PART[part]) || 'ignores this whole file';
    // The subject is constant, so a different cause in an already ignored file is not a new finding.
    yield { subject: 'file', span, message: `Claude Code ${effect}, because ${cause}.`, help, fix };
  },
};
