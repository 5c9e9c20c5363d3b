// Discovers SKILL.md files, including misnamed and misplaced ones.
import { collectAncestorDirectories, getBasename, getDirname } from '../../core/text/paths.ts';
import type { LoadPath, Placement } from '../discovered-file.ts';
import { isDirectory, isFile, isMarkdown, isSkillName, type ResolvedPath, type TreeSearch } from './search.ts';

/** Adds the SKILL.md `paths` that the config or the user includes, except those inside another skill's directory. */
export function addIncludedSkills(search: TreeSearch, paths: readonly string[]): void {
  const loadPaths = search.listFiles().map((file) => ({ realPath: file.path, ...file.loadPaths[0] }));
  const knownPaths = new Set(
    loadPaths.filter(({ placement }) => placement !== 'stray').map(({ realPath }) => realPath),
  );
  const skillDirectories = new Set(loadPaths.filter(({ isAtRoot }) => !isAtRoot).map(({ directory }) => directory));
  const isInSkill = (directory: string): boolean =>
    directory !== '' && (skillDirectories.has(directory) || isInSkill(getDirname(directory)));

  for (const path of paths.toSorted((a, b) => a.length - b.length)) {
    const directory = getDirname(path);
    if (knownPaths.has(path) || isInSkill(directory)) continue;
    skillDirectories.add(directory);
    const placement = getBasename(path) === 'SKILL.md' ? 'elsewhere' : 'misnamed';
    const loadPath = {
      host: 'claude-code',
      kind: 'skill',
      placement,
      name: getBasename(directory),
      project: '',
      directory,
      isAtRoot: directory === '',
    } as const;
    search.addFile(search.resolvePath(path), loadPath);
  }
}

/** Adds the SKILL.md in the `root` of a repository or plugin that is a single skill. */
export function discoverRootSkill(
  search: TreeSearch,
  root: ResolvedPath,
  plugin?: Pick<LoadPath, 'pluginRoot' | 'prefix'>,
): void {
  for (const file of search.findByRelativePath(root, 'SKILL.md')) {
    // A lowercase `skill.md` in the root is often a file that a website serves.
    const placement = file.miscased ? 'stray' : 'elsewhere';
    const [name, directory] = [getBasename(root.path), root.resolution.path];
    search.addFile(file, {
      host: 'claude-code',
      kind: 'skill',
      placement,
      name,
      project: root.path,
      directory,
      isAtRoot: true,
      ...plugin,
    });
  }
}

/** A directory that contains skills, and the placements to assign to the files in it. */
export interface SkillSearchRoot {
  host: LoadPath['host'];
  resolvedPath: ResolvedPath;
  /** The placement of `<name>/SKILL.md`. */
  placement: 'loaded' | 'elsewhere';
  /** The placement of a SKILL.md at a greater depth. */
  nestedPlacement: Placement;
  /** The parent of the host's directory, or the plugin root. */
  project: string;
  pluginRoot?: string | undefined;
  prefix?: LoadPath['prefix'];
  /**
   * Only the directory name suggests skills, as with a top-level `skills`, which an unrelated project may also have.
   */
  isInferred?: boolean;
}

/** README.md, index.md, _template.md, CLAUDE.md and the like. */
const DOCUMENTATION_FILE_NAME = /^(?:[Rr]eadme|[Ii]ndex|README|[_.]|[A-Z\d_-]+\.md$)/;

const isProjectSkillDirectory = ({ placement, pluginRoot }: SkillSearchRoot): boolean =>
  placement === 'loaded' && pluginRoot === undefined;

/** `depth` is 1 for `<name>/SKILL.md`. Recordings: discovery-root-skill-file, -folder-synced, -grouped, -file-skill.md. */
function getSkillPlacement(searchRoot: SkillSearchRoot, file: ResolvedPath, depth: number): Placement {
  if (isProjectSkillDirectory(searchRoot)) {
    if (depth === 0) return 'loose';
    if (file.path.slice(searchRoot.resolvedPath.path.length).toLowerCase().startsWith('/synced/')) return 'synced';
  }
  if (depth > 1 && searchRoot.nestedPlacement !== searchRoot.placement) return searchRoot.nestedPlacement;
  return getBasename(file.path) === 'SKILL.md' ? searchRoot.placement : 'misnamed';
}

export class SkillSearch {
  private readonly search: TreeSearch;
  /** The real directories that can contain a nested SKILL.md. Excludes most skill directories. */
  private readonly skillAncestorDirectories: Set<string>;

  constructor(search: TreeSearch, skillFiles: readonly string[]) {
    this.search = search;
    this.skillAncestorDirectories = collectAncestorDirectories([
      ...skillFiles.map(getDirname),
      ...search.tree.listSymlinks(),
    ]);
  }

  /** Pass a `depth` of 1 if `searchRoot` is the directory of a single skill. */
  discoverSkills(searchRoot: SkillSearchRoot, depth = 0): void {
    this.visitPath(searchRoot, searchRoot.resolvedPath, depth);
  }

  private addSkill(
    searchRoot: SkillSearchRoot,
    resolvedPath: ResolvedPath,
    name: string,
    placement: Placement,
    overrides?: Partial<LoadPath>,
  ): void {
    const { host, project, pluginRoot, prefix } = searchRoot;
    // A published skill is named after its directory, as other hosts name it.
    const displayName = prefix !== undefined && searchRoot.placement === 'loaded' ? prefix + name : name;
    const loadPath = {
      host,
      kind: 'skill',
      placement,
      name: displayName,
      project,
      directory: null,
      pluginRoot,
      prefix,
    } as const;
    this.search.addFile(resolvedPath, overrides ? { ...loadPath, ...overrides } : loadPath);
  }

  private visitPath(searchRoot: SkillSearchRoot, resolvedPath: ResolvedPath, depth: number): void {
    if (isDirectory(resolvedPath)) this.visitDirectory(searchRoot, resolvedPath, depth);
    else if (isFile(resolvedPath)) {
      if (depth <= 1) this.addStandaloneFile(searchRoot, resolvedPath);
    } else {
      const placement = depth > 1 && searchRoot.nestedPlacement === 'stray' ? 'stray' : searchRoot.placement;
      this.addSkill(searchRoot, resolvedPath, getBasename(resolvedPath.path), placement);
    }
  }

  private visitDirectory(searchRoot: SkillSearchRoot, directory: ResolvedPath, depth: number): void {
    const { search } = this;
    const names = search.listEntryNames(directory);
    const skillFiles = names
      .filter(isSkillName)
      .map((name) => search.resolveChild(directory, name))
      .filter((resolvedPath) => !isDirectory(resolvedPath));
    for (const file of skillFiles) {
      const placement = getSkillPlacement(searchRoot, file, depth);
      const isInferred = searchRoot.isInferred === true && placement === 'misnamed';
      this.addSkill(searchRoot, file, getBasename(directory.path), placement, {
        directory: depth > 0 ? directory.resolution.path : null,
        isInferred,
      });
    }
    // A directory or a dangling symlink named SKILL.md is not a skill.
    if (depth > 0 && skillFiles.some(isFile)) {
      this.discoverNestedSkills(searchRoot, directory);
      return;
    }
    for (const child of names.map((name) => search.resolveChild(directory, name))) {
      if (isDirectory(child) || !isSkillName(getBasename(child.path))) this.visitPath(searchRoot, child, depth + 1);
    }
  }

  /**
   * No host loads a skill file without its own directory (discovery-flat-file). A file without an extension may be a
   * symlink checked out as text.
   */
  private addStandaloneFile(searchRoot: SkillSearchRoot, file: ResolvedPath): void {
    const name = getBasename(file.path);
    if (searchRoot.isInferred || searchRoot.pluginRoot !== undefined) return;
    if (!name.includes('.')) this.addSkill(searchRoot, file, name, 'loose', { isInferred: true });
    else if (isMarkdown(name)) {
      const placement = DOCUMENTATION_FILE_NAME.test(name) ? 'stray' : 'loose';
      this.addSkill(searchRoot, file, name.slice(0, -'.md'.length), placement, {
        isInferred: !isProjectSkillDirectory(searchRoot),
      });
    }
  }

  /** Codex and OpenCode load a skill nested in another skill, although it is usually a template or an example. */
  private discoverNestedSkills(searchRoot: SkillSearchRoot, skillDirectory: ResolvedPath): void {
    const directories = [skillDirectory];
    for (const directory of directories) {
      // Search each real directory once, even if several skills symlink to it.
      if (directory.resolution.path === null || !this.skillAncestorDirectories.delete(directory.resolution.path)) {
        continue;
      }
      for (const child of this.search.listChildren(directory).filter(isDirectory)) {
        directories.push(child);
        for (const file of this.search.findByRelativePath(child, 'SKILL.md').filter(isFile)) {
          this.addSkill(searchRoot, file, getBasename(child.path), 'stray');
        }
      }
    }
  }
}
