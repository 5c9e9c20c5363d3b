// Applies the `include` and `exclude` settings to discovered files.
import type { Config, Glob } from './config.ts';
import { PLUGIN_MANIFEST } from '../core/facts/claude-code.ts';
import { collectAncestorDirectories, joinPath } from '../core/text/paths.ts';
import { quoteText } from '../core/text/strings.ts';
import { type DiscoveredFile, listEffectiveLoadPaths } from '../hosts/discovered-file.ts';
import type { TreeDiscoveryResult } from '../artifacts/load.ts';

export type FilePredicate = (discoveredFile: DiscoveredFile) => boolean;

export interface Exclusions {
  isExcluded: FilePredicate;
  /** Set only if a policy enforces a rule, and the repository's config excludes or exempts more than the policy. */
  isPolicyExcluded: FilePredicate | undefined;
}

export const matchesAnyGlob = (globs: readonly Glob[], path: string): boolean =>
  globs.some((matchesGlob) => matchesGlob(path));

const matchesEveryLoadPath = (globs: readonly Glob[], discoveredFile: DiscoveredFile): boolean =>
  globs.length > 0 && listEffectiveLoadPaths(discoveredFile).every(({ path }) => matchesAnyGlob(globs, path));

/** True if the repository's config or the policy excludes `path`, which is no reviewed file. */
export const isPathExcluded = (path: string, { exclude, enforced }: Config): boolean =>
  matchesAnyGlob([...exclude, ...(enforced?.config.exclude ?? [])], path);

const isExcludedByPolicy = (discoveredFile: DiscoveredFile, { enforced }: Config): boolean =>
  matchesEveryLoadPath(enforced?.config.exclude ?? [], discoveredFile);

/**
 * True if the repository's config or the policy excludes `discoveredFile`. The repository cannot exclude a file that
 * the policy includes.
 */
function isExcludedByAnyConfig(discoveredFile: DiscoveredFile, config: Config): boolean {
  if (!config.enforced) return matchesEveryLoadPath(config.exclude, discoveredFile);
  const { include, exclude } = config.enforced.config;
  const isIncluded = discoveredFile.loadPaths.some(({ path }) => matchesAnyGlob(include, path));
  return matchesEveryLoadPath(isIncluded ? exclude : [...exclude, ...config.exclude], discoveredFile);
}

/**
 * Returns the files that become part of a reviewed plugin because the change declares them in its manifest. An existing
 * `exclude` entry for their directory was not meant to cover them.
 */
function collectNewlyDeclaredFiles([head, base]: readonly TreeDiscoveryResult[], config: Config): Set<DiscoveredFile> {
  const excludes = [...config.exclude, ...(config.enforced?.config.exclude ?? [])];
  if (!head || !base || excludes.length === 0) return new Set();
  const isNewlyDeclared = (path: string): boolean => {
    const pluginRoot = head.declaredPaths.get(path);
    return (
      pluginRoot !== undefined &&
      !base.declaredPaths.has(path) &&
      !excludes.some((matchesGlob) => matchesGlob(joinPath(pluginRoot, PLUGIN_MANIFEST)))
    );
  };
  const listPluginPaths = ({ loadPaths }: DiscoveredFile): string[] =>
    loadPaths.flatMap(({ path, pluginRoot }) => (pluginRoot === undefined ? [] : path));
  const basePluginPaths = new Set(base.discoveredFiles.flatMap(listPluginPaths));
  const isNewPluginPath = (path: string): boolean =>
    !basePluginPaths.has(path) && [path, ...collectAncestorDirectories([path])].some(isNewlyDeclared);
  return new Set(
    head.discoveredFiles.filter((discoveredFile) => listPluginPaths(discoveredFile).some(isNewPluginPath)),
  );
}

/** A lock file or a plugin's supporting file can be excluded although no reviewed file is. */
const hasExcludedPath = (head: TreeDiscoveryResult | undefined, { exclude }: Config): boolean =>
  exclude.length > 0 && head?.tree.snapshot.entries.keys().some((path) => matchesAnyGlob(exclude, path)) === true;

/** Returns the predicates that decide which files of `discoveryResults` the review skips. */
export function createExclusions(discoveryResults: readonly TreeDiscoveryResult[], config: Config): Exclusions {
  const newlyDeclaredFiles = collectNewlyDeclaredFiles(discoveryResults, config);
  const isExcluded: FilePredicate = (file) => !newlyDeclaredFiles.has(file) && isExcludedByAnyConfig(file, config);
  const isPolicyExcluded: FilePredicate = (file) => !newlyDeclaredFiles.has(file) && isExcludedByPolicy(file, config);
  const hasRepositoryOnlyExclusions =
    Boolean(config.enforced?.rules.size) &&
    (config.projectCode.length > (config.enforced?.config.projectCode.length ?? 0) ||
      hasExcludedPath(discoveryResults[0], config) ||
      discoveryResults[0]?.discoveredFiles.some((file) => isExcluded(file) && !isPolicyExcluded(file)));
  return { isExcluded, isPolicyExcluded: hasRepositoryOnlyExclusions ? isPolicyExcluded : undefined };
}

/**
 * Returns a note for each `include` or `exclude` glob that matches none of `discoveredFiles`, which must cover the
 * entire repository. Skips the globs of an organisation's policy, since it is shared between repositories.
 */
export function listUnusedGlobNotes(
  discoveredFiles: readonly DiscoveredFile[],
  lockPaths: readonly string[],
  config: Config,
): string[] {
  return (['include', 'exclude'] as const).flatMap((key) =>
    config[key]
      .filter((matchesGlob) => key === 'include' || !lockPaths.some((path) => matchesGlob(path)))
      .filter(
        (matchesGlob) => !discoveredFiles.some(({ loadPaths }) => loadPaths.some(({ path }) => matchesGlob(path))),
      )
      .map(({ glob }) => `The ${quoteText(key)} entry ${quoteText(glob)} matches no file that skillvet reviews.`),
  );
}
