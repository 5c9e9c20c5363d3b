import type { Fix, Resolution, Severity } from '../core/finding.ts';
import type { Position, Span } from '../core/text/lines.ts';
import type { Grant } from '../grants/grant.ts';
import type { ReviewedFile } from '../hosts/revision.ts';

/** An edit to the checked file. If `safe` is omitted, the edited text is parsed again to determine it. */
export type ProposedFix = Omit<Fix, 'safe'> & { safe?: boolean };

/** Identifies diagnostics of another rule in the same file. */
export interface DiagnosticReference {
  rule: string;
  /** Defaults to the referring diagnostic's subject in `sameCauseAs`, and to any subject in `coveredBy`. */
  subject?: string;
}

/** A rule's result. The engine later adds the severity, the position and whether it is new. */
export interface Diagnostic {
  /** Identifies the diagnostic among those of the same rule and file, independently of position and message. */
  subject: string;
  message: string;
  help: string;
  /** Overrides the rule's `resolution`. */
  resolution?: Resolution;
  /** Defaults to the start of the file. */
  span?: Span | undefined;
  /** Set for a diagnostic in another file. Either `span` is a range of `text`, or `position` gives the location. */
  sourceFile?: { path: string; text?: string; position?: Position };
  fix?: ProposedFix | undefined;
  /** If set, the diagnostic is new exactly when this grant is new. */
  grant?: Grant;
  /** The magnitude of a limit violation. An error counts as new whenever `size` grows. */
  size?: number;
  /** Additional identifying text, such as a full hook. The diagnostic counts as new whenever `content` changes. */
  content?: string | undefined;
  /** Suppresses this diagnostic if the same file has a matching, non-ignored finding of equal or higher severity. */
  coveredBy?: DiagnosticReference;
  /** Overrides the rule's default severity and `portability`. The config's `rules` takes precedence. */
  severity?: Severity | 'off';
  /** Diagnostics of other rules with the same cause. Deduplication keeps only the most severe. */
  sameCauseAs?: readonly DiagnosticReference[];
  /** A sentence naming the hosts that reject the skill, for the diagnostic that replaces this one in deduplication. */
  loadErrorMessage?: string;
}

/** A diagnostic that applies to several skills. Reported on a changed entry of `files`, or else on the first. */
export interface SharedDiagnostic extends Omit<Diagnostic, 'span' | 'fix'> {
  files: ReviewedFile[];
  /** The frontmatter field at which to report it. */
  field: string;
}

/** Returns `fix` with `safe: false`, so that `--fix` never applies it. */
export const markFixUnsafe = (fix: ProposedFix | undefined): ProposedFix | undefined => fix && { ...fix, safe: false };
