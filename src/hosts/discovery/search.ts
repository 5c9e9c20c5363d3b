// Tree traversal and result collection for discovery.
import { removeDuplicatesBy } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { foldPath, getBasename, joinPath } from '../../core/text/paths.ts';
import { compareText, formatInteger } from '../../core/text/strings.ts';
import type { PathResolution, Tree } from '../../snapshot/tree.ts';
import { type DiscoveredFile, getFileRole, getLoadPriority, type LoadPath } from '../discovered-file.ts';

/** A path and the file, directory or unresolved entry that it resolves to. */
export interface ResolvedPath {
  /** The path as the host sees it, with symlinks unresolved. */
  path: string;
  /** The real entry at `path`. */
  resolution: PathResolution;
  /** The path resolves only on a case-insensitive file system. */
  miscased: boolean;
  /** The directory from which the search reached this path. */
  parent: ResolvedPath | undefined;
}

export const isDirectory = ({ resolution }: ResolvedPath): boolean => resolution.kind === 'directory';
export const isFile = ({ resolution }: ResolvedPath): boolean => resolution.kind === 'file';

const isSameName = (a: string, b: string): boolean => a === b || (a.length === b.length && foldPath(a) === foldPath(b));

/** Case-insensitive, as is `isSkillName`. */
export const isMarkdown = (name: string): boolean => /\.md$/i.test(name);
export const isSkillName = (name: string): boolean => isSameName(name, 'SKILL.md');

/** Returns the segments of `path` relative to its ancestor `directory`. */
export const getRelativeSegments = (directory: ResolvedPath, { path }: ResolvedPath): string[] =>
  path
    .slice(directory.path.length)
    .split('/')
    .filter((name) => name !== '');

/** Sets `miscased` if the basename of `resolvedPath` differs from the `name` that the host requests. */
const markCaseMismatch = (name: string, resolvedPath: ResolvedPath): ResolvedPath =>
  getBasename(resolvedPath.path) === name ? resolvedPath : { ...resolvedPath, miscased: true };

/** Returns the real paths of the directories through which the search reached a path. */
function listAncestorPaths({ parent }: ResolvedPath): (string | null)[] {
  const directories = [];
  for (let ancestor = parent; ancestor; ancestor = ancestor.parent) directories.push(ancestor.resolution.path);
  return directories;
}

const isUnloaded = ({ placement }: LoadPath): boolean => placement === 'stray';
const getLoadPathRank = (loadPath: LoadPath): number =>
  isUnloaded(loadPath) ? -1 : getLoadPriority(loadPath.placement);

/** Sorts the load path with the highest load priority first. */
const compareLoadPaths = (a: LoadPath, b: LoadPath): number =>
  getLoadPathRank(b) - getLoadPathRank(a) ||
  a.project.length - b.project.length ||
  compareText(b.kind, a.kind) ||
  compareText(a.path, b.path);

/**
 * Several searches can reach the same path. A duplicate is retained only if it adds a plugin root or a manifest entry.
 */
function deduplicateLoadPaths([first, ...others]: DiscoveredFile['loadPaths']): LoadPath[] {
  const loadPaths = [first, ...others.filter((loadPath) => isUnloaded(first) || !isUnloaded(loadPath))];
  return [...Map.groupBy(loadPaths, ({ path }) => path).values()].flatMap(([primary, ...duplicates]) =>
    removeDuplicatesBy(
      [primary, ...duplicates.filter(({ pluginRoot }) => pluginRoot !== undefined)],
      (loadPath) => loadPath.entry ?? loadPath.pluginRoot,
    ),
  );
}

/**
 * One search of a tree. Follows symlinks, up to `LIMITS.discoverySteps`, and collects the load paths of each real file.
 */
export class TreeSearch {
  readonly tree: Tree;
  /** Maps each component path that a manifest declares to the root of its plugin. */
  readonly declaredPaths = new Map<string, string>();
  readonly pluginRoots = new Set<string>();
  private readonly filesByRoleAndPath = new Map<string, DiscoveredFile>();
  private stepCount = 0;

  constructor(tree: Tree) {
    this.tree = tree;
  }

  resolvePath(path: string): ResolvedPath {
    const resolution = this.tree.resolvePath(path);
    return { path, resolution, miscased: 'hasCaseMismatch' in resolution, parent: undefined };
  }

  private consumeBudget(steps: number): void {
    this.stepCount += steps;
    if (this.stepCount <= LIMITS.discoverySteps) return;
    throw new RunError(
      `The skill and plugin directories contain more than ${formatInteger(LIMITS.discoverySteps)} entries, counting each symlink and manifest entry that references them.`,
    );
  }

  /**
   * Returns the entry names of a directory. Empty for a non-directory, and for a symlink to an ancestor that is being
   * traversed.
   */
  listEntryNames(resolvedPath: ResolvedPath): readonly string[] {
    const { resolution } = resolvedPath;
    const ancestorPaths = listAncestorPaths(resolvedPath);
    if (resolution.kind !== 'directory' || ancestorPaths.includes(resolution.path)) return [];
    const names = this.tree.listChildren(resolution.path);
    this.consumeBudget(names.length + ancestorPaths.length);
    return names;
  }

  /** Resolves the entry `name` of the directory `parent`. */
  resolveChild(parent: ResolvedPath, name: string): ResolvedPath {
    const resolution = this.tree.resolvePath(joinPath(parent.resolution.path ?? parent.path, name));
    return {
      path: joinPath(parent.path, name),
      resolution,
      miscased: parent.miscased || 'hasCaseMismatch' in resolution,
      parent,
    };
  }

  listChildren(directory: ResolvedPath): ResolvedPath[] {
    return this.listEntryNames(directory).map((name) => this.resolveChild(directory, name));
  }

  /**
   * Resolves every case variant of `path` below `directory`. An unresolved symlink or submodule along `path` is
   * returned instead.
   */
  findByRelativePath(directory: ResolvedPath, path: string): ResolvedPath[] {
    const resolveSegment = (resolvedPath: ResolvedPath, segment: string): ResolvedPath[] =>
      isDirectory(resolvedPath) || isFile(resolvedPath)
        ? this.listEntryNames({ ...resolvedPath, parent: undefined })
            .filter((name) => isSameName(name, segment))
            .map((name) => markCaseMismatch(segment, { ...this.resolveChild(resolvedPath, name), parent: undefined }))
        : [resolvedPath];
    return path
      .split('/')
      .reduce(
        (resolvedPaths, segment) => resolvedPaths.flatMap((resolvedPath) => resolveSegment(resolvedPath, segment)),
        [directory],
      );
  }

  /**
   * Returns the files at or below `start` whose name ends with the lower-case `extension` in any case, and every
   * unresolved symlink or submodule that could contain more.
   */
  listFilesByExtension(start: ResolvedPath, extension: string, isRecursive = true): ResolvedPath[] {
    const resolvedPaths = [start];
    for (const directory of isRecursive ? resolvedPaths : [start]) {
      for (const child of this.listChildren(directory)) resolvedPaths.push(child);
    }
    return resolvedPaths.filter((resolvedPath) =>
      isFile(resolvedPath) ? resolvedPath.path.toLowerCase().endsWith(extension) : !isDirectory(resolvedPath),
    );
  }

  /** Records a load path. Ignores directories and missing paths. */
  addFile({ resolution, path, miscased }: ResolvedPath, loadPathFields: Omit<LoadPath, 'path'>): void {
    if (resolution.path === null || resolution.kind === 'directory') return;
    const loadPath: LoadPath = { path, ...loadPathFields };
    if (miscased && !isUnloaded(loadPath)) loadPath.placement = 'miscased';
    const unresolvedEntry = resolution.kind === 'file' ? undefined : resolution.kind;
    const file: DiscoveredFile = { path: resolution.path, loadPaths: [loadPath], unresolvedEntry };
    const key = `${getFileRole(file)} ${resolution.path}`;
    const existing = this.filesByRoleAndPath.get(key);
    // Later stages iterate over a file's load paths repeatedly, so each additional one consumes more of the budget.
    if (existing) this.consumeBudget(existing.loadPaths.push(loadPath));
    else this.filesByRoleAndPath.set(key, file);
  }

  /** Removes the file at the real `path` in each role whose load paths all satisfy `predicate`. */
  removeFile(path: string, predicate: (loadPath: LoadPath) => boolean): void {
    this.consumeBudget(this.filesByRoleAndPath.size);
    for (const [key, file] of this.filesByRoleAndPath) {
      if (file.path === path && file.loadPaths.every(predicate)) this.filesByRoleAndPath.delete(key);
    }
  }

  /** Returns the files discovered so far, sorted by path. */
  listFiles(): DiscoveredFile[] {
    const normalizeLoadPaths = (file: DiscoveredFile): DiscoveredFile => {
      if (file.loadPaths.length === 1) return file;
      const [first = file.loadPaths[0], ...others] = deduplicateLoadPaths(file.loadPaths.sort(compareLoadPaths));
      return { ...file, loadPaths: [first, ...others] };
    };
    return Array.from(this.filesByRoleAndPath.values(), normalizeLoadPaths).sort((a, b) => compareText(a.path, b.path));
  }
}

/** Looks up real files, directories, symlinks and submodules by case-insensitive basename or `*.ext`, at any depth. */
export interface PathIndex {
  listPaths(name: string): readonly string[];
  resolvePaths(name: string): ResolvedPath[];
}

export function buildPathIndex(search: TreeSearch, names: readonly string[]): PathIndex {
  const { tree } = search;
  const pathsByName = new Map(names.map((name): [string, string[]] => [foldPath(name), []]));
  const suffixes = [...pathsByName.keys()].filter((name) => name.startsWith('*')).map((name) => name.slice(1));
  for (const treePaths of [tree.listDirectories(), tree.snapshot.entries.keys()]) {
    for (const path of treePaths) {
      const name = foldPath(getBasename(path));
      pathsByName.get(name)?.push(path);
      for (const suffix of suffixes) if (name.endsWith(suffix)) pathsByName.get(`*${suffix}`)?.push(path);
    }
  }
  const listPaths = (name: string): readonly string[] => pathsByName.get(foldPath(name)) ?? [];
  return {
    listPaths,
    resolvePaths: (name) =>
      listPaths(name).map((path) =>
        name.startsWith('*') ? search.resolvePath(path) : markCaseMismatch(name, search.resolvePath(path)),
      ),
  };
}
