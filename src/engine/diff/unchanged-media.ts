// Selects the images and other media files that a comparison does not need to read.
import type { Artifact } from '../../artifacts/artifact.ts';
import { listResourceUsages } from '../../artifacts/resources.ts';
import { sumValues } from '../../core/collections.ts';
import { hasMediaExtension } from '../../parsers/file-types.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { LintOptions } from '../lint/lint-artifacts.ts';
import { hasWiderLoadScope } from './activation.ts';
import type { Pair } from './pairing.ts';
import type { RevisionPair } from './revisions.ts';

/** Returns the paths of the media files that `artifact` bundles but neither attaches nor runs, by name and content. */
function indexPassiveMedia(artifact: Artifact, tree: Tree): Map<string, string> {
  const paths = new Map<string, string>();
  for (const { name, path, isAttached, isExecuted } of listResourceUsages(artifact, tree)) {
    const { kind, id, executable } = tree.snapshot.entries.get(path) ?? {};
    if (kind !== 'file' || id === undefined || executable || isAttached || isExecuted) continue;
    if (hasMediaExtension(path)) paths.set(JSON.stringify([name, id]), path);
  }
  return paths;
}

/**
 * Returns, for each artifact of `pairs`, the paths of the media files that can have no new finding: both revisions
 * bundle the same content under the same name, and load the skill in the same way. Returns undefined unless
 * `shouldSkipUnchangedMedia` accepts their count.
 */
export function selectSkippedMedia(
  pairs: readonly Pair<Artifact>[],
  revisions: RevisionPair,
  { shouldSkipUnchangedMedia }: LintOptions,
): Map<Artifact, Set<string>> | undefined {
  if (!shouldSkipUnchangedMedia) return undefined;
  const pathsByArtifact = new Map<Artifact, Set<string>>();
  for (const { base, head } of pairs) {
    if (!base || !head || base.loadPath.placement !== head.loadPath.placement) continue;
    if (hasWiderLoadScope(base, head, revisions)) continue;
    const baseMedia = indexPassiveMedia(base, revisions.mergeBase.tree);
    const headMedia = indexPassiveMedia(head, revisions.head.tree);
    const selectSharedPaths = (media: Map<string, string>): Set<string> =>
      new Set([...media].flatMap(([key, path]) => (baseMedia.has(key) && headMedia.has(key) ? [path] : [])));
    pathsByArtifact.set(base, selectSharedPaths(baseMedia)).set(head, selectSharedPaths(headMedia));
  }
  const fileCount = sumValues(pairs, ({ head }) => (head && pathsByArtifact.get(head)?.size) ?? 0);
  return shouldSkipUnchangedMedia(fileCount) ? pathsByArtifact : undefined;
}
