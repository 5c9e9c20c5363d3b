// Finds the reviewed files that a change affects. Only candidates are parsed.
import { isDeepStrictEqual } from 'node:util';
import { collectAncestorDirectories } from '../../core/text/paths.ts';
import type { ChangedScript } from '../../hosts/capability.ts';
import type { DiscoveredFile, LoadPath } from '../../hosts/discovered-file.ts';
import { getArtifactKind, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import type { Tree } from '../../snapshot/tree.ts';
import { type Artifact, getInputContents, isSkill } from '../../artifacts/artifact.ts';
import { buildArtifacts } from '../../artifacts/build.ts';
import { listSkillDirectory } from '../../artifacts/skill-directory.ts';
import { getInvalidPluginRoots, isCapabilityInactive } from './activation.ts';
import { selectAffectedFiles } from './affected-files.ts';
import { collectChangedConservativeInputs } from './conservative-inputs.ts';
import { listRelevantDenialKeys } from './grants.ts';
import type { Pair } from './pairing.ts';
import { diffTrees, haveSameSettings, type RevisionPair, type TreeDiff } from './revisions.ts';

const getManifestEntryKey = ({ entry }: LoadPath): string | undefined =>
  entry && JSON.stringify([entry.grants.map(({ rule }) => rule), entry.inline?.text]);

const isSameLoadPath = (baseLoadPath: LoadPath, headLoadPath: LoadPath | undefined): boolean =>
  baseLoadPath.path === headLoadPath?.path &&
  baseLoadPath.placement === headLoadPath.placement &&
  getManifestEntryKey(baseLoadPath) === getManifestEntryKey(headLoadPath);

const haveSameLoadPaths = (base: DiscoveredFile, head: DiscoveredFile): boolean =>
  base.loadPaths.length === head.loadPaths.length &&
  base.loadPaths.every((loadPath, index) => isSameLoadPath(loadPath, head.loadPaths[index]));

/** Returns a predicate that is true if `diff` contains a file or any file in its skill directory. */
export function createDirectChangePredicate(tree: Tree, diff: TreeDiff): (file: DiscoveredFile) => boolean {
  const symlinkAncestors = collectAncestorDirectories(tree.listSymlinks());
  const mayDirectoryDiffer = ({ directory }: LoadPath): boolean =>
    directory !== null && (diff.directories.has(directory) || symlinkAncestors.has(directory));
  return (file) => {
    if (diff.paths.has(file.path)) return !file.loadPaths[0].entry?.inline;
    if (!file.loadPaths.some(mayDirectoryDiffer)) return false;
    const { files, directories, unresolvedEntries } = listSkillDirectory(tree, file);
    if (getArtifactKind(file) === 'skill' && directories.some((directory) => diff.directories.has(directory))) {
      return true;
    }
    return [...files.values(), ...unresolvedEntries.map(({ path }) => path)].some((path) => diff.paths.has(path));
  };
}

/**
 * Serializes the behaviour of `artifact`. Two revisions of an unchanged file have equal signatures exactly when they
 * behave the same.
 */
function getBehaviorSignature(artifact: Artifact, revision: Revision, includeDenials: boolean): string {
  return JSON.stringify([
    artifact.capabilities.map((capability) => [
      capability.key,
      capability.isActive,
      capability.risk,
      isCapabilityInactive(capability, artifact, revision),
    ]),
    [...getInputContents(artifact, revision.tree)],
    artifact.restrictions.flatMap(({ allowedEntries }) => allowedEntries ?? []),
    includeDenials && listRelevantDenialKeys(artifact, revision),
    isSkill(artifact) ? artifact.availability : artifact.diagnostics.map(({ code, subject }) => [code, subject]),
    !isSkill(artifact) && artifact.listReleases?.(),
  ]);
}

async function buildArtifactPairs(
  pairs: Pair<ReviewedFile>[],
  { mergeBase, head }: RevisionPair,
): Promise<Pair<Artifact>[]> {
  const artifactLists = await Promise.all([
    buildArtifacts(
      pairs.flatMap((pair) => pair.base ?? []),
      mergeBase,
    ),
    buildArtifacts(
      pairs.flatMap((pair) => pair.head ?? []),
      head,
    ),
  ]);
  const artifactsByFile = new Map(artifactLists.flat().map((artifact) => [artifact.file, artifact]));
  return pairs.map((pair) => ({
    base: pair.base && artifactsByFile.get(pair.base),
    head: pair.head && artifactsByFile.get(pair.head),
  }));
}

export interface ChangedPair extends Pair<Artifact> {
  /** The conservative inputs of the head that the change adds, edits or removes. */
  conservativeScripts: ChangedScript[];
}

export interface ChangedPairs {
  /** The pairs that were added, removed, moved or edited, or whose capabilities or inputs differ. */
  changedPairs: ChangedPair[];
  /** Includes every head artifact that declares an automatic command, changed or not. */
  resolvedArtifacts: Artifact[];
}

export async function collectChangedPairs(pairs: Pair<ReviewedFile>[], revisions: RevisionPair): Promise<ChangedPairs> {
  const { mergeBase, head } = revisions;
  const diff = diffTrees(mergeBase.tree, head.tree);
  const [isChangedAtBase, isChangedAtHead] = [
    createDirectChangePredicate(mergeBase.tree, diff),
    createDirectChangePredicate(head.tree, diff),
  ];
  const isEdited = ({ base, head }: Pair<ReviewedFile>): boolean =>
    !base ||
    !head ||
    base.path !== head.path ||
    !haveSameLoadPaths(base, head) ||
    isChangedAtHead(head) ||
    isChangedAtBase(base);
  const editedPairs = new Set(pairs.filter(isEdited));

  const settingsDiffer = !haveSameSettings(revisions);
  const pluginsDiffer = !isDeepStrictEqual(getInvalidPluginRoots(mergeBase), getInvalidPluginRoots(head));
  const unchangedFiles = pairs.flatMap((pair) => (editedPairs.has(pair) ? [] : (pair.head ?? [])));
  const affectsAll = diff.hasSymlinkChanges || settingsDiffer || pluginsDiffer;
  // An edited manifest can make other files part of a plugin.
  const onlyEdits =
    diff.hasOnlyEdits && [...editedPairs].every(({ base, head }) => base && head && haveSameLoadPaths(base, head));
  const selection = affectsAll
    ? { affectedFiles: unchangedFiles, unaffectedArtifacts: [] }
    : await selectAffectedFiles(unchangedFiles, { ...diff, hasOnlyEdits: onlyEdits }, revisions);
  const affectedFiles = new Set(selection.affectedFiles);
  const candidates = pairs.filter((pair) => editedPairs.has(pair) || (pair.head && affectedFiles.has(pair.head)));

  const editedAtHead = new Set(Array.from(editedPairs, (pair) => pair.head));
  const artifactPairs = await buildArtifactPairs(candidates, revisions);
  const conservativeScripts = collectChangedConservativeInputs(artifactPairs, diff.paths, revisions);
  const changedPairs = artifactPairs.filter(
    ({ base, head: headArtifact }) =>
      !base ||
      !headArtifact ||
      editedAtHead.has(headArtifact.file) ||
      conservativeScripts.has(headArtifact) ||
      getBehaviorSignature(base, mergeBase, settingsDiffer) !==
        getBehaviorSignature(headArtifact, head, settingsDiffer),
  );
  return {
    changedPairs: changedPairs.map((pair) => ({
      ...pair,
      conservativeScripts: (pair.head && conservativeScripts.get(pair.head)) ?? [],
    })),
    resolvedArtifacts: [...artifactPairs.flatMap((pair) => pair.head ?? []), ...selection.unaffectedArtifacts],
  };
}
