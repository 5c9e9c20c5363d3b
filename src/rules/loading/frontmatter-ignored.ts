import {
  containsProse,
  findMissingFrontmatterCause,
  findPrematureCloser,
  hasDroppedFields,
} from '../../parsers/frontmatter/delimiters.ts';
import { parseFrontmatter } from '../../parsers/frontmatter/frontmatter.ts';
import { findInvalidEntries, splitRawEntries } from '../../parsers/frontmatter/invalid-entries.ts';
import { createSkillWithDescription } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const MESSAGE_PREFIX = 'Claude Code ignores all fields';
const GRANTS_OR_HOOKS = /allowed-tools|hooks/;

export const frontmatterIgnored: SkillRule = {
  id: 'frontmatter-ignored',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  fixable: true,
  violatesStandard: true,
  summary: 'The file has frontmatter fields, but Claude Code ignores all of them.',
  rationale:
    'Frontmatter must start on the first line, be closed, be UTF-8, and be YAML that Claude Code can parse or repair. Otherwise the skill still loads, but without its description, its grants or `disable-model-invocation`.',
  remediation:
    'Make `---` the first line, end the frontmatter with `---`, and put values that contain YAML punctuation in quotes.',
  examples: () => ({
    bad: createSkillWithDescription('"Release" notes for a tag.'),
    good: createSkillWithDescription(`'"Release" notes for a tag.'`),
  }),
  *check({ skill, document }) {
    const { text, frontmatter } = document;
    if (skill.file.readError || document.frontmatterLimitError) return;
    const absenceError = frontmatter.state === 'absent' ? findMissingFrontmatterCause(text) : undefined;
    if (absenceError) {
      const { subject, span, cause, help, edit } = absenceError;
      yield { subject, span, message: `${MESSAGE_PREFIX}, because ${cause}.`, help, fix: edit };
    }
    if (!hasDroppedFields(document) || findPrematureCloser(text, frontmatter)) return;

    const block = text.slice(frontmatter.block.start, frontmatter.block.end);
    // The host's parser may be more lenient than recorded, so an edit to a grant or hook makes the finding new again.
    const content = splitRawEntries(text, frontmatter.block)
      .filter((entry) => GRANTS_OR_HOOKS.test(entry.text))
      .map((entry) => entry.text.replace(/\s+/g, ' '))
      .join();
    const yamlErrors = containsProse(block) ? [] : findInvalidEntries(frontmatter);
    if (yamlErrors.length === 0) {
      const [cause, help] = frontmatter.error
        ? [
            'the closing `---` is missing, so the text up to a later one is read as YAML',
            'Add a line of `---` after the last field.',
          ]
        : [
            'the frontmatter is not made of `key: value` lines',
            'Write every field as `key: value`, with no indentation.',
          ];
      yield {
        subject: 'block',
        content,
        message: `${MESSAGE_PREFIX}, because ${cause}.`,
        help,
        span: document.lines.getLineSpan(1),
      };
    }
    const failsOnCrlf = block.includes('\r') && parseFrontmatter(text.replaceAll('\r\n', '\n')).state === 'repaired';
    const repairNote = `It cannot repair this YAML${failsOnCrlf ? ' in a file with CRLF line endings' : ''}`;
    for (const { subject, span, cause, help, edit } of yamlErrors) {
      yield { subject, span, content, message: `${MESSAGE_PREFIX}: ${cause}. ${repairNote}.`, help, fix: edit };
    }
  },
};
