import { LISTING } from '../../core/facts/claude-code.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
import { formatListingDescription } from '../../hosts/claude-code/listing.ts';
import { findField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const descriptionTruncated: SkillRule = {
  id: 'description-truncated',
  group: 'cost',
  scope: 'skill',
  severity: 'warning',
  summary: 'The listing truncates the description at 1,536 characters.',
  rationale:
    'The limit covers `description` and `when_to_use` together. The model never sees the rest when it picks a skill.',
  remediation: 'Put the triggers first, and move the rest into the body.',
  examples: () => ({
    bad: createSkillExample(`when_to_use: ${'When a tag is cut. '.repeat(90).trim()}`),
    good: createSkillExample('when_to_use: When a tag is cut.'),
  }),
  *check({ skill, document, revision }) {
    const limit = revision.settings.get(skill.loadPath.project)?.maxDescription ?? LISTING.maxDescription;
    const text = skill.availability.isModelInvocable ? formatListingDescription(skill.file) : '';
    if (text.length <= limit) return;
    yield {
      subject: 'description',
      size: text.length,
      span: getValueSpan(
        document,
        (document.description?.length ?? 0) < limit && findField(document, 'when_to_use')
          ? 'when_to_use'
          : 'description',
      ),
      message: `Claude Code truncates this entry from ${formatInteger(text.length)} to ${formatInteger(limit)} characters, so the model never sees ${quoteText(text.slice(limit - 1).replace(/^[\uDC00-\uDFFF]/, ''), 50)}.`,
      help: 'Put the triggers first, and move the rest into the body.',
    };
  },
};
