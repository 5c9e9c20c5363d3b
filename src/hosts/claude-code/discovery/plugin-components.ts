// Discovers the components of one plugin. A default path is searched even if the manifest overrides it
// (plugin-custom-paths).
import { removeDuplicates } from '../../../core/collections.ts';
import { PLUGIN_COMPONENTS, PLUGIN_MANIFEST, SERVER_BUNDLE } from '../../../core/facts/claude-code.ts';
import { getBasename } from '../../../core/text/paths.ts';
import { getJsonValue, type JsonPath } from '../../../parsers/json/document.ts';
import type { LoadPath, PluginComponent } from '../../discovered-file.ts';
import {
  getRelativeSegments,
  isDirectory,
  isFile,
  type ResolvedPath,
  type TreeSearch,
} from '../../discovery/search.ts';
import { discoverRootSkill, type SkillSearch } from '../../discovery/skills.ts';
import type { PluginDiscovery } from '../../host.ts';
import { discoverCommands, listManifestCommands } from './commands.ts';
import {
  addMarketplace,
  findPlugins,
  listManifestFilePaths,
  listMarketplaceFiles,
  type Plugin,
  PLUGIN_INDEXED_NAMES,
  resolveManifestPath,
} from './plugins.ts';

class PluginSearch {
  private readonly search: TreeSearch;
  private readonly plugin: Plugin;
  private readonly name: string;
  private readonly loadPathDefaults: Pick<LoadPath, 'host' | 'project' | 'pluginRoot'> & {
    placement: 'loaded' | 'elsewhere';
  };

  constructor(search: TreeSearch, plugin: Plugin) {
    this.search = search;
    this.plugin = plugin;
    const { root, bundledIn, declarations } = plugin;
    const names = declarations.map(({ document, jsonPath }) => getJsonValue(document, [...jsonPath, 'name']));
    this.name = names.find((name) => typeof name === 'string') ?? (getBasename(root.path) || 'plugin');
    const placement = bundledIn === undefined ? 'elsewhere' : 'loaded';
    this.loadPathDefaults = { host: 'claude-code', placement, project: bundledIn ?? root.path, pluginRoot: root.path };
  }

  discoverComponents(skills: SkillSearch): void {
    const { root, isInferred } = this.plugin;
    // If the root is a submodule or a symlink out of the repository, the plugin produces a single finding.
    if (!isDirectory(root)) {
      if (!isFile(root)) this.addComponent(root, 'manifest');
      return;
    }
    this.discoverSkills(skills);
    this.discoverCommands();
    this.discoverAgents();
    this.discoverJsonComponents();
    // A `bin` directory is common in any project, so skip it for an inferred plugin.
    if (!isInferred) this.discoverPrograms();
  }

  private resolveDefaultPaths(path: string): ResolvedPath[] {
    return this.search.findByRelativePath(this.plugin.root, path);
  }

  /** Resolves `rawPath` in both variants: a backslash is a path separator on Windows and part of a name elsewhere. */
  private resolveDeclaredPath(rawPath: string): ResolvedPath[] {
    const pathVariants = removeDuplicates([rawPath, rawPath.replaceAll('\\', '/')]);
    const resolvedPaths = pathVariants.map((path) => resolveManifestPath(this.search, this.plugin.root.path, path));
    for (const { path } of resolvedPaths) this.search.declaredPaths.set(path, this.plugin.root.path);
    return resolvedPaths;
  }

  /** Resolves the path, or list of paths, under the manifest `key`. */
  private resolveManifestKey(key: JsonPath): ResolvedPath[] {
    const values = this.plugin.declarations.flatMap(({ document, jsonPath }) =>
      getJsonValue(document, [...jsonPath, ...key]),
    );
    return removeDuplicates(values.filter((value) => typeof value === 'string')).flatMap((path) =>
      this.resolveDeclaredPath(path),
    );
  }

  private addComponent(resolvedPath: ResolvedPath, part: PluginComponent): void {
    const { isInferred, root } = this.plugin;
    const loadPath = { ...this.loadPathDefaults, name: resolvedPath.path, directory: null, isInferred };
    if (part === 'mcp' && root.path === '' && resolvedPath.path.toLowerCase() === '.mcp.json') {
      // The root `.mcp.json` also belongs to the project. Read it once, as a project file.
      this.search.addFile(resolvedPath, {
        ...loadPath,
        kind: 'mcp',
        placement: 'loaded',
        pluginRoot: isInferred ? undefined : '',
      });
    } else this.search.addFile(resolvedPath, { ...loadPath, kind: 'plugin', part });
  }

  private discoverSkills(skills: SkillSearch): void {
    const { root, isInferred } = this.plugin;
    const isBundled = this.loadPathDefaults.placement === 'loaded';
    const loadPathOptions = { ...this.loadPathDefaults, prefix: `${this.name}:`, isInferred };
    for (const resolvedPath of this.resolveDefaultPaths('skills')) {
      skills.discoverSkills({
        ...loadPathOptions,
        resolvedPath,
        nestedPlacement: isBundled ? 'too-deep' : 'elsewhere',
      });
    }
    // A declared directory that contains a SKILL.md is a single skill (plugin-skills-dot).
    for (const resolvedPath of this.resolveManifestKey(['skills'])) {
      const isSkill = this.search.findByRelativePath(resolvedPath, 'SKILL.md').some(isFile);
      if (resolvedPath.path === root.path && isSkill) continue;
      skills.discoverSkills({ ...loadPathOptions, resolvedPath, nestedPlacement: 'stray' }, isSkill ? 1 : 0);
    }
    // The plugin root may be a skill (plugin-root-skill). Under `.claude/skills`, its SKILL.md is an ordinary skill.
    if (!isBundled) discoverRootSkill(this.search, root, { pluginRoot: root.path, prefix: loadPathOptions.prefix });
  }

  private discoverCommands(): void {
    const { search, plugin } = this;
    const placement = plugin.isInferred ? 'stray' : this.loadPathDefaults.placement;
    const loadPathOptions = { ...this.loadPathDefaults, placement, prefix: `${this.name}:` } as const;
    for (const resolvedPath of [...this.resolveDefaultPaths('commands'), ...this.resolveManifestKey(['commands'])]) {
      discoverCommands(search, resolvedPath, loadPathOptions);
    }
    for (const declaration of plugin.declarations) {
      for (const { name, source, entry } of listManifestCommands(declaration)) {
        const loadPath = {
          ...this.loadPathDefaults,
          kind: 'command',
          name: loadPathOptions.prefix + name,
          directory: null,
          entry,
        } as const;
        for (const resolvedPath of source === undefined ? [declaration.file] : this.resolveDeclaredPath(source)) {
          if (isDirectory(resolvedPath)) discoverCommands(search, resolvedPath, { ...loadPathOptions, entry });
          else search.addFile(resolvedPath, loadPath);
        }
      }
    }
  }

  /** The load path's `name` is the prefix of the agent name, as in `plugin:directory` (plugin-dir). */
  private discoverAgents(): void {
    const searchRoots = [...this.resolveDefaultPaths('agents'), ...this.resolveManifestKey(['agents'])];
    const { isInferred } = this.plugin;
    for (const searchRoot of searchRoots) {
      for (const file of this.search.listFilesByExtension(searchRoot, '.md')) {
        const name = [this.name, ...getRelativeSegments(searchRoot, file).slice(0, -1)].join(':');
        this.search.addFile(file, { ...this.loadPathDefaults, kind: 'agent', name, directory: null, isInferred });
      }
    }
  }

  private discoverJsonComponents(): void {
    for (const resolvedPath of this.resolveDefaultPaths(PLUGIN_MANIFEST)) this.addComponent(resolvedPath, 'manifest');
    for (const { part, file, keys } of PLUGIN_COMPONENTS) {
      const resolvedPaths = [...this.resolveDefaultPaths(file), ...keys.flatMap((key) => this.resolveManifestKey(key))];
      for (const resolvedPath of resolvedPaths) {
        if (!SERVER_BUNDLE.test(resolvedPath.path)) this.addComponent(resolvedPath, part);
      }
    }
    // The inline hooks and servers of a marketplace entry run with this plugin's root.
    for (const { file, document, jsonPath } of this.plugin.declarations) {
      const keys = PLUGIN_COMPONENTS.flatMap((component) => component.keys);
      if (jsonPath.length > 0 && keys.some((key) => getJsonValue(document, [...jsonPath, ...key]))) {
        this.addComponent(file, 'marketplace');
      }
    }
  }

  /** `bin` is appended to PATH (plugin-bin). */
  private discoverPrograms(): void {
    for (const directory of this.resolveDefaultPaths('bin').filter((resolvedPath) => !isFile(resolvedPath))) {
      for (const resolvedPath of isDirectory(directory) ? this.search.listChildren(directory) : [directory]) {
        this.addComponent(resolvedPath, 'program');
      }
    }
  }
}

export const PLUGIN_DISCOVERY: PluginDiscovery = {
  indexedNames: PLUGIN_INDEXED_NAMES,
  listManifestPaths: ({ search, pathIndex }) => listManifestFilePaths(search, pathIndex),
  findPlugins({ search, pathIndex, skills }, readManifest) {
    const plugins = findPlugins(search, pathIndex, readManifest);
    for (const { root } of plugins) search.pluginRoots.add(root.path);
    return () => {
      for (const plugin of plugins) new PluginSearch(search, plugin).discoverComponents(skills);
      for (const file of listMarketplaceFiles(search, pathIndex)) addMarketplace(search, file);
    };
  },
};
