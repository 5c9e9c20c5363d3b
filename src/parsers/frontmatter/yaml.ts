import { type Document, isMap, isScalar, isSeq, parseDocument, Schema, type YAMLError } from 'yaml';
import { isRecord } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { formatInteger } from '../../core/text/strings.ts';

// With these set, the yaml package prints every token to stdout, which would corrupt a report and leak file content.
delete process.env.LOG_TOKENS;
delete process.env.LOG_STREAM;

/** Thrown when YAML exceeds a limit, so the fields that the host reads are unknown. */
export class YamlLimitError extends Error {}

/** Constructs that Claude Code's parser accepts and stricter parsers reject. */
export interface YamlIrregularities {
  /** The dotted path of each key that occurs twice in one map, such as `metadata.author`. */
  duplicateKeys: readonly string[];
  /** Whether a value starts with an unknown tag such as `!word`. */
  hasUnknownTag: boolean;
}

export const NO_IRREGULARITIES: YamlIrregularities = { duplicateKeys: [], hasUnknownTag: false };

export interface ParsedYaml {
  document: Document.Parsed;
  /** The first YAML 1.2 syntax error, if any. */
  error: { message: string; offset: number } | undefined;
  /** Whether the host's parser accepts the source. That parser deviates from the standard in a few edge cases. */
  isAccepted: boolean;
  value: unknown;
  irregularities: YamlIrregularities;
}

// The schema is shared, because building it is a large part of the cost of parsing a short document.
const schema = new Schema({ schema: 'core', resolveKnownTags: false });
const PARSE_OPTIONS = { schema, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

const isToleratedByHost = ({ code, message }: YAMLError): boolean =>
  code === 'KEY_OVER_1024_CHARS' || message.endsWith('indicator character ,') || message.startsWith('Unexpected , in');

/** Builds objects as the host does: any key becomes its string form (`[a]` is "a"), and `<<` merges even when quoted. */
function toPlainValue(value: unknown, budget: { values: number }, depth = 0): unknown {
  if (--budget.values < 0) throw new YamlLimitError(`expands to more than ${formatInteger(LIMITS.yamlValues)} values`);
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= LIMITS.yamlDepth) throw new YamlLimitError(`nests deeper than ${LIMITS.yamlDepth} levels`);
  if (!(value instanceof Map)) return (value as unknown[]).map((item) => toPlainValue(item, budget, depth + 1));
  const entries = new Map<string, unknown>();
  for (const [rawKey, rawItem] of value) {
    const key = stringifyValue(toPlainValue(rawKey, budget, depth + 1));
    const item = toPlainValue(rawItem, budget, depth + 1);
    if (key !== '<<') entries.set(key, item);
    else {
      const merged = [item].flat(2).filter(isRecord).flatMap(Object.entries);
      for (const [name, inherited] of merged as [string, unknown][]) {
        if (!entries.has(name)) entries.set(name, inherited);
      }
    }
  }
  return Object.fromEntries(entries);
}

/** Converts `value` with JavaScript's default string conversion, as the host does. */
export function stringifyValue(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => stringifyValue(item ?? '')).join();
  return isRecord(value) ? '[object Object]' : String(value);
}

/**
 * Gives each duplicate `<<` a distinct key until `toPlainValue` merges them, because the first one takes precedence.
 */
function retainDuplicateMergeKeys(document: Document.Parsed): void {
  if (!isMap(document.contents)) return;
  let mergeKeyCount = 0;
  for (const pair of document.contents.items) {
    if (String(pair.key) === '<<' && mergeKeyCount++ > 0) Object.assign(pair.key, { value: ['<<'] });
  }
}

/**
 * The `yaml` library parses a mid-line colon, as in `key: [a]: b`, as a field with an empty key. The host rejects it.
 */
function findUnexpectedColon({ contents }: Document.Parsed, source: string): number | undefined {
  if (!isMap(contents) || contents.flow) return undefined;
  const colonOffsets = contents.items
    .filter(({ key }) => key.range[0] === key.range[1])
    .map(({ key }) => source.indexOf(':', key.range[0]));
  return colonOffsets.find((offset) => offset > 0 && source[offset - 1] !== '\n');
}

function findDuplicateKeys(node: unknown, prefix = ''): string[] {
  if (isSeq(node)) return node.items.flatMap((item) => findDuplicateKeys(item, prefix));
  if (!isMap(node)) return [];
  const seenPaths = new Set<string>();
  const duplicates: string[] = [];
  for (const { key, value } of node.items) {
    const path = prefix + String(isScalar(key) ? key.value : key);
    if (seenPaths.has(path)) duplicates.push(path);
    seenPaths.add(path);
    if (!isScalar(value)) duplicates.push(...findDuplicateKeys(value, `${path}.`));
  }
  return duplicates;
}

export function parseYaml(source: string): ParsedYaml {
  // The host's parser treats a lone CR as a line break. The replacement preserves every offset.
  const document = parseDocument(source.includes('\r') ? source.replace(/\r(?!\n)/g, '\n') : source, PARSE_OPTIONS);
  const { errors } = document;
  if (errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) {
    throw new YamlLimitError(`nests deeper than ${LIMITS.yamlDepth} levels`);
  }
  const error = errors[0] && { message: errors[0].message, offset: errors[0].pos[0] };
  const createRejection = (message: string, offset: number): ParsedYaml => ({
    document,
    error: error ?? { message, offset },
    isAccepted: false,
    value: undefined,
    irregularities: NO_IRREGULARITIES,
  });
  if (!errors.every(isToleratedByHost)) return createRejection('', 0);
  if (source.includes('\0')) return createRejection('A NUL character is not allowed', source.indexOf('\0'));

  const colonOffset = findUnexpectedColon(document, source);
  if (colonOffset !== undefined) return createRejection('A colon has no key before it', colonOffset);

  let rawValue: unknown;
  try {
    if (source.includes('<<')) retainDuplicateMergeKeys(document);
    rawValue = document.toJS({ mapAsMap: true, maxAliasCount: LIMITS.yamlAliases });
  } catch (thrown) {
    if (thrown instanceof ReferenceError && thrown.message.startsWith('Unresolved alias')) {
      return createRejection('A value that starts with * is an alias', Math.max(0, source.search(/(?<=[\s[,])\*/)));
    }
    throw new YamlLimitError(`repeats an anchor more than ${LIMITS.yamlAliases} times`);
  }
  const value = toPlainValue(rawValue, { values: LIMITS.yamlValues });
  const irregularities = {
    duplicateKeys: findDuplicateKeys(document.contents),
    hasUnknownTag: document.warnings.some(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  };
  return { document, error, isAccepted: true, value, irregularities };
}
