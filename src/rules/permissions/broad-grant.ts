import { createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { checkGrantsWithRisk } from './grant-diagnostics.ts';

export const broadGrant: FileRule = {
  id: 'broad-grant',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'notice',
  securitySeverity: 4,
  summary: 'A grant allows more than it seems to, or skillvet does not know what it allows.',
  rationale:
    '`Read` without a path allows reading the whole disk. `Bash(npm run *)` allows every package script, including ones that are added later.',
  remediation: 'Name the paths, scripts or tools that are needed.',
  examples: () => ({
    bad: createSkillWithGrants('Bash(npm run *)'),
    good: createSkillWithGrants('Bash(npm run lint)'),
  }),
  check: (input) => checkGrantsWithRisk(input, 'medium'),
};
