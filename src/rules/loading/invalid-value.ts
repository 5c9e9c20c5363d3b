import {
  BUILT_IN_AGENTS,
  CLAUDE_CODE_VERSION,
  FIELD_CHOICES,
  isKnownField,
  MODEL_ALIASES,
} from '../../core/facts/claude-code.ts';
import { formatDidYouMean } from '../../core/text/closest-match.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import { listSkillHookErrors } from '../../hosts/claude-code/frontmatter-hooks.ts';
import { getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const BOOLEAN = /^(?:true|false|yes|no|on|off|[01])$/i;
const MODEL_ID = /claude|[:/@]/;
const CONTEXT_SUFFIX = /\[1m\]$/;

const isString = (value: unknown): boolean => typeof value === 'string';
const isStringOrStringList = (value: unknown): boolean => [value].flat().every(isString);
const isBoolean = (value: unknown): boolean => BOOLEAN.test(stringifyValue(value));

interface FieldType {
  accepts: (value: unknown) => boolean;
  expected: string;
  /** What Claude Code does with any other value. */
  fallbackBehavior: string;
}

const createStringFieldType = (fallbackBehavior: string, expected = 'a string'): FieldType => ({
  accepts: isString,
  expected,
  fallbackBehavior,
});
const LIST_FIELD: FieldType = {
  accepts: isStringOrStringList,
  expected: 'a string or a list of strings',
  fallbackBehavior: 'ignores everything else',
};

const FIELD_TYPES: Partial<Record<string, FieldType>> = {
  name: createStringFieldType('converts it to a string'),
  description: createStringFieldType('converts a number to a string, and ignores a list or map'),
  when_to_use: createStringFieldType('joins its parts together in the skill listing'),
  license: createStringFieldType('ignores it'),
  agent: createStringFieldType('cannot use it', 'the name of an agent'),
  model: createStringFieldType('cannot use it', 'a model alias or ID'),
  'allowed-tools': LIST_FIELD,
  'disallowed-tools': LIST_FIELD,
  disallowedTools: LIST_FIELD,
  arguments: LIST_FIELD,
  paths: LIST_FIELD,
  background: { accepts: isBoolean, expected: '`true` or `false`', fallbackBehavior: 'reads it as false' },
};

/**
 * Returns the valid choices for `key` if `value` is not among them. Custom agents and model IDs may exist, so only near
 * misses count for those.
 */
function findExpectedChoices(key: string, value: string): readonly string[] | undefined {
  if (key === 'agent') {
    const isMiscased = BUILT_IN_AGENTS.some((agent) => agent !== value && agent.toLowerCase() === value.toLowerCase());
    return isMiscased ? BUILT_IN_AGENTS : undefined;
  }
  if (key === 'effort' && /^\d+$/.test(value)) return undefined;
  if (key === 'model') {
    const isAlias = MODEL_ALIASES.includes(value.toLowerCase().replace(CONTEXT_SUFFIX, ''));
    return isAlias || MODEL_ID.test(value) ? undefined : MODEL_ALIASES;
  }
  const choices = Object.hasOwn(FIELD_CHOICES, key) ? FIELD_CHOICES[key] : undefined;
  return choices?.includes(value) ? undefined : choices;
}

function findValueError(key: string, value: unknown): Pick<Diagnostic, 'message' | 'help'> | undefined {
  const type = FIELD_TYPES[key];
  if (type && !type.accepts(value)) {
    return {
      message: `${quoteText(key)} should be ${type.expected}. Claude Code ${type.fallbackBehavior}.`,
      help:
        type.accepts === isBoolean ? `Write ${type.expected}.` : 'If it is meant as a string, put it in double quotes.',
    };
  }
  const text = stringifyValue(value);
  const choices = findExpectedChoices(key, text);
  if (!choices) return undefined;
  const quotedChoices = choices.map((choice) => quoteText(choice));
  return {
    message: `Claude Code ${CLAUDE_CODE_VERSION} does not know ${quoteText(`${key}: ${text}`)}.`,
    help: `Use ${formatList(quotedChoices, 8, 'or')}${key === 'effort' ? ', or an integer' : ''}.${formatDidYouMean(text, choices)}`,
  };
}

export const invalidValue: SkillRule = {
  id: 'invalid-value',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  summary: 'A field has the wrong type or an unknown value.',
  rationale: 'Claude Code silently ignores or converts such a value.',
  remediation: 'Use the type or one of the values that the message names.',
  examples: () => ({ bad: createSkillExample('effort: huge'), good: createSkillExample('effort: high') }),
  *check({ document }) {
    for (const [key, value] of Object.entries(document.data)) {
      const valueError = value !== null && isKnownField(key) ? findValueError(key, value) : undefined;
      if (valueError) yield { subject: key, span: getValueSpan(document, key), ...valueError };
    }
    yield* listSkillHookErrors(document, 'invalid-value');
  },
};
