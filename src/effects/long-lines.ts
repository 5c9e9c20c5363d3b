// Shortens the long lines of a diff excerpt.
import { truncateText } from '../core/text/strings.ts';

/** The lines of an excerpt share this many characters, within the bounds of `LINE_LENGTH`. */
const EXCERPT_CHARS = 12_000;
const LINE_LENGTH = { minimum: 200, maximum: 2000 };
/** The number of characters that stay visible before a difference or a keyword. */
const LEADING_CHARS = 50;

/** Returns the highest length limit at which `lines` fit in `EXCERPT_CHARS`. Short lines leave room for long ones. */
export function computeMaxLineLength(lines: readonly string[]): number {
  const lengths = lines.map(({ length }) => length).sort((a, b) => a - b);
  let remainingChars = EXCERPT_CHARS;
  for (const [index, length] of lengths.entries()) {
    const equalShare = Math.floor(remainingChars / (lengths.length - index));
    if (length > equalShare) return Math.min(Math.max(equalShare, LINE_LENGTH.minimum), LINE_LENGTH.maximum);
    remainingChars -= length;
  }
  return LINE_LENGTH.maximum;
}

/** Padding could push code out of view. */
const collapsePadding = (text: string): string => text.replace(/\s{40,}/g, ' … ').replaceAll('\t', '  ');

/** Shortens `line` to `maxLength`, so that its first difference from `otherLine`, and `keyword`, stay visible. */
export function truncateLine(line: string, maxLength: number, keyword: string | undefined, otherLine: string): string {
  const [text, otherText] = [collapsePadding(line), collapsePadding(otherLine)];
  if (text.length <= maxLength) return text;
  let differenceIndex = 0;
  while (differenceIndex < text.length && text[differenceIndex] === otherText[differenceIndex]) differenceIndex++;
  const sliceWindow = (focusIndex: number, length: number): string => {
    const start = focusIndex - LEADING_CHARS;
    return truncateText(start > 0 ? `…${text.slice(start).toWellFormed()}` : text, length);
  };
  const differenceWindow = sliceWindow(differenceIndex, maxLength);
  const keywordIndex = keyword && !differenceWindow.includes(keyword) ? text.indexOf(keyword, differenceIndex) : -1;
  if (keywordIndex < 0) return differenceWindow;
  const halfLength = Math.floor(maxLength / 2);
  return sliceWindow(differenceIndex, halfLength) + sliceWindow(keywordIndex, halfLength).slice(1);
}
