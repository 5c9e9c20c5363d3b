import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { formatInternalError, getErrorMessage, isExpectedError } from '../core/errors.ts';
import type { Finding, Severity } from '../core/finding.ts';
import { redactCredentials } from '../core/text/credentials.ts';
import { escapeControlCharacters } from '../reporters/escape.ts';
import type { SourceText } from './source-text.ts';

const DIAGNOSTIC_SOURCE = 'skillvet';
const DIAGNOSTIC_SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  notice: DiagnosticSeverity.Information,
};

export const toDiagnostic = (finding: Finding, source: SourceText): Diagnostic => ({
  range: source.getFindingRange(finding),
  severity: DIAGNOSTIC_SEVERITIES[finding.severity],
  code: finding.rule,
  source: DIAGNOSTIC_SOURCE,
  message: [finding.message, finding.help].filter(Boolean).map(escapeControlCharacters).join('\n'),
});

export const formatErrorMessage = (error: unknown): string =>
  escapeControlCharacters(
    redactCredentials(isExpectedError(error) ? getErrorMessage(error) : formatInternalError(error)),
  );

/** Reports that `error` aborted the review, since an empty list of diagnostics would mean that the file passed. */
export const createFailureDiagnostic = (error: unknown): Diagnostic => ({
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
  severity: DiagnosticSeverity.Error,
  source: DIAGNOSTIC_SOURCE,
  message: `This file was not reviewed. ${formatErrorMessage(error)}`,
});
