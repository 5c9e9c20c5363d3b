import { quoteText } from '../../core/text/strings.ts';
import type { Placeholder } from '../../parsers/arguments.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const PLACEHOLDERS = [
  {
    subject: '$ARGUMENTS',
    isMatch: ({ text, span }: Placeholder, source: string) => text === '$ARGUMENTS' && source[span.start - 1] !== '\\',
    onOtherHosts:
      'stays as text on Codex and Gemini. Copilot and OpenCode replace it only when a user invokes the skill',
    help: "To be portable, refer to the user's request in words.",
  },
  {
    subject: '${CLAUDE_…}',
    isMatch: ({ text }: Placeholder) => /^\$\{CLAUDE_\w{1,40}\}/.test(text),
    onOtherHosts: 'is replaced only by Claude Code; the other hosts leave it as text',
    help: "To be portable, give paths from the skill's directory.",
  },
];

export const claudeOnlySyntax: SkillRule = {
  id: 'claude-only-syntax',
  group: 'portability',
  scope: 'skill',
  severity: 'notice',
  resolution: 'review',
  summary: 'The body uses injected commands, `$ARGUMENTS` or `${CLAUDE_…}`.',
  rationale:
    'Codex and Gemini show all of these to the model as text. Copilot and OpenCode replace `$ARGUMENTS`, and OpenCode runs injected commands, but only when a user invokes the skill.',
  remediation: 'Ask for the same in words, and give paths from the directory of the skill.',
  examples: () => ({
    bad: createSkillExample('', 'Summarise $ARGUMENTS.\n'),
    good: createSkillExample('', 'Summarise the tag that the user names.\n'),
  }),
  *check({ document: { commands, text }, index }) {
    const [command] = commands;
    if (command) {
      yield {
        subject: 'injected command',
        span: command.span,
        message:
          'Codex, Gemini and Copilot leave an injected command as text. OpenCode runs it only when a user invokes the skill.',
        help: 'To be portable, ask the model to run it.',
      };
    }
    for (const { subject, isMatch, onOtherHosts, help } of PLACEHOLDERS) {
      const variable = index.variables.find((candidate) => isMatch(candidate, text));
      if (!variable) continue;
      yield { subject, span: variable.span, message: `${quoteText(variable.text)} ${onOtherHosts}.`, help };
    }
  },
};
