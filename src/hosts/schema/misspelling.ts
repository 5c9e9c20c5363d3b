import { distance } from 'fastest-levenshtein';
import type { ObjectSchema } from '../../core/facts/schema.ts';

/** In a shorter key, a one-letter difference is usually a different word. */
const MIN_TYPO_LENGTH = 8;

const normalizeKey = (key: string): string =>
  key
    .slice(0, 100)
    .toLowerCase()
    .replace(/[\s_-]/g, '')
    .replace(/s$/, '');

/** Returns the field of `schema` that the unknown `key` is a misspelling or a synonym of. */
export function findIntendedKey(key: string, { fields, synonyms = {} }: ObjectSchema): string | undefined {
  const normalizedKey = normalizeKey(key);
  const synonym = Object.entries(synonyms).find(([name]) => normalizeKey(name) === normalizedKey);
  const names = Object.keys(fields);
  return (
    synonym?.[1] ??
    names.find((name) => normalizeKey(name) === normalizedKey) ??
    names.find((name) => name.length >= MIN_TYPO_LENGTH && distance(normalizeKey(name), normalizedKey) <= 1)
  );
}
