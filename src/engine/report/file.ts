// Builds the report entry for a file that is not a skill.
import { estimateEntryTokens } from '../../hosts/claude-code/listing.ts';
import type { FileArtifact } from '../../artifacts/artifact.ts';
import type { ArtifactComparison } from '../diff/compare.ts';
import { getChangeKind, type Pair } from '../diff/pairing.ts';
import type { LintedArtifact } from '../lint/lint-artifacts.ts';
import { buildCapabilitySummary, EMPTY_CAPABILITY_SUMMARY } from './capabilities.ts';
import type { FileReport } from './report.ts';

/** Builds the report for one revision of a file, with the comparison fields null. */
export const buildFileReport = (artifact: LintedArtifact<FileArtifact>): FileReport => {
  const { path, kind, listing } = artifact;
  return {
    path,
    host: artifact.loadPath.host,
    kind,
    change: null,
    ...buildCapabilitySummary(artifact),
    listing,
    tokens: { listing: estimateEntryTokens(listing) },
    base: null,
  };
};

/** Returns undefined if the change alters no capability or listing entry and adds no finding. */
export function buildChangedFileReport(
  { base, head }: Pair<LintedArtifact<FileArtifact>>,
  { findings, permissionChanges }: ArtifactComparison,
): FileReport | undefined {
  const isSameEntry = (base?.listing ?? null) === (head?.listing ?? null);
  if (isSameEntry && permissionChanges.length === 0 && !findings.some(({ isNew }) => isNew)) return undefined;
  const baseReport = base && buildFileReport(base);
  const baseSummary = baseReport ? { path: baseReport.path, tokens: baseReport.tokens } : null;
  const change = getChangeKind({ base, head });
  if (head) return { ...buildFileReport(head), change, base: baseSummary };
  return (
    baseReport && {
      ...baseReport,
      ...EMPTY_CAPABILITY_SUMMARY,
      change,
      listing: null,
      tokens: { listing: 0 },
      base: baseSummary,
    }
  );
}
