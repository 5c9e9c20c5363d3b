import type { Fix } from '../../core/finding.ts';
import { applyEdit, LineIndex } from '../../core/text/lines.ts';
import type { LineRange } from '../read/hunks.ts';

/** A GitHub suggestion, which replaces entire lines. */
export interface Suggestion {
  range: LineRange;
  /** The replacement lines, each terminated by a line feed. */
  text: string;
  fixes: Fix[];
}

const MAX_SUGGESTION_LENGTH = 10_000;
/** Text that a suggestion cannot represent: a lone carriage return, a NUL, or more backticks than a fence supports. */
const UNREPRESENTABLE_TEXT = /[\r\0]|`{100}/;

function combineFixes(source: string, lineIndex: LineIndex, fixes: Fix[]): Suggestion {
  const startPosition = lineIndex.getPosition(Math.min(...fixes.map(({ start }) => start)));
  const endPosition = lineIndex.getPosition(Math.max(...fixes.map((fix) => fix.end)));
  const startOffset = lineIndex.getLineSpan(startPosition.line).start;
  const buildSuggestion = (lastLine: number): Suggestion => {
    const lines = fixes
      .toSorted((a, b) => b.start - a.start)
      .reduce(
        (text, fix) => applyEdit(text, { ...fix, start: fix.start - startOffset, end: fix.end - startOffset }),
        source.slice(startOffset, lineIndex.getLineSpan(lastLine + 1).start),
      );
    return { range: { first: startPosition.line, last: lastLine }, text: lines.replaceAll('\r\n', '\n'), fixes };
  };
  // An edit that ends with a line break does not affect the next line, unless it joins the two lines.
  const withoutLastLine =
    endPosition.column === 1 && endPosition.line > startPosition.line
      ? buildSuggestion(endPosition.line - 1)
      : undefined;
  if (withoutLastLine && (withoutLastLine.text === '' || withoutLastLine.text.endsWith('\n'))) return withoutLastLine;
  const withLastLine = buildSuggestion(endPosition.line);
  return withLastLine.text === '' || withLastLine.text.endsWith('\n')
    ? withLastLine
    : { ...withLastLine, text: `${withLastLine.text}\n` };
}

export const isWithinHunk = (hunks: readonly LineRange[], { first, last }: LineRange): boolean =>
  hunks.some((hunk) => hunk.first <= first && last <= hunk.last);

/** Combines as many `fixes` as fit in one hunk, without overlapping or adjoining, into one suggestion. */
export function createSuggestion(
  source: string,
  fixes: readonly Fix[],
  hunks: readonly LineRange[],
): Suggestion | undefined {
  const lineIndex = new LineIndex(source);
  let suggestion: Suggestion | undefined;
  for (const fix of fixes) {
    const acceptedFixes = suggestion?.fixes ?? [];
    if (acceptedFixes.some(({ start, end }) => start <= fix.end && fix.start <= end)) continue;
    const candidate = combineFixes(source, lineIndex, [...acceptedFixes, fix]);
    if (
      isWithinHunk(hunks, candidate.range) &&
      candidate.text.length <= MAX_SUGGESTION_LENGTH &&
      !UNREPRESENTABLE_TEXT.test(candidate.text)
    ) {
      suggestion = candidate;
    }
  }
  return suggestion;
}
