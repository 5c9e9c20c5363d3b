// Validates a parsed value against a schema.
import { isRecord } from '../../core/collections.ts';
import type { Constraint, Impact, ObjectSchema, Schema, VariantSchema } from '../../core/facts/schema.ts';
import { formatDidYouMean } from '../../core/text/closest-match.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import { findIntendedKey } from './misspelling.ts';
import { describeType, findConvertedValue, matchesType } from './types.ts';

/** The part of a document that a violation affects. */
export interface ImpactScope {
  impact: Impact;
  path: JsonPath;
}

export interface SchemaViolation {
  path: JsonPath;
  scope: ImpactScope;
  /** A verb phrase that follows the name of the value at `path`. */
  problem: string;
  help: string;
  /** The certain correction of the value at `path`, or of its key. */
  correction?: { value: unknown } | { key: string } | undefined;
}

/** A value whose validity is unknown. */
export interface UnverifiedValue {
  path: JsonPath;
  /** The measured release rejects the string, but a later release may accept it. */
  isUnknownWord: boolean;
}

type Results = Generator<SchemaViolation | UnverifiedValue>;

interface Position {
  path: JsonPath;
  scope: ImpactScope;
  /** Applies to an object schema without `unknownKeys`. */
  unknownKeys: NonNullable<ObjectSchema['unknownKeys']>;
}

const FILE_IGNORED: Impact = { code: 'file-ignored', effect: 'ignores this whole file', isDropped: true };

export const isViolation = (result: SchemaViolation | UnverifiedValue): result is SchemaViolation => 'scope' in result;

export const isFileViolation = ({ scope }: SchemaViolation): boolean => scope.impact.code === 'file-ignored';

const getChildPosition = (position: Position, key: string | number): Position => ({
  ...position,
  path: [...position.path, key],
});

const createViolation = (
  { path, scope }: Position,
  problem: string,
  help: string,
  correctedValue?: unknown,
): SchemaViolation => ({
  path,
  scope,
  problem,
  help,
  correction: correctedValue === undefined ? undefined : { value: correctedValue },
});

const applyImpact = (position: Position, impact: Impact | undefined): Position =>
  impact ? { ...position, scope: { impact, path: position.path } } : position;

/** Reports only the first constraint that `value` violates. */
function* checkConstraints<T>(
  value: T,
  constraints: readonly Constraint<T>[] | undefined,
  position: Position,
): Results {
  const constraint = constraints?.find(({ accepts }) => !accepts(value));
  if (!constraint) return;
  const { impact, problem, help, correct } = constraint;
  yield createViolation(applyImpact(position, impact), problem, help, correct?.(value));
}

function createTypeViolation(value: unknown, schema: Schema, position: Position): SchemaViolation {
  const convertedValue = findConvertedValue(value, schema);
  const help =
    convertedValue === undefined
      ? 'Correct the value, or remove it.'
      : Array.isArray(convertedValue)
        ? 'Put the value between `[` and `]`.'
        : `Write ${quoteText(JSON.stringify(convertedValue))}.`;
  return createViolation(position, `is not ${describeType(schema)}`, help, convertedValue);
}

function getUnknownKeyImpact(intendedKey: string | undefined, { criticalKeys = {} }: ObjectSchema): Impact {
  if (intendedKey === undefined) return { code: 'ineffective-field', effect: 'ignores this key', severity: 'notice' };
  const consequence = criticalKeys[intendedKey];
  return consequence === undefined
    ? { code: 'misspelled-field', effect: 'ignores this key', severity: 'warning' }
    : { code: 'misspelled-field', effect: `ignores this key, and ${consequence}` };
}

function* checkUnknownKey(
  key: string,
  parent: Record<string, unknown>,
  schema: ObjectSchema,
  position: Position,
): Results {
  const handling = schema.unknownKeys ?? position.unknownKeys;
  if (handling === 'unchecked') yield { path: position.path, isUnknownWord: false };
  if (handling === 'accept' || handling === 'unchecked') return;
  const similarKey = findIntendedKey(key, schema);
  // If the correct key is also present, the variant is intended for another host.
  const intendedKey = similarKey !== undefined && Object.hasOwn(parent, similarKey) ? undefined : similarKey;
  const help =
    intendedKey === undefined
      ? `Remove it${handling === 'report' ? ', unless another tool reads it' : ''}.${similarKey ? '' : formatDidYouMean(key, Object.keys(schema.fields))}`
      : `Write ${quoteText(intendedKey)}.`;
  const impact =
    handling === 'report' ? getUnknownKeyImpact(intendedKey, schema) : handling === 'reject' ? undefined : handling;
  yield {
    ...createViolation(applyImpact(position, impact), `is not a known ${schema.keyNoun ?? 'key'}`, help),
    correction: intendedKey === undefined ? undefined : { key: intendedKey },
  };
}

/** If `missingKey` is present under a wrong name, the violation is located at that name. */
function createMissingKeyViolation(
  missingKey: string,
  value: Record<string, unknown>,
  schema: ObjectSchema,
  position: Position,
): SchemaViolation {
  const wrongKey = Object.keys(value).find((key) => findIntendedKey(key, schema) === missingKey);
  if (wrongKey === undefined) {
    const help =
      schema.missingKeyHelp ??
      `Add ${quoteText(missingKey)}, which is ${describeType(schema.fields[missingKey] ?? 'any')}.`;
    return createViolation(position, `has no ${quoteText(missingKey)}`, help);
  }
  const problem = `is written instead of the required ${quoteText(missingKey)}`;
  return {
    ...createViolation(getChildPosition(position, wrongKey), problem, `Write ${quoteText(missingKey)}.`),
    correction: { key: missingKey },
  };
}

function* validateObject(value: Record<string, unknown>, schema: ObjectSchema, position: Position): Results {
  const missingKey = schema.required?.find((key) => value[key] === undefined);
  if (missingKey !== undefined) yield createMissingKeyViolation(missingKey, value, schema, position);
  for (const [key, item] of Object.entries(value)) {
    const fieldSchema = Object.hasOwn(schema.fields, key) ? schema.fields[key] : undefined;
    const itemPosition = getChildPosition(position, key);
    if (fieldSchema) yield* validateValue(item, fieldSchema, itemPosition);
    else if (missingKey === undefined) yield* checkUnknownKey(key, value, schema, itemPosition);
  }
  yield* checkConstraints(value, schema.constraints, position);
}

function validateVariant(value: Record<string, unknown>, schema: VariantSchema, position: Position): Results {
  const { key, variants, findDefault } = schema;
  const name = value[key] === undefined ? findDefault?.(value) : value[key];
  const variant = typeof name === 'string' && Object.hasOwn(variants, name) ? variants[name] : undefined;
  return validateObject(
    value,
    variant
      ? { ...variant, fields: { ...variant.fields, [key]: 'any' } }
      : { fields: { [key]: { choices: Object.keys(variants) } }, required: [key], unknownKeys: 'accept' },
    position,
  );
}

function* validateValue(value: unknown, schema: Schema, position: Position): Results {
  if (typeof schema === 'object' && 'schema' in schema) {
    yield* validateValue(value, schema.schema, applyImpact(position, schema.impact));
  } else if (!matchesType(value, schema)) yield createTypeViolation(value, schema, position);
  else if (typeof schema === 'string') {
    if (schema === 'unchecked') yield { path: position.path, isUnknownWord: false };
  } else if ('either' in schema) {
    const [primary = 'any', ...alternatives] = schema.either.filter((option) => matchesType(value, option));
    const isValid = alternatives.some((option) => validateValue(value, option, position).next().done);
    if (!isValid) yield* validateValue(value, primary, position);
  } else if ('forbidden' in schema) yield createViolation(position, schema.forbidden.problem, schema.forbidden.help);
  else if ('words' in schema) {
    if (!schema.words.includes(String(value))) yield { path: position.path, isUnknownWord: true };
  } else if ('string' in schema) yield* checkConstraints(String(value), schema.string, position);
  else if ('number' in schema) yield* checkConstraints(Number(value), schema.number, position);
  else if ('list' in schema && Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* validateValue(item, schema.list, getChildPosition(position, index));
    }
    yield* checkConstraints(value, schema.listConstraints, position);
  } else if ('map' in schema && isRecord(value)) {
    for (const [key, item] of Object.entries(value)) {
      yield* checkConstraints(key, schema.keys && [schema.keys], getChildPosition(position, key));
      yield* validateValue(item, schema.map, getChildPosition(position, key));
    }
    yield* checkConstraints(value, schema.constraints, position);
  } else if ('fields' in schema && isRecord(value)) yield* validateObject(value, schema, position);
  else if ('variants' in schema && isRecord(value)) yield* validateVariant(value, schema, position);
}

/** Validates the root `value` of a document. A violation outside any declared impact is `FILE_IGNORED`. */
export const validateSchema = (
  value: unknown,
  schema: Schema,
  unknownKeys: Position['unknownKeys'] = 'accept',
): Results => validateValue(value, schema, { path: [], scope: { impact: FILE_IGNORED, path: [] }, unknownKeys });

/** Returns the first violation that makes the host ignore the whole file. */
export const findFileViolation = (value: unknown, schema: Schema): SchemaViolation | undefined =>
  validateSchema(value, schema).filter(isViolation).find(isFileViolation);
