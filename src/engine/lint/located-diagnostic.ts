import type { Severity } from '../../core/finding.ts';
import { LineIndex, type Position } from '../../core/text/lines.ts';
import type { ReviewedFile } from '../../hosts/revision.ts';
import { findManifestLocation } from '../../hosts/claude-code/skill-file.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';
import type { Rule } from '../../rules/rule.ts';
import { attributeToHost } from './host-attribution.ts';

/** Relocates `diagnostic` to the plugin manifest if its grant or inline command is declared there. */
export function relocateToManifest(diagnostic: Diagnostic, file: ReviewedFile): Diagnostic {
  const isInOtherFile = diagnostic.sourceFile !== undefined && diagnostic.sourceFile.path !== file.path;
  const manifestLocation = isInOtherFile ? undefined : findManifestLocation(file, diagnostic.span);
  // Drop the fix: it is a Markdown edit and would corrupt the JSON.
  return manifestLocation ? { ...diagnostic, sourceFile: manifestLocation, fix: undefined } : diagnostic;
}

export interface RuleDiagnostic {
  rule: Rule;
  diagnostic: Diagnostic;
}

/** A diagnostic with its source location, before the config is applied. */
export interface LocatedDiagnostic extends RuleDiagnostic {
  /** The reviewed file that owns the diagnostic; null for the config file. */
  owner: ReviewedFile | null;
  path: string;
  start: Position;
  end: Position;
  isNew: boolean;
  /** Overrides the rule's severity. */
  severity?: Severity;
}

/** Resolves the path and positions of `ruleDiagnostic`. `ownerLines` is the line index of the text of `owner`. */
export function locateDiagnostic(
  ruleDiagnostic: RuleDiagnostic,
  owner: ReviewedFile | null,
  ownerLines?: LineIndex,
): LocatedDiagnostic {
  const { rule } = ruleDiagnostic;
  const diagnostic = owner
    ? attributeToHost(relocateToManifest(ruleDiagnostic.diagnostic, owner), owner)
    : ruleDiagnostic.diagnostic;
  const lines = (!diagnostic.sourceFile && ownerLines) || new LineIndex(diagnostic.sourceFile?.text ?? '');
  const resolvePosition = (offset = 0): Position => diagnostic.sourceFile?.position ?? lines.getPosition(offset);
  const path = diagnostic.sourceFile?.path ?? owner?.path ?? '';
  return {
    rule,
    diagnostic,
    owner,
    path,
    start: resolvePosition(diagnostic.span?.start),
    end: resolvePosition(diagnostic.span?.end),
    isNew: true,
  };
}
