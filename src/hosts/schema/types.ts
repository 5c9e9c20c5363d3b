// Matches the type of a value against a schema, and names types in messages.
import { isRecord, removeDuplicates } from '../../core/collections.ts';
import type { ScalarSchema, Schema } from '../../core/facts/schema.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';

type ValueType = readonly [description: string, matches: (value: unknown) => boolean];

const SCALAR_TYPES: Record<ScalarSchema | 'any' | 'unchecked', ValueType> = {
  any: ['a value', () => true],
  unchecked: ['a value', () => true],
  null: ['`null`', (value) => value === null],
  boolean: ['`true` or `false`', (value) => typeof value === 'boolean'],
  string: ['a string', (value) => typeof value === 'string'],
  number: ['a number', (value) => typeof value === 'number'],
  count: ['an integer above 0', (value) => Number.isInteger(value) && Number(value) > 0],
  fraction: ['a number above 0 and at most 1', (value) => typeof value === 'number' && value > 0 && value <= 1],
};
const LIST_TYPE: ValueType = ['a list', Array.isArray];
const OBJECT_TYPE: ValueType = ['an object', isRecord];

function listValueTypes(schema: Schema): ValueType[] {
  if (typeof schema === 'string') return [SCALAR_TYPES[schema]];
  if ('schema' in schema) return listValueTypes(schema.schema);
  if ('forbidden' in schema) return [SCALAR_TYPES.any];
  if ('either' in schema) return schema.either.flatMap(listValueTypes);
  if ('choices' in schema) return schema.choices.map((choice) => [quoteText(choice), (value) => value === choice]);
  if ('string' in schema || 'words' in schema) return [SCALAR_TYPES.string];
  if ('number' in schema) return [SCALAR_TYPES.number];
  return ['list' in schema ? LIST_TYPE : OBJECT_TYPE];
}

/** Ignores the members of `value`, and the constraints of `schema`. */
export const matchesType = (value: unknown, schema: Schema): boolean =>
  listValueTypes(schema).some(([, matches]) => matches(value));

/** Returns a noun phrase such as "a string or a list". */
export const describeType = (schema: Schema): string =>
  formatList(removeDuplicates(listValueTypes(schema).map(([description]) => description)), Infinity, 'or');

const NUMBER_OR_BOOLEAN = /^(?:true|false|[1-9]\d{0,14})$/;

/** Returns the value of the type of `schema` that `value` certainly stands for: `5` for `"5"`, `["a"]` for `"a"`. */
export function findConvertedValue(value: unknown, schema: Schema): unknown {
  if (typeof value !== 'string') return undefined;
  if (typeof schema === 'object' && 'choices' in schema) {
    return schema.choices.find((choice) => choice.toLowerCase() === value.toLowerCase());
  }
  const candidates: unknown[] = NUMBER_OR_BOOLEAN.test(value) ? [JSON.parse(value)] : [];
  const isStringList = typeof schema === 'object' && 'list' in schema && schema.list === 'string';
  if (isStringList && !/[\s,]/.test(value)) candidates.push([value]);
  return candidates.find((candidate) => matchesType(candidate, schema));
}
