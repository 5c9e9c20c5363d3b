// Computes a line diff and selects the part of it that a reviewer should see first.
import { diffArrays } from 'diff';
import { type DiffExcerpt, type DiffHunk, EFFECT_KINDS } from './effect.ts';
import { computeMaxLineLength, truncateLine } from './long-lines.ts';

export interface DiffRow {
  marker: '+' | '-' | ' ';
  /** The zero-based line indexes. For a line that a revision lacks, the index of that revision's next line. */
  baseIndex: number;
  headIndex: number;
}

/** Marks a line of the head that the excerpt prefers. A lower `priority` is selected first; that of a new effect is its index in `EFFECT_KINDS`. */
export interface Highlight {
  priority: number;
  /** The text that must stay visible if the line is truncated. */
  keyword: string;
}

/** One revision of a script. */
export interface ExcerptSource {
  /** The lines to display. */
  lines: readonly string[];
  /** Returns the indexes of the lines that certainly contain no code. Called only for a long diff. */
  collectCommentLines(): ReadonlySet<number>;
}

/** A diff of up to this many changed rows is shown entirely. */
const MAX_COMPLETE_ROWS = 60;
/** Of a longer diff, all added code is shown if it has at most this many rows. Removed code fills the remainder. */
const MAX_COMPLETE_CODE_ROWS = 150;
const MAX_ROWS_BY_EXTENT = { whole: Infinity, code: Infinity, 'added-code': MAX_COMPLETE_CODE_ROWS, excerpt: 30 };
/** After this many lines without an effect, a line with one starts a new hunk. */
const MAX_LEADING_LINES = 8;
/** Bounds the quadratic cost of an exact diff. */
const MAX_EDIT_LENGTH = 1500;
const PRIORITIES = { removedExit: 8, call: 9, code: 10, removedCode: 11, context: 12 };
/** A call, or a shell substitution. It says more about behaviour than a line of data or of a docstring does. */
const CALL = /[\w$]\(/;

/** Removing such a line can make the code after it unconditional. */
const EXIT = /\b(?:exit|raise|throw)\b/;

/** Approximates a diff in linear time: a line is unchanged if it is the next unmatched occurrence in `baseLines`. */
function diffGreedily(baseLines: readonly string[], headLines: readonly string[]): DiffRow['marker'][] {
  const baseIndexes = new Map(baseLines.map((line, index) => [line, index]));
  const lineCounts = Map.groupBy(baseLines, (line) => line);
  const markers: DiffRow['marker'][] = [];
  let baseIndex = 0;
  for (const line of headLines) {
    const uniqueIndex = lineCounts.get(line)?.length === 1 ? (baseIndexes.get(line) ?? -1) : -1;
    for (; baseIndex < uniqueIndex; baseIndex++) markers.push('-');
    markers.push(baseLines[baseIndex] === line ? ' ' : '+');
    if (baseLines[baseIndex] === line) baseIndex++;
  }
  return markers.concat(baseLines.slice(baseIndex).map(() => '-'));
}

export function diffLines(baseLines: string[], headLines: string[]): DiffRow[] {
  const changes =
    baseLines.length > 0 ? diffArrays(baseLines, headLines, { maxEditLength: MAX_EDIT_LENGTH }) : undefined;
  const markers =
    changes?.flatMap(({ added, removed, value }) =>
      value.map((): DiffRow['marker'] => (added ? '+' : removed ? '-' : ' ')),
    ) ?? diffGreedily(baseLines, headLines);
  let [baseIndex, headIndex] = [0, 0];
  return markers.map((marker) => ({
    marker,
    baseIndex: marker === '+' ? baseIndex : baseIndex++,
    headIndex: marker === '-' ? headIndex : headIndex++,
  }));
}

/** Returns the index of the row that replaces, or is replaced by, each changed row that has one. */
function pairReplacedRows(rows: readonly DiffRow[]): Map<number, number> {
  const counterparts = new Map<number, number>();
  let removedIndexes: number[] = [];
  let pairCount = 0;
  for (const [index, { marker }] of rows.entries()) {
    if (marker === ' ' || (marker === '-' && pairCount > 0)) [removedIndexes, pairCount] = [[], 0];
    if (marker === '-') removedIndexes.push(index);
    const removedIndex = marker === '+' ? removedIndexes[pairCount++] : undefined;
    if (removedIndex !== undefined) counterparts.set(index, removedIndex).set(removedIndex, index);
  }
  return counterparts;
}

const isChanged = (row: DiffRow | undefined): boolean => row !== undefined && row.marker !== ' ';

/** Returns the changed rows that an excerpt omits because they contain no code. */
function collectCommentRows(rows: readonly DiffRow[], base: ExcerptSource, head: ExcerptSource): Set<DiffRow> {
  const changedRows = rows.filter(isChanged);
  if (changedRows.length <= MAX_COMPLETE_ROWS) return new Set();
  const [baseIndexes, headIndexes] = [base.collectCommentLines(), head.collectCommentLines()];
  const isComment = ({ marker, baseIndex, headIndex }: DiffRow): boolean =>
    marker === '-' ? baseIndexes.has(baseIndex) : headIndexes.has(headIndex);
  // An added comment delimiter can disable unchanged code, and a removed one can enable it.
  const changesCommentExtent = rows.some(
    (row) => !isChanged(row) && baseIndexes.has(row.baseIndex) !== headIndexes.has(row.headIndex),
  );
  return new Set(changesCommentExtent ? [] : changedRows.filter(isComment));
}

function selectExtent(codeRows: readonly DiffRow[], commentRowCount: number): DiffExcerpt['extent'] {
  if (codeRows.length <= MAX_COMPLETE_CODE_ROWS) return commentRowCount > 0 ? 'code' : 'whole';
  return codeRows.filter(({ marker }) => marker === '+').length <= MAX_COMPLETE_CODE_ROWS ? 'added-code' : 'excerpt';
}

/** `highlights` is keyed by the head's line index. */
export function createExcerpt(
  rows: readonly DiffRow[],
  base: ExcerptSource,
  head: ExcerptSource,
  highlights: ReadonlyMap<number, Highlight>,
): DiffExcerpt {
  const getText = (row: DiffRow | undefined): string =>
    (row && (row.marker === '-' ? base.lines[row.baseIndex] : head.lines[row.headIndex])) ?? '';
  const findHighlight = (row: DiffRow): Highlight | undefined =>
    row.marker === '+' ? highlights.get(row.headIndex) : undefined;
  const getDefaultPriority = (row: DiffRow): number =>
    row.marker === '-'
      ? PRIORITIES[EXIT.test(getText(row)) ? 'removedExit' : 'removedCode']
      : PRIORITIES[CALL.test(getText(row)) ? 'call' : 'code'];
  const commentRows = collectCommentRows(rows, base, head);
  const isChangedCode = (row: DiffRow | undefined): boolean =>
    row !== undefined && isChanged(row) && !commentRows.has(row);
  const candidates = rows.flatMap((row, index) => {
    if (isChangedCode(row)) return { row, index, priority: findHighlight(row)?.priority ?? getDefaultPriority(row) };
    const isContext = !isChanged(row) && (isChangedCode(rows[index - 1]) || isChangedCode(rows[index + 1]));
    return isContext ? { row, index, priority: PRIORITIES.context } : [];
  });
  const extent = selectExtent(rows.filter(isChangedCode), commentRows.size);
  const selected = candidates
    .sort((a, b) => a.priority - b.priority)
    .slice(0, MAX_ROWS_BY_EXTENT[extent])
    .sort((a, b) => a.index - b.index);

  const maxLineLength = computeMaxLineLength(selected.map(({ row }) => getText(row)));
  const counterparts = pairReplacedRows(rows);
  // Hunks up to this priority come first. A diff with all added code otherwise keeps the order of the file.
  const leadingPriority = extent === 'excerpt' ? PRIORITIES.call : EFFECT_KINDS.length;
  const hunks: (DiffHunk & { priority: number; endIndex: number })[] = [];
  for (const { row, index, priority } of selected) {
    let hunk = hunks.at(-1);
    // A blank line or an omitted comment does not split a hunk.
    const skippedRows = rows.slice(hunk?.endIndex ?? 0, index);
    const isBuriedEffect =
      hunk &&
      priority < EFFECT_KINDS.length &&
      hunk.priority >= EFFECT_KINDS.length &&
      hunk.lines.length > MAX_LEADING_LINES;
    if (
      !hunk ||
      isBuriedEffect ||
      skippedRows.some((skippedRow) => !commentRows.has(skippedRow) && getText(skippedRow).trim())
    ) {
      hunk = { line: row.headIndex + 1, lines: [], priority, endIndex: index };
      hunks.push(hunk);
    }
    hunk.lines.push(
      row.marker +
        truncateLine(
          getText(row),
          maxLineLength,
          findHighlight(row)?.keyword,
          getText(rows[counterparts.get(index) ?? -1]),
        ),
    );
    hunk.priority = Math.min(hunk.priority, priority);
    hunk.endIndex = index + 1;
  }
  const countRows = (marker: string): number => rows.filter((row) => row.marker === marker).length;
  const [addedLines, removedLines] = [countRows('+'), countRows('-')];
  return {
    addedLines,
    removedLines,
    omittedLines: addedLines + removedLines - selected.filter(({ row }) => isChanged(row)).length,
    extent,
    hunks: hunks
      .sort((a, b) => Math.min(a.priority, leadingPriority) - Math.min(b.priority, leadingPriority))
      .map(({ line, lines }) => ({ line, lines })),
  };
}
