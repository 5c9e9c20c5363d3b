// Builds artifacts from reviewed files: parses them, extracts capabilities and resolves dependencies.
import { joinPath } from '../core/text/paths.ts';
import { type ExtractionResult, formatInputName, getDeclaredCapabilities, type Input } from '../hosts/capability.ts';
import { type DiscoveredFile, isSkillKind } from '../hosts/discovered-file.ts';
import { applySettingsEnvironment } from '../hosts/claude-code/extractors/command-environment.ts';
import { extractProjectFile } from '../hosts/extract.ts';
import { extractSkillCapabilities } from '../hosts/claude-code/extractors/skill.ts';
import { getDisplayName, type ReviewedFile, type Revision } from '../hosts/revision.ts';
import { getSkillAvailability, getSkillDocument } from '../hosts/claude-code/skill-file.ts';
import { omitSharedCapabilities } from '../hosts/shared-files.ts';
import { NO_DEPENDENCIES, resolveDependencies } from '../resolver/dependencies.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { Artifact, SkillArtifact } from './artifact.ts';
import { listSkillDirectory, type SkillDirectory } from './skill-directory.ts';

/** Returns the symlinks that `path` traverses, so that retargeting one counts as a change. */
function listTraversedSymlinks(tree: Tree, path: string): string[] {
  const symlinks: string[] = [];
  let directory = '';
  for (const name of path.split('/')) {
    const entryPath = joinPath(directory, name);
    if (tree.findSymlinkTarget(entryPath) !== undefined) symlinks.push(entryPath);
    directory = tree.resolvePath(entryPath).path ?? entryPath;
  }
  return symlinks;
}

function listSkillDirectoryPaths(directory: SkillDirectory, tree: Tree): string[] {
  const children = directory.directories.flatMap((directoryPath) =>
    tree.listChildren(directoryPath).map((name) => joinPath(directoryPath, name)),
  );
  return [
    ...directory.files.values(),
    ...directory.unresolvedEntries.map(({ path }) => path),
    ...children.filter((path) => tree.findSymlinkTarget(path) !== undefined),
  ];
}

/**
 * Returns the inputs of `file` before script resolution: the file, symlinks to it, its directory and its attachments.
 */
export function listDirectInputs(
  file: DiscoveredFile,
  extracted: Pick<ExtractionResult, 'capabilities'>,
  tree: Tree,
  directory?: SkillDirectory,
): Input[] {
  const [{ name, entry }] = file.loadPaths;
  // For an inline command, only its own text is an input, not the rest of the manifest.
  const fileInput = entry?.inline ? { path: file.path, part: { name, text: entry.inline.text } } : { path: file.path };
  const paths = [
    ...file.loadPaths.flatMap(({ path }) => (path === file.path ? [] : listTraversedSymlinks(tree, path))),
    ...(directory ? listSkillDirectoryPaths(directory, tree) : []),
    ...getDeclaredCapabilities(extracted, 'attachment').flatMap(({ targets }) => targets),
  ];
  return [fileInput, ...paths.map((path) => ({ path }))];
}

const indexInputsByName = (inputs: Input[]): Map<string, Input> =>
  new Map(inputs.map((input) => [formatInputName(input), input]));

/** Parses a skill or command `file` without resolving its scripts. */
export function parseSkillArtifact(file: ReviewedFile, revision: Revision): SkillArtifact {
  const { path, loadPaths } = file;
  const document = getSkillDocument(file);
  const directory = listSkillDirectory(revision.tree, file);
  const { capabilities, restrictions } = extractSkillCapabilities(file, document, revision);
  return {
    kind: loadPaths[0].kind === 'command' ? 'command' : 'skill',
    file,
    path,
    name: getDisplayName(file),
    loadPath: loadPaths[0],
    document,
    availability: getSkillAvailability(file, revision),
    directory,
    capabilities: applySettingsEnvironment(capabilities, file, revision),
    restrictions,
    inputs: indexInputsByName(listDirectInputs(file, { capabilities }, revision.tree, directory)),
  };
}

/** Parses a `file` of any kind without resolving its scripts. */
export function parseArtifact(file: ReviewedFile, revision: Revision): Artifact {
  const {
    path,
    loadPaths: [loadPath],
  } = file;
  const { kind } = loadPath;
  if (isSkillKind(kind)) return parseSkillArtifact(file, revision);
  const extracted = omitSharedCapabilities(extractProjectFile(file, revision), file, revision);
  return {
    ...extracted,
    capabilities: applySettingsEnvironment(extracted.capabilities, file, revision),
    kind,
    file,
    path,
    name: loadPath.name,
    loadPath,
    inputs: indexInputsByName(listDirectInputs(file, extracted, revision.tree)),
  };
}

/** Parses `files`, and adds the scripts that they run to their capabilities and inputs. */
export const buildArtifacts = async (files: readonly ReviewedFile[], revision: Revision): Promise<Artifact[]> =>
  (await buildWithReadPaths(files, revision)).artifacts;

/** Like `buildArtifacts`, but also returns the `readPaths` of `resolveDependencies`. */
export async function buildWithReadPaths(
  files: readonly ReviewedFile[],
  revision: Revision,
): Promise<{ artifacts: Artifact[]; readPaths: ReadonlySet<string> }> {
  const artifacts = files.map((file) => parseArtifact(file, revision));
  const { results, readPaths } = await resolveDependencies(artifacts, revision);
  for (const [index, artifact] of artifacts.entries()) {
    const dependencies = results[index] ?? NO_DEPENDENCIES;
    if (dependencies !== NO_DEPENDENCIES) artifact.dependencies = dependencies;
    const { scripts, inputs } = dependencies;
    if (inputs.length === 0) continue;
    artifact.capabilities = [...artifact.capabilities, ...scripts];
    artifact.inputs = indexInputsByName([...artifact.inputs.values(), ...inputs]);
  }
  return { artifacts, readPaths };
}
