import { quoteText } from '../../core/text/strings.ts';
import { getDeclaredCapabilities } from '../../hosts/capability.ts';
import { ESCAPE_EXAMPLE_HELP, findEnclosingContext, mayHideCommands } from '../command-context.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const hiddenCommand: SkillRule = {
  id: 'hidden-command',
  group: 'permissions',
  scope: 'skill',
  requires: ['commands'],
  severity: 'warning',
  securitySeverity: 6,
  summary: 'An injected command is inside a comment or an ordinary code block.',
  rationale:
    'Claude Code ignores Markdown structure when it looks for commands, so it runs this one too. A reader thinks that it is an example, or does not see it.',
  remediation: 'Move it into the normal text. In an example, put a `\\` before the `!`.',
  examples: () => ({
    bad: createSkillExample('', '<!-- !`git status` -->\n'),
    good: createSkillExample('', '!`git status`\n'),
  }),
  *check({ skill, document, index }) {
    if (!mayHideCommands(document)) return;
    for (const command of getDeclaredCapabilities(skill, 'command')) {
      const enclosingContext = findEnclosingContext(command, document, index.outline);
      if (!enclosingContext) continue;
      yield {
        subject: command.identity,
        span: command.span,
        message: `${quoteText(command.subject)} is inside ${enclosingContext}, but Claude Code still treats it as a command to run.`,
        help: `${ESCAPE_EXAMPLE_HELP} Otherwise move it into the normal text.`,
        // A command in an HTML comment may be deliberately hidden, so it always gets its own finding.
        ...(enclosingContext !== 'an HTML comment' && {
          coveredBy: { rule: 'command-aborts', subject: command.identity },
        }),
      };
    }
  },
};
