// Parses the header of a Markdown file, which is all that a listing needs. The body is decoded only for a fallback
// description.
import { memoizeInSession } from '../core/cache.ts';
import { LISTING } from '../core/facts/claude-code.ts';
import { getStringField } from './frontmatter/fields.ts';
import {
  findFrontmatterBlock,
  type Frontmatter,
  getBodyStart,
  NO_FRONTMATTER,
  parseFrontmatter,
} from './frontmatter/frontmatter.ts';
import { YamlLimitError } from './frontmatter/yaml.ts';

export interface Header {
  frontmatter: Frontmatter;
  /** The fields, as the host reads them. */
  data: Frontmatter['data'];
  /** The limit that the frontmatter exceeds, as a verb phrase. */
  frontmatterLimitError: string | undefined;
  /** The `description`, or else the body's first line. */
  description: string | undefined;
}

const HEADING_PREFIX = /^#+\s+/;

function findFallbackDescription(body: string): string | undefined {
  const start = body.search(/\S/);
  if (start < 0) return undefined;
  const end = body.indexOf('\n', start) + 1 || undefined;
  const line = body.slice(start, end).trim().replace(HEADING_PREFIX, '');
  return line.length > LISTING.fallbackDescription ? `${line.slice(0, LISTING.fallbackDescription - 3)}...` : line;
}

/** Frontmatter extends at most through the first `---` after line 1. */
const getMaxHeadLength = (bytes: Buffer): number => bytes.indexOf('---', bytes.indexOf(0x0a)) + 3;

export const decodeFrontmatterText = (bytes: Buffer): string => bytes.toString('utf8', 0, getMaxHeadLength(bytes));

/** Decodes the body, including leading whitespace, without parsing the frontmatter. */
export function decodeBodyText(bytes: Buffer): string {
  const head = decodeFrontmatterText(bytes);
  return bytes.toString().slice(findFrontmatterBlock(head) ? head.length : 0);
}

/** Decodes only the lines of the body that contain the ASCII character `byte`. */
export function decodeBodyLinesWith(bytes: Buffer, byte: number): string {
  const lines: string[] = [];
  let lineEnd = findFrontmatterBlock(decodeFrontmatterText(bytes)) ? getMaxHeadLength(bytes) : 0;
  for (let index = bytes.indexOf(byte, lineEnd); index >= 0; index = bytes.indexOf(byte, lineEnd)) {
    const lineStart = Math.max(lineEnd, bytes.lastIndexOf(0x0a, index) + 1);
    lineEnd = bytes.indexOf(0x0a, index) + 1 || bytes.length;
    lines.push(bytes.toString('utf8', lineStart, lineEnd));
  }
  return lines.join('');
}

function tryParseFrontmatter(bytes: Buffer): Pick<Header, 'frontmatter' | 'frontmatterLimitError'> {
  try {
    return { frontmatter: parseFrontmatter(decodeFrontmatterText(bytes)), frontmatterLimitError: undefined };
  } catch (error) {
    if (!(error instanceof YamlLimitError)) throw error;
    return { frontmatter: NO_FRONTMATTER, frontmatterLimitError: error.message };
  }
}

export const parseHeader = memoizeInSession((bytes: Buffer): Header => {
  const { frontmatter, frontmatterLimitError } = tryParseFrontmatter(bytes);
  const { data } = frontmatter;
  const extractBody = (text: string): string => text.slice(getBodyStart(text, frontmatter));
  const description = getStringField({ data }, 'description') ?? findFallbackDescription(extractBody(bytes.toString()));
  return { frontmatter, data, frontmatterLimitError, description };
});
