// The conversions that a checkout applies to a blob, given its attributes.
import { isAscii, isUtf8 } from 'node:buffer';
import type { FileContent } from '../snapshot.ts';
import type { Attributes } from './lookup.ts';

/** Equal conversions of a blob produce equal files. */
export interface Conversion {
  /** `auto` does not convert a binary file or a file that already contains a CR. */
  crlf?: 'always' | 'auto';
  /** In upper case, without hyphens. */
  encoding?: string;
  ident?: true;
  filter?: string;
}

/** Images, audio, video, fonts and office documents, which are typically in Git LFS and are never read as text. */
const MEDIA_FILE =
  /\.(?:a?png|jpe?g|gif|webp|avif|bmp|ico|icns|tiff?|psd|heic|mp[34]|m4[av]|mov|avi|mkv|webm|wav|ogg|flac|[ot]tf|woff2?|eot|pdf|docx|xlsx|pptx)$/i;
/** File types whose meaning does not depend on line endings. */
const WINDOWS_FILE = /\.(?:bat|cmd|ps[dm]?1|sln|(?:cs|vb|fs|vcx)proj)$/i;
/** This filter modifies a notebook only when it is staged. */
const CLEAN_ONLY_FILTER = 'nbstripout';
const UTF_16 = /^UTF16(?<order>LE|BE)?(?<mark>BOM)?$/;
/** These write ASCII as it is. */
const ASCII_SUPERSET = /^(?:(?:US)?ASCII|ISO8859\d+|LATIN\d|(?:WINDOWS|CP)125\d)$/;
const LONE_LF = /(?<!\r)\n/g;
/** Characters that git counts as evidence of a binary file. A trailing Ctrl-Z is a DOS end-of-file marker. */
const UNPRINTABLE = /(?!\cZ$)[^\b\t\n\f\r\c[ -~\x80-\xff]/g;
const PRINTABLE_PER_UNPRINTABLE = 128;

function getCrlfMode(attributes: Attributes): Conversion['crlf'] {
  // `crlf` is the legacy name of `text`, and git ignores an unknown value.
  const text = [attributes.get('text'), attributes.get('crlf')].find(
    (state) => typeof state === 'boolean' || state === 'auto' || state === 'input',
  );
  if (text === false || attributes.get('eol') !== 'crlf') return undefined;
  return text === 'auto' ? 'auto' : 'always';
}

/**
 * Returns only the conversions that every checkout applies. Ignores line endings that depend on the user's git config.
 */
export function getConversion(path: string, attributes: Attributes): Conversion {
  const [filter, rawEncoding] = [attributes.get('filter'), attributes.get('working-tree-encoding')];
  const crlf = getCrlfMode(attributes);
  const encoding = typeof rawEncoding === 'string' ? rawEncoding.toUpperCase().replaceAll('-', '') : '';
  return {
    ...(crlf && !WINDOWS_FILE.test(path) && !MEDIA_FILE.test(path) && { crlf }),
    ...(encoding !== '' && encoding !== 'UTF8' && { encoding }),
    ...(attributes.get('ident') === true && { ident: true }),
    ...(typeof filter === 'string' && filter !== CLEAN_ONLY_FILTER && !MEDIA_FILE.test(path) && { filter }),
  };
}

function isPlainText(text: string): boolean {
  if (text.includes('\r') || text.includes('\0')) return false;
  const unprintableCount = text.match(UNPRINTABLE)?.length ?? 0;
  const printableCount = text.replaceAll('\n', '').length - unprintableCount;
  return unprintableCount <= printableCount / PRINTABLE_PER_UNPRINTABLE;
}

function convertToCrlf(bytes: Buffer, mode: Conversion['crlf']): Buffer {
  const text = bytes.toString('latin1');
  return mode === 'auto' && !isPlainText(text) ? bytes : Buffer.from(text.replace(LONE_LF, '\r\n'), 'latin1');
}

function encodeContent(bytes: Buffer, encoding: string): FileContent {
  if (bytes.length === 0 || (ASCII_SUPERSET.test(encoding) && isAscii(bytes))) return bytes;
  const variant = UTF_16.exec(encoding)?.groups;
  if (!variant || !isUtf8(bytes)) return 'unreadable';
  const byteOrderMark = variant.mark !== undefined || variant.order === undefined ? '\uFEFF' : '';
  const littleEndian = Buffer.from(byteOrderMark + bytes.toString(), 'utf16le');
  return variant.order === 'BE' ? littleEndian.swap16() : littleEndian;
}

/** Returns the checked-out content, or 'unreadable' if it cannot be derived from `blob`. */
export function convertBlob(blob: Buffer, { crlf, encoding, ident, filter }: Conversion): FileContent {
  // Git LFS replaces a pointer with external content, and passes any other blob through.
  if (filter !== undefined && (filter !== 'lfs' || blob.includes('sha256:'))) return 'unreadable';
  // git rewrites `$Id$`, and drops the text of `$Id: … $`.
  if (ident && blob.includes('$Id')) return 'unreadable';
  const bytes = crlf ? convertToCrlf(blob, crlf) : blob;
  return encoding === undefined ? bytes : encodeContent(bytes, encoding);
}
