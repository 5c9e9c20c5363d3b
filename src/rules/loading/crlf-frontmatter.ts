import { LIMITS } from '../../core/limits.ts';
import { parseFrontmatter } from '../../parsers/frontmatter/frontmatter.ts';
import { findInvalidEntries } from '../../parsers/frontmatter/invalid-entries.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillInput, SkillRule } from '../rule.ts';

const CONSEQUENCE =
  'In a checkout with `core.autocrlf=true`, the default on Windows, the file has CRLF line endings and Claude Code ignores all of its fields.';

/** Whether the host repairs the frontmatter with LF line endings only, and git may convert them. */
function isLostWithCrlf({ skill, document: { frontmatter }, revision }: SkillInput): boolean {
  if (frontmatter.state !== 'repaired') return false;
  const convertedText = frontmatter.head.replace(/\r?\n/g, '\r\n');
  if (convertedText.length > LIMITS.frontmatterChars) return false;
  return parseFrontmatter(convertedText).state === 'dropped' && !revision.tree.keepsLineEndings(skill.path);
}

/** Returns a sentence with a leading space for the findings that replace this rule's, or an empty string. */
export const formatCrlfNote = (input: SkillInput): string => (isLostWithCrlf(input) ? ` ${CONSEQUENCE}` : '');

export const crlfFrontmatter: SkillRule = {
  id: 'crlf-frontmatter',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: 'Claude Code ignores all fields once git checks the file out with CRLF line endings.',
  rationale:
    'Claude Code repairs less invalid YAML in a CRLF file, and Git for Windows converts line endings by default. The skill then loses its description and `disable-model-invocation`. `invalid-yaml` or `fragile-yaml` reports the same cause where it applies.',
  remediation: 'Put the value in double quotes, or set `eol=lf` for the file in `.gitattributes`.',
  examples: () => ({
    bad: { '.claude/commands/notes.md': '---\nargument-hint: [tag] <title>\n---\nWrite the notes.\n' },
    good: createSkillExample('argument-hint: "[tag] <title>"'),
  }),
  *check(input) {
    if (!isLostWithCrlf(input)) return;
    for (const { subject, span, cause, help, edit } of findInvalidEntries(input.document.frontmatter)) {
      const sameCauseAs = ['invalid-yaml', 'fragile-yaml'].map((rule) => ({ rule, subject }));
      yield { subject, span, message: `Invalid YAML: ${cause}. ${CONSEQUENCE}`, help, fix: edit, sameCauseAs };
    }
  },
};
