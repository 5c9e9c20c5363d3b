// The possible runtime values of a word. Nothing is executed, so a word has several values, which may contain
// wildcards.
import { removeDuplicates } from '../../core/collections.ts';
import { matchesWildcard } from '../../core/text/wildcard.ts';
import { WILDCARD_PLACEHOLDER } from '../parse.ts';

/** Placeholder for text that is only known at run time, like the wildcard of a grant. */
export const UNKNOWN = WILDCARD_PLACEHOLDER;
/** Placeholder for the absolute path of the repository. */
export const ROOT = '\uE001';

export type PossibleValues = readonly string[];

const MAX_VALUES = 64;
const MAX_VALUE_CHARS = 100_000;
const WILDCARD = /[*\uE000]+/;

export const toAbsolutePath = (path: string): string => (path ? `${ROOT}/${path}` : ROOT);

export const hasWildcard = (value: string): boolean => WILDCARD.test(value);

/** Returns the literal segments between the wildcards of `value`. */
export const splitAtWildcards = (value: string): string[] => value.split(WILDCARD);

export const matchesValuePattern = (pattern: string, text: string): boolean =>
  matchesWildcard(splitAtWildcards(pattern), text);

/** Deduplicates `values`. One unknown value replaces those that exceed `MAX_VALUES`. */
export function unionValues(values: PossibleValues): PossibleValues {
  if (values.length < 2) return values;
  const distinctValues = removeDuplicates(values);
  return distinctValues.length > MAX_VALUES ? [...distinctValues.slice(0, MAX_VALUES - 1), UNKNOWN] : distinctValues;
}

/** Replaces each of `parts` whose combinations would exceed `MAX_VALUES` or `MAX_VALUE_CHARS` with an unknown value. */
export function limitCombinations(parts: readonly PossibleValues[], separator: string): readonly PossibleValues[] {
  if (parts.length === 1 && parts[0]?.length === 1) return parts;
  let combinationCount = 1;
  let length = 0;
  return parts.map((part, index) => {
    const isWithinLimits =
      combinationCount * part.length <= MAX_VALUES && length + (part[0]?.length ?? 0) <= MAX_VALUE_CHARS;
    const values = isWithinLimits && part.length > 0 ? part : [UNKNOWN];
    combinationCount *= values.length;
    length += (index === 0 ? 0 : separator.length) + (values[0]?.length ?? 0);
    return values;
  });
}

/** Joins one item from each of `parts`, in every combination. Returns only `emptyItem` if there are no parts. */
export function listCombinations<T>(
  parts: readonly (readonly T[])[],
  emptyItem: T,
  join: (prefix: T, suffix: T) => T,
): readonly T[] {
  let results = parts[0] ?? [emptyItem];
  for (const suffixes of parts.slice(1)) {
    const combinations: T[] = [];
    for (const prefix of results) for (const suffix of suffixes) combinations.push(join(prefix, suffix));
    results = combinations;
  }
  return results;
}

/** Returns every concatenation of one value from each of `parts`, within the limits of `limitCombinations`. */
export const concatValues = (parts: readonly PossibleValues[], separator = ''): PossibleValues =>
  listCombinations(limitCombinations(parts, separator), '', (prefix, suffix) => prefix + separator + suffix);

export const splitAtWhitespace = (text: string): string[] => text.split(/\s+/).filter(Boolean);
