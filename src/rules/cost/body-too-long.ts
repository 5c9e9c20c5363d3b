import { formatInteger, formatList } from '../../core/text/strings.ts';
import { describeSection, findLargestSections } from '../../parsers/body-size.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const bodyTooLong: SkillRule = {
  id: 'body-too-long',
  group: 'cost',
  scope: 'skill',
  severity: 'warning',
  summary: 'The body has more than 500 lines, or than `max-body-lines`.',
  rationale:
    'The whole body is sent on each use, and stays in the context. Supporting files cost only when they are read.',
  remediation: 'Move the largest sections into supporting files, and link to them.',
  examples: () => ({
    bad: createSkillExample('', 'Check the next change.\n'.repeat(501)),
    good: createSkillExample('', 'Check the next change.\n'.repeat(500)),
  }),
  *check({ document, bodySize, suggestionOptions }, { maxBodyLines }) {
    if (bodySize.lines <= maxBodyLines) return;
    const sections = suggestionOptions.detailed ? findLargestSections(document).map(describeSection) : [];
    yield {
      subject: 'lines',
      size: bodySize.lines,
      span: document.lines.getLineSpan(document.lines.getPosition(document.bodyStart).line + maxBodyLines),
      message: `The body has ${formatInteger(bodySize.lines)} lines, over the limit of ${formatInteger(maxBodyLines)}, and costs about ${formatInteger(bodySize.tokens)} tokens on each use.`,
      help: `Move sections into supporting files, and link to them.${sections.length > 0 ? ` The largest: ${formatList(sections)}.` : ''}`,
    };
  },
};
