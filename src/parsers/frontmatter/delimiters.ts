// Diagnoses frontmatter that the host does not detect, closes prematurely, or drops.
import { isKnownField } from '../../core/facts/claude-code.ts';
import { LIMITS } from '../../core/limits.ts';
import { type Edit, LineIndex, type Span } from '../../core/text/lines.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Frontmatter } from './frontmatter.ts';

export interface FrontmatterDiagnostic {
  /** Identifies the error. Stable until the error is fixed. */
  subject: string;
  span: Span;
  /** A clause that names the cause. */
  cause: string;
  help: string;
  edit?: Edit & { description: string };
}

/** Matches a line that is intended as a field, even if it is invalid YAML. */
export const FIELD_LINE = /^[ \t-]{0,8}["']?([\w-]{1,100})["']?[ \t]*[:：]/;

const DELIMITER = /^[\s\uFEFF]*(?:-{2,}|[–—]{1,3}-*)/;
const HEAD_CHARS = 4096;

const startsField = (line: string | undefined): boolean => isKnownField(FIELD_LINE.exec(line ?? '')?.[1] ?? '');

/**
 * Whether `block` is sample content for another file: `linesAbove` introduces it, or most of its fields belong to
 * another tool.
 */
function isSampleBlock(linesAbove: readonly string[], block: readonly string[]): boolean {
  const fields = block.filter((line) => FIELD_LINE.test(line));
  const isForeign = !startsField(fields[0]) && fields.filter(startsField).length < fields.length / 2;
  return linesAbove.length > 0 && (isForeign || /:\s*$/.test(linesAbove.at(-1) ?? ''));
}

/** Explains why the host detects no frontmatter in `text`. Returns undefined if `text` declares no fields. */
export function findMissingFrontmatterCause(text: string): FrontmatterDiagnostic | undefined {
  const head = text.slice(0, HEAD_CHARS);
  const lineIndex = new LineIndex(head);
  const createDiagnostic = (
    subject: string,
    line: number,
    cause: string,
    help: string,
    edit?: FrontmatterDiagnostic['edit'],
  ): FrontmatterDiagnostic => ({
    subject,
    span: lineIndex.getLineSpan(line),
    cause,
    help,
    ...(edit && { edit }),
  });
  if (/^\uFFFD{0,2}\0?.\0.\0/s.test(head)) {
    return createDiagnostic('utf-16', 1, 'the file is saved as UTF-16', 'Save it as UTF-8.');
  }
  if (/^\uFEFF?---[ \t]*\r(?!\n)/.test(head)) {
    return createDiagnostic(
      'lone-cr',
      1,
      'its lines end in a lone carriage return',
      'Save it with LF or CRLF line endings.',
    );
  }

  const lines = head.split('\n', 40);
  const firstLineIndex = lines.findIndex((line) => line.trim() !== '');
  if (/^\uFEFF?(?:name|description|allowed-tools): /.test(lines[firstLineIndex] ?? '')) {
    return createDiagnostic(
      'no-opener',
      firstLineIndex + 1,
      'there is no `---` above them',
      'Put the fields between two lines of `---`.',
    );
  }
  const openerIndex = lines.findIndex((line) => DELIMITER.test(line));
  const linesAbove = lines.slice(0, Math.max(0, openerIndex)).filter((line) => line.trim() !== '');
  const linesBelow = lines.slice(openerIndex + 1, openerIndex + 12);
  const end = linesBelow.findIndex((line) => DELIMITER.test(line));
  const block = linesBelow.slice(0, end < 0 ? undefined : end).filter((line) => !/^\s*(?:#|$)/.test(line));
  // A block after more than 10 lines of text, or in a code fence that follows text, is an example.
  const isExample = linesAbove.length > 10 || linesAbove.slice(1).some((line) => /^\s*(?:```|~~~)/.test(line));
  if (openerIndex < 0 || isExample || !FIELD_LINE.test(block[0] ?? '') || !block.some(startsField)) return undefined;
  if (isSampleBlock(linesAbove, block)) return undefined;

  const { start, end: lineEnd } = lineIndex.getLineSpan(openerIndex + 1);
  const moveOpenerHelp = 'Make `---` the very first line of the file.';
  if (linesAbove.length > 0) {
    return createDiagnostic('text-above', firstLineIndex + 1, 'there is text above the opening `---`', moveOpenerHelp);
  }
  if (!/^[\s\uFEFF]*---\s*$/.test(lineIndex.getLineText(openerIndex + 1))) {
    const isDelimiterOnly = /^[\s\uFEFF]*[-–—]+\s*(?:ya?ml\s*)?$/.test(lineIndex.getLineText(openerIndex + 1));
    const edit = isDelimiterOnly ? { start: 0, end: lineEnd, text: '---', description: 'Open with `---`' } : undefined;
    return createDiagnostic(
      'opener',
      openerIndex + 1,
      `it opens with ${quoteText(lineIndex.getLineText(openerIndex + 1))}, not with \`---\` alone`,
      moveOpenerHelp,
      edit,
    );
  }
  const openerOffset = head.indexOf('---', start);
  if (openerOffset > (head.startsWith('\uFEFF') ? 1 : 0)) {
    const cause =
      openerIndex > 0
        ? 'there is a blank line above the opening `---`'
        : 'there is a space or an invisible character before the opening `---`';
    return createDiagnostic('blank-above', 1, cause, moveOpenerHelp, {
      start: 0,
      end: openerOffset,
      text: '',
      description: 'Start the file with `---`',
    });
  }
  return createDiagnostic('no-closer', 1, 'the closing `---` is missing', 'Add a line of `---` after the last field.');
}

/**
 * Whether `block` has a heading after a blank line, which means that the closer is missing and the body was parsed as
 * YAML.
 */
export const containsProse = (block: string): boolean => /\n\r?\n#{1,6} /.test(block);

/** Returns the span of a `---` that unintentionally closes the frontmatter. */
export function findPrematureCloser(text: string, { state, block }: Frontmatter): Span | undefined {
  if (state === 'absent') return undefined;
  const linePrefix = text.slice(text.lastIndexOf('\n', block.end - 1) + 1, block.end);
  if (linePrefix === '') return undefined;
  const remainingText = text.slice(block.end, block.end + LIMITS.frontmatterChars);
  const intendedCloserOffset = remainingText.search(/\n---[ \t]*(?:\r?\n|$)/);
  if (intendedCloserOffset < 0) return undefined;
  // An indented closer is valid unless more fields follow it.
  const hasMoreFields =
    linePrefix.trim() !== '' || /^.*\r?\n(?:\r?\n)*(?:[ \t]+\S|[\w-]+:|---)/.test(remainingText.slice(0, 1000));
  const isProse = state === 'dropped' && containsProse(text.slice(block.start, block.end));
  return hasMoreFields && !isProse ? { start: block.end, end: block.end + 3 } : undefined;
}

interface FrontmatterFile {
  text: string;
  frontmatter: Frontmatter;
}

/**
 * Whether `file` declares fields that the host does not read. Other rules skip such a file to avoid duplicate findings.
 */
export const hasUnreadFields = (file: FrontmatterFile): boolean =>
  file.frontmatter.state === 'absent'
    ? findMissingFrontmatterCause(file.text) !== undefined
    : hasDroppedFields(file) || findPrematureCloser(file.text, file.frontmatter) !== undefined;

/**
 * Whether a dropped block declares a known field. Prose between two horizontal rules is also dropped, but declares
 * none.
 */
export const hasDroppedFields = ({ text, frontmatter: { state, block } }: FrontmatterFile): boolean =>
  state === 'dropped' &&
  Array.from(text.slice(block.start, block.end).matchAll(/^[ \t{-]{0,8}["']?([\w-]+)["']? ?[:：=]/gm)).some(
    ([, key = '']) => isKnownField(key),
  );
