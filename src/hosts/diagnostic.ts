import type { DiagnosticCode } from '../core/facts/schema.ts';
import type { Fix, Severity } from '../core/finding.ts';
import type { Span } from '../core/text/lines.ts';

/** A mistake that a `FileSpec` finds in its file. The rule with the id `code` reports it. */
export interface HostDiagnostic {
  code: DiagnosticCode;
  /** Identifies the diagnostic among those of the same rule and file, independently of position and message. */
  subject: string;
  message: string;
  help: string;
  span?: Span | undefined;
  /** Set for a diagnostic about another file as a whole. */
  sourceFile?: { path: string };
  fix?: Fix | undefined;
  /** Overrides the rule's default severity. */
  severity?: Severity;
}
