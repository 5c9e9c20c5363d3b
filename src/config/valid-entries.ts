// Extracts the valid settings of a config file by removing its invalid entries.
import * as v from 'valibot';
import { isRecord } from '../core/collections.ts';
import { findClosestMatch } from '../core/text/closest-match.ts';
import { splitGrants } from '../grants/grant.ts';
import { type createConfigSchema, isEffectiveGrant, type Settings } from './schema.ts';

/** The schema reports one unknown key per map at a time, so each additional key takes another pass. */
const MAX_VALIDATION_PASSES = 20;

type Issue = v.BaseIssue<unknown>;

/**
 * Returns the key path of the entry to remove for `issue`. List items are removed entirely: an `ignore` entry without
 * its `path` would match more.
 */
function getEntryKeyPath(issue: Issue): string[] {
  const path = issue.path ?? [];
  const arrayItemIndex = path.findIndex(({ type }) => type === 'array');
  return path.slice(0, arrayItemIndex < 0 ? undefined : arrayItemIndex + 1).map(({ key }) => String(key));
}

/** Returns a copy of `value` without the entries in `omittedKeyPaths`, a set of JSON-encoded key paths. */
function omitEntries(value: unknown, omittedKeyPaths: ReadonlySet<string>, keys: string[] = []): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const retainedEntries = Object.entries(value)
    .filter(([key]) => !omittedKeyPaths.has(JSON.stringify([...keys, key])))
    .map(([key, item]) => [key, omitEntries(item, omittedKeyPaths, [...keys, key])] as const);
  return Array.isArray(value) ? retainedEntries.map(([, item]) => item) : Object.fromEntries(retainedEntries);
}

const isSimilarKey = (key: string, name: string): boolean => findClosestMatch(key, [name]) !== undefined;

const listValuesOfSimilarKeys = (name: string, map: unknown): unknown[] =>
  isRecord(map) ? Object.keys(map).flatMap((key) => (isSimilarKey(key, name) ? [map[key]] : [])) : [];

/** Returns the grants of the deny list, even if it is misspelled, wrongly indented or not a list. */
const collectDeniedGrants = (rawSettings: unknown): string[] =>
  [rawSettings, ...listValuesOfSimilarKeys('permissions', rawSettings)]
    .flatMap((map) => listValuesOfSimilarKeys('deny', map).flat())
    .flatMap(splitGrants)
    .filter(isEffectiveGrant);

const mayLimitApprovers = ([key = '', nestedKey]: string[]): boolean =>
  key === 'by' || (isSimilarKey(key, 'approvals') && nestedKey !== 'self' && nestedKey !== 'reviews');

const mayLimitSources = ([key = '']: string[]): boolean => isSimilarKey(key, 'sources');

/**
 * Ensures that removing an invalid entry does not let everyone approve, allow every source, or allow a grant that the
 * file denies.
 */
function applyFailClosedDefaults(settings: Settings, rawSettings: unknown, issues: Issue[]): Settings {
  const { approvals, sources } = settings;
  return {
    ...settings,
    approvals: issues.map(getEntryKeyPath).some(mayLimitApprovers)
      ? { ...approvals, by: approvals?.by ?? [] }
      : approvals,
    sources: issues.map(getEntryKeyPath).some(mayLimitSources) ? { allow: sources?.allow ?? [] } : sources,
    permissions: { deny: collectDeniedGrants(rawSettings) },
  };
}

/** Validates `rawSettings` against `schema`. Returns no `settings` if issues remain after `MAX_VALIDATION_PASSES`. */
export function extractValidSettings(
  rawSettings: unknown,
  schema: ReturnType<typeof createConfigSchema>,
): { settings?: Settings; issues: Issue[] } {
  let issues: Issue[] = [];
  let value = rawSettings;
  for (let pass = 0; pass < MAX_VALIDATION_PASSES; pass++) {
    const result = v.safeParse(schema, value, { abortPipeEarly: true });
    if (result.success) {
      return {
        settings: issues.length > 0 ? applyFailClosedDefaults(result.output, rawSettings, issues) : result.output,
        issues,
      };
    }
    issues = issues.concat(result.issues);
    value = omitEntries(value, new Set(result.issues.map((issue) => JSON.stringify(getEntryKeyPath(issue)))));
  }
  return { issues };
}
