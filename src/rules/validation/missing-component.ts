import type { HostRule } from '../rule.ts';
import { createPluginExample } from './examples.ts';

export const missingComponent: HostRule = {
  id: 'missing-component',
  group: 'loading',
  scope: 'host',
  severity: 'error',
  summary: 'A path in a manifest or marketplace does not lead to what it declares.',
  rationale:
    'The plugin or component does not load if its path is missing, leaves the plugin, or names a `SKILL.md` instead of its directory. A missing build output, such as a path in `dist`, is only a warning.',
  remediation: 'Commit the file, or correct the path. It is relative to the parent directory of `.claude-plugin`.',
  examples: () => ({
    bad: createPluginExample({ skills: ['./skills/drafts'] }),
    good: createPluginExample({ skills: ['./skills/draft'] }),
  }),
};
