// Finds plugin root directories and the manifests and marketplace entries that declare them.
import { posix } from 'node:path';
import { isRecord } from '../../../core/collections.ts';
import { MARKETPLACE_FILE, PLUGIN_MANIFEST } from '../../../core/facts/claude-code.ts';
import { getBasename, getDirname, joinPath } from '../../../core/text/paths.ts';
import { getJsonValue, type StructuredDocument, type JsonPath } from '../../../parsers/json/document.ts';
import { isDirectory, isFile, type PathIndex, type ResolvedPath, type TreeSearch } from '../../discovery/search.ts';
import type { ManifestReader } from '../../host.ts';

/**
 * A manifest or one marketplace entry. Both can reference plugin components or define them inline
 * (plugin-marketplace-entry).
 */
export interface PluginDeclaration {
  file: ResolvedPath;
  document: StructuredDocument;
  jsonPath: JsonPath;
}

export interface Plugin {
  root: ResolvedPath;
  declarations: PluginDeclaration[];
  /** For a plugin in `.claude/skills`, which loads automatically: the parent directory of `.claude`. */
  bundledIn?: string;
  /**
   * The plugin has no declaration and is inferred from its layout. `--plugin-dir` needs no manifest
   * (plugin-no-manifest).
   */
  isInferred: boolean;
}

const MANIFEST_DIRECTORY = getDirname(PLUGIN_MANIFEST);
export const PLUGIN_INDEXED_NAMES = [MANIFEST_DIRECTORY, 'hooks.json', 'skills', 'commands'];

/** Such as `plugins/notes` or `external_plugins/notes`. */
const IN_PLUGINS_DIRECTORY = /(?:^|\/)(?:\w+[-_])?plugins\/[^/]+$/;

/** A `hooks/hooks.json` in `.github` belongs to another tool, and one in a skill is an example (plugin-no-manifest-in-skills). */
const NON_PLUGIN_ROOT = /(?:^|\/)(?:\.[^/]*$|skills\/)/;

/** No file system accepts a longer path, and normalizing one is slow. */
const MAX_PATH_LENGTH = 4096;

/**
 * Resolves the manifest's `rawPath` against `directory`. `..` is resolved before symlinks are followed
 * (plugin-link-then-up). Claude Code drops a path that escapes the plugin (plugin-path-escapes), but this function
 * resolves it.
 */
export function resolveManifestPath(search: TreeSearch, directory: string, rawPath: string): ResolvedPath {
  const path = posix.normalize(joinPath(directory, rawPath.slice(0, MAX_PATH_LENGTH))).replace(/\/$/, '');
  return search.resolvePath(path === '.' ? '' : path);
}

const findInManifestDirectories = (search: TreeSearch, pathIndex: PathIndex, file: string): ResolvedPath[] =>
  pathIndex
    .resolvePaths(MANIFEST_DIRECTORY)
    .flatMap((directory) => search.findByRelativePath(directory, getBasename(file)));

/** Omits an unresolved `.claude-plugin` symlink or submodule, which is reported as the plugin manifest. */
export const listMarketplaceFiles = (search: TreeSearch, pathIndex: PathIndex): ResolvedPath[] =>
  findInManifestDirectories(search, pathIndex, MARKETPLACE_FILE).filter(({ path }) => /\.json$/i.test(path));

/** Returns the real paths that must be read before the other plugin components can be discovered. */
export const listManifestFilePaths = (search: TreeSearch, pathIndex: PathIndex): string[] =>
  [PLUGIN_MANIFEST, MARKETPLACE_FILE]
    .flatMap((file) => findInManifestDirectories(search, pathIndex, file))
    .flatMap(({ resolution }) => (resolution.kind === 'file' ? resolution.path : []));

/**
 * Returns the directory of `entry`, relative to the root of the marketplace `document`. Only a bare name is relative to
 * `metadata.pluginRoot` (plugin-plugin-root).
 */
export function findEntryDirectory(document: StructuredDocument, entry: unknown): string | undefined {
  if (!isRecord(entry) || typeof entry.source !== 'string') return undefined;
  const baseDirectory = getJsonValue(document, ['metadata', 'pluginRoot']);
  return typeof baseDirectory === 'string' && !entry.source.startsWith('.')
    ? `${baseDirectory}/${entry.source}`
    : entry.source;
}

/** Returns the marketplace entries whose `source` is a directory. */
function listLocalEntries(
  search: TreeSearch,
  file: ResolvedPath,
  document: StructuredDocument,
): [root: ResolvedPath, entry: PluginDeclaration][] {
  const { plugins } = document.data;
  return (Array.isArray(plugins) ? plugins : []).flatMap(
    (entry: unknown, index): [ResolvedPath, PluginDeclaration][] => {
      const source = findEntryDirectory(document, entry);
      if (source === undefined) return [];
      return [
        [
          resolveManifestPath(search, getDirname(getDirname(file.path)), source),
          { file, document, jsonPath: ['plugins', index] },
        ],
      ];
    },
  );
}

function inferPluginRoots(pathIndex: PathIndex): string[] {
  const listParentDirectories = (name: string): string[] => pathIndex.listPaths(name).map(getDirname);
  const rootsWithHooks = listParentDirectories('hooks.json')
    .filter((directory) => getBasename(directory) === 'hooks')
    .map(getDirname)
    .filter((root) => !NON_PLUGIN_ROOT.test(root));
  const conventionalRoots = ['skills', 'commands']
    .flatMap(listParentDirectories)
    .filter((root) => IN_PLUGINS_DIRECTORY.test(root));
  return [...listParentDirectories(MANIFEST_DIRECTORY), ...rootsWithHooks, ...conventionalRoots];
}

/**
 * Returns the direct subdirectories of `.claude/skills` that have a manifest (plugin-in-skills-folder,
 * plugin-no-manifest-in-skills).
 */
function listBundledPluginRoots(search: TreeSearch, claudeDirectory: ResolvedPath): ResolvedPath[] {
  const directories = isDirectory(claudeDirectory)
    ? search.findByRelativePath(claudeDirectory, 'skills').flatMap((skills) => search.listChildren(skills))
    : [];
  return directories.filter((directory) => search.findByRelativePath(directory, PLUGIN_MANIFEST).some(isFile));
}

export function findPlugins(search: TreeSearch, pathIndex: PathIndex, readManifest: ManifestReader): Plugin[] {
  const plugins = new Map<string, Plugin>();
  const getOrCreatePlugin = (root: ResolvedPath): Plugin => {
    const existing = plugins.get(root.path);
    if (existing) return existing;
    const manifests = search.findByRelativePath(root, PLUGIN_MANIFEST);
    const declarations = manifests.flatMap((file) => {
      const document = readManifest(file);
      return document ? { file, document, jsonPath: [] } : [];
    });
    const plugin = { root, declarations, isInferred: manifests.length === 0 };
    plugins.set(root.path, plugin);
    return plugin;
  };

  for (const claudeDirectory of pathIndex.listPaths(MANIFEST_DIRECTORY).length > 0
    ? pathIndex.resolvePaths('.claude')
    : []) {
    for (const root of listBundledPluginRoots(search, claudeDirectory)) {
      getOrCreatePlugin(root).bundledIn = getDirname(claudeDirectory.path);
    }
  }
  for (const root of inferPluginRoots(pathIndex)) getOrCreatePlugin(search.resolvePath(root));
  for (const file of listMarketplaceFiles(search, pathIndex)) {
    const document = readManifest(file);
    for (const [root, entry] of document ? listLocalEntries(search, file, document) : []) {
      const plugin = getOrCreatePlugin(root);
      plugin.declarations.push(entry);
      plugin.isInferred = false;
    }
  }
  return [...plugins.values()];
}

/** A marketplace is reviewed even if none of its plugins is in the repository. */
export function addMarketplace(search: TreeSearch, file: ResolvedPath): void {
  const project = getDirname(getDirname(file.path));
  search.addFile(file, {
    host: 'claude-code',
    kind: 'plugin',
    part: 'marketplace',
    placement: 'elsewhere',
    name: file.path,
    project,
    directory: null,
  });
}
