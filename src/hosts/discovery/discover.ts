// Discovers every file that a host might load, with all of its load paths.
import { parseJson } from '../../parsers/json/document.ts';
import type { FileContent } from '../../snapshot/snapshot.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { DiscoveredFile } from '../discovered-file.ts';
import type { DiscoveryContext, ManifestReader } from '../host.ts';
import { HOSTS } from '../registry.ts';
import { discoverProjectFiles, getAnchorName } from './patterns.ts';
import { createReferenceDiscovery } from './references.ts';
import { buildPathIndex, isFile, TreeSearch } from './search.ts';
import { addIncludedSkills, discoverRootSkill, SkillSearch } from './skills.ts';

const ALL_HOSTS = Object.values(HOSTS);
const PLUGIN_DISCOVERIES = [...ALL_HOSTS.flatMap(({ plugins }) => plugins ?? []), createReferenceDiscovery(ALL_HOSTS)];
const INDEXED_NAMES = [
  'SKILL.md',
  ...ALL_HOSTS.flatMap(({ files }) => files).flatMap(({ patterns }) => patterns.map(getAnchorName)),
  ...PLUGIN_DISCOVERIES.flatMap(({ indexedNames }) => indexedNames),
];

/** Searches the repository root, which no host reads but skill installers do. */
function discoverPublishedSkills({ search, skills }: DiscoveryContext): void {
  const root = search.resolvePath('');
  discoverRootSkill(search, root);
  for (const resolvedPath of search.findByRelativePath(root, 'skills')) {
    if (isFile(resolvedPath)) continue;
    skills.discoverSkills({
      host: 'claude-code',
      resolvedPath,
      placement: 'elsewhere',
      nestedPlacement: 'elsewhere',
      project: '',
      isInferred: true,
    });
  }
}

/** Discovery has two phases, because a plugin manifest declares the paths of the plugin's other components. */
export class Discovery {
  readonly tree: Tree;
  private readonly context: DiscoveryContext;

  constructor(tree: Tree) {
    this.tree = tree;
    const search = new TreeSearch(tree);
    const pathIndex = buildPathIndex(search, INDEXED_NAMES);
    this.context = { search, pathIndex, skills: new SkillSearch(search, pathIndex.listPaths('SKILL.md')) };
  }

  /** Returns the real paths whose content `discoverFiles` needs. Empty for a repository without plugins. */
  listManifestPaths(): string[] {
    return PLUGIN_DISCOVERIES.flatMap((plugins) => plugins.listManifestPaths(this.context));
  }

  /** Returns the files sorted by path. `includes` are predicates that select additional SKILL.md files. */
  discoverFiles(
    getContent: (manifest: string) => FileContent,
    includes: readonly ((path: string) => boolean)[],
  ): DiscoveredFile[] {
    const { context } = this;
    const { search, pathIndex } = context;
    const readManifest: ManifestReader = ({ resolution }) => {
      const content = resolution.kind === 'file' ? getContent(resolution.path) : 'unreadable';
      return typeof content === 'string' ? undefined : parseJson(content);
    };
    const pluginSearches = PLUGIN_DISCOVERIES.map((plugins) => plugins.findPlugins(context, readManifest));

    discoverProjectFiles(context, ALL_HOSTS);
    if (!search.pluginRoots.has('')) discoverPublishedSkills(context);
    for (const discoverPluginFiles of pluginSearches) discoverPluginFiles();

    const includedPaths = pathIndex.listPaths('SKILL.md').filter((path) => includes.some((matches) => matches(path)));
    if (includedPaths.length > 0) addIncludedSkills(search, includedPaths);
    return search.listFiles();
  }

  /** Complete only after `discoverFiles` has run. */
  get declaredPaths(): ReadonlyMap<string, string> {
    return this.context.search.declaredPaths;
  }
}
