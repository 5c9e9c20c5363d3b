// The report fields that skills and other files share.
import { removeDuplicatesBy } from '../../core/collections.ts';
import type { Span } from '../../core/text/lines.ts';
import { listEffectiveLoadPaths } from '../../hosts/discovered-file.ts';
import { findManifestLocation } from '../../hosts/claude-code/skill-file.ts';
import { unreviewableContent } from '../../rules/permissions/unreviewable-content.ts';
import { compareByRiskDescending } from '../../shell/risk.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import type { LintedArtifact } from '../lint/lint-artifacts.ts';
import type { CapabilityReport, FileReport } from './report.ts';

export function getDeclarationLine({ file, path, document }: Artifact, span: Span): number {
  const manifestLocation = findManifestLocation(file, span);
  if (!manifestLocation) return document.lines.getPosition(span.start).line;
  // A grant that a manifest declares for another file has no line in that file.
  return manifestLocation.path === path ? manifestLocation.position.line : 1;
}

/** Reports the active capabilities of `artifact`, highest risk first. */
function buildCapabilityReports(artifact: Artifact): CapabilityReport[] {
  const activeCapabilities = artifact.capabilities.filter(({ isActive, risk }) => isActive && risk !== 'none');
  return removeDuplicatesBy(activeCapabilities, ({ key }) => key)
    .map((capability): CapabilityReport => {
      const { kind, subject, risk, reason, trigger, span } = capability;
      const line = getDeclarationLine(artifact, span);
      return { kind, subject, risk, reason, trigger, line, via: capability.kind === 'script' ? capability.via : [] };
    })
    .sort(compareByRiskDescending);
}

export type CapabilitySummary = Pick<FileReport, 'risk' | 'capabilities' | 'unreviewed' | 'loadedFrom'>;

export const EMPTY_CAPABILITY_SUMMARY: CapabilitySummary = {
  risk: 'none',
  capabilities: [],
  unreviewed: [],
  loadedFrom: [],
};

export function buildCapabilitySummary(artifact: LintedArtifact): CapabilitySummary {
  const capabilities = buildCapabilityReports(artifact);
  const unreviewed = artifact.findings.filter(({ rule }) => rule === unreviewableContent).map(({ path }) => path);
  return {
    risk: unreviewed.length > 0 ? 'critical' : (capabilities[0]?.risk ?? 'none'),
    capabilities,
    unreviewed,
    loadedFrom: listEffectiveLoadPaths(artifact.file).map(({ path }) => path),
  };
}
