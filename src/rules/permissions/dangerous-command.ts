import { quoteCommand } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createSkillExample, createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';

export const dangerousCommand: FileRule = {
  id: 'dangerous-command',
  group: 'permissions',
  scope: 'file',
  requires: ['commands'],
  severity: 'error',
  securitySeverity: 9,
  summary: 'An injected command executes downloaded or inline code, destroys, publishes or uploads data.',
  rationale: 'An injected command runs at every invocation, before the model or the user sees anything.',
  remediation:
    'Inject only commands that read. Put code into a script of the repository, and leave actions to the model.',
  examples: () => ({
    bad: createSkillWithGrants('Bash(git push *)', '!`git push origin HEAD`\n'),
    good: createSkillExample('', '!`git status --short`\n'),
  }),
  *check({ artifact }) {
    for (const { subject: command, key, identity, span, analysis } of getActiveCapabilities(artifact, 'command')) {
      if (!analysis.dangerousGrade || analysis.isReadOnly) continue;
      yield {
        subject: identity,
        content: key,
        span,
        message: `${quoteCommand(command)} runs at every invocation, and ${analysis.dangerousGrade.reason}.`,
        help:
          analysis.dangerousGrade.effect === 'code'
            ? 'Put the code into a script of the repository, where it is reviewed.'
            : 'Leave the action to the model, which can ask first.',
      };
    }
  },
};
