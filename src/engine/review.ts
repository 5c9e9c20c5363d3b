// Reviews the loaded files, either as a change or as a single revision.
import type { Config } from '../config/config.ts';
import { removeDuplicatesBy } from '../core/collections.ts';
import { buildListings, type Listing } from '../hosts/claude-code/listing.ts';
import { isSkillFile, type ReviewedFile, type Revision } from '../hosts/revision.ts';
import { unreviewableContent } from '../rules/permissions/unreviewable-content.ts';
import { isSkill } from '../artifacts/artifact.ts';
import { buildArtifacts } from '../artifacts/build.ts';
import { lintBundledSecrets } from './bundled-secrets.ts';
import { collectChangedPairs } from './diff/changed-files.ts';
import { type ArtifactComparison, compareArtifacts } from './diff/compare.ts';
import { buildListingComparison, compareListings } from './diff/listings.ts';
import type { Pair } from './diff/pairing.ts';
import type { RevisionPair } from './diff/revisions.ts';
import { lintArtifacts, type LintOptions, type LintedArtifact } from './lint/lint-artifacts.ts';
import { lintListings, locateListingDiagnostic } from './lint/listings.ts';
import type { LocatedDiagnostic } from './lint/located-diagnostic.ts';
import { isEnforced } from './lint/policy.ts';
import type { LoadedFiles, LoadedRepository, ReportRequirements } from './load-repository.ts';
import { buildListingReports, groupInputsByPath, type InputOwner, type Review } from './report/build.ts';
import { buildChangedFileReport, buildFileReport } from './report/file.ts';
import type { FileReport, SkillReport } from './report/report.ts';
import { listComparedUnresolvedReports, listUnresolvedReports } from './report/unresolved.ts';
import { buildChangedSkillReport, buildSkillReport } from './report/skill.ts';
import { reviewSources } from './sources/review-sources.ts';
import { listPluginCandidates } from './script-changes/candidates.ts';

/** Everything that the stages of one review share. */
export interface ReviewContext extends LintOptions, ReportRequirements {
  /** Without a base, restricts the review to the files at these paths. Their findings are those of a full review. */
  ownerPaths?: ReadonlySet<string> | undefined;
}

/** Reviews `selectedFiles` of one `revision`, without a base. */
async function reviewRevision(
  selectedFiles: ReviewedFile[],
  revision: Revision,
  context: ReviewContext,
): Promise<Review> {
  const { config, ownerPaths, onlyFindings, batchSize = selectedFiles.length } = context;
  const files = ownerPaths ? selectedFiles.filter(({ path }) => ownerPaths.has(path)) : selectedFiles;
  // A listing's findings are located in its skills, so a review of other files needs no listing.
  const listings = ownerPaths && !files.some(isSkillFile) ? new Map<string, Listing>() : buildListings(revision);
  const review: Review = {
    compared: false,
    skills: [],
    files: [],
    permissionChanges: [],
    sources: [],
    scriptChanges: [],
    findings: [],
    listings: onlyFindings || ownerPaths ? [] : buildListingReports(files, listings),
    unresolved: [],
    inputs: new Map(),
  };
  const inputs: InputOwner[] = [];
  for (let start = 0; start < files.length; start += batchSize) {
    const artifacts = await buildArtifacts(files.slice(start, start + batchSize), revision);
    for (const artifact of (await lintArtifacts([[revision, artifacts]], context)).values()) {
      review.findings.push(...artifact.findings);
      inputs.push({ path: artifact.path, inputs: artifact.inputs, dependencies: artifact.dependencies });
      review.unresolved.push(...listUnresolvedReports(artifact));
      if (onlyFindings && !artifact.findings.some(({ rule }) => rule === unreviewableContent)) continue;
      if (isSkill(artifact)) review.skills.push(buildSkillReport(artifact, { config, listings }));
      else review.files.push(buildFileReport(artifact));
    }
  }
  const reportedFiles = new Set(selectedFiles);
  for (const listingDiagnostic of lintListings(listings, config)) {
    const owner = listingDiagnostic.diagnostic.files.find((file) => reportedFiles.has(file));
    if (!owner || ownerPaths?.has(owner.path) === false) continue;
    review.findings.push(...locateListingDiagnostic(listingDiagnostic, reportedFiles));
  }
  review.inputs = groupInputsByPath(inputs);
  return review;
}

const filterPair = <T extends LintedArtifact>(
  { base, head }: Pair<LintedArtifact>,
  isIncluded: (artifact: LintedArtifact) => artifact is T,
): Pair<T> => ({
  base: base && isIncluded(base) ? base : undefined,
  head: head && isIncluded(head) ? head : undefined,
});

/** Reviews the differences between the base and head of each of `pairs`. */
async function reviewChange(
  pairs: Pair<ReviewedFile>[],
  revisions: RevisionPair,
  context: ReviewContext,
): Promise<Review> {
  const { config } = context;
  const { changedPairs, resolvedArtifacts } = await collectChangedPairs(pairs, revisions);
  const pluginCandidates = listPluginCandidates(pairs, revisions);
  const { comparisons, scriptChanges } = await compareArtifacts(changedPairs, pluginCandidates, revisions, context);
  const listingComparison = buildListingComparison(changedPairs, revisions, context.onlyChangedListings);
  const { baseListings, listings } = listingComparison;

  const skills: SkillReport[] = [];
  const files: FileReport[] = [];
  const reportedComparisons: ArtifactComparison[] = [];
  for (const comparison of comparisons) {
    const skill = buildChangedSkillReport(
      filterPair(comparison, (artifact) => isSkill(artifact)),
      comparison,
      {
        config,
        listings,
        baseListings,
      },
    );
    const file = buildChangedFileReport(
      filterPair(comparison, (artifact) => !isSkill(artifact)),
      comparison,
    );
    if (skill) skills.push(skill);
    if (file) files.push(file);
    if (skill ?? file) reportedComparisons.push(comparison);
  }

  const headArtifacts = reportedComparisons.flatMap(({ head }) => head ?? []);
  const latestFiles = reportedComparisons.flatMap(({ base, head }) => (head ?? base)?.file ?? []);
  return {
    compared: true,
    sources: [],
    skills,
    files,
    permissionChanges: reportedComparisons.flatMap((comparison) => comparison.permissionChanges),
    scriptChanges,
    findings: [
      ...reportedComparisons.flatMap(({ findings }) => findings),
      ...compareListings(listingComparison, new Set(headArtifacts.map(({ file }) => file)), config),
    ],
    listings: listingComparison.isComplete ? buildListingReports(latestFiles, listings, baseListings) : [],
    unresolved: listComparedUnresolvedReports(resolvedArtifacts, changedPairs, scriptChanges),
    inputs: groupInputsByPath(headArtifacts),
  };
}

async function reviewFiles(files: LoadedFiles, context: ReviewContext): Promise<Review> {
  const { head, revisions, pairs } = files;
  const listHeadFiles = (): ReviewedFile[] => pairs.flatMap((pair) => pair.head ?? []);
  const review = await (revisions
    ? reviewChange(pairs, revisions, context)
    : reviewRevision(listHeadFiles(), head, context));
  // An incremental review does not read every file of a plugin again.
  if (!context.ownerPaths) review.findings.push(...(await lintBundledSecrets(review, files)));
  return reviewSources(review, files, context);
}

const getDiagnosticIdentity = ({ rule, owner, path, diagnostic }: LocatedDiagnostic): string =>
  `${rule.id} ${owner?.path ?? path} ${diagnostic.subject}`;

/** Adds the enforced findings of `policyReview`, and the reports of their files, to `repositoryReview`. */
function mergeEnforcedFindings(repositoryReview: Review, policyReview: Review, config: Config): Review {
  const reportedIdentities = new Set(repositoryReview.findings.map(getDiagnosticIdentity));
  const newIdentities = new Set(repositoryReview.findings.filter(({ isNew }) => isNew).map(getDiagnosticIdentity));
  const findings = policyReview.findings.filter(
    (located) =>
      isEnforced(located, config) &&
      !(located.isNew ? newIdentities : reportedIdentities).has(getDiagnosticIdentity(located)),
  );
  const paths = new Set(findings.map(({ owner }) => owner?.path));
  const enforcedInputs = [...policyReview.inputs].filter(([path]) => paths.has(path));
  for (const { path } of [...repositoryReview.skills, ...repositoryReview.files]) paths.delete(path);
  const isAdded = ({ path }: { path: string }): boolean => paths.has(path);
  return {
    ...repositoryReview,
    findings: [...repositoryReview.findings, ...findings],
    skills: [...repositoryReview.skills, ...policyReview.skills.filter(isAdded)],
    files: [...repositoryReview.files, ...policyReview.files.filter(isAdded)],
    permissionChanges: [...repositoryReview.permissionChanges, ...policyReview.permissionChanges.filter(isAdded)],
    scriptChanges: removeDuplicatesBy(
      [...repositoryReview.scriptChanges, ...policyReview.scriptChanges.filter(({ owner }) => paths.has(owner))],
      ({ path, task }) => `${path}#${task}`,
    ),
    inputs: new Map([...policyReview.inputs, ...repositoryReview.inputs, ...enforcedInputs]),
  };
}

/**
 * Reviews `repository`. Files that only the repository's config excludes are reviewed in a second pass, so that they
 * cannot affect other findings.
 */
export async function reviewRepository(repository: LoadedRepository, context: ReviewContext): Promise<Review> {
  const repositoryReview = await reviewFiles(repository, context);
  if (!repository.policyScopeFiles) return repositoryReview;
  return mergeEnforcedFindings(
    repositoryReview,
    await reviewFiles(repository.policyScopeFiles, context),
    context.config,
  );
}
