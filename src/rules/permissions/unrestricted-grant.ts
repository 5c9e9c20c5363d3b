import { createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { checkGrantsWithRisk } from './grant-diagnostics.ts';

export const unrestrictedGrant: FileRule = {
  id: 'unrestricted-grant',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'error',
  securitySeverity: 9,
  fixable: true,
  summary: 'A grant lets Claude run any command or code without asking.',
  rationale:
    'A pattern is graded by the highest-risk command that it allows. `Bash(python3 *)` allows `python3 -c`, and `Bash(git *)` allows an alias that starts a shell, so both are as powerful as `Bash`.',
  remediation:
    'Name the subcommands or scripts that are needed. skillvet proposes grants from the injected commands and shell code blocks of a skill, but only for known programs and scripts of the repository, and never a grant of high risk.',
  examples: () => ({
    bad: createSkillWithGrants('Bash(git *)'),
    good: createSkillWithGrants('Bash(git log *) Bash(git add *)'),
  }),
  check: (input) => checkGrantsWithRisk(input, 'critical'),
};
