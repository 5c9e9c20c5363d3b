// Loads the effective policy and each revision's reviewed files from snapshots.
import { memoize, removeDuplicates } from '../core/collections.ts';
import type { DiscoveredFile } from '../hosts/discovered-file.ts';
import type { ReviewedFile, Revision } from '../hosts/revision.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { Tree } from '../snapshot/tree.ts';
import { type DiscoveredTree, discoverReviewedFiles, loadRevisions } from '../artifacts/load.ts';
import { loadMemoryImports } from '../artifacts/memory-imports.ts';
import { PathSelection } from '../artifacts/selection.ts';
import { listLockPaths } from '../artifacts/sources/lock-paths.ts';
import { RULES } from '../rules/index.ts';
import { createDirectChangePredicate } from './diff/changed-files.ts';
import { type Pair, pairFiles } from './diff/pairing.ts';
import { diffTrees, type RevisionPair } from './diff/revisions.ts';
import type { Config } from '../config/config.ts';
import {
  createExclusions,
  type Exclusions,
  type FilePredicate,
  isPathExcluded,
  listUnusedGlobNotes,
  matchesAnyGlob,
} from '../config/exclusion.ts';
import { loadPolicy, type PolicySource } from '../config/load-policy.ts';
import type { LintOptions } from './lint/lint-artifacts.ts';
import type { ReviewScope } from './report/build.ts';

/** The parts of the report that the caller uses, so that the others are not computed. No option affects the verdict. */
export interface ReportRequirements extends Pick<LintOptions, 'shouldSkipUnchangedMedia'> {
  /**
   * Suggestions and fixes are computed only while the finding count is at most this value. A negative value disables
   * them.
   */
  maxFindingsWithSuggestions?: number | undefined;
  /**
   * With a base, compute listing statistics and pre-existing listing findings only if the change may alter a listing.
   */
  onlyChangedListings?: boolean | undefined;
  /** Without a base, omit `listings`, and the entries of `skills` and `files` that have no `unreviewed` content. */
  onlyFindings?: boolean | undefined;
  /** The number of files reviewed per batch. Smaller batches use less memory but need more read round trips. */
  batchSize?: number | undefined;
}

export interface CheckOptions extends PolicySource {
  /** `all` reports every file as if there were no base, but still reads the policy from the base. */
  scope?: 'changed' | 'all' | undefined;
  /**
   * Paths relative to the repository root. Only files at or under these paths, and skills that contain them, are
   * reported.
   */
  paths?: readonly string[] | undefined;
  requirements?: ReportRequirements | undefined;
}

export interface DiscoveredRepository extends ReviewScope, Exclusions {
  /** The head's result, followed by those of the merge base and the tip if they are compared. */
  discoveryResults: DiscoveredTree[];
  selection: PathSelection | undefined;
  /** Set whenever there is a base, even if the revisions are not compared. */
  mergeBase: Snapshot | undefined;
}

export interface LoadedFiles {
  head: Revision;
  /** Undefined if there is no comparison. */
  revisions: RevisionPair | undefined;
  /** The selected files. Without a comparison, no pair has a `base`. */
  pairs: Pair<ReviewedFile>[];
  /** The lock files of any revision that are not excluded, in descending priority. */
  lockPaths: string[];
  /** Whether a file that is no reviewed file is selected and not excluded. */
  isPathIncluded: (path: string) => boolean;
}

export interface LoadedRepository extends LoadedFiles, ReviewScope, Pick<DiscoveredRepository, 'mergeBase'> {
  /**
   * The files including those that only the repository's config excludes. Set only if such files exist and a policy
   * enforces a rule.
   */
  policyScopeFiles: LoadedFiles | undefined;
  /** The entries of `options.paths` that match no reviewed file, changed or not. */
  unmatchedPaths: string[];
}

/** Returns the snapshots to load, head first. Omits the tip if it is the merge base. */
function listRequiredSnapshots({ head, base, scope }: CheckOptions): Snapshot[] {
  if (!base || scope === 'all') return [head];
  return base.tip === base.mergeBase ? [head, base.mergeBase] : [head, base.mergeBase, base.tip];
}

/** Returns the `sharedLayout` of each revision. Trees with the same layout have the same `discoveredFiles` array. */
function listSharedLayouts(discoveryResults: readonly DiscoveredTree[]): Revision['sharedLayout'][] {
  const hasHeadLayout = discoveryResults.map(
    ({ discoveredFiles }) => discoveredFiles === discoveryResults[0]?.discoveredFiles,
  );
  const layout = hasHeadLayout.includes(true, 1) ? {} : undefined;
  return hasHeadLayout.map((isShared) => (isShared ? layout : undefined));
}

async function loadFiles(
  { discoveryResults, selection }: DiscoveredRepository,
  shouldSkip: FilePredicate,
  config: Config,
): Promise<LoadedFiles> {
  const { projectCode } = config;
  const loadedRevisions = await loadRevisions(
    discoveryResults.map(({ tree, discoveredFiles }) => ({
      tree,
      discoveredFiles: discoveredFiles.filter((discoveredFile) => !shouldSkip(discoveredFile)),
    })),
  );
  const revisions = await loadMemoryImports(loadedRevisions, (discoveredFile) => !shouldSkip(discoveredFile));
  const isProjectCode = (path: string): boolean => matchesAnyGlob(projectCode, path);
  const sharedLayouts = listSharedLayouts(discoveryResults);
  const [head, mergeBase, tip = mergeBase] = revisions.map((revision, index) => ({
    ...revision,
    sharedLayout: sharedLayouts[index],
    ...(projectCode.length > 0 && { isProjectCode }),
  }));
  if (!head) throw new Error('The head was not loaded.');

  const allPairs = mergeBase ? pairFiles(mergeBase, head) : head.files.map((file) => ({ base: undefined, head: file }));
  const isSelected = (file: ReviewedFile | undefined, revision: Revision | undefined): boolean =>
    Boolean(file && revision && selection?.selectFile(file, revision.tree));
  const pairs = selection
    ? allPairs.filter((pair) => isSelected(pair.head, head) || isSelected(pair.base, mergeBase))
    : allPairs;
  const lockPaths = removeDuplicates(discoveryResults.flatMap(({ tree }) => listLockPaths(tree))).filter(
    (path) => !isPathExcluded(path, config),
  );
  const isPathIncluded = (path: string): boolean =>
    !isPathExcluded(path, config) && (selection?.selectPaths([path]) ?? true);
  // This records that the selected lock files are matched paths.
  for (const path of lockPaths) selection?.selectPaths([path]);
  return { head, revisions: mergeBase && tip && { head, mergeBase, tip }, pairs, lockPaths, isPathIncluded };
}

/** Returns the paths of `excluded`. With `base`, returns only those that the change affects. */
function listExcludedPaths(excluded: readonly DiscoveredFile[], head: Tree, base: Tree | undefined): string[] {
  const affectedFiles =
    base && excluded.length > 0 ? excluded.filter(createDirectChangePredicate(head, diffTrees(base, head))) : excluded;
  return removeDuplicates(affectedFiles.map(({ path }) => path));
}

/** Loads the policy and discovers the files of each revision. Reads no reviewed file other than plugin manifests. */
export async function discoverRepository(options: CheckOptions): Promise<DiscoveredRepository> {
  const loadTree = memoize((snapshot: Snapshot) => Tree.fromSnapshot(snapshot));
  const [policy] = await Promise.all([
    loadPolicy(options, RULES, loadTree),
    ...listRequiredSnapshots(options).map(loadTree),
  ]);
  const { config } = policy;
  // If the base config is unreadable, compare revisions to distinguish a config fix from a change that must block.
  const trees = await Promise.all(
    listRequiredSnapshots(policy.isBaseConfigUnreadable ? { ...options, scope: 'changed' } : options).map(loadTree),
  );

  const selection = options.paths && new PathSelection(options.paths);
  const selectionMatchers = selection ? [(path: string) => selection.includesSkillFile(path)] : [];
  const discoveryResults = await discoverReviewedFiles(trees, [
    ...config.include,
    ...(config.enforced?.config.include ?? []),
    ...selectionMatchers,
  ]);
  const discoveredFiles = discoveryResults[0]?.discoveredFiles ?? [];
  const exclusions = createExclusions(discoveryResults, config);
  const [headTree, baseTree] = trees;
  if (!headTree) throw new Error('The head was not loaded.');
  const lockPaths = listLockPaths(headTree);
  const isLockChanged = (path: string): boolean =>
    !baseTree || baseTree.findObjectId(path) !== headTree.findObjectId(path);
  const isFullScan = !baseTree && (options.paths?.includes('') ?? true);
  return {
    discoveryResults,
    selection,
    mergeBase: options.base?.mergeBase,
    ...exclusions,
    policy: isFullScan
      ? { ...policy, notes: [...policy.notes, ...listUnusedGlobNotes(discoveredFiles, lockPaths, config)] }
      : policy,
    isFullScan,
    excluded: [
      ...listExcludedPaths(discoveredFiles.filter(exclusions.isExcluded), headTree, baseTree),
      ...lockPaths.filter((path) => isPathExcluded(path, config) && isLockChanged(path)),
    ],
  };
}

/** Reads the files of a discovered repository. */
export async function loadRepository(discovered: DiscoveredRepository): Promise<LoadedRepository> {
  const { isExcluded, isPolicyExcluded, selection, policy, isFullScan, excluded, mergeBase } = discovered;
  const [files, policyScopeFiles] = await Promise.all([
    loadFiles(discovered, isExcluded, policy.config),
    isPolicyExcluded && loadFiles(discovered, isPolicyExcluded, policy.config.enforced?.config ?? policy.config),
  ]);
  const unmatchedPaths = selection?.listUnmatchedPaths() ?? [];
  return { ...files, policyScopeFiles, policy, isFullScan, excluded, unmatchedPaths, mergeBase };
}
