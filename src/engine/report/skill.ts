// Builds the report entry for one skill.
import type { Config } from '../../config/config.ts';
import { sumValues } from '../../core/collections.ts';
import { COMPACTION } from '../../core/facts/claude-code.ts';
import { PRICES } from '../../core/facts/prices.ts';
import { getDeclaredCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import {
  estimateEntryTokens,
  findListingEntry,
  formatListingEntry,
  type Listing,
} from '../../hosts/claude-code/listing.ts';
import { isLoaded } from '../../hosts/revision.ts';
import { findLargestSections } from '../../parsers/body-size.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { countAttachedTokens } from '../../artifacts/resources.ts';
import type { ArtifactComparison } from '../diff/compare.ts';
import { getChangeKind, type Pair } from '../diff/pairing.ts';
import type { LintedArtifact } from '../lint/lint-artifacts.ts';
import { buildCapabilitySummary, EMPTY_CAPABILITY_SUMMARY } from './capabilities.ts';
import { buildPortabilityReport } from './portability.ts';
import type { SkillReport, TokenCounts } from './report.ts';

export interface ReportContext {
  config: Config;
  listings: ReadonlyMap<string, Listing>;
}

export const getTokenPrice = ({ price, model }: Config): number => price ?? PRICES[model] ?? 0;

function countSkillTokens(artifact: LintedArtifact<SkillArtifact>, listings: ReportContext['listings']): TokenCounts {
  const { file, loadPath, availability, name, bodySize, resources } = artifact;
  // A skill for a plugin or another host is in no local listing, but its entry costs tokens wherever it is installed.
  const entry =
    loadPath.placement === 'elsewhere'
      ? formatListingEntry(file, availability, name)
      : findListingEntry(file, listings);
  return {
    listing: estimateEntryTokens(entry),
    body: bodySize.tokens,
    resources: sumValues(resources, ({ isBundled, isAttached, tokens }) => (isBundled && !isAttached ? tokens : 0)),
    attached: countAttachedTokens(resources),
  };
}

const buildGrantReport = ({ subject: rule, risk, reason, isActive }: GrantCapability): SkillReport['grants'][number] =>
  isActive ? { rule, risk, reason } : { rule, risk: 'none', reason: 'is revoked by `disallowed-tools`' };

const isInstallable = (file: SkillArtifact['file']): boolean =>
  !isLoaded(file) &&
  file.readError === undefined &&
  file.loadPaths.some(({ host, placement }) => host === 'claude-code' && placement === 'elsewhere');

/** Builds the report for one revision of a skill, with the comparison fields empty. */
export function buildSkillReport(
  artifact: LintedArtifact<SkillArtifact>,
  { config, listings }: ReportContext,
): SkillReport {
  const { path, name, kind, file, document, availability, bodySize } = artifact;

  const tokens = countSkillTokens(artifact, listings);
  const includesSections = artifact.suggestionOptions.detailed && bodySize.lines > config.maxBodyLines;
  return {
    path,
    name,
    kind,
    change: null,
    loaded: isLoaded(file),
    ...(isInstallable(file) && { installable: true }),
    ...buildPortabilityReport(artifact),
    listing: findListingEntry(file, listings),
    userInvocable: availability.isUserInvocable && !availability.isPathConditional,
    modelInvocable: availability.isModelInvocable,
    bodyLines: bodySize.lines,
    ...buildCapabilitySummary(artifact),
    grants: getDeclaredCapabilities(artifact, 'grant').map(buildGrantReport),
    commands: getDeclaredCapabilities(artifact, 'command').map(({ subject, allowed }) => ({
      command: subject,
      allowed,
    })),
    source: null,
    tokens,
    dollarsPer1000Uses: Math.round((tokens.body + tokens.attached) * getTokenPrice(config) * 10) / 10_000,
    compaction: {
      cutLine: bodySize.compactionLine,
      share: Math.min(bodySize.tokens, COMPACTION.tokensPerSkill) / COMPACTION.totalTokens,
    },
    heaviestSections: includesSections ? findLargestSections(document) : [],
    base: null,
    instructionsChangedUnder: [],
    addedScripts: [],
  };
}

/** Reports a removed skill as an empty skill at its base path. */
const buildRemovedSkillReport = ({ path, name, kind }: SkillArtifact): SkillReport => ({
  path,
  name,
  kind,
  change: 'removed',
  loaded: false,
  portable: kind === 'skill' ? true : null,
  portabilityGaps: [],
  portability: null,
  hosts: {},
  listing: null,
  userInvocable: false,
  modelInvocable: false,
  bodyLines: 0,
  ...EMPTY_CAPABILITY_SUMMARY,
  grants: [],
  commands: [],
  source: null,
  tokens: { listing: 0, body: 0, resources: 0, attached: 0 },
  dollarsPer1000Uses: 0,
  compaction: { cutLine: null, share: 0 },
  heaviestSections: [],
  base: null,
  instructionsChangedUnder: [],
  addedScripts: [],
});

function listAddedScripts({ base, head }: Pair<LintedArtifact>): string[] {
  const baseNames = new Set(base?.resources.map(({ name }) => name));
  const executableResources =
    head?.resources.filter(({ isBundled, isScript, opaque }) => isBundled && (isScript || opaque === 'executable')) ??
    [];
  return executableResources.map(({ name }) => name).filter((name) => !baseNames.has(name));
}

export function buildChangedSkillReport(
  { base, head }: Pair<LintedArtifact<SkillArtifact>>,
  { instructionsChangedUnder }: ArtifactComparison,
  context: ReportContext & { baseListings: ReportContext['listings'] },
): SkillReport | undefined {
  const baseSummary = base
    ? { path: base.path, bodyLines: base.bodySize.lines, tokens: countSkillTokens(base, context.baseListings) }
    : null;
  const report = head ? buildSkillReport(head, context) : base && buildRemovedSkillReport(base);
  return (
    report && {
      ...report,
      change: getChangeKind({ base, head }),
      base: baseSummary,
      instructionsChangedUnder,
      addedScripts: listAddedScripts({ base, head }),
    }
  );
}
