import { memoize, removeDuplicates } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Input } from '../../hosts/capability.ts';
import { findFileLanguage } from '../../resolver/languages/source.ts';
import { readDistinctFiles, type Tree } from '../../snapshot/tree.ts';
import type { RevisionPair } from '../diff/revisions.ts';
import type { ScriptChangeReport } from '../report/report.ts';
import type { ScriptCandidate } from './candidates.ts';

const isShellFile = (path: string): boolean => findFileLanguage(path) === 'shell';

const listWholeFiles = (inputs: readonly (Input | undefined)[]): string[] =>
  inputs.flatMap((input) => (input && !input.part ? input.path : []));

/** Reads both revisions of `candidates` in one batch and compares them. Loads the analysers only if there is one. */
export async function loadScriptChanges(
  candidates: readonly ScriptCandidate[],
  revisions: RevisionPair,
): Promise<ScriptChangeReport[]> {
  if (candidates.length === 0) return [];
  const listShellFiles = memoize((paths: readonly string[]) => removeDuplicates(paths.filter(isShellFile)));
  const readCandidates = candidates.map((candidate) => {
    const maySourceFiles = (findFileLanguage(candidate.input.path) ?? 'shell') === 'shell';
    return { ...candidate, sourcedPaths: maySourceFiles ? listShellFiles(candidate.neighborPaths) : [] };
  });
  const sourcedPaths = removeDuplicates(readCandidates.map((candidate) => candidate.sourcedPaths)).flat();
  const createRequest = (tree: Tree, inputs: (Input | undefined)[]): [Tree, string[]] => [
    tree,
    [...listWholeFiles(inputs), ...sourcedPaths].filter((path) => tree.snapshot.entries.get(path)?.kind === 'file'),
  ];
  const [getContent, { describeScriptChanges }] = await Promise.all([
    readDistinctFiles(
      [
        createRequest(
          revisions.head.tree,
          candidates.map(({ input }) => input),
        ),
        createRequest(
          revisions.mergeBase.tree,
          candidates.map(({ baseInput }) => baseInput),
        ),
      ],
      LIMITS.comparedScriptBytes,
      (_, content) => content,
    ),
    import('./describe.ts'),
  ]);
  return describeScriptChanges(readCandidates, revisions, getContent);
}
