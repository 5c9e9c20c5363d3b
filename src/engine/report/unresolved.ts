import type { Artifact } from '../../artifacts/artifact.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import type { LocatedReference } from '../../resolver/unresolved.ts';
import type { Pair } from '../diff/pairing.ts';
import { getDeclarationLine } from './capabilities.ts';
import type { ScriptChangeReport, UnresolvedReport } from './report.ts';

/** Selects the references that a change affects. */
type ReferencePredicate = (reference: LocatedReference) => boolean;

const getReferenceKey = ({ origin, location, text }: LocatedReference): string =>
  JSON.stringify([origin.key, location?.path, text]);

/** Lists each unresolved reference of `artifact` once, even if several of its commands reach it. */
export function listUnresolvedReports(
  artifact: Artifact,
  isAffected: ReferencePredicate = () => true,
): UnresolvedReport[] {
  const references = artifact.dependencies?.unresolved ?? [];
  const affectedReferences = new Set(references.filter(isAffected));
  const reports = [...new Set([...affectedReferences, ...references])].map((reference) => ({
    ...(reference.location ?? { path: artifact.path, line: getDeclarationLine(artifact, reference.origin.span) }),
    text: reference.text,
    reason: reference.reason,
    owner: artifact.path,
    affected: affectedReferences.has(reference),
  }));
  return removeDuplicatesBy(reports, ({ path, line, text }) => `${path}:${line} ${text}`);
}

/** Lists the references of all `artifacts` of the head. Those of an artifact outside `changedPairs` are not affected. */
export function listComparedUnresolvedReports(
  artifacts: readonly Artifact[],
  changedPairs: readonly Pair<Artifact>[],
  scriptChanges: readonly ScriptChangeReport[],
): UnresolvedReport[] {
  const basesByPath = new Map(changedPairs.map(({ base, head }) => [head?.path, base]));
  const editedPaths = new Set<string | undefined>(
    scriptChanges.flatMap(({ path, task }) => (task === null ? path : [])),
  );
  return artifacts.flatMap((artifact) => {
    const baseKeys = new Set(basesByPath.get(artifact.path)?.dependencies?.unresolved.map(getReferenceKey));
    return listUnresolvedReports(
      artifact,
      (reference) =>
        basesByPath.has(artifact.path) &&
        (!baseKeys.has(getReferenceKey(reference)) || editedPaths.has(reference.location?.path)),
    );
  });
}
