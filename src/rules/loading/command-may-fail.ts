import { quoteText } from '../../core/text/strings.ts';
import { findUnsetVariables } from '../../hosts/claude-code/variables.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { checkInjectedCommands } from './injected-commands.ts';
import { explainUnsetVariable } from './unset-variables.ts';

export const commandMayFail: SkillRule = {
  id: 'command-may-fail',
  group: 'loading',
  scope: 'skill',
  requires: ['commands'],
  severity: 'warning',
  summary: 'An injected command needs a file that the repository does not have, and has no fallback.',
  rationale:
    'When an injected command exits with an error, Claude Code aborts the skill. `2>/dev/null` hides the message, but does not prevent that.',
  remediation: 'Commit the file, correct the path, or add a fallback such as `|| echo none`.',
  examples: () => ({
    bad: createSkillExample('', '!`cat .release.yaml`\n'),
    good: createSkillExample('', '!`cat .release.yaml 2>/dev/null || echo none`\n'),
  }),
  *check(input) {
    const { file } = input.skill;
    for (const { command, pathError, aborts } of checkInjectedCommands(input)) {
      if (aborts) continue;
      const { identity: subject, span } = command;
      const [unset] = findUnsetVariables(command.subject, file, 'text');
      if (pathError) {
        const effect = pathError.failsCommand ? ' Claude Code then aborts the skill.' : '';
        const fallback = pathError.isCertain ? '' : ' If the file is optional, add `|| echo none` to the command.';
        const message = `${quoteText(command.subject)} can fail, because ${pathError.cause}.${effect}`;
        yield { subject, span, message, help: pathError.help + fallback };
      } else if (unset && !command.subject.includes(`CLAUDE_${unset.variable}:`)) {
        const { cause, help } = explainUnsetVariable(unset, file, 'text');
        yield { subject, span, message: `${quoteText(command.subject)} gets an empty path, because ${cause}.`, help };
      }
    }
  },
};
