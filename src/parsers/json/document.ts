// Parses a JSON file as the host does. `JSON.parse` decides validity; jsonc-parser provides positions and error
// recovery.
import { getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { memoizeInSession } from '../../core/cache.ts';
import { isRecord, memoize } from '../../core/collections.ts';
import { MAX_SKILL_BYTES } from '../../core/facts/claude-code.ts';
import type { Fix } from '../../core/finding.ts';
import { LIMITS } from '../../core/limits.ts';
import { LineIndex, type Span } from '../../core/text/lines.ts';
import { formatInteger } from '../../core/text/strings.ts';
import type { Document } from '../document.ts';

/** An error that makes the host drop the entire file. */
export interface ValidationError {
  /** A clause, such as "it has a trailing comma". */
  cause: string;
  help: string;
  span: Span;
  fix?: Fix | undefined;
  /** The host may accept the file, but its content is unknown. `unreviewable-content` reports every revision of it. */
  isUnreviewable?: true;
}

const COMMENT_START = /^\/[/*]/;
const CLOSING_BRACKET = /^[\]}]/;
const SYNTAX_HELP =
  'Fix the syntax here. Look for a missing comma, quotation mark or bracket, or an unescaped backslash.';

export function describeSyntaxError(text: string, error: ParseError | undefined): ValidationError {
  const { offset = 0, length = 0 } = error ?? {};
  const [token = ''] = text.slice(offset, offset + length).split(/\r?\n/, 1);
  const span = { start: offset, end: offset + token.length };
  if (COMMENT_START.test(token)) {
    return { cause: 'it has a comment, which JSON does not allow', help: 'Remove the comment.', span };
  }
  const precedingText = text.slice(0, offset).trimEnd();
  if (CLOSING_BRACKET.test(token) && precedingText.endsWith(',')) {
    const commaSpan = { start: precedingText.length - 1, end: precedingText.length };
    return {
      cause: 'it has a trailing comma, which JSON does not allow',
      help: 'Remove the comma.',
      span: commaSpan,
      fix: { ...commaSpan, text: '', description: 'Remove the comma', safe: false },
    };
  }
  // The message omits the token, because it may be a secret.
  return { cause: 'it is not valid JSON', help: SYNTAX_HELP, span };
}

export type JsonPath = readonly (string | number)[];

/** A document of nested maps and lists. Extractors depend only on this interface, not on the file format. */
export interface StructuredDocument extends Document {
  /**
   * The last duplicate key takes effect (settings-parse-duplicate-key). After a syntax error, the recovered partial
   * value.
   */
  value: unknown;
  /** `value` if it is an object; otherwise an empty object. */
  data: Readonly<Record<string, unknown>>;
  /** The first syntax error, if any. */
  error: ValidationError | undefined;
  /** Returns the span of the item or property at `path`. A missing member falls back to its parent. */
  getSpan: (path: JsonPath) => Span;
}

export const DEPTH_LIMIT_ERROR = `nests more than ${String(LIMITS.yamlDepth)} levels deep`;
const BOM = /^\uFEFF/;

/** The host accepts UTF-16 with a byte-order mark (settings-parse-utf16). */
const decodeJsonText = (bytes: Buffer): string =>
  bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');

/** Returns undefined if the nesting overflows the parser's stack. */
function parseSyntaxTree(text: string): { root: Node | undefined; errors: ParseError[] } | undefined {
  const errors: ParseError[] = [];
  try {
    return { root: parseTree(text.replace(BOM, ' '), errors, { disallowComments: true }), errors };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export const isDeeperThan = (depth: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((child) => isDeeperThan(depth - 1, child)));

/** Each object level adds two tree levels: the object node and its property node. */
const isTreeTooDeep = (node: Node, depth = 2 * LIMITS.yamlDepth): boolean =>
  depth < 0 || (node.children ?? []).some((child) => isTreeTooDeep(child, depth - 1));

function parseJsonValue(text: string): { value?: unknown; error?: ValidationError; limitError?: string } {
  if (text.trim() === '') return {};
  try {
    return { value: JSON.parse(text.replace(BOM, '')) };
  } catch {
    const tree = parseSyntaxTree(text);
    if (!tree || (tree.root && isTreeTooDeep(tree.root))) return { limitError: DEPTH_LIMIT_ERROR };
    return { value: tree.root && getNodeValue(tree.root), error: describeSyntaxError(text, tree.errors[0]) };
  }
}

function createJsonDocument(
  bytes: Buffer,
  text: string,
  { value, error, limitError }: ReturnType<typeof parseJsonValue>,
): StructuredDocument {
  const lines = new LineIndex(text);
  const data = isRecord(value) ? value : {};
  return { bytes, text, lines, limitError, value, data, error, getSpan: (path) => getJsonSpan(text, lines, path) };
}

export const parseJson = memoizeInSession((bytes: Buffer): StructuredDocument => {
  if (bytes.length > MAX_SKILL_BYTES) {
    return createJsonDocument(bytes, '', { limitError: `is larger than ${formatInteger(MAX_SKILL_BYTES)} bytes` });
  }
  const text = decodeJsonText(bytes);
  const parsed = parseJsonValue(text);
  return createJsonDocument(
    bytes,
    text,
    isDeeperThan(LIMITS.yamlDepth, parsed.value) ? { limitError: DEPTH_LIMIT_ERROR } : parsed,
  );
});

export const getJsonValue = ({ value }: Pick<StructuredDocument, 'value'>, path: JsonPath): unknown =>
  path.reduce(
    (parent, key) => (isRecord(parent) || Array.isArray(parent) ? Reflect.get(parent, key) : undefined),
    value,
  );

/** Maps each array index or property name to its node. */
const indexMembers = ({ type, children = [] }: Node): Map<unknown, Node> =>
  new Map(children.map((child, index) => [type === 'object' ? child.children?.[0]?.value : index, child]));

const getTreeIndex = memoizeInSession((text: string) => ({
  root: parseSyntaxTree(text)?.root,
  members: memoize(indexMembers),
}));

/** The span is truncated to its first line. */
function getJsonSpan(text: string, lines: LineIndex, path: JsonPath): Span {
  const { root, members } = getTreeIndex(text);
  if (!root) return { start: 0, end: 0 };
  let node = root;
  for (const key of path) {
    const member = members(node.type === 'property' ? (node.children?.[1] ?? node) : node).get(key);
    if (!member) break;
    node = member;
  }
  const lineEnd = lines.getLineSpan(lines.getPosition(node.offset).line).end;
  return { start: node.offset, end: Math.min(node.offset + node.length, lineEnd) };
}
