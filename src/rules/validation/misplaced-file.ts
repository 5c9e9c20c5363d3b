import type { HostRule } from '../rule.ts';
import { createPluginExample } from './examples.ts';

const HOOKS = '{ "hooks": {} }\n';

export const misplacedFile: HostRule = {
  id: 'misplaced-file',
  group: 'loading',
  scope: 'host',
  severity: 'warning',
  summary: 'A manifest, hooks file, agent, command or server file is where Claude Code does not look.',
  rationale:
    "Only manifests belong in `.claude-plugin`. A plugin's hooks are in `hooks/hooks.json`, and servers are in `.mcp.json`, outside `.claude`. A manifest's `agents` or `commands` replaces the default directory, so a file that it does not list is not loaded.",
  remediation: 'Move the file, or list it in the manifest.',
  examples: () => ({
    bad: { 'notes/hooks.json': HOOKS, ...createPluginExample() },
    good: { 'notes/hooks/hooks.json': HOOKS, ...createPluginExample() },
  }),
};
