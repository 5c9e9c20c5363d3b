import { redactCredentials } from './credentials.ts';
/** Splits `list` at whitespace. */
export const parseWordList = (list: string): string[] => list.trim().split(/\s+/);

export const parseWordSet = (list: string): ReadonlySet<string> => new Set(parseWordList(list));

/** Rounds `count` and adds thousands separators. `toLocaleString` would add milliseconds of start-up time. */
export const formatInteger = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const formatCount = (count: number, noun: string, pluralNoun = `${noun}s`): string =>
  `${formatInteger(count)} ${count === 1 ? noun : pluralNoun}`;

/** Returns `text` in memory of its own. A slice retains the entire file that it was sliced from. */
export const copyText = (text: string): string => [text.slice(0, 1), text.slice(1)].join('');

const cutText = (text: string, maxLength: number): string =>
  text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;

/**
 * Truncates `text` to `maxLength` UTF-16 code units without splitting a surrogate pair. Redacts it before a cut, since
 * no pattern matches part of a credential.
 */
export const truncateText = (text: string, maxLength: number): string =>
  text.length <= maxLength ? text : cutText(redactCredentials(text), maxLength);

/**
 * Formats untrusted `text` for a message: truncated to `maxLength`, on one line, in single backticks. Inner backticks
 * are replaced by a homoglyph, so that reporters can separate quoted text from prose by splitting at backticks.
 */
export const quoteText = (text: string, maxLength = 120): string =>
  // Like `copyText`, `join` copies the string, which a template literal does not.
  ['`', cutText(redactCredentials(text), maxLength).replace(/\r?\n/g, '\\n').replaceAll('`', 'ˋ') || ' ', '`'].join('');

const COMMAND_LENGTHS = { start: 1200, end: 300 };

/**
 * Quotes a command that a reviewer has to judge. Collapses padding, and keeps both ends of a very long command, with
 * the length of the omitted part.
 */
export function quoteCommand(command: string): string {
  const text = redactCredentials(command).replace(/\s{3,}/g, (padding) => (padding.includes('\n') ? '\n' : ' '));
  const omittedLength = text.length - COMMAND_LENGTHS.start - COMMAND_LENGTHS.end;
  if (omittedLength <= 0) return quoteText(text, Infinity);
  const [start, end] = [text.slice(0, COMMAND_LENGTHS.start), text.slice(-COMMAND_LENGTHS.end)].map((part) =>
    quoteText(part.toWellFormed(), Infinity),
  );
  return `${start} (${formatCount(omittedLength, 'character')} not shown) ${end}`;
}

/** Formats `items` as "a, b and c", or as "a, b and 3 more" above `maxItems`. */
export function formatList(items: readonly string[], maxItems = 5, conjunction = 'and'): string {
  const visibleItems =
    items.length > maxItems ? [...items.slice(0, maxItems), `${formatInteger(items.length - maxItems)} more`] : items;
  return visibleItems.length < 2
    ? visibleItems.join('')
    : `${visibleItems.slice(0, -1).join(', ')} ${conjunction} ${visibleItems.at(-1) ?? ''}`;
}

/** Compares by code unit. Unlike `localeCompare`, the order is the same on every machine. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
