// Determines which plugin a file belongs to, even if no manifest or command names the file.
import { getDirname, joinPath } from '../core/text/paths.ts';
import { parseWordList } from '../core/text/strings.ts';
import type { DiscoveredFile } from '../hosts/discovered-file.ts';
import type { Tree } from '../snapshot/tree.ts';

/** The directories that belong to a plugin at the repository root. The others contain the application. */
const ROOT_PLUGIN_DIRECTORIES = parseWordList('bin commands hooks scripts skills');

/**
 * Returns a lookup from a path to the root of the plugin that bundles it, or undefined if none of `files` is part of a
 * plugin. The repository root is `.`.
 */
export function createPluginLookup(
  files: readonly DiscoveredFile[],
  tree: Tree,
): ((path: string) => string | undefined) | undefined {
  const ownersByDirectory = new Map<string, string>();
  for (const file of files) {
    for (const { pluginRoot } of file.loadPaths) {
      const root = pluginRoot === undefined ? undefined : (tree.resolvePath(pluginRoot).path ?? pluginRoot);
      if (root === '') for (const directory of ROOT_PLUGIN_DIRECTORIES) ownersByDirectory.set(directory, '.');
      else if (root !== undefined) ownersByDirectory.set(root, root);
    }
  }
  if (ownersByDirectory.size === 0) return undefined;
  // A skill lists its own files, or the config excludes it.
  const findOwner = (directory: string): string | undefined =>
    directory === '' ||
    (!ownersByDirectory.has(directory) && tree.snapshot.entries.has(joinPath(directory, 'SKILL.md')))
      ? undefined
      : (ownersByDirectory.get(directory) ?? findOwner(getDirname(directory)));
  return (path) => findOwner(getDirname(path));
}
