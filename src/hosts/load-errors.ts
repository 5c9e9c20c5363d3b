// Load errors that several hosts share.
import { formatInteger, quoteText } from '../core/text/strings.ts';
import type { LoadError, LoadResult } from './skill-loader.ts';

export const MISSING_DELIMITERS_ERROR: LoadError = {
  cause: 'delimiters',
  reason: 'the file does not start with frontmatter between two lines of `---`',
};

export const INVALID_YAML_ERROR: LoadError = { cause: 'yaml', reason: 'the frontmatter is not valid YAML' };

export const createFailedLoadResult = (loadError: LoadError): LoadResult => ({ loadErrors: [loadError] });

/** Removes the passed checks, which are `false`. */
export const collectLoadErrors = (...checks: (LoadError | false)[]): LoadError[] =>
  checks.filter((check) => check !== false);

export const createMissingFieldError = (field: string): LoadError => ({
  cause: 'missing',
  field,
  reason: `${quoteText(field)} is missing or empty`,
});

export const createDuplicateKeyError = (field: string): LoadError => ({
  cause: 'repeated-key',
  field,
  reason: `${quoteText(field)} is defined twice`,
});

export const createLengthError = (field: string, limit: number): LoadError => ({
  cause: 'length',
  field,
  reason: `${quoteText(field)} is longer than ${formatInteger(limit)} characters`,
});

function describeValueType(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (value instanceof Date) return 'a date';
  if (typeof value === 'string') return 'text';
  return typeof value === 'object' ? 'a map' : `a ${typeof value}`;
}

export const createFieldTypeError = (field: string, value: unknown, expected = 'text'): LoadError => ({
  cause: 'type',
  field,
  reason: `${quoteText(field)} is ${describeValueType(value)}, not ${expected}`,
});
