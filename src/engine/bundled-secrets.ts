// Reports credentials in files that are no resource of a reviewed file: the other files of a plugin, lock files, and
// conservative inputs.
import { createPluginLookup } from '../artifacts/plugin-directories.ts';
import { confirmSecrets, type Secret } from '../artifacts/secrets.ts';
import { LIMITS } from '../core/limits.ts';
import { scanSecretCandidates } from '../parsers/file-scan.ts';
import { hasMediaExtension, isBinary } from '../parsers/file-types.ts';
import { committedSecret, createSecretDiagnostic } from '../rules/content/committed-secret.ts';
import type { Tree } from '../snapshot/tree.ts';
import { matchConservativeInputs } from './diff/conservative-inputs.ts';
import { diffTrees } from './diff/revisions.ts';
import { type LocatedDiagnostic, locateDiagnostic } from './lint/located-diagnostic.ts';
import type { LoadedFiles } from './load-repository.ts';
import type { Review } from './report/build.ts';

/** With a base, returns only changed paths, including deleted ones, since a credential can move between files. */
function listBundledPaths(
  { head, revisions, pairs, lockPaths, isPathIncluded }: LoadedFiles,
  review: Review,
): string[] {
  const files = pairs.flatMap((pair) => pair.head ?? []);
  const findPlugin = createPluginLookup(files, head.tree);
  const owners = [...review.inputs.values()]
    .flat()
    .filter(({ dependencies }) => dependencies?.conservativeInputs.length);
  if (!findPlugin && lockPaths.length + owners.length === 0) return [];
  // A plugin's program is reviewed by its name, without its content.
  const scannedPaths = new Set(files.filter(({ bytes }) => bytes.length > 0).map(({ path }) => path));
  const paths = [
    ...(revisions ? diffTrees(revisions.mergeBase.tree, head.tree).paths : head.tree.snapshot.entries.keys()),
  ].filter((path) => !scannedPaths.has(path) && !hasMediaExtension(path));
  const conservativeInputs = owners.flatMap(({ dependencies }) => matchConservativeInputs(dependencies, paths));
  const otherPaths = new Set([...lockPaths, ...conservativeInputs.map(({ input }) => input.path)]);
  return paths.filter((path) => (otherPaths.has(path) || findPlugin?.(path) !== undefined) && isPathIncluded(path));
}

async function findSecrets(paths: readonly string[], { snapshot }: Tree): Promise<Secret[]> {
  const filePaths = paths.filter((path) => snapshot.entries.get(path)?.kind === 'file');
  const candidatesByPath = new Map<string, Secret[]>();
  await snapshot.read(filePaths, LIMITS.fileBytes, (path, content) => {
    if (typeof content === 'string' || isBinary(path, content)) return;
    candidatesByPath.set(
      path,
      scanSecretCandidates(content).map((candidate) => ({ ...candidate, path })),
    );
  });
  const candidates = filePaths.flatMap((path) => candidatesByPath.get(path) ?? []);
  return candidates.length > 0 ? confirmSecrets(candidates) : [];
}

/** Returns the `committed-secret` diagnostics that `review` lacks. */
export async function lintBundledSecrets(review: Review, files: LoadedFiles): Promise<LocatedDiagnostic[]> {
  const paths = listBundledPaths(files, review);
  if (paths.length === 0) return [];
  const [headSecrets, baseSecrets] = await Promise.all([
    findSecrets(paths, files.head.tree),
    files.revisions ? findSecrets(paths, files.revisions.mergeBase.tree) : [],
  ]);
  const baseContents = new Set(baseSecrets.map((secret) => createSecretDiagnostic(secret).content));
  const getKey = ({ path, diagnostic }: LocatedDiagnostic): string => `${path} ${diagnostic.subject}`;
  const reportedKeys = new Set(review.findings.map(getKey));
  return headSecrets
    .map(createSecretDiagnostic)
    .map((diagnostic) => ({
      ...locateDiagnostic({ rule: committedSecret, diagnostic }, null),
      isNew: !baseContents.has(diagnostic.content),
    }))
    .filter((located) => !reportedKeys.has(getKey(located)));
}
