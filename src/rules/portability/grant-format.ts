import { isDeepStrictEqual } from 'node:util';
import type { Fix } from '../../core/finding.ts';
import { quoteText } from '../../core/text/strings.ts';
import { splitGrants } from '../../grants/grant.ts';
import { findField } from '../../parsers/frontmatter/fields.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import { createSkillWithGrants } from '../examples.ts';
import { formatYamlValue } from '../field-edits.ts';
import type { SkillRule } from '../rule.ts';

/** Safe by construction, since the new value splits into the same grants. */
function createGrantFormatFix(document: SkillDocument, rules: string[]): Fix | undefined {
  const field = findField(document, 'allowed-tools');
  if (!field || document.frontmatter.state !== 'valid' || document.grants.some(({ grant }) => grant.error)) {
    return undefined;
  }
  const span = { start: field.keySpan.end, end: field.valueSpan.end };
  const hasCommentOrAnchor = /(?:^|[\s[,])[#&*!]/.test(
    document.text.slice(span.start, span.end).replace(/\([^()\n]*\)/g, ''),
  );
  const hasOnlyStrings = [document.data['allowed-tools']].flat().every((item) => typeof item === 'string');
  const joinedRules = rules.join(' ');
  if (
    hasCommentOrAnchor ||
    !hasOnlyStrings ||
    rules.length === 0 ||
    !isDeepStrictEqual(splitGrants(joinedRules), rules)
  ) {
    return undefined;
  }
  return {
    ...span,
    text: `: ${formatYamlValue(joinedRules)}`,
    description: 'Separate the grants with spaces',
    safe: true,
  };
}

export const grantFormat: SkillRule = {
  id: 'grant-format',
  group: 'portability',
  scope: 'skill',
  severity: 'notice',
  fixable: true,
  summary: '`allowed-tools` is not a space-separated string.',
  rationale:
    'The Agent Skills standard asks for spaces. Claude Code and the four other hosts also accept lists and commas, so the skill still counts as portable.',
  remediation: 'Write the grants on one line, separated by spaces.',
  examples: () => ({ bad: createSkillWithGrants('[Grep, Glob]'), good: createSkillWithGrants('Grep Glob') }),
  *check({ document }) {
    const value = document.data['allowed-tools'];
    if (typeof value !== 'string' && !Array.isArray(value)) return;
    if (typeof value === 'string' && !value.replace(/\([^)]*\)?/g, '').includes(',')) return;
    const rules = document.grants.map(({ grant }) => grant.rule);
    yield {
      subject: 'allowed-tools',
      sameCauseAs: [{ rule: 'invalid-value', subject: 'allowed-tools' }],
      span: findField(document, 'allowed-tools')?.keySpan,
      message: `The Agent Skills standard defines \`allowed-tools\` as one string separated by spaces, not ${typeof value === 'string' ? 'by commas' : 'as a list'}. Claude Code and the other hosts accept both.`,
      help: rules.length > 0 ? `Write ${quoteText(`allowed-tools: ${rules.join(' ')}`, 200)}.` : 'Remove the field.',
      fix: createGrantFormatFix(document, rules),
    };
  },
};
