// Matches the paths of a change against the conservative inputs of automatic commands.
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { getDirname, isWithinDirectory } from '../../core/text/paths.ts';
import {
  type Capability,
  type ChangedScript,
  findInputContentId,
  formatInputName,
  getDeclaredCapabilities,
  type Input,
} from '../../hosts/capability.ts';
import { isUnanalyzedCode } from '../../hosts/discovered-file.ts';
import type { Revision } from '../../hosts/revision.ts';
import { createScriptCapability, type ResolvedDependencies } from '../../resolver/dependencies.ts';
import type { Pair } from './pairing.ts';
import type { RevisionPair } from './revisions.ts';

interface ConservativeMatch {
  input: Input;
  origin: Capability;
  unresolvedText: string | undefined;
}

/** Omits the files that are reviewed in their own right, such as a hooks file next to its scripts. */
export function omitReviewedPaths(paths: Iterable<string>, revisions: readonly Revision[]): string[] {
  const reviewedPaths = new Set(
    revisions.flatMap(({ files }) => files.filter((file) => !isUnanalyzedCode(file)).map(({ path }) => path)),
  );
  return [...paths].filter((path) => !reviewedPaths.has(path));
}

/** Returns the conservative inputs of `dependencies` that are at one of `paths`. */
export function matchConservativeInputs(
  dependencies: ResolvedDependencies | undefined,
  paths: readonly string[],
): ConservativeMatch[] {
  const matches: ConservativeMatch[] = [];
  for (const { origin, indirectInputs, findCause } of dependencies?.conservativeInputs ?? []) {
    const indirectInputsByPath = Map.groupBy(indirectInputs, ({ path }) => path);
    for (const path of paths) {
      const inputs = indirectInputsByPath.get(path);
      if (inputs) {
        for (const input of inputs) matches.push({ input, origin, unresolvedText: undefined });
        continue;
      }
      const cause = findCause(path);
      if (cause) matches.push({ input: { path }, origin, unresolvedText: cause.text });
    }
  }
  return matches;
}

const listResolvedPaths = (artifact: Artifact | undefined): string[] =>
  (artifact ? getDeclaredCapabilities(artifact, 'script') : []).flatMap(({ trigger, input }) =>
    trigger === 'automatic' && !input.part ? input.path : [],
  );

/** Whether `path` only moved along with the file that declares the command. */
function isMovedWithOwner(path: string, base: Artifact, head: Artifact, revisions: RevisionPair): boolean {
  const [baseDirectory, headDirectory] = [getDirname(base.path), getDirname(head.path)];
  if (baseDirectory === headDirectory) return false;
  if (isWithinDirectory(path, baseDirectory)) return revisions.head.tree.findObjectId(path) === undefined;
  const baseId = revisions.mergeBase.tree.findObjectId(baseDirectory + path.slice(headDirectory.length));
  return isWithinDirectory(path, headDirectory) && baseId === revisions.head.tree.findObjectId(path);
}

/** A new command has its own finding, whose approval covers its conservative inputs, so they are not listed. */
function diffConservativeInputs(
  base: Artifact,
  head: Artifact,
  paths: readonly string[],
  revisions: RevisionPair,
): ChangedScript[] {
  const [baseTree, headTree] = [revisions.mergeBase.tree, revisions.head.tree];
  const baseKeys = new Set(base.capabilities.map(({ key }) => key));
  const baseInputs = new Map(
    matchConservativeInputs(base.dependencies, paths).map(({ input }) => [formatInputName(input), input]),
  );
  return matchConservativeInputs(head.dependencies, paths).flatMap(({ input, origin, unresolvedText }) => {
    const baseInput = baseInputs.get(formatInputName(input));
    if ((!baseInput && !baseKeys.has(origin.key)) || isMovedWithOwner(input.path, base, head, revisions)) return [];
    const [baseId, headId] = [
      findInputContentId(baseInput ?? { path: input.path }, baseTree),
      findInputContentId(input, headTree),
    ];
    const becameExecutable = !input.part && headTree.isExecutable(input.path);
    if (baseId === headId && !becameExecutable) return [];
    const editKind = baseId === headId ? 'made-executable' : 'edited';
    const change = headId === undefined ? 'deleted' : baseId === undefined ? 'added' : editKind;
    return { ...createScriptCapability(input, origin, [origin.subject], revisions.head), change, unresolvedText };
  });
}

/**
 * Maps the head of each of `pairs` to its changed conservative inputs. A file is listed once, and only if no automatic
 * command has it as a resolved input.
 */
export function collectChangedConservativeInputs(
  pairs: readonly Pair<Artifact>[],
  changedPaths: Iterable<string>,
  revisions: RevisionPair,
): Map<Artifact, ChangedScript[]> {
  const scriptsByArtifact = new Map<Artifact, ChangedScript[]>();
  const owners = pairs.flatMap(({ base, head }) =>
    base && head?.dependencies?.conservativeInputs.length ? { base, head } : [],
  );
  if (owners.length === 0) return scriptsByArtifact;
  const isDeleted = (path: string): boolean => revisions.head.tree.findObjectId(path) === undefined;
  const listedNames = new Set(
    pairs.flatMap(({ base, head }) => [...listResolvedPaths(head), ...listResolvedPaths(base).filter(isDeleted)]),
  );
  const paths = omitReviewedPaths(changedPaths, [revisions.mergeBase, revisions.head]).filter(
    (path) => !listedNames.has(path),
  );
  // The hooks of the settings run in every session, so they are the more relevant cause.
  for (const { base, head } of owners.sort((a, b) => Number(isSkill(a.head)) - Number(isSkill(b.head)))) {
    const scripts = diffConservativeInputs(base, head, paths, revisions).filter(
      ({ subject }) => !listedNames.has(subject) && listedNames.add(subject),
    );
    if (scripts.length > 0) scriptsByArtifact.set(head, scripts);
  }
  return scriptsByArtifact;
}
