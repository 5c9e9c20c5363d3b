// Selects the content that an approval covers.
import { getInputContents } from '../artifacts/artifact.ts';
import { formatInputName, type Input } from '../hosts/capability.ts';
import type { Revision } from '../hosts/revision.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { matchConservativeInputs, omitReviewedPaths } from './diff/conservative-inputs.ts';
import { listChangedPaths } from './diff/revisions.ts';
import type { InputOwner } from './report/build.ts';

const DELETED_CONTENT = 'deleted';

/**
 * Returns the content identifier of each input of `owners`, by input name. A conservative input is included only if it
 * differs from `mergeBase`, so any later edit to one changes the result, and no unchanged one affects a digest.
 */
export function getApprovedContents(
  owners: readonly InputOwner[],
  head: Revision,
  mergeBase: Snapshot | undefined,
): Map<string, string> {
  const hasConservativeInputs = owners.some(({ dependencies }) => dependencies?.conservativeInputs.length);
  const changedPaths =
    mergeBase && hasConservativeInputs
      ? omitReviewedPaths(listChangedPaths(mergeBase, head.tree.snapshot), [head])
      : [];
  const conservativeInputs = owners.flatMap(({ dependencies }) =>
    matchConservativeInputs(dependencies, changedPaths).map(({ input }) => input),
  );
  const inputs = new Map([
    ...[...conservativeInputs, ...owners.flatMap(({ dependencies }) => dependencies?.applicationInputs ?? [])].map(
      (input): [string, Input] => [formatInputName(input), input],
    ),
    ...owners.flatMap((owner) => [...owner.inputs]),
  ]);
  const contents = getInputContents({ inputs }, head.tree);
  for (const { path } of conservativeInputs) {
    // The absence of a resolved input already shows in the digest, which would otherwise contain it.
    const isResolved = owners.some((owner) => owner.inputs.has(path));
    if (!isResolved && !head.tree.snapshot.entries.has(path)) contents.set(path, DELETED_CONTENT);
  }
  return contents;
}
