// Limits the text returned around an offset, so that repeated lookups in one long line stay cheap.
const MAX_CONTEXT_CHARS = 2000;

export function getLinePrefix(text: string, offset: number): string {
  const precedingText = text.slice(Math.max(0, offset - MAX_CONTEXT_CHARS), offset);
  return precedingText.slice(precedingText.lastIndexOf('\n') + 1);
}

export const getLineSuffix = (text: string, offset: number): string =>
  text.slice(offset, offset + MAX_CONTEXT_CHARS).split('\n', 1)[0] ?? '';

/** UTF-16 offsets into a file's text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export const shiftSpan = ({ start, end }: Span, offset: number): Span => ({ start: start + offset, end: end + offset });

/** A 1-based line and column. */
export interface Position {
  line: number;
  column: number;
}

/** Replaces a span with `text`. */
export interface Edit extends Span {
  text: string;
}

export const applyEdit = (source: string, { start, end, text }: Edit): string =>
  source.slice(0, start) + text + source.slice(end);

export const detectLineEnding = (source: string): string => (source[source.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n');

/** Counts the lines of `text` from offset `start`. A trailing line break does not add a line. */
export function countLines(text: string, start = 0): number {
  let lineCount = 0;
  for (let offset = start; offset < text.length; lineCount++) offset = text.indexOf('\n', offset) + 1 || text.length;
  return lineCount;
}

/** Converts between offsets and 1-based positions. Scans the text lazily. */
export class LineIndex {
  private readonly text: string;
  private readonly lineStarts = [0];
  private scannedOffset = 0;

  constructor(text: string) {
    this.text = text;
  }

  private scanLine(): boolean {
    const nextLineStart = this.text.indexOf('\n', this.scannedOffset) + 1;
    this.scannedOffset = nextLineStart || Infinity;
    if (nextLineStart) this.lineStarts.push(nextLineStart);
    return nextLineStart > 0;
  }

  getPosition(offset: number): Position {
    while (this.scannedOffset <= offset && this.scanLine());
    let low = 0;
    for (let high = this.lineStarts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.lineStarts[low] ?? 0) + 1 };
  }

  /**
   * Returns the span of `line` without its line break, or an empty span at the end of the text if `line` is out of
   * range.
   */
  getLineSpan(line: number): Span {
    while (this.lineStarts.length <= line && this.scanLine());
    const start = this.lineStarts[line - 1] ?? this.text.length;
    const nextLineStart = this.lineStarts[line];
    if (nextLineStart === undefined) return { start, end: this.text.length };
    return { start, end: Math.max(start, nextLineStart - (this.text[nextLineStart - 2] === '\r' ? 2 : 1)) };
  }

  getLineText(line: number): string {
    const { start, end } = this.getLineSpan(line);
    return this.text.slice(start, end);
  }
}
