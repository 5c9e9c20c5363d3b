// Validates a file as its `FileSpec` describes.
import type { ValidationError } from '../parsers/json/document.ts';
import type { Capability, ExtractionResult } from './capability.ts';
import type { HostDiagnostic } from './diagnostic.ts';
import type { FileReader } from './host.ts';
import type { FileContext } from './key-table.ts';
import { createDroppedPredicate, listViolations, toDiagnostic, toValidationError } from './schema/diagnostics.ts';
import { isFileViolation } from './schema/validator.ts';

export interface ValidationResult {
  ignored: ValidationError | undefined;
  diagnostics: HostDiagnostic[];
  /** Whether the host discards the declaration of `capability`. */
  isDropped: (capability: Capability) => boolean;
}

export function validateFile(
  { validate, findSchema, diagnose }: FileReader,
  context: FileContext,
  declared: ExtractionResult,
  hostName: string,
): ValidationResult {
  const { document, file } = context;
  const isReadable = !file.readError && !document.limitError && !document.error;
  const schema = isReadable ? findSchema?.(context) : undefined;
  const violations = schema ? listViolations(document, schema) : [];
  const fileViolation = violations.find(isFileViolation);
  const ignored =
    (validate ? validate(context, declared) : document.error) ??
    (fileViolation && toValidationError(document, fileViolation));
  const diagnostics = [
    ...violations.flatMap((violation) =>
      violation === fileViolation ? [] : toDiagnostic(document, violation, hostName),
    ),
    ...((isReadable && !ignored && diagnose?.(context)) || []),
  ];
  return {
    ignored,
    diagnostics,
    isDropped: ignored && !ignored.isUnreviewable ? () => true : createDroppedPredicate(document, violations),
  };
}

/** A dropped hook or server is still graded, since another release of the host may accept it. */
export const markDropped = (capability: Capability): Capability =>
  capability.kind === 'hook' || capability.kind === 'server' || capability.kind === 'plugin'
    ? { ...capability, isDropped: true, reason: `is ignored as written; once corrected, it ${capability.reason}` }
    : capability;
