import { distance } from 'fastest-levenshtein';
import { STANDARD_FIELDS } from '../../core/facts/agent-skills.ts';
import { CLAUDE_FIELDS, isKnownField } from '../../core/facts/claude-code.ts';
import { quoteText } from '../../core/text/strings.ts';
import { isTrueValue } from '../../parsers/frontmatter/fields.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import type { DiagnosticReference } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const SEPARATOR = /[\s_.\u2010-\u2015\u200B\uFEFF-]/g;
const normalizeKey = (key: string): string => key.toLowerCase().replace(SEPARATOR, '');
const FIELD_BY_NORMALIZED_KEY = new Map(
  // `disallowedTools` is an alias, so its documented spelling is suggested instead.
  [...STANDARD_FIELDS, ...CLAUDE_FIELDS]
    .filter((field) => field !== 'disallowedTools')
    .map((field) => [normalizeKey(field), field]),
);
const SYNONYMS = new Map(
  Object.entries({
    tools: 'allowed-tools',
    allowtools: 'allowed-tools',
    disallowtools: 'disallowed-tools',
    licence: 'license',
    argumentshint: 'argument-hint',
    disablemodelinvoke: 'disable-model-invocation',
  }),
);
/** In a shorter name, a one-letter difference is usually a different word. */
const MIN_TYPO_LENGTH = 11;
const sortCharacters = (word: string): string => word.split('').sort().join('');

export function findIntendedField(key: string): string | undefined {
  const normalizedKey = normalizeKey(key);
  const isTypoOf = (field: string): boolean =>
    field.length >= MIN_TYPO_LENGTH &&
    Math.abs(field.length - normalizedKey.length) < 2 &&
    !/\d$/.test(normalizedKey) &&
    distance(field, normalizedKey) <= (sortCharacters(field) === sortCharacters(normalizedKey) ? 2 : 1);
  return (
    FIELD_BY_NORMALIZED_KEY.get(normalizedKey) ??
    SYNONYMS.get(normalizedKey) ??
    FIELD_BY_NORMALIZED_KEY.get([...FIELD_BY_NORMALIZED_KEY.keys()].find(isTypoOf) ?? '')
  );
}

const CONSEQUENCES: Partial<Record<string, string>> = {
  'disable-model-invocation': 'the model can still invoke the skill',
  'user-invocable': 'the skill stays in the `/` menu',
  when_to_use: 'the model never sees this text',
  'allowed-tools': 'nothing is granted',
  'disallowed-tools': 'nothing is disallowed',
};

export const misspelledField: SkillRule = {
  id: 'misspelled-field',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  fixable: true,
  summary: 'A key is a misspelling of a known field.',
  rationale:
    'Claude Code matches keys exactly and silently ignores all others, so a misspelled restriction has no effect. A misspelled flag at its default value is only a warning.',
  remediation: 'Use the exact spelling.',
  examples: () => ({
    bad: createSkillExample('disable_model_invocation: true'),
    good: createSkillExample('disable-model-invocation: true'),
  }),
  *check({ skill, document }) {
    if (skill.loadPath.placement === 'loose') return;
    for (const { key, keySpan } of document.frontmatter.fields) {
      const field = isKnownField(key) ? undefined : findIntendedField(key);
      // If the correct key is also present, the variant is intended for another host.
      if (field === undefined || field in document.data) continue;
      const isDefault = field === (isTrueValue(document.data[key]) ? 'user-invocable' : 'disable-model-invocation');
      const consequence = isDefault ? undefined : CONSEQUENCES[field];
      const defaultValueNote = isDefault ? ' Its value is the default, so nothing is lost yet.' : '';
      yield {
        subject: key,
        span: keySpan,
        message: `Claude Code ignores ${quoteText(key)}${consequence ? `, so ${consequence}` : ''}.${defaultValueNote}`,
        ...(isDefault && { severity: 'warning' as const, content: 'default' }),
        help: `Write ${quoteText(field)}.`,
        fix: { ...keySpan, text: field, description: `Rename to ${quoteText(field)}` },
      };
    }
  },
};

/** Returns references to the `misspelled-field` diagnostics that explain why `field` is missing. */
export const listMisspellingCauses = ({ data }: SkillDocument, field: string): DiagnosticReference[] =>
  Object.keys(data)
    .filter((key) => key !== field && findIntendedField(key) === field)
    .map((subject) => ({ rule: 'misspelled-field', subject }));
