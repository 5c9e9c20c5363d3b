// Builds a `StructuredDocument` for a format other than JSON.
import { isRecord } from '../core/collections.ts';
import { MAX_SKILL_BYTES } from '../core/facts/claude-code.ts';
import { LIMITS } from '../core/limits.ts';
import { LineIndex, type Span } from '../core/text/lines.ts';
import { formatInteger } from '../core/text/strings.ts';
import {
  DEPTH_LIMIT_ERROR,
  isDeeperThan,
  type JsonPath,
  type StructuredDocument,
  type ValidationError,
} from './json/document.ts';

export interface ParsedText {
  value?: unknown;
  error?: ValidationError | undefined;
  limitError?: string;
  /** Returns the span of the member at exactly `path`. */
  findSpan?: (path: JsonPath) => Span | undefined;
}

/** `cause` is a clause, such as "it is not valid TOML". It must not quote the text, which may contain a secret. */
export const createUnreviewableError = (cause: string, span: Span, help = 'Fix the syntax here.'): ValidationError => ({
  cause,
  help,
  span,
  isUnreviewable: true,
});

function parseWithinLimits(text: string, parseText: (text: string) => ParsedText): ParsedText {
  // Replacing the byte-order mark with a space preserves every offset.
  const parsed = parseText(text.replace(/^\uFEFF/, ' '));
  return isDeeperThan(LIMITS.yamlDepth, parsed.value) ? { limitError: DEPTH_LIMIT_ERROR } : parsed;
}

/** Returns a parser that applies the size and depth limits to `parseText`. */
export const createDocumentParser =
  (parseText: (text: string) => ParsedText) =>
  (bytes: Buffer): StructuredDocument => {
    const isTooLarge = bytes.length > MAX_SKILL_BYTES;
    const text = isTooLarge ? '' : bytes.toString();
    const { value, error, limitError, findSpan }: ParsedText = isTooLarge
      ? { limitError: `is larger than ${formatInteger(MAX_SKILL_BYTES)} bytes` }
      : parseWithinLimits(text, parseText);
    const lines = new LineIndex(text);
    function getSpan(path: JsonPath): Span {
      const span = findSpan?.(path);
      if (!span) return path.length === 0 ? { start: 0, end: 0 } : getSpan(path.slice(0, -1));
      return { start: span.start, end: Math.min(span.end, lines.getLineSpan(lines.getPosition(span.start).line).end) };
    }
    return { bytes, text, lines, limitError, value, data: isRecord(value) ? value : {}, error, getSpan };
  };
