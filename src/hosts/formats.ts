// Parses a reviewed file of any format into a structured document.
import { createTextDocument, DocumentLimits } from '../parsers/document.ts';
import { getValueSpan } from '../parsers/frontmatter/fields.ts';
import { parseHeader } from '../parsers/header.ts';
import { parseJson, type StructuredDocument } from '../parsers/json/document.ts';
import type { FileContext } from './key-table.ts';
import type { ReviewedFile, Revision } from './revision.ts';

/** Returns a document without keys. */
const parseText = (bytes: Buffer): StructuredDocument => ({
  ...createTextDocument(bytes),
  value: undefined,
  data: {},
  error: undefined,
  getSpan: () => ({ start: 0, end: 0 }),
});

/** A nested key has the span of its top-level field. */
export function parseFrontmatterDocument(bytes: Buffer): StructuredDocument {
  const header = parseHeader(bytes);
  const { data, frontmatterLimitError } = header;
  return {
    ...parseText(bytes),
    value: data,
    data,
    limitError: frontmatterLimitError && `has frontmatter that ${frontmatterLimitError}`,
    getSpan: ([key = '']) => getValueSpan(header, String(key)),
  };
}

const PARSERS = { text: parseText, frontmatter: parseFrontmatterDocument, json: parseJson };

/** A lazily imported reader passes its parser, so that other repositories do not load it. */
export type FileFormat = keyof typeof PARSERS | ((bytes: Buffer) => StructuredDocument);

export const createFileContext = (file: ReviewedFile, revision: Revision, format: FileFormat): FileContext => ({
  file,
  revision,
  document: (typeof format === 'string' ? PARSERS[format] : format)(file.bytes),
  limits: new DocumentLimits(),
});
