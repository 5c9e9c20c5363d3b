// Schemas and impacts that several of Claude Code's files share. `npm run differential` compares all of the schemas
// in this directory with `claude plugin validate`.
import type { Constraint, Impact, ObjectSchema, Schema } from '../../../core/facts/schema.ts';

export const NOT_EMPTY: Constraint<string> = {
  accepts: (text) => text !== '',
  problem: 'is empty',
  help: 'Give it a value.',
};

export const createPatternConstraint = (pattern: RegExp, problem: string, help: string): Constraint<string> => ({
  accepts: (text) => pattern.test(text),
  problem,
  help,
});

export const VALID_URL: Constraint<string> = {
  accepts: (text) => URL.canParse(text),
  problem: 'is not a URL',
  help: 'Write the full address, starting with `https://`.',
};

export const NON_EMPTY_STRING: Schema = { string: [NOT_EMPTY] };
export const URL_STRING: Schema = { string: [VALID_URL] };
export const HTTPS_URL: Schema = {
  string: [VALID_URL, createPatternConstraint(/^https:/i, 'does not use HTTPS', 'Start the address with `https://`.')],
};
export const STRING_MAP: Schema = { map: 'string' };
export const ANY_OBJECT: Schema = { map: 'any' };

export const VALUE_IGNORED: Impact = { code: 'invalid-value', effect: 'ignores this field' };

/** Returns a schema for a value that Claude Code ignores if it is invalid. */
export const createLenientSchema = (schema: Schema): Schema => ({ schema, impact: VALUE_IGNORED });

/** Returns a schema for an object that Claude Code ignores if the value has another type. */
export const createLenientObjectSchema = (schema: ObjectSchema): Schema => ({
  either: [
    schema,
    createLenientSchema({ forbidden: { problem: 'is not an object', help: 'Correct the value, or remove it.' } }),
  ],
});

/** Returns a schema for a key that has no effect with any value. `problem` follows the key. */
export function createIneffectiveSchema(problem: string, help: string): Schema {
  const impact: Impact = { code: 'ineffective-field', effect: 'ignores this field' };
  return { schema: { forbidden: { problem, help } }, impact };
}
