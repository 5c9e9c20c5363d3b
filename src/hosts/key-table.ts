// Extracts capabilities and restrictions from a document through a table of key paths.
import { parseWordList } from '../core/text/strings.ts';
import type { DocumentLimits } from '../parsers/document.ts';
import { getJsonValue, type JsonPath, type StructuredDocument } from '../parsers/json/document.ts';
import type { Capability, ExtractionResult, Restriction } from './capability.ts';
import { listObjectEntries } from './extractors/values.ts';
import type { ReviewedFile, Revision } from './revision.ts';

export interface FileContext {
  file: ReviewedFile;
  revision: Revision;
  document: StructuredDocument;
  limits: DocumentLimits;
}

/** One key of a document. `value` is the value at `path`. */
export interface KeyContext extends FileContext {
  path: JsonPath;
  value: unknown;
}

export type CapabilityExtractor = (context: KeyContext) => Capability[];

/** `capabilities` are those of this key and of the keys that precede it in the table. */
export type RestrictionExtractor = (context: KeyContext, capabilities: readonly Capability[]) => Restriction[];

/** The meaning of one key. Its extractors are called only if the key is present. */
export interface KeySpec {
  capabilities?: CapabilityExtractor;
  restrictions?: RestrictionExtractor;
}

/**
 * Keyed by dotted key path, in the order of extraction. A `*` segment matches each key at that level that has no entry
 * of its own, and the empty path matches the entire value.
 */
export type KeyTable = Readonly<Record<string, KeySpec>>;

/** Marks a key that neither widens nor restricts permissions. */
export const HARMLESS: KeySpec = {};

/** Returns the paths below `basePath` that `pattern`, a key of `table`, matches. */
function expandKeyPattern(table: KeyTable, pattern: string, context: FileContext, basePath: JsonPath): JsonPath[] {
  let paths = [basePath];
  for (const segment of pattern === '' ? [] : pattern.split('.')) {
    paths = paths.flatMap((path) => {
      if (segment !== '*') return [[...path, segment]];
      const entries = listObjectEntries(getJsonValue(context.document, path));
      return context.limits.truncateItems(entries, 'keys in one object').map(([key]) => [...path, key]);
    });
  }
  if (!pattern.includes('*')) return paths;
  return paths.filter((path) => {
    const key = path.slice(basePath.length).join('.');
    return key === pattern || !Object.hasOwn(table, key);
  });
}

/** Applies `table` to the value at `basePath`. */
export function extractKeys(table: KeyTable, context: FileContext, basePath: JsonPath = []): ExtractionResult {
  const result: ExtractionResult = { capabilities: [], restrictions: [] };
  for (const [pattern, spec] of Object.entries(table)) {
    if (spec === HARMLESS) continue;
    for (const path of expandKeyPattern(table, pattern, context, basePath)) {
      const value = getJsonValue(context.document, path);
      if (value === undefined) continue;
      const keyContext = { ...context, path, value };
      result.capabilities = result.capabilities.concat(spec.capabilities?.(keyContext) ?? []);
      result.restrictions = result.restrictions.concat(spec.restrictions?.(keyContext, result.capabilities) ?? []);
    }
  }
  return result;
}

/** Returns a table that marks each of the whitespace-separated `keys` as harmless. */
export const markHarmless = (keys: string): KeyTable =>
  Object.fromEntries(parseWordList(keys).map((key) => [key, HARMLESS]));
