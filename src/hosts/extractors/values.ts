// Reads and formats setting values, which may be of any type.
import { isRecord } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { DocumentLimits } from '../../parsers/document.ts';
import type { JsonPath } from '../../parsers/json/document.ts';

const USER_INFO = /^((?:[a-z][\w+.-]*:\/\/)?)[^/\\]*@/i;
const ORIGIN = /^(?:[a-z][\w+.-]*:\/\/)?[^/]*/i;

export const listObjectEntries = (value: unknown): [string, unknown][] =>
  isRecord(value) ? Object.entries(value) : [];

/** Removes the parts of `url` that often contain secrets: the user, password, query and fragment. */
export const redactUrl = (url: string): string => url.split(/[?#]/, 1).join().replace(USER_INFO, '$1');

/** Returns the redacted `url` without its path. */
export const getUrlOrigin = (url: string): string => ORIGIN.exec(redactUrl(url))?.[0] ?? '';

/** Returns the rules in `value`, the list named `listName`, with the index of each. */
export function listRules(value: unknown, listName: string, limits: DocumentLimits): { rule: string; index: number }[] {
  if (!Array.isArray(value)) return [];
  return limits
    .truncateItems<unknown>(value, `${quoteText(listName)} rules`, LIMITS.settingsRules)
    .flatMap((rule, index) => (typeof rule === 'string' && limits.isGrantWithinLimit(rule) ? { rule, index } : []));
}

/** Returns the items of a list, or any other defined value as the only item, each with its path. */
export function listPathItems(value: unknown, path: JsonPath): { value: unknown; path: JsonPath }[] {
  if (Array.isArray(value)) return value.map((item: unknown, index) => ({ value: item, path: [...path, index] }));
  return value === undefined ? [] : [{ value, path }];
}

export const listStrings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
