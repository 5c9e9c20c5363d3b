import { PRICES_AS_OF } from '../../core/facts/prices.ts';
import { joinPath } from '../../core/text/paths.ts';
import { compareText } from '../../core/text/strings.ts';
import { estimateListingTokens, type Listing } from '../../hosts/claude-code/listing.ts';
import { isSkillFile, type ReviewedFile } from '../../hosts/revision.ts';
import { RULES } from '../../rules/index.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { toFindings } from '../lint/findings.ts';
import { listUnusedIgnoreNotes } from '../lint/ignore.ts';
import type { LoadedPolicy } from '../../config/load-policy.ts';
import type { LocatedDiagnostic } from '../lint/located-diagnostic.ts';
import { getRuleSeverity } from '../lint/policy.ts';
import type { ListingReport, Report } from './report.ts';
import { getTokenPrice } from './skill.ts';

export type InputOwner = Pick<Artifact, 'path' | 'inputs' | 'dependencies'>;

/** The results of a run, before the config is applied. */
export interface Review extends Pick<
  Report,
  'compared' | 'skills' | 'files' | 'permissionChanges' | 'scriptChanges' | 'sources' | 'listings' | 'unresolved'
> {
  findings: LocatedDiagnostic[];
  /** The head inputs of each reported file, by path. */
  inputs: Map<string, InputOwner[]>;
}

/** The files that a run covered, and its policy. */
export interface ReviewScope {
  policy: LoadedPolicy;
  /** The paths that `exclude` matches. With a base, only those that the change affects. */
  excluded: string[];
  /** True if every file of the repository is reported, so a config entry that matches none is unused. */
  isFullScan: boolean;
}

export function buildReport(review: Review, { policy, excluded, isFullScan }: ReviewScope): Report {
  const { config } = policy;
  const { findings, ignored, notes } = toFindings(review.findings, config);
  const disabledRules = RULES.filter(
    (rule) => config.rules[rule.id] === 'off' && getRuleSeverity(rule, config) === 'off',
  );
  return {
    version: 1,
    verdict: findings.some(({ blocking }) => blocking) ? 'fail' : 'pass',
    compared: review.compared,
    skills: review.skills.toSorted((a, b) => compareText(a.path, b.path)),
    files: review.files.toSorted((a, b) => compareText(a.path, b.path)),
    permissionChanges: review.permissionChanges,
    scriptChanges: review.scriptChanges,
    unresolved: review.unresolved.toSorted(
      (a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.owner, b.owner),
    ),
    sources: review.sources,
    findings,
    ignored: ignored.length,
    coverage: {
      ...policy.coverage,
      excluded,
      projectCode: config.projectCode.map(({ glob }) => glob),
      ignored,
      rulesOff: disabledRules.map(({ id }) => id),
    },
    listings: review.listings,
    pricing: {
      model: config.model,
      price: getTokenPrice(config),
      asOf: config.price === undefined ? PRICES_AS_OF : null,
    },
    notes: [...policy.notes, ...notes, ...(isFullScan ? listUnusedIgnoreNotes(review.findings, config) : [])],
  };
}

/** One file can yield several artifacts. */
export const groupInputsByPath = (artifacts: readonly InputOwner[]): Review['inputs'] =>
  Map.groupBy(artifacts, ({ path }) => path);

/** Builds a report for each listing that loads, or previously loaded, one of `files`. */
export function buildListingReports(
  files: readonly ReviewedFile[],
  head: ReadonlyMap<string, Listing>,
  base?: ReadonlyMap<string, Listing>,
): ListingReport[] {
  const activeLoadPaths = files
    .filter(isSkillFile)
    .flatMap(({ loadPaths }) => loadPaths.filter(({ placement }) => placement === 'loaded'));
  const projects = new Set(activeLoadPaths.map(({ project }) => project));
  return [...head.values()]
    .filter(({ project }) => projects.has(project))
    .map((listing) => ({
      folder: joinPath(listing.project, '.claude'),
      budget: listing.budget,
      used: listing.used,
      baseUsed: base ? (base.get(listing.project)?.used ?? 0) : null,
      tokens: estimateListingTokens(listing),
      dropped: listing.dropped.map(({ loadPath }) => loadPath.name),
    }));
}
