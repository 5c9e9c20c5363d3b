// Finds the code blocks and headings of a Markdown text, following the block structure of CommonMark. HTML tags count
// as text, because authors wrap fenced code in tags such as `<example>` without a blank line.
import type { Span } from '../../core/text/lines.ts';

/** The span covers whole lines, including the fences. */
export interface CodeBlock extends Span {
  isFenced: boolean;
  /** Whether the block is inside a list item or a block quote. */
  isNested: boolean;
  language: string;
  content: string;
}

export interface Heading {
  start: number;
  level: number;
  title: string;
}

/** A block quote, or the content indentation of a list item. */
type Container = 'quote' | number;

/** The block that the next line can continue. */
type OpenBlock =
  | { kind: 'none' | 'paragraph' | 'comment' }
  | { kind: 'fenced'; block: CodeBlock; fence: string; indent: number }
  | { kind: 'indented'; block: CodeBlock };

const MAX_CONTAINER_DEPTH = 20;
const TAB_WIDTH = 4;
const CODE_INDENT = 4;
const CONTAINER_PREFIX = /^[ \t>*+\-\d.)]+/;
const QUOTE_MARKER = /^ {0,3}> ?/;
const LIST_MARKER = /^( {0,3}(?:[-*+]|(\d{1,9})[.)]))( +|$)/;
const THEMATIC_BREAK = /^ {0,3}(?:-[- ]*|\*[* ]*|_[_ ]*)$/;
const OPENING_FENCE = /^( {0,3})(`{3,}(?!`)(?=[^`]*$)|~{3,})/;
/** Unlike CommonMark, allows trailing marks of the other kind, so that an ambiguous fence never hides later text. */
const CLOSING_FENCE = /^ {0,3}[`~]+\s*$/;
const HEADING_MARKER = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const HEADING_SUFFIX = /(?:^|[ \t])#+$/;
const COMMENT_START = /^ {0,3}<!--/;
const CONTAINER_CHARACTERS = '>*+-0123456789';
const BLOCK_CHARACTERS = '*-_`~#<';
/** A line that starts with any other character is text, unless a code block or comment continues. */
const MARKER_CHARACTERS = ` \t${CONTAINER_CHARACTERS}${BLOCK_CHARACTERS}`;

const NO_BLOCK: OpenBlock = { kind: 'none' };
const PARAGRAPH: OpenBlock = { kind: 'paragraph' };

function countIndent(line: string): number {
  let indent = 0;
  while (line[indent] === ' ') indent++;
  return indent;
}

const isBlank = (line: string): boolean => countIndent(line) === line.length;

const isThematicBreak = (line: string): boolean => THEMATIC_BREAK.test(line) && line.replaceAll(' ', '').length >= 3;

/** Replaces the tabs in the indentation and container markers of `line` with spaces. */
function expandPrefixTabs(line: string): string {
  if (!line.includes('\t')) return line;
  return line.replace(CONTAINER_PREFIX, (prefix) =>
    prefix
      .split('\t')
      .reduce((expanded, part) => expanded + ' '.repeat(TAB_WIDTH - (expanded.length % TAB_WIDTH)) + part),
  );
}

/** Strips the prefixes of the `containers` that `line` continues. `depth` is the number of those containers. */
function continueContainers(line: string, containers: readonly Container[]): { depth: number; content: string } {
  let content = line;
  let depth = 0;
  for (const container of containers) {
    const width = container === 'quote' ? QUOTE_MARKER.exec(content)?.[0].length : container;
    if (width === undefined || (container !== 'quote' && !isBlank(content.slice(0, width)))) break;
    content = content.slice(width);
    depth++;
  }
  return { depth, content };
}

/** Returns the container that `line` opens, and the width of its marker. */
function findContainerStart(line: string, isInParagraph: boolean): { container: Container; width: number } | undefined {
  if (!CONTAINER_CHARACTERS.includes(line[countIndent(line)] ?? ' ')) return undefined;
  const quoteMarker = QUOTE_MARKER.exec(line);
  if (quoteMarker) return { container: 'quote', width: quoteMarker[0].length };
  const listMarker = LIST_MARKER.exec(line);
  if (!listMarker || isThematicBreak(line)) return undefined;
  const [prefix, marker = '', itemNumber = '1', padding = ''] = listMarker;
  const isEmpty = prefix.length === line.length;
  if (isInParagraph && (isEmpty || Number(itemNumber) !== 1)) return undefined;
  const width = isEmpty || padding.length > CODE_INDENT ? marker.length + 1 : prefix.length;
  return { container: width, width };
}

class BlockScanner {
  readonly code: CodeBlock[] = [];
  readonly headings: Heading[] = [];
  private containers: Container[] = [];
  private openBlock = NO_BLOCK;

  /** `rawLine` excludes the line break, and `span` includes it. */
  scanLine(rawLine: string, span: Span): void {
    if (this.containers.length === 0 && this.scanSimpleLine(rawLine, span)) return;
    const line = expandPrefixTabs(rawLine);
    let { depth, content } = continueContainers(line, this.containers);
    const continuesContainers = depth === this.containers.length;
    if (continuesContainers && depth > 0 && this.continueBlock(content, span)) return;

    let isInParagraph = this.openBlock.kind === 'paragraph';
    for (; depth < MAX_CONTAINER_DEPTH; depth++) {
      const start = findContainerStart(content, isInParagraph && continuesContainers);
      if (!start) break;
      this.containers.length = depth;
      this.containers.push(start.container);
      content = content.slice(start.width);
      isInParagraph = false;
    }
    this.openBlock = this.startBlock(content, span, depth > 0, isInParagraph);
    // A paragraph continues on a line that omits the prefixes of its containers.
    if (!isInParagraph || this.openBlock.kind !== 'paragraph') this.containers.length = depth;
  }

  /** Scans a `line` outside containers that needs no search for markers. Returns false for any other line. */
  private scanSimpleLine(line: string, span: Span): boolean {
    if (this.continueBlock(line, span)) return true;
    if (line !== '' && MARKER_CHARACTERS.includes(line.charAt(0))) return false;
    this.openBlock = line === '' ? NO_BLOCK : PARAGRAPH;
    return true;
  }

  /** Adds `line` to the open code block or comment. Returns false if the block ends before `line`. */
  private continueBlock(line: string, { end }: Span): boolean {
    const { openBlock } = this;
    if (openBlock.kind === 'comment') {
      if (line.includes('-->')) this.openBlock = NO_BLOCK;
      return true;
    }
    if (openBlock.kind === 'fenced') {
      openBlock.block.end = end;
      const indent = countIndent(line);
      if (line.startsWith(openBlock.fence, indent) && CLOSING_FENCE.test(line)) this.openBlock = NO_BLOCK;
      else openBlock.block.content += `${line.slice(Math.min(openBlock.indent, indent))}\n`;
      return true;
    }
    if (openBlock.kind !== 'indented') return false;
    const expandedLine = expandPrefixTabs(line);
    if (isBlank(expandedLine)) return true;
    if (countIndent(expandedLine) < CODE_INDENT) return false;
    openBlock.block.end = end;
    openBlock.block.content += `${expandedLine.slice(CODE_INDENT)}\n`;
    return true;
  }

  private startBlock(line: string, { start, end }: Span, isNested: boolean, isInParagraph: boolean): OpenBlock {
    if (isBlank(line) || isThematicBreak(line)) return NO_BLOCK;
    if (countIndent(line) >= CODE_INDENT && !isInParagraph) {
      const block = { start, end, isFenced: false, isNested, language: '', content: `${line.slice(CODE_INDENT)}\n` };
      this.code.push(block);
      return { kind: 'indented', block };
    }
    if (!BLOCK_CHARACTERS.includes(line.charAt(countIndent(line)))) return PARAGRAPH;
    const openingFence = OPENING_FENCE.exec(line);
    if (openingFence) {
      const [prefix, indent = '', fence = ''] = openingFence;
      const block = { start, end, isFenced: true, isNested, language: line.slice(prefix.length).trim(), content: '' };
      this.code.push(block);
      return { kind: 'fenced', block, fence, indent: indent.length };
    }
    const headingMarker = HEADING_MARKER.exec(line);
    if (headingMarker) {
      const [prefix, hashes = ''] = headingMarker;
      const title = line.slice(prefix.length).trim().replace(HEADING_SUFFIX, '').trim();
      this.headings.push({ start, level: hashes.length, title });
      return NO_BLOCK;
    }
    if (COMMENT_START.test(line)) return { kind: line.includes('-->') ? 'none' : 'comment' };
    return PARAGRAPH;
  }
}

/** Scans `text` from `startOffset`, which is treated as the start of a line. Both lists are in file order. */
export function findBlocks(text: string, startOffset: number): { code: CodeBlock[]; headings: Heading[] } {
  const scanner = new BlockScanner();
  for (let start = startOffset; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const lineBreakLength = text[end - 1] !== '\n' ? 0 : text[end - 2] === '\r' ? 2 : 1;
    scanner.scanLine(text.slice(start, end - lineBreakLength), { start, end });
    start = end;
  }
  return { code: scanner.code, headings: scanner.headings };
}
