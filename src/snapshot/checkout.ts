// `.gitattributes` can make the files in a checkout differ from a commit's blobs. The host reads the checkout.
import { getBasename, getDirname } from '../core/text/paths.ts';
import { compareText } from '../core/text/strings.ts';
import { type Conversion, convertBlob, getConversion } from './attributes/conversion.ts';
import { createAttributeLookup } from './attributes/lookup.ts';
import { parseAttributes } from './attributes/parse.ts';
import type { FileContent, Snapshot, SnapshotEntry } from './snapshot.ts';

const MAX_ATTRIBUTES_BYTES = 1_000_000;
const ATTRIBUTES_NAME = '.gitattributes';
/** An attributes file without one of these keywords causes no conversion. */
const CONVERSION_ATTRIBUTE = /=crlf|ident|filter=|working-tree-encoding=/;
/** Treated as an unknown filter, which makes the file unreadable. */
const UNKNOWN_CONVERSION: Conversion = { filter: '?' };

/** A snapshot whose contents are files on disk, to which `.gitattributes` is already applied. */
export interface CheckoutSnapshot extends Snapshot {
  isCheckout: true;
}

export interface AttributesFile {
  path: string;
  /** Latin-1 text: one character per byte. Undefined if the file is unreadable. */
  text: string | undefined;
}

export const isAttributesFile = (path: string): boolean =>
  path.at(-ATTRIBUTES_NAME.length) === '.' && getBasename(path).toLowerCase() === ATTRIBUTES_NAME;

/** In a checkout, git also reads a symlink's target as attributes. */
export async function readAttributesFiles(snapshot: Snapshot): Promise<AttributesFile[]> {
  const paths: string[] = [];
  snapshot.entries.forEach(({ kind }, path) => kind !== 'submodule' && isAttributesFile(path) && paths.push(path));
  const files: AttributesFile[] = [];
  await snapshot.read(paths, MAX_ATTRIBUTES_BYTES, (path, content) => {
    files.push({ path, text: typeof content === 'string' ? undefined : content.toString('latin1') });
  });
  return files.sort((a, b) => compareText(a.path, b.path));
}

const parseLinesByDirectory = (files: readonly AttributesFile[]) =>
  new Map(files.map(({ path, text = '' }) => [getDirname(path), parseAttributes(text)]));

/** Whether `files` keep `core.autocrlf` from converting the line endings of `path`. */
export function preventsAutoCrlf(files: readonly AttributesFile[], path: string): boolean {
  const attributes = createAttributeLookup(parseLinesByDirectory(files), { ignoreCase: true })(path);
  const text = attributes.get('text') ?? attributes.get('crlf');
  return text === false || text === 'input' || attributes.get('eol') === 'lf';
}

const serializeConversion = (conversion: Conversion): string => JSON.stringify(conversion);

/** git ignores case on macOS and Windows. A path whose conversion depends on case gets UNKNOWN_CONVERSION. */
function createConversionLookup(files: readonly AttributesFile[]): (path: string) => Conversion {
  const unreadableDirectories = new Set(
    files.filter(({ text }) => text === undefined).map(({ path }) => getDirname(path)),
  );
  const exactCaseFiles = files.filter(({ path }) => path.endsWith(ATTRIBUTES_NAME));
  const getCaseSensitiveAttributes = createAttributeLookup(parseLinesByDirectory(exactCaseFiles), {
    ignoreCase: false,
  });
  const getCaseInsensitiveAttributes = createAttributeLookup(parseLinesByDirectory(files), { ignoreCase: true });
  const hasUnreadableAttributes = (path: string): boolean =>
    unreadableDirectories.has(path) || (path !== '' && hasUnreadableAttributes(getDirname(path)));
  return (path) => {
    if (unreadableDirectories.size > 0 && hasUnreadableAttributes(path)) return UNKNOWN_CONVERSION;
    const conversion = getConversion(path, getCaseSensitiveAttributes(path));
    return serializeConversion(conversion) ===
      serializeConversion(getConversion(path, getCaseInsensitiveAttributes(path)))
      ? conversion
      : UNKNOWN_CONVERSION;
  };
}

/** Never returns 'too-large', which would imply that the host skips the file: a conversion can also shrink it. */
function convertWithinLimit(maxBytes: number, blob: FileContent, conversion: Conversion): FileContent {
  const content = typeof blob === 'string' ? blob : convertBlob(blob, conversion);
  return typeof content === 'string' || content.length > maxBytes ? 'unreadable' : content;
}

/** Includes `conversion` in the id, so that a change to the attributes alone counts as a change to the file. */
const createConvertedEntry = (entry: SnapshotEntry, conversion: Conversion): SnapshotEntry => ({
  kind: entry.kind,
  executable: entry.executable,
  size: entry.size,
  get id() {
    return `${entry.id ?? ''} ${serializeConversion(conversion)}`;
  },
});

/**
 * Returns the files that a fresh checkout of `snapshot` would contain. Issues its single read before the first await.
 */
export async function applyCheckoutConversions(
  snapshot: Snapshot,
  attributesFiles = readAttributesFiles(snapshot),
): Promise<Snapshot> {
  const files = 'isCheckout' in snapshot ? [] : await attributesFiles;
  if (files.every(({ text }) => text !== undefined && !CONVERSION_ATTRIBUTE.test(text))) return snapshot;

  const getPathConversion = createConversionLookup(files);
  const conversions = new Map<string, Conversion>();
  const entries = new Map(snapshot.entries);
  snapshot.entries.forEach((entry, path) => {
    const conversion = entry.kind === 'file' ? getPathConversion(path) : {};
    if (Object.keys(conversion).length === 0) return;
    conversions.set(path, conversion);
    entries.set(path, createConvertedEntry(entry, conversion));
  });
  return {
    entries,
    refreshEntry(path) {
      const [entry, conversion] = [snapshot.entries.get(path), conversions.get(path)];
      if (entry) entries.set(path, conversion ? createConvertedEntry(entry, conversion) : entry);
    },
    read: (paths, maxBytes, visit) =>
      snapshot.read(paths, maxBytes, (path, blob) => {
        const conversion = conversions.get(path);
        visit(path, conversion ? convertWithinLimit(maxBytes, blob, conversion) : blob);
      }),
  };
}
