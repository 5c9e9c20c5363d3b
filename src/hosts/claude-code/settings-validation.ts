// Validates a settings file as Claude Code does. A rejected file is ignored entirely, including its deny rules.
import { isRecord } from '../../core/collections.ts';
import type { Schema } from '../../core/facts/schema.ts';
import { SETTINGS_SCHEMAS } from '../../core/facts/settings.ts';
import type { StructuredDocument, ValidationError } from '../../parsers/json/document.ts';
import { toValidationError } from '../schema/diagnostics.ts';
import { findFileViolation, isViolation, type UnverifiedValue, validateSchema } from '../schema/validator.ts';
import { HOOKS } from './schemas/hooks.ts';
import { createIneffectiveSchema, createLenientObjectSchema } from './schemas/values.ts';

const SETTINGS: Schema = { fields: SETTINGS_SCHEMAS, unknownKeys: 'accept' };

/** Unlike in `SETTINGS`, an unknown key in these fields is known not to invalidate the file (settings-parse-tolerated). */
export const TOLERANT_SETTINGS: Schema = {
  fields: {
    hooks: createLenientObjectSchema(HOOKS),
    // mcp-other-places
    mcpServers: createIneffectiveSchema('is not read from settings', 'Move the servers to `.mcp.json`.'),
  },
};

export const listUnverifiedValues = ({ data }: StructuredDocument): UnverifiedValue[] =>
  validateSchema(data, SETTINGS, 'unchecked')
    .flatMap((result) => (isViolation(result) ? [] : [result]))
    .toArray();

/** Returns the first error that is known to make Claude Code ignore the file. */
export function findSettingsError(document: StructuredDocument): ValidationError | undefined {
  const { error, value, data } = document;
  if (error) return error;
  if (value !== undefined && !isRecord(value)) {
    return {
      cause: 'it is not a JSON object',
      help: 'Put the settings between `{` and `}`.',
      span: document.getSpan([]),
    };
  }
  const violation = findFileViolation(data, SETTINGS) ?? findFileViolation(data, TOLERANT_SETTINGS);
  return violation && toValidationError(document, violation);
}

/** Whether every value is known to be valid, so that the file's restrictions are guaranteed to apply. */
export const isFullyValidated = (document: StructuredDocument): boolean =>
  !document.limitError && !findSettingsError(document) && listUnverifiedValues(document).length === 0;
