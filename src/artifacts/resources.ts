// An artifact's resources: the files in a skill's directory, attachments and scripts.
import { removeDuplicatesBy, sumValues } from '../core/collections.ts';
import { LIMITS } from '../core/limits.ts';
import { getBasename } from '../core/text/paths.ts';
import { getActiveCapabilities } from '../hosts/capability.ts';
import type { ReadError } from '../hosts/discovered-file.ts';
import { isLfsPointer } from '../parsers/document.ts';
import { EMPTY_SCAN, type FileScan, scanFile } from '../parsers/file-scan.ts';
import { findOpaqueKindByExtension, hasMediaExtension } from '../parsers/file-types.ts';
import type { FileContent } from '../snapshot/snapshot.ts';
import { readDistinctFiles, type Tree } from '../snapshot/tree.ts';
import { type Artifact, isSkill } from './artifact.ts';

interface ResourceUsage {
  path: string;
  /** The path relative to the skill's directory if bundled, otherwise to the repository root. */
  name: string;
  isBundled: boolean;
  isAttached: boolean;
  /** True if a capability executes the file. */
  isExecuted: boolean;
}

interface ResourceContent extends FileScan {
  readError?: ReadError;
  /** Retained only for Markdown, whose links are checked. */
  bytes?: Buffer;
  /** Retained only for `openai.yaml`, which Codex reads as a skill's settings. */
  text?: string;
}

export type Resource = ResourceUsage & ResourceContent;

function scanResource(path: string, content: FileContent): ResourceContent {
  if (typeof content === 'string' || isLfsPointer(content)) {
    const readError = typeof content === 'string' ? content : 'lfs';
    // Large images and archives are common, so they are not read errors. An archive is still reported as opaque.
    const opaque = findOpaqueKindByExtension(path);
    return (opaque ?? hasMediaExtension(path)) ? { ...EMPTY_SCAN, opaque } : { ...EMPTY_SCAN, readError };
  }
  const scan = scanFile(path, content);
  if (path.endsWith('.md')) return { ...scan, bytes: content };
  return getBasename(path) === 'openai.yaml' ? { ...scan, text: content.toString() } : scan;
}

export function listResourceUsages(artifact: Artifact, tree: Tree): ResourceUsage[] {
  const bundledFiles = isSkill(artifact) && !artifact.directory.isTruncated ? [...artifact.directory.files] : [];
  const attachedPaths = new Set(getActiveCapabilities(artifact, 'attachment').flatMap(({ targets }) => targets));
  const scripts = getActiveCapabilities(artifact, 'script').filter(
    ({ input }) => !input.part && tree.resolveFile(input.path),
  );
  const executedPaths = new Set(scripts.map(({ input }) => input.path));
  const createUsage = (name: string, path: string, isBundled: boolean): ResourceUsage => ({
    name,
    path,
    isBundled,
    isAttached: attachedPaths.has(path),
    isExecuted: executedPaths.has(path),
  });
  const usages = [
    ...bundledFiles.map(([name, path]) => createUsage(name, path, true)),
    ...[...attachedPaths, ...executedPaths].map((path) => createUsage(path, path, false)),
  ];
  return removeDuplicatesBy(usages, ({ path }) => path).filter(({ path }) => path !== artifact.path);
}

/**
 * Reads the resources of the artifacts in `requests`. Each distinct file is read once across all trees. A resource in
 * `skippedPaths` is listed with an empty scan.
 */
export async function readResources(
  requests: readonly (readonly [Tree, readonly Artifact[]])[],
  skippedPaths?: ReadonlyMap<Artifact, ReadonlySet<string>>,
): Promise<(artifact: Artifact) => Resource[]> {
  const usagesByArtifact = new Map(
    requests.flatMap(([tree, artifacts]) =>
      artifacts.map((artifact) => [artifact, { tree, usages: listResourceUsages(artifact, tree) }]),
    ),
  );
  const isSubmodule = (tree: Tree, path: string): boolean => tree.snapshot.entries.get(path)?.kind === 'submodule';
  const isSkipped = (artifact: Artifact, path: string): boolean => skippedPaths?.get(artifact)?.has(path) === true;
  const paths = requests.map(([tree, artifacts]) => {
    const resourcePaths = artifacts
      .flatMap(
        (artifact) => usagesByArtifact.get(artifact)?.usages.filter(({ path }) => !isSkipped(artifact, path)) ?? [],
      )
      .map(({ path }) => path);
    return [tree, resourcePaths.filter((path) => !isSubmodule(tree, path))] as const;
  });
  const getResourceContent = await readDistinctFiles(paths, LIMITS.fileBytes, scanResource);
  return (artifact) => {
    const { tree, usages = [] } = usagesByArtifact.get(artifact) ?? {};
    if (!tree) return [];
    return usages.map((usage): Resource => {
      if (isSubmodule(tree, usage.path)) return { ...usage, ...EMPTY_SCAN, readError: 'submodule' };
      return { ...usage, ...(isSkipped(artifact, usage.path) ? EMPTY_SCAN : getResourceContent(tree, usage.path)) };
    });
  };
}

/** Returns the tokens that a skill's `@` attachments add to each invocation. */
export const countAttachedTokens = (resources: readonly Resource[]): number =>
  sumValues(resources, ({ isAttached, tokens }) => (isAttached ? tokens : 0));
