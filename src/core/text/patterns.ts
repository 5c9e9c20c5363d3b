import type { Span } from './lines.ts';

/**
 * Returns the matches of the global `pattern` in `text`. Unlike `matchAll`, it does not copy `pattern`, which takes
 * longer than the search of a short text.
 */
export function listMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff && pattern.unicode ? 2 : 1;
  }
  return matches;
}

/** Returns the match of the sticky `pattern` that starts at `offset`. */
export function matchAtOffset(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export const getMatchSpan = ({ index, 0: text }: RegExpExecArray): Span => ({ start: index, end: index + text.length });
