/** Characters that are valid in JSON but that a terminal or the runner's log would interpret. */
const UNSAFE_CHARACTER = /[\x7F-\x9F\u202A-\u202E\u2066-\u2069]/g;
const LOG_COMMAND_START = /#(?=#\[)/g;

export const toUnicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function formatJson(value: unknown): string {
  const json = JSON.stringify(value, null, 2).replace(UNSAFE_CHARACTER, toUnicodeEscape);
  return `${json.includes('##[') ? json.replace(LOG_COMMAND_START, toUnicodeEscape) : json}\n`;
}

const ITEMS_PER_CHUNK = 16;

const nestValue = (value: unknown, depth: number): unknown => (depth === 0 ? value : [nestValue(value, depth - 1)]);

/** Formats `value` as it appears inside `depth` containers. Nesting it is faster than indenting its lines. */
function formatAtDepth(value: unknown, depth: number): string {
  const [prefix = '', suffix = ''] = formatJson(nestValue(0, depth)).split('0');
  return formatJson(nestValue(value, depth)).slice(prefix.length, -suffix.length);
}

const isLongArray = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > ITEMS_PER_CHUNK;

const containsLongArray = (value: unknown): value is object =>
  isLongArray(value) || (typeof value === 'object' && value !== null && Object.values(value).some(containsLongArray));

/** Yields the text between the brackets of `container`, without the line break before the closing one. */
function* generateMemberChunks(container: object, depth: number): Generator<string> {
  const indent = '  '.repeat(depth);
  if (isLongArray(container)) {
    for (let start = 0; start < container.length; start += ITEMS_PER_CHUNK) {
      const items = formatAtDepth(container.slice(start, start + ITEMS_PER_CHUNK), depth);
      yield (start > 0 ? ',' : '') + items.slice('['.length, -`\n${indent}]`.length);
    }
    return;
  }
  const isArray = Array.isArray(container);
  const members = (Object.entries(container) as [string, unknown][]).filter(
    ([, value]) => isArray || value !== undefined,
  );
  for (const [index, [key, value]] of members.entries()) {
    yield `${index > 0 ? ',' : ''}\n${indent}  ${isArray ? '' : `${formatAtDepth(key, 0)}: `}`;
    yield* generateValueChunks(value, depth + 1);
  }
}

function* generateValueChunks(value: unknown, depth: number): Generator<string> {
  if (!containsLongArray(value)) {
    yield formatAtDepth(value, depth);
    return;
  }
  yield Array.isArray(value) ? '[' : '{';
  yield* generateMemberChunks(value, depth);
  yield `\n${'  '.repeat(depth)}${Array.isArray(value) ? ']' : '}'}`;
}

/**
 * Yields `formatJson(document)` in chunks. A single string needs several copies, each with two bytes per character if
 * any character is outside Latin-1.
 */
export function* generateJsonChunks(document: object): Generator<string> {
  yield* generateValueChunks(document, 0);
  yield '\n';
}
