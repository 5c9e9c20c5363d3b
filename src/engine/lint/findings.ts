// Converts located diagnostics to findings: applies severity, suppression and fingerprints. Covered findings are
// removed last, so that an ignored finding never hides another.
import type { Config } from '../../config/config.ts';
import { type Finding, type Fix, type Severity } from '../../core/finding.ts';
import { compareText } from '../../core/text/strings.ts';
import { isSkillFile } from '../../hosts/revision.ts';
import type { ProposedFix } from '../../rules/diagnostic.ts';
import { type CoverableFinding, removeCoveredFindings } from './deduplicate.ts';
import { evaluateIgnoreEntries } from './ignore.ts';
import type { LocatedDiagnostic } from './located-diagnostic.ts';
import { getDiagnosticSeverity, isEnforced } from './policy.ts';

export interface FindingsResult {
  findings: Finding[];
  ignored: { rule: string; path: string }[];
  notes: string[];
}

const BLOCKING_SEVERITIES: Record<Config['failOn'], Severity[]> = {
  error: ['error'],
  warning: ['error', 'warning'],
  never: [],
};

function isBlockingSeverity(severity: Severity, located: LocatedDiagnostic, config: Config): boolean {
  const policy = isEnforced(located, config) ? config.enforced?.config : undefined;
  return [config, policy].some((source) => source && BLOCKING_SEVERITIES[source.failOn].includes(severity));
}

const isVerifiedFix = (fix: ProposedFix | undefined): fix is Fix => fix?.safe !== undefined;

export function toFindings(locatedDiagnostics: readonly LocatedDiagnostic[], config: Config): FindingsResult {
  const today = new Date().toISOString().slice(0, 10);
  const candidates: CoverableFinding[] = [];
  const ignored: FindingsResult['ignored'] = [];
  const notes = new Set<string>();
  const seenLocationKeys = new Set<string>();
  const occurrences = new Map<string, number>();

  for (const located of locatedDiagnostics) {
    const { rule, diagnostic, owner, path, start, end, isNew } = located;
    const severity = getDiagnosticSeverity(located, config);
    if (severity === 'off') continue;
    const ignoreResult = evaluateIgnoreEntries(located, config, today);
    for (const note of ignoreResult.notes) notes.add(note);
    if (ignoreResult.isIgnored) {
      ignored.push({ rule: rule.id, path });
      continue;
    }
    // Several files can reference the same script line; report it once.
    const locationKey =
      diagnostic.sourceFile?.position &&
      `${rule.id} ${path} ${start.line} ${start.column} ${diagnostic.subject} ${String(isNew)}`;
    if (locationKey && seenLocationKeys.has(locationKey)) continue;
    if (locationKey) seenLocationKeys.add(locationKey);
    // Approval digests include the fingerprint, so its format must not change.
    const identity = `${rule.id} ${owner?.path ?? path} ${diagnostic.subject}`;
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    const resolution = diagnostic.resolution ?? rule.resolution;
    const finding: Finding = {
      rule: rule.id,
      severity,
      new: isNew,
      blocking: isNew && isBlockingSeverity(severity, located, config),
      path,
      line: start.line,
      column: start.column,
      endLine: end.line,
      endColumn: end.column,
      message: diagnostic.message,
      help: diagnostic.help,
      subject: diagnostic.subject,
      skill: owner && isSkillFile(owner) ? owner.path : null,
      owner: owner?.path ?? null,
      fingerprint: `${identity} ${occurrence}`,
    };
    if (isEnforced(located, config)) finding.enforced = true;
    if (resolution) finding.resolution = resolution;
    if (isVerifiedFix(diagnostic.fix)) finding.fix = diagnostic.fix;
    candidates.push({ finding, coveredBy: diagnostic.coveredBy });
  }
  const findings = removeCoveredFindings(candidates);
  findings.sort((a, b) => compareText(a.path, b.path) || a.line - b.line || a.column - b.column);
  return { findings, ignored, notes: [...notes] };
}
