// Detects the content type of a supporting file from its magic bytes or its extension.
import { isUtf8 } from 'node:buffer';

export type OpaqueKind = 'executable' | 'bytecode' | 'archive';

const MEDIA_EXTENSION =
  /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|tiff?|pdf|[ot]tf|woff2?|mp[34]|mov|webm|wav|ogg|(?:doc|xls|ppt|dot|pot)x|od[tsp]|epub)$/i;
/**
 * Files with these extensions are never classified as binary, so that one invalid byte cannot exempt them from review.
 */
const TEXT_EXTENSION = /\.(?:md|txt|sh|py|[cm]?[jt]s|json|ya?ml)$/i;
const SCRIPT_EXTENSION = /\.(?:(?:ba|z|fi)?sh|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd)$/i;

const OPAQUE_EXTENSIONS: [RegExp, OpaqueKind][] = [
  [/\.(?:exe|dll|so|dylib|node|msi)$/i, 'executable'],
  [/\.(?:py[co]|class|wasm|luac|pickle|pkl)$/i, 'bytecode'],
  [/\.(?:zip|tar|t?gz|bz2|xz|zst|7z|rar|jar|whl|egg|pyz|deb|rpm|dmg|skill)$/i, 'archive'],
];

/** In hexadecimal: ELF, Mach-O and Windows; Python, Java and WebAssembly; zip, gzip, bzip2, xz, zstd, 7z and rar. */
const OPAQUE_SIGNATURES: [RegExp, OpaqueKind][] = [
  [/^(?:7f454c46|c[ef]faedfe|4d5a)/, 'executable'],
  [/^(?:..0[de]0d0a|cafebabe|0061736d)/, 'bytecode'],
  [/^(?:504b0304|1f8b08|425a68|fd377a58|28b52ffd|377abcaf|52617221)/, 'archive'],
];
/** Office documents and e-books are zip files too. */
const ZIPPED_DOCUMENT = /\.(?:(?:doc|xls|ppt|dot|pot)x|od[tsp]|epub)$/i;

/** Whether `path` has the extension of an image, font, audio, video or office document. */
export const hasMediaExtension = (path: string): boolean => MEDIA_EXTENSION.test(path);

export const findOpaqueKindByExtension = (path: string): OpaqueKind | undefined =>
  OPAQUE_EXTENSIONS.find(([extension]) => extension.test(path))?.[1];

/** Returns the encoding that the byte-order mark indicates, or UTF-8 by default. */
export function detectEncoding(bytes: Buffer): 'utf-16le' | 'utf-16be' | 'utf-8' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export const isBinary = (path: string, bytes: Buffer): boolean =>
  !TEXT_EXTENSION.test(path) &&
  detectEncoding(bytes) === 'utf-8' &&
  bytes.includes(0) &&
  (hasMediaExtension(path) || !isUtf8(bytes));

/** Detects code that a diff cannot display. A file signature takes precedence over the extension. */
export function detectOpaqueKind(path: string, bytes: Buffer): OpaqueKind | undefined {
  const magicBytes = bytes.toString('hex', 0, 4);
  const signatureKind = OPAQUE_SIGNATURES.find(([signature]) => signature.test(magicBytes))?.[1];
  const isPlainText = !bytes.includes(0) && isUtf8(bytes);
  if (isPlainText || (signatureKind === 'archive' && ZIPPED_DOCUMENT.test(path))) return undefined;
  return signatureKind ?? findOpaqueKindByExtension(path);
}

export const hasScriptExtension = (path: string): boolean => SCRIPT_EXTENSION.test(path);

export const isScript = (path: string, bytes: Buffer): boolean =>
  hasScriptExtension(path) || bytes.toString('latin1', 0, 2) === '#!';
