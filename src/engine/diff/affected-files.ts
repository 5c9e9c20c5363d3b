// Finds unchanged files that a change may affect indirectly, without parsing most skills.
import { type DependencyScope, SKILL_FEATURES } from '../../hosts/claude-code/extractors/skill.ts';
import { isSkillFile, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import { decodeFrontmatterText } from '../../parsers/header.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { NO_DEPENDENCIES, resolveDependencies } from '../../resolver/dependencies.ts';
import { parseArtifact } from '../../artifacts/build.ts';
import { matchConservativeInputs } from './conservative-inputs.ts';
import type { RevisionPair, TreeDiff } from './revisions.ts';

/** A YAML escape sequence, which could encode any keyword. */
const ESCAPE_SEQUENCE = /\\[xu\r\n]/i;

/** Returns a predicate that is true if a skill matches a marker of `scope`. */
function createMarkerPredicate(
  scope: DependencyScope,
  revisions: readonly Revision[],
): (file: ReviewedFile, frontmatter: string) => boolean {
  const markers = SKILL_FEATURES.flatMap((feature) => feature.markers).filter((marker) => marker.scope === scope);
  const alternatives = markers.flatMap(({ keywords = [], substrings = [] }) => [
    // A keyword that is followed by more prose is not a key or value.
    ...keywords.map((keyword) => `${RegExp.escape(keyword)}(?! *[a-z])`),
    ...substrings.map((substring) => RegExp.escape(substring)),
  ]);
  const pattern = new RegExp(alternatives.join('|'), 'i');
  return (file, frontmatter) =>
    pattern.test(frontmatter) || markers.some(({ matchesBody }) => matchesBody?.(file, revisions));
}

function createDependencyClassifier(
  diff: TreeDiff,
  { mergeBase, head }: RevisionPair,
): (file: ReviewedFile) => 'any' | 'scripts' | 'none' {
  const revisions = diff.hasOnlyEdits ? [head] : [mergeBase, head];
  const mayDependOnAnyFile = createMarkerPredicate('any', revisions);
  const mayRunScripts = createMarkerPredicate('scripts', revisions);
  return (file) => {
    if (!isSkillFile(file) || file.loadPaths.some(({ entry }) => entry !== undefined)) return 'any';
    const frontmatter = decodeFrontmatterText(file.bytes);
    if (ESCAPE_SEQUENCE.test(frontmatter) || mayDependOnAnyFile(file, frontmatter)) return 'any';
    return mayRunScripts(file, frontmatter) ? 'scripts' : 'none';
  };
}

export interface AffectedFiles {
  /** The files that must still be compared with the base. */
  affectedFiles: ReviewedFile[];
  /** The other files that may declare an automatic command, with their dependencies. */
  unaffectedArtifacts: Artifact[];
}

/** Selects the unchanged head `files` whose behaviour `diff` may change. */
export async function selectAffectedFiles(
  files: ReviewedFile[],
  diff: TreeDiff,
  revisions: RevisionPair,
): Promise<AffectedFiles> {
  const filesByScope = Map.groupBy(files, createDependencyClassifier(diff, revisions));
  const [unboundedFiles = [], scriptDependentFiles = []] = [filesByScope.get('any'), filesByScope.get('scripts')];
  const allFiles = { affectedFiles: [...unboundedFiles, ...scriptDependentFiles], unaffectedArtifacts: [] };
  if (!diff.hasOnlyEdits) return allFiles;
  // Both revisions have the same paths, so resolution is identical up to the first edited file.
  const artifacts = scriptDependentFiles.map((file) => parseArtifact(file, revisions.head));
  const { results, readPaths } = await resolveDependencies(artifacts, revisions.head);
  const paths = [...diff.paths];
  const mayRunChangedFile =
    paths.some((path) => readPaths.has(path)) ||
    results.some((dependencies) => matchConservativeInputs(dependencies, paths).length > 0);
  if (mayRunChangedFile) return allFiles;
  const unaffectedArtifacts = artifacts.map((artifact, index) => ({
    ...artifact,
    dependencies: results[index] ?? NO_DEPENDENCIES,
  }));
  return { affectedFiles: unboundedFiles, unaffectedArtifacts };
}
