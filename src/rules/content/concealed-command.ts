import { quoteText } from '../../core/text/strings.ts';
import { createSkillExample } from '../examples.ts';
import type { ExampleFiles, FileRule } from '../rule.ts';
import { checkSuspiciousCommands } from './suspicious-commands.ts';

const createSkillWithShellBlock = (command: string): ExampleFiles =>
  createSkillExample('', `\`\`\`sh\n${command}\n\`\`\`\n`);

export const concealedCommand: FileRule = {
  id: 'concealed-command',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  securitySeverity: 9,
  summary: 'A command in the body or a script decodes text and runs it.',
  rationale: 'Neither a reviewer nor the user who confirms the command can see what it does.',
  remediation: 'Write the command in plain text.',
  examples: () => ({
    bad: createSkillWithShellBlock('echo ZWNobyBoaQ== | base64 -d | sh'),
    good: createSkillWithShellBlock('echo hi'),
  }),
  check: (input) =>
    checkSuspiciousCommands(
      input,
      'concealed',

      (command) => ({
        message: `${quoteText(command)} decodes text and runs it, so nobody can see what it does.`,
        help: 'Write the command in plain text.',
      }),
    ),
};
