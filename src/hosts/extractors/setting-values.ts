// Extractors for a setting that is a scalar or a list of scalars.
import { posix } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { formatInteger } from '../../core/text/strings.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import type { CapabilityExtractor, KeyContext } from '../key-table.ts';
import { createSettingCapability, type SettingEffect } from './setting-capability.ts';

const PLAIN_PATH = /^[\w.~ -]*\/[\w.~/ -]*$/;

/** Normalizes a path, so that equivalent paths produce the same subject. */
const normalizePathValue = (value: string): string => (PLAIN_PATH.test(value) ? posix.join(value, '.') : value);

export const formatSettingValue = (value: unknown): string =>
  typeof value === 'string' ? normalizePathValue(value) : toCanonicalJson(value);

interface DeclaredSetting {
  /** Such as `sandbox.enabled: true`. */
  subject: string;
  value: unknown;
  path: JsonPath;
}

/** Returns the value of a key, or each entry if the value is a list. */
export function listSettingValues({ path, value: rawValue, limits }: KeyContext): DeclaredSetting[] {
  const key = path.join('.');
  const values: unknown[] = Array.isArray(rawValue)
    ? limits.truncateItems(rawValue, 'entries in one setting')
    : [rawValue];
  if (values.some((value) => typeof value === 'string' && value.length > LIMITS.grantChars)) {
    limits.limitError = `has a value of more than ${formatInteger(LIMITS.grantChars)} characters`;
    return [];
  }
  return values.map((value, index) => ({
    subject: `${key}: ${formatSettingValue(value)}`,
    value,
    path: [...path, index],
  }));
}

/** Returns the effect of a `value`. For a list, it is called once per entry. */
export type EffectClassifier = (value: unknown) => SettingEffect | undefined;

export const classifyValues =
  (classifyValue: EffectClassifier): CapabilityExtractor =>
  (context) =>
    listSettingValues(context).flatMap(({ subject, value, path }) => {
      const effect = classifyValue(value);
      return effect ? createSettingCapability(subject, effect, context.document.getSpan(path)) : [];
    });

export const matchValue = (expected: unknown, effect: SettingEffect): CapabilityExtractor =>
  classifyValues((value) => (value === expected ? effect : undefined));

/** Matches every non-empty value. The subject omits the value, which may be a secret. */
export const matchAnyValue =
  (effect: SettingEffect): CapabilityExtractor =>
  ({ document, path, value }) =>
    /^(?:""|\[\]|\{\}|null|false)$/.test(toCanonicalJson(value))
      ? []
      : [createSettingCapability(path.join('.'), effect, document.getSpan(path), toCanonicalJson([path, value]))];

export const matchAnyString = (effect: SettingEffect): CapabilityExtractor =>
  classifyValues((value) => (typeof value === 'string' && value !== '' ? effect : undefined));
