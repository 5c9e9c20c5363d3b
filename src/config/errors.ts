// Converts schema issues to config errors with messages and source spans.
import type * as v from 'valibot';
import { type Document, isMap, isNode } from 'yaml';
import { isRecord } from '../core/collections.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import type { Span } from '../core/text/lines.ts';
import { formatList, quoteText } from '../core/text/strings.ts';
import { stringifyValue } from '../parsers/frontmatter/yaml.ts';
import type { ConfigError } from './config.ts';

const TYPE_DESCRIPTIONS: Partial<Record<string, string>> = {
  Object: 'a map',
  Array: 'a list',
  string: 'text',
  number: 'a number',
  boolean: '`true` or `false`',
};

/** Returns the span of the value at `keys` (or of its key, with `useKeyNode`), falling back to the nearest ancestor. */
function getNodeSpan(document: Document, keys: unknown[], useKeyNode: boolean): Span {
  const parent = document.getIn(keys.slice(0, -1), true);
  const key =
    useKeyNode && isMap(parent)
      ? parent.items.find((pair) => String(pair.key) === String(keys.at(-1)))?.key
      : undefined;
  const node = key ?? document.getIn(keys, true);
  if (isNode(node) && node.range) return { start: node.range[0], end: node.range[1] };
  return keys.length > 0 ? getNodeSpan(document, keys.slice(0, -1), false) : { start: 0, end: 0 };
}

/** Returns the keys that `schema` allows at the key path `keys`. */
function listSchemaKeys(schema: unknown, keys: unknown[]): string[] {
  if (!isRecord(schema)) return [];
  if (schema.wrapped) return listSchemaKeys(schema.wrapped, keys);
  if (schema.item) return listSchemaKeys(schema.item, keys.slice(1));
  if (!isRecord(schema.entries)) return [];
  return keys.length > 0
    ? listSchemaKeys(schema.entries[String(keys[0])], keys.slice(1))
    : Object.keys(schema.entries).filter((key) => key !== '$schema');
}

const formatChoicesHelp = (word: string, choices: string[]): string =>
  formatDidYouMean(word, choices).trim() ||
  `Use ${formatList(
    choices.map((choice) => quoteText(choice)),
    12,
    'or',
  )}.`;

export function toConfigError(issue: v.BaseIssue<unknown>, document: Document, schema: unknown): ConfigError {
  const keys = issue.path?.map(({ key }) => key) ?? [];
  const subject = keys.filter((key) => typeof key === 'string').join('.');
  const name = subject ? quoteText(subject) : 'The file';
  const isKeyIssue = issue.path?.at(-1)?.origin === 'key';
  const createError = (message: string, help: string): ConfigError => ({
    subject,
    message,
    help,
    span: getNodeSpan(document, keys, isKeyIssue),
  });
  if (isKeyIssue) {
    if (Array.isArray(issue.path.at(-1)?.input)) {
      return createError(
        `${quoteText(String(keys[0]))} has a list where a map belongs.`,
        'Write `key: value`, with no `-`.',
      );
    }
    const key = String(keys.at(-1));
    if (issue.expected !== 'never') {
      return createError(`${name} is required.`, `Add ${quoteText(`${key}:`)} to the entry.`);
    }
    return createError(
      `${name} is not a ${keys[0] === 'rules' ? 'rule' : 'setting'}.`,
      formatChoicesHelp(key, listSchemaKeys(schema, keys.slice(0, -1))),
    );
  }
  const value =
    typeof issue.input === 'object'
      ? issue.received.replace(/^\w+$/, (type) => TYPE_DESCRIPTIONS[type] ?? 'empty')
      : `${typeof issue.input === 'string' && issue.expected === 'number' ? 'the text ' : ''}${quoteText(stringifyValue(issue.input))}`;
  const choices =
    issue.type === 'picklist'
      ? Array.from(issue.expected?.matchAll(/"([^"]+)"/g) ?? [], ([, choice = '']) => choice)
      : undefined;
  const expected =
    issue.kind === 'validation' ? issue.message : (TYPE_DESCRIPTIONS[issue.expected ?? ''] ?? 'another value');
  return createError(
    `${name} cannot be ${value}.`,
    choices ? formatChoicesHelp(stringifyValue(issue.input), choices) : `Write ${expected}.`,
  );
}
