// Parses JSON with comments. The positions and limits are those of `parseJson`, which recovers from a comment.
import { getNodeValue, type ParseError, parseTree } from 'jsonc-parser';
import { isRecord } from '../../core/collections.ts';
import { describeSyntaxError, parseJson, type StructuredDocument } from './document.ts';

/** Parsers disagree on whether these characters end a line comment, so they would read different keys. */
const AMBIGUOUS_LINE_BREAK = /\r(?!\n)|[\u2028\u2029]/;

const createJsoncParser =
  (allowTrailingComma: boolean) =>
  (bytes: Buffer): StructuredDocument => {
    const document = parseJson(bytes);
    if (!document.error) return document;
    const { text } = document;
    const errors: ParseError[] = [];
    const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma, allowEmptyContent: true });
    const value: unknown = root && getNodeValue(root);
    const lineBreakIndex = text.search(AMBIGUOUS_LINE_BREAK);
    const error =
      lineBreakIndex < 0
        ? errors[0] && describeSyntaxError(text, errors[0])
        : {
            cause: 'it has a line break that only some parsers accept as the end of a comment',
            help: 'Save the file with LF or CRLF line endings.',
            span: { start: lineBreakIndex, end: lineBreakIndex },
          };
    return {
      ...document,
      value,
      data: isRecord(value) ? value : {},
      error: error && { ...error, isUnreviewable: true },
    };
  };

/** Accepts comments and trailing commas. */
export const parseJsonc = createJsoncParser(true);

export const parseJsonWithComments = createJsoncParser(false);
