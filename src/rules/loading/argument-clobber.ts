import { getLinePrefix, type Span } from '../../core/text/lines.ts';
import { formatCount, quoteText } from '../../core/text/strings.ts';
import { isPositionalArgument } from '../../parsers/arguments.ts';
import { findSpanAtOffset } from '../../parsers/markdown/outline.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

/** A price, an awk or sed field, or an SQL parameter. */
const NON_ARGUMENT_CONTEXT =
  /\$\d(?:\/(?:mo|month|year|user|seat|day|hour|h)\b| (?:per|each|a month)\b)|\b(?:awk|sed|WHERE|VALUES)\b/;

export const argumentClobber: SkillRule = {
  id: 'argument-clobber',
  group: 'loading',
  scope: 'skill',
  requires: ['variables'],
  severity: 'notice',
  summary: 'Claude Code would replace a `$1` that is meant as text or code.',
  rationale: "`$0` to `$9` are replaced with the skill's arguments everywhere in the body, even in code blocks.",
  remediation: 'Write `\\$1` to keep it as text. If it is an argument, add an `argument-hint` field.',
  examples: () => ({
    bad: createSkillExample('', 'The plan costs $5/month.\n'),
    good: createSkillExample('', 'The plan costs \\$5/month.\n'),
  }),
  *check({ skill, document, index }) {
    const { commands, data } = document;
    const takesArguments = skill.loadPath.kind === 'command' || 'argument-hint' in data || 'arguments' in data;
    const commandSpans = commands.map(({ span }) => span);
    const hasNonArgumentContext = ({ start, end }: Span): boolean =>
      NON_ARGUMENT_CONTEXT.test(getLinePrefix(document.text, start).slice(-80) + document.text.slice(start, end + 10));
    const reportedPlaceholders = new Set<string>();
    for (const variable of index.variables) {
      const { text, span } = variable;
      if (text.length > '$9'.length || reportedPlaceholders.has(text) || findSpanAtOffset(commandSpans, span.start)) {
        continue;
      }
      if (!isPositionalArgument(variable, document.text)) continue;
      if (takesArguments && !hasNonArgumentContext(span)) continue;
      reportedPlaceholders.add(text);
      yield {
        subject: text,
        span,
        message: `Claude Code replaces ${quoteText(text)} with an argument when the skill gets at least ${formatCount(Number(text[1]) + 1, 'argument')}.`,
        help: `Write ${quoteText(`\\${text}`)} to keep it as text.`,
      };
    }
  },
};
