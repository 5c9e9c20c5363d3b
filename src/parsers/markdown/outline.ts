import type { Span } from '../../core/text/lines.ts';
import { type CodeBlock, findBlocks, type Heading } from './blocks.ts';

/** The Markdown structure of a body. Each list is in file order. */
export interface Outline {
  code: CodeBlock[];
  comments: Span[];
  headings: Heading[];
}

/** Finds the span that contains `offset` by binary search. `spans` must be sorted and disjoint. */
export function findSpanAtOffset<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  let low = 0;
  for (let high = spans.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.end ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  const span = spans[low];
  return span && span.start <= offset ? span : undefined;
}

function findCommentsOutsideCode(text: string, startOffset: number, codeBlocks: readonly Span[]): Span[] {
  const comments: Span[] = [];
  for (let start = text.indexOf('<!--', startOffset); start >= 0;) {
    const isInCode = findSpanAtOffset(codeBlocks, start) !== undefined || text[start - 1] === '`';
    const end = isInCode ? start + 4 : text.indexOf('-->', start) + 3;
    if (end < 3) break;
    if (!isInCode) comments.push({ start, end });
    start = text.indexOf('<!--', end);
  }
  return comments;
}

/** Parses the body that starts at `bodyStart`. Offsets are relative to `text`. */
export function parseOutline(text: string, bodyStart: number): Outline {
  const { code, headings } = findBlocks(text, bodyStart);
  return { code, headings, comments: findCommentsOutsideCode(text, bodyStart, code) };
}

export const isInCodeOrComment = ({ code, comments }: Outline, offset: number): boolean =>
  findSpanAtOffset(code, offset) !== undefined || findSpanAtOffset(comments, offset) !== undefined;

export const INLINE_CODE = /(?<!`)(`{1,2})(?!`)([^\n]{1,2000}?)(?<!`)\1(?!`)/g;
