import { quoteText } from '../../core/text/strings.ts';
import { findField, getValueSpan, isTrueValue } from '../../parsers/frontmatter/fields.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const CONSEQUENCE_BY_FLAG = {
  'disable-model-invocation': 'the model can still invoke the skill',
  'user-invocable': 'nobody can invoke the skill with its `/` command',
};

const MEANS_FALSE = /^(?:false|no|off|0|n|f|never)(?![\w.])/i;
const MEANS_TRUE = /^(?:true|yes|on|1|y|t)\b/i;
const COMMENT = /\s#/;

export const flagMisread: SkillRule = {
  id: 'flag-misread',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  fixable: true,
  summary:
    'Claude Code reads `disable-model-invocation` or `user-invocable` as false, although it does not say `false`.',
  rationale:
    'Only `true`, `yes`, `on` and `1` are true; anything else is false. When Claude Code repairs invalid YAML elsewhere in the frontmatter, a comment after the flag becomes part of its value.',
  remediation: 'Write `true` or `false`, and fix any invalid YAML in the frontmatter.',
  examples: () => ({
    bad: createSkillExample('disable-model-invocation: y'),
    good: createSkillExample('disable-model-invocation: true'),
  }),
  *check({ document }) {
    for (const [flag, consequence] of Object.entries(CONSEQUENCE_BY_FLAG)) {
      const value = document.data[flag];
      if (value === undefined || isTrueValue(value)) continue;
      const rawValue = stringifyValue(value ?? '').trim();
      if (MEANS_FALSE.test(rawValue) || (rawValue === '' && flag === 'disable-model-invocation')) continue;

      const span = getValueSpan(document, flag);
      const valueIncludesComment = document.frontmatter.state === 'repaired' && COMMENT.test(rawValue);
      const meansTrue = MEANS_TRUE.test(rawValue);
      const edit = valueIncludesComment
        ? {
            ...span,
            text: document.text.slice(span.start, span.end).replace(/^\S+/, (word) => `"${word}"`),
            description: 'Quote the flag',
          }
        : { ...span, text: 'true', description: 'Write `true`' };
      yield {
        subject: flag,
        span,
        message: valueIncludesComment
          ? `Claude Code repairs invalid YAML in this frontmatter and makes the comment part of the value, so ${quoteText(flag)} is false and ${consequence}.`
          : `Claude Code reads ${rawValue ? quoteText(document.text.slice(span.start, span.end)) : 'an empty value'} as false, so ${consequence}.`,
        help: valueIncludesComment
          ? 'Fix the invalid YAML, or move the comment to its own line.'
          : `Write ${quoteText(`${flag}: true`)} or \`false\`.`,
        fix: meansTrue && findField(document, flag) ? edit : undefined,
      };
    }
  },
};
