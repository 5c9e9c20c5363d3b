import { quoteText, truncateText } from '../../core/text/strings.ts';
import { escapeControlCharacters } from '../escape.ts';

const MAX_CODE_LENGTH = 300;

/**
 * Text that GitHub renders as a mention, reference, link or emoji even when backslash-escaped. Only a code span
 * prevents that.
 */
const AUTOLINK_PATTERN = /@|#\d|\bGH-\d|:\/\/|www\.|:[\w+-]{1,40}:/i;

/**
 * Formats untrusted `text` as a code span. Breaks up `<!--`, because bots identify their comments by HTML comments in
 * the source.
 */
export const formatCodeSpan = (text: string, maxLength = MAX_CODE_LENGTH): string =>
  quoteText(escapeControlCharacters(truncateText(text, maxLength)).replaceAll('<!--', '<!\u200B--'), Infinity);

/** Matches a line prefix that would start a list, a setext heading underline or a definition. */
const BLOCK_START = /^(\d*)([-+=:.)])(?!\d)/;

const escapeText = (text: string): string => escapeControlCharacters(text).replace(/[\\`*_~[\]<>&#!$]/g, '\\$&');

/** Converts `message` to Markdown: text between backticks becomes a code span, and all other text is escaped. */
export function formatMarkdownMessage(message: string, maxLength = Infinity): string {
  const segments: { text: string; quoted: boolean }[] = [];
  const appendSegment = (text: string, quoted: boolean): void => {
    const lastSegment = segments.at(-1);
    // Merge adjacent code spans, which would otherwise parse as one unclosed span.
    if (lastSegment?.quoted === quoted) lastSegment.text += text;
    else if (text) segments.push({ text, quoted });
  };
  for (const [index, part] of truncateText(message, maxLength)
    .split(/`([^`]*)`/)
    .entries()) {
    if (index % 2) appendSegment(part, true);
    else for (const word of part.split(/(\s+)/)) appendSegment(word, AUTOLINK_PATTERN.test(word));
  }
  return segments
    .map(({ text, quoted }) => (quoted ? formatCodeSpan(text, maxLength) : escapeText(text)))
    .join('')
    .trim()
    .replace(BLOCK_START, '$1\\$2');
}
