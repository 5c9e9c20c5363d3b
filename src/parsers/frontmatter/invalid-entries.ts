// Finds the entries that make frontmatter invalid YAML, with the cause and a fix for each.
import type { Span } from '../../core/text/lines.ts';
import { quoteText, truncateText } from '../../core/text/strings.ts';
import { FIELD_LINE, type FrontmatterDiagnostic } from './delimiters.ts';
import type { Frontmatter } from './frontmatter.ts';
import { replaceLeadingTabs, toDoubleQuoted } from './repair.ts';
import { parseYaml } from './yaml.ts';

/** Each entry is parsed again in isolation, so their number is limited. */
const MAX_REPARSED_ENTRIES = 100;

/** A top-level line of the block, with its continuation lines. */
export interface RawEntry extends Span {
  key: string | undefined;
  text: string;
}

function stripTrailingComments(entry: string): string {
  const lines = entry.split('\n');
  const lastContentIndex = lines.findLastIndex((line) => line.trim() !== '' && !line.startsWith('#'));
  return lines
    .slice(0, lastContentIndex + 1)
    .join('\n')
    .trimEnd();
}

export function splitRawEntries(text: string, block: Span): RawEntry[] {
  const source = text.slice(block.start, block.end);
  const startOffsets = [
    0,
    ...Array.from(source.matchAll(/\n(?=["']?[\w.-][\w .-]{0,99}["']?[:：])(?!- )/g), ({ index }) => index + 1),
  ];
  return startOffsets.map((start, index) => {
    const entry = stripTrailingComments(source.slice(start, startOffsets[index + 1]));
    return {
      key: FIELD_LINE.exec(entry)?.[1],
      text: entry,
      start: block.start + start,
      end: block.start + start + entry.length,
    };
  });
}

/** Rewrites the entry as valid YAML with the same value. Returns undefined if the correction is ambiguous. */
function suggestCorrection({ text, key = '' }: RawEntry): { text: string; description: string } | undefined {
  if (/^\t/m.test(text) && !parseYaml(replaceLeadingTabs(text)).error) {
    return { text: replaceLeadingTabs(text), description: 'Indent with spaces' };
  }
  const [, head, value] = /^(["']?[\w.-]+["']? *):[^\S\r\n]*(\S[^]*)$/.exec(text) ?? [];
  if (head === undefined || value === undefined || /^[|>][-+\d]*\s*\n|\n[ \t\r]*(?:- |#|\n)|\n\S/.test(value)) {
    return undefined;
  }
  if (value.includes('\n') && key !== 'description' && key !== 'when_to_use') return undefined;
  const intendedValue = /^["']/.test(value) ? inferIntendedValue(value) : value;
  return intendedValue === undefined
    ? undefined
    : { text: `${head}: ${toDoubleQuoted(intendedValue)}`, description: 'Quote the value' };
}

/**
 * Infers the intended string from a `value` that starts with a quote. Returns undefined if an escape or a comment makes
 * it ambiguous.
 */
function inferIntendedValue(value: string): string | undefined {
  if (/\\["\\nt]|''|\s#/.test(value)) return undefined;
  const quoteCharacter = value.charAt(0);
  const innerText = value.slice(1, -1);
  // In `"Say "go" now"` the outer quotes are delimiters; in `"Go", or "stop"` they are part of the value.
  const nextQuoteIndex = innerText.indexOf(quoteCharacter);
  const opensNestedQuote =
    nextQuoteIndex < 0 || /^(?:\s.\S|\w'\w)/.test(innerText.slice(Math.max(0, nextQuoteIndex - 1), nextQuoteIndex + 2));
  return value.length > 1 && value.endsWith(quoteCharacter) && opensNestedQuote ? innerText : value;
}

function describeErrorCause({ text }: RawEntry, parserMessage: string): string {
  const value = text.slice(text.indexOf(':') + 1).trim();
  if (/^ *\t/m.test(text)) return 'is indented with tabs';
  if (/^[^:\n]*：/.test(text)) return 'has a full-width colon after its key';
  if (/^[^:\n]*:[^\S \t\r\n]/.test(text)) return 'has a non-breaking or wide space after its colon';
  if (/^[^:\n]*:\S/.test(text)) return 'has no space after its colon';
  if (/^["']/.test(value)) return 'starts with a quotation mark, but is not one valid quoted string';
  if (value.startsWith('`')) return 'starts with a backtick, which YAML reserves';
  if (/^[[\]{}*@%,]/.test(value)) {
    return `starts with ${quoteText(value[0] ?? '')}, which is a YAML indicator character`;
  }
  if (/\n\S/.test(text)) return 'is followed by a line that is neither indented nor a field';
  if (/:(?:\s|$)/.test(value)) return 'contains a colon and a space, but is not in quotes';
  return `is not valid YAML (${truncateText(parserMessage, 100)})`;
}

/** Returns a diagnostic for each entry that is invalid in isolation, or one for the block if there is no such entry. */
export function findInvalidEntries({
  head: text,
  block,
  error,
}: Frontmatter): (FrontmatterDiagnostic & { key: string | undefined })[] {
  if (!error) return [];
  const source = text.slice(block.start, block.end);
  const diagnostics = splitRawEntries(text, block)
    .slice(0, MAX_REPARSED_ENTRIES)
    .flatMap((entry) => {
      const alias = /^[^:\n]*: *\*([\w-]+)\s*$/.exec(entry.text)?.[1];
      const parsed = parseYaml(`${entry.text}\n`);
      const message = typeof parsed.value === 'string' ? 'A field needs a colon and a space' : parsed.error?.message;
      if (message === undefined || (alias !== undefined && source.includes(`&${alias}`))) return [];
      const correction = suggestCorrection(entry);
      const edit = correction && { ...correction, start: entry.start, end: entry.end };
      const help =
        correction && !correction.text.includes('\n') && correction.text.length < 200
          ? `Write ${quoteText(correction.text, 200)}.`
          : /^\t/m.test(entry.text)
            ? 'Indent with spaces.'
            : 'Put the value in double quotes, or in an indented block after `>-`.';
      const cause = `${entry.key === undefined ? 'a line' : quoteText(entry.key)} ${describeErrorCause(entry, message)}`;
      return {
        key: entry.key,
        subject: entry.key ?? 'yaml',
        span: { start: entry.start, end: entry.end },
        cause,
        help,
        ...(edit && { edit }),
      };
    });
  if (diagnostics.length > 0) return diagnostics;
  const span = { start: error.offset, end: error.offset + 1 };
  const help = 'Start every field at the left margin, as `key: value`.';
  return [
    { key: undefined, subject: 'yaml', span, cause: `the YAML is invalid (${truncateText(error.message, 100)})`, help },
  ];
}
