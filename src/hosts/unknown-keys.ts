// Reports the keys that a host's table does not cover, so that a key from a new release of the host is never silent.
import { isRecord } from '../core/collections.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import { toCanonicalJson } from '../parsers/json/canonical.ts';
import { getJsonValue, type JsonPath } from '../parsers/json/document.ts';
import type { ExtractionResult, Restriction, SettingCapability } from './capability.ts';
import { createSettingCapability } from './extractors/setting-capability.ts';
import type { FileContext, KeyTable } from './key-table.ts';

/** The conventional names of comments in JSON. */
const COMMENT_KEY = /^(?:\/\/|#|[_$]*(?:comment|note)s?(?![a-z])|_+[a-z]*(?:doc|description|reason))/;

interface UnknownKey {
  path: JsonPath;
  /** The known keys at the same level. */
  siblings: string[];
}

/** `patterns` are the remaining segments of the table's keys that match `path`. */
function listUnknownKeys(patterns: readonly string[][], value: unknown, path: JsonPath): UnknownKey[] {
  if (!isRecord(value) || patterns.some((segments) => segments.length === 0)) return [];
  const patternsByKey = Map.groupBy(patterns, ([segment = '']) => segment);
  const siblings = [...patternsByKey.keys()];
  return Object.entries(value).flatMap(([key, child]) => {
    const matches = [...(patternsByKey.get(key) ?? []), ...(patternsByKey.get('*') ?? [])];
    if (matches.length === 0) return COMMENT_KEY.test(key) ? [] : [{ path: [...path, key], siblings }];
    const childPatterns = matches.map((segments) => segments.slice(1));
    return listUnknownKeys(childPatterns, child, [...path, key]);
  });
}

/** The subject omits the value, which may be a secret. */
function createUnknownKeyCapability({ path, siblings }: UnknownKey, { document }: FileContext): SettingCapability {
  const suggestion = formatDidYouMean(String(path.at(-1)), siblings).trim();
  const help = `${suggestion} Check what the key does in the host's documentation, or remove it.`.trim();
  return createSettingCapability(
    path.join('.'),
    {
      risk: 'medium',
      reason: 'is a key that skillvet does not know, so its effect is not reviewed',
      alert: { level: 'unknown', help },
    },
    document.getSpan(path),
    toCanonicalJson(['unknown', path, getJsonValue(document, path)]),
  );
}

/** An unknown key may be a restriction, so its removal must not be reported as a narrowing. */
const createUnknownKeyRestriction = ({ key, subject }: SettingCapability): Restriction => ({
  kind: 'setting',
  key,
  subject,
  risk: 'low',
  removedMessage: 'was removed, and skillvet does not know whether it was a restriction',
  addedMessage: 'was added',
});

/** Returns a capability and a restriction for each key below `basePath` that no entry of `table` covers. */
export function extractUnknownKeys(table: KeyTable, context: FileContext, basePath: JsonPath = []): ExtractionResult {
  const patterns = Object.keys(table).map((pattern) => (pattern === '' ? [] : pattern.split('.')));
  const unknownKeys = listUnknownKeys(patterns, getJsonValue(context.document, basePath), basePath);
  const capabilities = context.limits
    .truncateItems(unknownKeys, 'unknown keys')
    .map((unknownKey) => createUnknownKeyCapability(unknownKey, context));
  return { capabilities, restrictions: capabilities.map(createUnknownKeyRestriction) };
}
