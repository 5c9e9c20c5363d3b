import { formatList, quoteText } from '../../core/text/strings.ts';
import { findPrematureCloser } from '../../parsers/frontmatter/delimiters.ts';
import { createSkillWithDescription } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const FIELD_NAME = /\n([\w-]+):/g;

export const frontmatterCut: SkillRule = {
  id: 'frontmatter-cut',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  violatesStandard: true,
  summary: 'A `---` inside a value ends the frontmatter early.',
  rationale:
    'Claude Code ends the frontmatter at the first `---` anywhere, even in a quoted value or a comment. The rest of that value and every later field become body text.',
  remediation: 'Write a dash (—) or two hyphens instead.',
  examples: () => ({
    bad: createSkillWithDescription('Writes notes --- briefly.'),
    good: createSkillWithDescription('Writes notes — briefly.'),
  }),
  *check({ document }) {
    const span = findPrematureCloser(document.text, document.frontmatter);
    if (!span) return;
    const remainingText = document.text.slice(span.end, document.text.indexOf('\n---', span.end));
    const droppedFields = Array.from(remainingText.matchAll(FIELD_NAME), ([, key = '']) => quoteText(key));
    const consequence =
      document.frontmatter.state === 'dropped'
        ? 'The part before it is not valid YAML, so Claude Code ignores all fields'
        : `${droppedFields.length > 0 ? `The rest, including ${formatList(droppedFields)},` : 'The rest'} becomes body text`;
    yield {
      subject: '---',
      span,
      message: `Claude Code ends the frontmatter at this \`---\`. ${consequence}.`,
      help: 'Write two hyphens or a dash (—) instead. Even in quotes or a comment, `---` ends the frontmatter.',
    };
  },
};
