// Compares each changed file with its revision at the merge base.
import { removeDuplicatesBy } from '../../core/collections.ts';
import type { Config } from '../../config/config.ts';
import { type ChangedScript, getActiveCapabilities, type Restriction } from '../../hosts/capability.ts';
import { resolveDependencies } from '../../resolver/dependencies.ts';
import { noLongerLoads } from '../../rules/loading/no-longer-loads.ts';
import { type Artifact, isSkill, type SkillArtifact } from '../../artifacts/artifact.ts';
import { lintArtifacts, type LintOptions, type LintedArtifact } from '../lint/lint-artifacts.ts';
import type { LocatedDiagnostic } from '../lint/located-diagnostic.ts';
import { getRuleSeverity } from '../lint/policy.ts';
import { lintChange } from '../lint/run-rules.ts';
import type { ScriptChangeReport } from '../report/report.ts';
import { listArtifactCandidates, type ScriptCandidate } from '../script-changes/candidates.ts';
import { listGrantedEdits } from '../script-changes/granted-edits.ts';
import { loadScriptChanges } from '../script-changes/load.ts';
import { findActivatedCapabilities, hasWiderLoadScope } from './activation.ts';
import { createIsNewPredicate } from './baseline.ts';
import type { ChangedPair } from './changed-files.ts';
import { diffGrants, type GrantDiff } from './grants.ts';
import { listRemovedGuards } from './guards.ts';
import { applyNarrowingEdits, findNarrowingEdits, type NarrowingEdit, toPermissionChange } from './narrowing-edits.ts';
import type { Pair } from './pairing.ts';
import {
  diffPermissions,
  listPermissionChanges,
  type PermissionChange,
  type PermissionDiff,
} from './permission-changes.ts';
import type { RevisionPair } from './revisions.ts';
import { listChangedScripts } from './scripts.ts';
import { selectSkippedMedia } from './unchanged-media.ts';

/** The lint results of one file in both revisions, and their differences. */
export interface ArtifactComparison extends Pair<LintedArtifact> {
  /** The head's diagnostics with `isNew` set, plus those of the change rules. */
  findings: LocatedDiagnostic[];
  permissionChanges: PermissionChange[];
  /** Critical grants that the base already had, if the change edits the skill's instructions. */
  instructionsChangedUnder: string[];
}

const LOAD_FAILURE_RULE_IDS = new Set(['misplaced-skill', 'misnamed-file', 'file-too-large', 'unreviewable-content']);

/**
 * True if a new diagnostic explains why a skill does not load. `broken-link` counts only for the skill's own unreadable
 * file.
 */
const isLoadFailureCause = ({ rule, path, owner, isNew }: LocatedDiagnostic): boolean =>
  isNew &&
  (LOAD_FAILURE_RULE_IDS.has(rule.id) ||
    (rule.id === 'broken-link' && owner?.path === path && owner.readError !== undefined));

function markNewDiagnostics(
  findings: LocatedDiagnostic[],
  baseFindings: LocatedDiagnostic[],
  grants: GrantDiff,
  config: Config,
): LocatedDiagnostic[] {
  const isNew = createIsNewPredicate(baseFindings, config);
  return findings.map((finding) => {
    const { grant } = finding.diagnostic;
    const expansion = grant ? grants.getExpansion(grant) : 'partly';
    return { ...finding, isNew: expansion === 'wholly' || (expansion === 'partly' && isNew(finding)) };
  });
}

/**
 * Appends an explanation to new `findings` that match `inactiveFindings` of the base, since their lines did not change.
 */
function annotateActivatedDiagnostics(
  findings: LocatedDiagnostic[],
  inactiveFindings: LocatedDiagnostic[],
  config: Config,
): LocatedDiagnostic[] {
  const isNew = createIsNewPredicate(inactiveFindings, config);
  return findings.map((finding) => {
    if (!finding.isNew || isNew(finding)) return finding;
    const message = `${finding.diagnostic.message} It was inactive on the base branch; this change activates it.`;
    return { ...finding, diagnostic: { ...finding.diagnostic, message } };
  });
}

/** If another diagnostic explains why a skill no longer loads, raises it to an error and drops `no-longer-loads`. */
function deduplicateLoadFailure(findings: LocatedDiagnostic[], config: Config): LocatedDiagnostic[] {
  const severity = getRuleSeverity(noLongerLoads, config);
  if (severity !== 'error') return findings;
  const loadFailure = findings.find(({ rule }) => rule === noLongerLoads);
  const cause = loadFailure && findings.find(isLoadFailureCause);
  if (!cause) return findings;
  return findings
    .filter((finding) => finding !== loadFailure)
    .map((finding) => (finding === cause ? { ...finding, severity } : finding));
}

function listCriticalGrantsWithEditedBody({ base, head }: Pair<Artifact>, { addedGrants }: GrantDiff): string[] {
  const getNormalizedBody = ({ document }: SkillArtifact): string => document.body.replaceAll('\r', '');
  if (!base || !head || !isSkill(base) || !isSkill(head) || getNormalizedBody(base) === getNormalizedBody(head)) {
    return [];
  }
  return getActiveCapabilities(head, 'grant')
    .filter((capability) => capability.risk === 'critical' && !addedGrants.includes(capability))
    .map(({ subject }) => subject);
}

/**
 * Returns the base's active capabilities and diagnostics. If the file's load scope widened, the base has no
 * capabilities.
 */
function getActiveBaseline(
  { base, head }: Pair<LintedArtifact>,
  revisions: RevisionPair,
): { base: Artifact | undefined; baseFindings: LocatedDiagnostic[] } {
  if (!base || !head) return { base, baseFindings: [] };
  const { findings } = base;
  if (hasWiderLoadScope(base, head, revisions)) {
    return { base: undefined, baseFindings: findings.filter(({ rule }) => rule.group !== 'permissions') };
  }
  const activatedKeys = new Set(findActivatedCapabilities(base, head, revisions).map(({ key }) => key));
  return {
    base: { ...base, capabilities: base.capabilities.filter(({ key }) => !activatedKeys.has(key)) },
    baseFindings: findings.filter(({ diagnostic }) => !activatedKeys.has(diagnostic.content ?? '')),
  };
}

/** Each of `removedGuards` replaces the entries of `diff` that have its key. */
function addRemovedGuards(diff: PermissionDiff, removedGuards: readonly Restriction[]): PermissionDiff {
  const isOtherEntry = ({ key }: { key: string }): boolean => removedGuards.every((guard) => guard.key !== key);
  return {
    ...diff,
    removedCapabilities: diff.removedCapabilities.filter(isOtherEntry),
    removedRestrictions: [...diff.removedRestrictions.filter(isOtherEntry), ...removedGuards],
  };
}

function compareArtifactPair(
  pair: Pair<LintedArtifact>,
  scripts: ChangedScript[],
  grantedEdits: readonly ChangedScript[],
  edits: readonly NarrowingEdit[],
  revisions: RevisionPair,
  config: Config,
): ArtifactComparison[] {
  const { head } = pair;
  const latestArtifact = head ?? pair.base;
  if (!latestArtifact) return [];
  const { base, baseFindings } = getActiveBaseline(pair, revisions);
  const grants = diffGrants({ base, head }, latestArtifact.loadPath, revisions);
  const diff = addRemovedGuards(diffPermissions({ base, head }, grants), listRemovedGuards(pair, revisions));
  const activeBaseFindings = new Set(baseFindings);
  const inactiveFindings = head
    ? (pair.base?.findings ?? []).filter((finding) => !activeBaseFindings.has(finding))
    : [];
  const findings = [
    ...annotateActivatedDiagnostics(
      markNewDiagnostics(pair.head?.findings ?? [], baseFindings, grants, config),
      inactiveFindings,
      config,
    ),
    ...lintChange(
      {
        base,
        head,
        addedCapabilities: diff.addedCapabilities,
        removedRestrictions: diff.removedRestrictions,
        changedScripts: [...scripts, ...grantedEdits],
      },
      latestArtifact,
    ),
  ];
  return [
    {
      ...pair,
      findings: deduplicateLoadFailure(findings, config),
      permissionChanges: [
        ...listPermissionChanges(latestArtifact, { base, head }, diff, scripts),
        ...edits
          .filter((edit) => !diff.addedCapabilities.includes(edit.head))
          .map((edit) => toPermissionChange(latestArtifact, edit)),
      ],
      instructionsChangedUnder: listCriticalGrantsWithEditedBody({ base, head }, grants),
    },
  ];
}

export async function compareArtifacts(
  pairs: ChangedPair[],
  pluginCandidates: ScriptCandidate[],
  revisions: RevisionPair,
  options: LintOptions,
): Promise<{ comparisons: ArtifactComparison[]; scriptChanges: ScriptChangeReport[] }> {
  const [baseArtifacts, headArtifacts] = [
    pairs.flatMap(({ base }) => base ?? []),
    pairs.flatMap(({ head }) => head ?? []),
  ];

  const [lintedArtifacts, { results: baseResolverResults }] = await Promise.all([
    lintArtifacts(
      [
        [revisions.head, headArtifacts],
        [revisions.mergeBase, baseArtifacts],
      ],
      options,
      selectSkippedMedia(pairs, revisions, options),
    ),
    resolveDependencies(headArtifacts, revisions.mergeBase),
  ]);
  const scriptsAtBase = new Map(headArtifacts.map((head, index) => [head, baseResolverResults[index]?.scripts]));
  const preparedPairs = pairs.map((pair) => {
    const [originalBase, head] = [pair.base, pair.head].map((artifact) => artifact && lintedArtifacts.get(artifact));
    const edits = originalBase && head ? findNarrowingEdits(originalBase, head, revisions) : [];
    const base = originalBase && head ? applyNarrowingEdits(originalBase, head, edits) : originalBase;
    const resolvedScripts = pair.head
      ? listChangedScripts({ base, head: pair.head }, scriptsAtBase.get(pair.head) ?? [], revisions)
      : [];
    const scripts = removeDuplicatesBy(
      [...resolvedScripts, ...pair.conservativeScripts],
      ({ subject, trigger }) => `${trigger} ${subject}`,
    );
    return { originalBase, base, head, edits, scripts };
  });
  const candidates = preparedPairs.flatMap(({ base, head, scripts }) =>
    head ? listArtifactCandidates({ base, head }, scripts, revisions) : [],
  );
  const scriptChanges = await loadScriptChanges([...candidates, ...pluginCandidates], revisions);
  const bundledChanges = new Map(
    scriptChanges.filter(({ trigger }) => trigger === 'bundled').map((change) => [change.path, change]),
  );
  const comparisons = preparedPairs.flatMap(({ originalBase, base, head, edits, scripts }) => {
    // The grants of a new skill have their own findings.
    const grantedEdits = base && head ? listGrantedEdits(head, bundledChanges, revisions.head) : [];
    return compareArtifactPair({ base, head }, scripts, grantedEdits, edits, revisions, options.config).map(
      (comparison) => ({
        ...comparison,
        base: originalBase,
      }),
    );
  });
  return { comparisons, scriptChanges };
}
