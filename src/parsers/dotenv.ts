// Parses a `.env` file as the dotenv package does. `util.parseEnv` has no positions, and rejects `NAME: value`.
import type { Span } from '../core/text/lines.ts';
import { createDocumentParser } from './structured-document.ts';

const QUOTED_VALUE = ['"', "'", '`'].map((quote) => String.raw`${quote}(?:\\${quote}|[^${quote}])*${quote}`).join('|');
const ASSIGNMENT = new RegExp(
  String.raw`^[^\S\r\n]*(?:export\s+)?([\w.-]+)(?:\s*=|:(?=\s))(?:\s*(${QUOTED_VALUE})[^\S\r\n]*(?:#.*)?$|([^#\r\n]*))`,
  'gm',
);

/** The last assignment of a name takes effect. */
export const parseDotenv = createDocumentParser((text) => {
  const values = new Map<string, string>();
  const spans = new Map<unknown, Span>();
  for (const { 0: assignment, 1: name = '', 2: quotedValue, 3: plainValue = '', index } of text.matchAll(ASSIGNMENT)) {
    values.set(name, quotedValue?.slice(1, -1) ?? plainValue.trim());
    // The span excludes the value, which may be a secret.
    spans.set(name, { start: index, end: index + assignment.indexOf(name) + name.length });
  }
  return { value: Object.fromEntries(values), findSpan: ([name]) => spans.get(name) };
});
