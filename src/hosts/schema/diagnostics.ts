// Converts schema violations to diagnostics, and marks the capabilities that the host drops.
import { isRecord, removeDuplicatesBy } from '../../core/collections.ts';
import type { Schema } from '../../core/facts/schema.ts';
import type { Fix } from '../../core/finding.ts';
import { quoteText } from '../../core/text/strings.ts';
import {
  getJsonValue,
  type JsonPath,
  type StructuredDocument,
  type ValidationError,
} from '../../parsers/json/document.ts';
import type { Capability } from '../capability.ts';
import type { HostDiagnostic } from '../diagnostic.ts';
import { isFileViolation, isViolation, type SchemaViolation, validateSchema } from './validator.ts';

/** Bounds the work on one file. Far more than a report lists. */
const MAX_VIOLATIONS = 2000;

/** Joins `path` with dots. A list item is represented by its `name` or omitted, so reordering keeps the result. */
export const formatKeyPath = (document: StructuredDocument, path: JsonPath): string =>
  path
    .flatMap((key, index) => {
      if (typeof key === 'string') return key;
      const name = getJsonValue(document, [...path.slice(0, index + 1), 'name']);
      return typeof name === 'string' ? name : [];
    })
    .join('.');

function formatCause(document: StructuredDocument, { path, problem }: SchemaViolation): string {
  const keyPath = formatKeyPath(document, path);
  if (keyPath === '') return `${path.length > 0 ? 'an entry' : 'it'} ${problem}`;
  const isUnnamedItem = typeof path.at(-1) === 'number' && keyPath === formatKeyPath(document, path.slice(0, -1));
  return `${isUnnamedItem ? 'an entry of ' : ''}${quoteText(keyPath)} ${problem}`;
}

/** Returns a suggestion that applies `correction` at `path`, if the JSON text there has the canonical spelling. */
export function createJsonFix(
  document: StructuredDocument,
  { path, correction }: Pick<SchemaViolation, 'path' | 'correction'>,
): Fix | undefined {
  if (!correction) return undefined;
  const { start, end } = document.getSpan(path);
  const source = document.text.slice(start, end);
  if ('key' in correction) {
    const oldText = JSON.stringify(path.at(-1));
    if (!source.startsWith(oldText)) return undefined;
    const description = `Rename to ${quoteText(correction.key)}`;
    return { start, end: start + oldText.length, text: JSON.stringify(correction.key), description, safe: false };
  }
  const oldText = JSON.stringify(getJsonValue(document, path));
  if (!source.endsWith(oldText)) return undefined;
  const text = JSON.stringify(correction.value);
  return { start: end - oldText.length, end, text, description: 'Correct the value', safe: false };
}

export const toValidationError = (document: StructuredDocument, violation: SchemaViolation): ValidationError => ({
  cause: formatCause(document, violation),
  help: violation.help,
  span: document.getSpan(violation.path),
  fix: createJsonFix(document, violation),
});

export function toDiagnostic(
  document: StructuredDocument,
  violation: SchemaViolation,
  hostName: string,
): HostDiagnostic {
  const { code, effect, severity } = violation.scope.impact;
  const { cause, ...details } = toValidationError(document, violation);
  const subject = formatKeyPath(document, violation.scope.path);
  return {
    code,
    subject,
    message: `${hostName} ${effect}, because ${cause}.`,
    ...details,
    ...(severity && { severity }),
  };
}

/** Returns the first violation of each affected part of `document`. */
export function listViolations(document: StructuredDocument, schema: Schema): SchemaViolation[] {
  if (document.error || document.value === undefined) return [];
  const violations = validateSchema(document.value, schema).filter(isViolation);
  const retained: SchemaViolation[] = [];
  let hasFileViolation = false;
  for (const violation of violations) {
    // The limit must not hide the violation that makes the host ignore the file.
    if (isFileViolation(violation) ? !hasFileViolation : retained.length < MAX_VIOLATIONS) retained.push(violation);
    hasFileViolation ||= isFileViolation(violation);
  }
  return removeDuplicatesBy(retained, ({ scope }) => JSON.stringify([scope.impact.code, scope.path]));
}

function listSpanStarts(document: StructuredDocument, path: JsonPath): number[] {
  const value = getJsonValue(document, path);
  const keys = Array.isArray(value) ? [...value.keys()] : isRecord(value) ? Object.keys(value) : [];
  return [document.getSpan(path).start, ...keys.flatMap((key) => listSpanStarts(document, [...path, key]))];
}

/** Returns a predicate that is true for a capability that is declared in a value which `violations` drop. */
export function createDroppedPredicate(
  document: StructuredDocument,
  violations: readonly SchemaViolation[],
): (capability: Capability) => boolean {
  const droppedScopes = violations.map(({ scope }) => scope).filter(({ impact }) => impact.isDropped);
  const spanStarts = new Set(droppedScopes.flatMap(({ path }) => listSpanStarts(document, path)));
  return ({ span }) => spanStarts.has(span.start);
}
