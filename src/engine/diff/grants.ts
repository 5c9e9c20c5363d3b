// Computes the grants that a change adds or removes, by coverage rather than by text.
import { memoizeInSession } from '../../core/cache.ts';
import { memoize, removeDuplicates, removeDuplicatesBy } from '../../core/collections.ts';
import { coversGrant, doGrantsOverlap, isNoOpGrant } from '../../grants/coverage.ts';
import { type Grant, parseGrant } from '../../grants/grant.ts';
import { GrantIndex } from '../../grants/grant-index.ts';
import { getActiveCapabilities, getDeclaredCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import { isSkillKind, type LoadPath } from '../../hosts/discovered-file.ts';
import { expandSkillDirectory } from '../../hosts/claude-code/extractors/injected-commands.ts';
import { findCorrespondingFile, isSkillFile, listSessionSettings, type Revision } from '../../hosts/revision.ts';
import { getRiskLevel } from '../../shell/risk.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { parseArtifact } from '../../artifacts/build.ts';
import type { Pair } from './pairing.ts';
import type { RevisionPair } from './revisions.ts';

/** A file's effective grants and denials. */
interface GrantSet {
  grants: Grant[];
  /** `disallowed-tools`, and the settings' deny and ask rules. */
  denials: readonly Grant[];
  /** For each denial in an ordered list of rules, the grants that take precedence over it. */
  exceptions: Map<Grant, readonly Grant[]>;
}

/**
 * How much of a grant another revision does not allow. `partly` means that revision has the grant, but with an
 * exception.
 */
export type GrantExpansion = 'wholly' | 'partly' | 'not';

export interface GrantDiff {
  getExpansion(grant: Grant): GrantExpansion;
  addedGrants: GrantCapability[];
  removedGrants: GrantCapability[];
}

const NO_GRANTS: readonly Grant[] = [];

/** Every skill of a project has the same list of settings rules, which is indexed once. */
const getGrantIndex = memoizeInSession((grants: readonly Grant[]) => new GrantIndex(grants));

/** Returns a function that lists the members of `grants` that another list covers. */
const createIntersector = memoizeInSession((grants: readonly Grant[]) =>
  memoize((otherGrants: readonly Grant[]) => grants.filter((grant) => getGrantIndex(otherGrants).coversGrant(grant))),
);

/**
 * Returns the deny and ask rules that apply wherever a skill is loaded. A settings file has its own rules in
 * `restrictions`.
 */
function listSettingsDenials({ file }: Artifact, revision: Revision): readonly Grant[] {
  if (!isSkillFile(file)) return NO_GRANTS;
  const [firstSettings, ...remainingSettings] = listSessionSettings(file, revision);
  return remainingSettings.reduce<readonly Grant[]>(
    (denials, settings) => (settings ? createIntersector(denials)(settings.deny) : NO_GRANTS),
    firstSettings?.deny ?? NO_GRANTS,
  );
}

/** Returns the sorted keys of the settings' deny and ask rules that overlap a grant of `artifact`. */
export function listRelevantDenialKeys(artifact: Artifact, revision: Revision): string[] {
  const denials = getGrantIndex(listSettingsDenials(artifact, revision));
  const grants = getDeclaredCapabilities(artifact, 'grant');
  return removeDuplicates(grants.flatMap(({ grant }) => [...denials.generateOverlappingGrants(grant)]))
    .map(({ key }) => key)
    .sort();
}

/** Expands `${CLAUDE_SKILL_DIR}` in `grant` using `loadPath`, so that both forms of a path compare as equal. */
const expandSkillDirectoryInGrant = (grant: Grant, loadPath: LoadPath): Grant =>
  grant.scope.kind === 'commands' && (loadPath.host === 'claude-code' || isSkillKind(loadPath.kind))
    ? parseGrant(expandSkillDirectory(grant.rule, loadPath))
    : grant;

function buildGrantSet(artifact: Artifact | undefined, revision: Revision, loadPath: LoadPath): GrantSet {
  if (!artifact) return { grants: [], denials: [], exceptions: new Map() };
  const localDenials = artifact.restrictions.flatMap(({ grant }) => grant ?? []);
  const settingsDenials = listSettingsDenials(artifact, revision);
  return {
    grants: getActiveCapabilities(artifact, 'grant').map(({ grant }) => expandSkillDirectoryInGrant(grant, loadPath)),
    denials: localDenials.length > 0 ? [...localDenials, ...settingsDenials] : settingsDenials,
    exceptions: new Map(
      artifact.restrictions.flatMap(({ grant, exceptions }) => (grant && exceptions ? [[grant, exceptions]] : [])),
    ),
  };
}

/** Returns a predicate for coverage by `grants`, with a fast path for identical keys, the common case. */
function createCoveragePredicate(grants: readonly Grant[]): (grant: Grant) => boolean {
  const keys = new Set(grants.map(({ key }) => key));
  return (grant) => keys.has(grant.key) || getGrantIndex(grants).coversGrant(grant);
}

/** Returns a function that lists the members of `grants` that another list does not cover. */
const createSubtractor = memoizeInSession((grants: readonly Grant[]) =>
  memoize((otherGrants: readonly Grant[]) => {
    const isCovered = createCoveragePredicate(otherGrants);
    return grants.filter((grant) => !isCovered(grant));
  }),
);

const isException = (grant: Grant, denial: Grant, { exceptions }: GrantSet): boolean =>
  coversGrant(exceptions.get(denial) ?? [], grant);

/** Whether `grant` takes precedence over a denial in `candidate`, but did not over the same calls in `baseline`. */
function isNewException(grant: Grant, baseline: GrantSet, candidate: GrantSet): boolean {
  const { overridden = [], effective = [] } = Object.groupBy(candidate.exceptions.keys(), (denial) =>
    candidate.exceptions.get(denial)?.some(({ key }) => key === grant.key) ? 'overridden' : 'effective',
  );
  return (
    overridden.length > 0 &&
    baseline.denials.some(
      (denial) =>
        doGrantsOverlap(denial, grant) &&
        !isException(grant, denial, baseline) &&
        coversGrant(overridden, denial) &&
        !coversGrant(effective, denial),
    )
  );
}

/** Returns a function that classifies how far a grant of `candidate` exceeds what `baseline` allows. */
function createExpansionClassifier(baseline: GrantSet, candidate: GrantSet): (grant: Grant) => GrantExpansion {
  const isGranted = createCoveragePredicate(baseline.grants);
  return (grant) => {
    if (!isGranted(grant) || isNewException(grant, baseline, candidate)) return 'wholly';
    const removedDenials = createSubtractor(baseline.denials)(candidate.denials);
    const isEffectivelyRemoved = (denial: Grant): boolean => !isException(grant, denial, baseline);
    if (!removedDenials.some(isEffectivelyRemoved)) return 'not';
    const index = getGrantIndex(removedDenials);
    if (index.coversGrant(grant, isEffectivelyRemoved)) return 'wholly';
    return index.generateOverlappingGrants(grant).some(isEffectivelyRemoved) ? 'partly' : 'not';
  };
}

/** Returns the counterpart of `base` at the tip of the base branch. */
function findTipArtifact(base: Artifact, { tip }: RevisionPair): Artifact | undefined {
  const file = findCorrespondingFile(tip, base.file);
  return file && parseArtifact(file, tip);
}

/** Returns the keys of unchanged grants whose risk increased, such as `Skill(dep:*)` once it matches `deploy`. */
function collectRiskierGrantKeys({ base, head }: Pair<Artifact>): Set<string> {
  if (!base || !head) return new Set();
  const baseRiskLevels = new Map(
    getDeclaredCapabilities(base, 'grant').map(({ key, risk }) => [key, getRiskLevel(risk)]),
  );
  const riskierGrants = getDeclaredCapabilities(head, 'grant').filter(
    ({ key, risk }) => getRiskLevel(risk) > Math.max(baseRiskLevels.get(key) ?? Infinity, getRiskLevel('medium')),
  );
  return new Set(riskierGrants.map(({ grant }) => grant.key));
}

export function diffGrants({ base, head }: Pair<Artifact>, loadPath: LoadPath, revisions: RevisionPair): GrantDiff {
  const baseGrantSet = buildGrantSet(base, revisions.mergeBase, loadPath);
  const headGrantSet = buildGrantSet(head, revisions.head, loadPath);
  const classifyAgainstBase = createExpansionClassifier(baseGrantSet, headGrantSet);
  const classifyAgainstTip =
    revisions.tip === revisions.mergeBase
      ? classifyAgainstBase
      : createExpansionClassifier(
          buildGrantSet(base && findTipArtifact(base, revisions), revisions.tip, loadPath),
          headGrantSet,
        );
  const classifyAgainstHead = createExpansionClassifier(headGrantSet, baseGrantSet);

  // The author controls the merge base, so an added or moved grant must also be covered at the tip.
  const baseRules = new Set(base?.path === head?.path ? baseGrantSet.grants.map(({ rule }) => rule) : []);
  const riskierKeys = collectRiskierGrantKeys({ base, head });
  const getExpansion = memoize((declaredGrant: Grant): GrantExpansion => {
    if (riskierKeys.has(declaredGrant.key)) return 'wholly';
    const grant = expandSkillDirectoryInGrant(declaredGrant, loadPath);
    return !baseRules.has(grant.rule) && classifyAgainstTip(grant) === 'wholly' ? 'wholly' : classifyAgainstBase(grant);
  });
  const listEffectiveGrants = (artifact: Artifact | undefined): GrantCapability[] =>
    removeDuplicatesBy(artifact ? getActiveCapabilities(artifact, 'grant') : [], ({ key }) => key).filter(
      ({ grant }) => !isNoOpGrant(grant),
    );
  return {
    getExpansion,
    addedGrants: listEffectiveGrants(head).filter(({ grant }) => getExpansion(grant) !== 'not'),
    removedGrants: listEffectiveGrants(base).filter(
      ({ grant }) => classifyAgainstHead(expandSkillDirectoryInGrant(grant, loadPath)) !== 'not',
    ),
  };
}
