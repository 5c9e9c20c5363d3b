import { countCodePoints, STANDARD_LIMITS } from '../../core/facts/agent-skills.ts';
import { formatCount, formatInteger } from '../../core/text/strings.ts';
import { hasUnreadFields } from '../../parsers/frontmatter/delimiters.ts';
import { findField, getStringField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { createSkillExample, createSkillWithDescription } from '../examples.ts';
import { listMisspellingCauses } from '../loading/misspelled-field.ts';
import type { SkillRule } from '../rule.ts';
import { formatRejectingHosts, STRICT_VALIDATORS } from './host-messages.ts';

export const specDescription: SkillRule = {
  id: 'spec-description',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  summary: 'The `description` is missing, empty or over 1,024 characters.',
  rationale:
    'The Agent Skills standard and claude.ai require a description of 1 to 1,024 characters, also for a manual skill.',
  remediation: 'Say in a few sentences what the skill does and when to use it, and move the rest into the body.',
  examples: () => ({
    bad: createSkillWithDescription('Writes release notes. '.repeat(50).trim()),
    good: createSkillExample(),
  }),
  *check(input) {
    const { document } = input;
    const formatHostSummary = (): string =>
      formatRejectingHosts(input, ({ field, cause }) => field === 'description' || cause === 'delimiters');
    const description = getStringField(document, 'description');
    if (description === undefined) {
      if (hasUnreadFields(document)) return;
      const message = `${STRICT_VALIDATORS} reject a skill without a \`description\`. ${formatHostSummary()}`;
      yield {
        subject: 'missing',
        sameCauseAs: [{ rule: 'missing-description' }, ...listMisspellingCauses(document, 'description')],
        span: findField(document, 'description')?.keySpan,
        message,
        help: 'Say what the skill does and when to use it.',
      };
    } else if (countCodePoints(description) > STANDARD_LIMITS.description) {
      const size = countCodePoints(description);
      yield {
        subject: 'length',
        size,
        span: getValueSpan(document, 'description'),
        message: `The description has ${formatInteger(size)} characters; ${STRICT_VALIDATORS} reject more than ${formatInteger(STANDARD_LIMITS.description)}. ${formatHostSummary()}`,
        help: `Move at least ${formatCount(size - STANDARD_LIMITS.description, 'character')} into the body.`,
      };
    }
  },
};
