import { memoize } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { foldPath, getBasename, getDirname, isAbsoluteOrHomePath, joinPath } from '../core/text/paths.ts';
import { quoteText } from '../core/text/strings.ts';
import { applyCheckoutConversions, type AttributesFile, preventsAutoCrlf, readAttributesFiles } from './checkout.ts';
import type { FileContent, Snapshot } from './snapshot.ts';

const MAX_SYMLINK_BYTES = 4096;
/** The same limit as on Linux. */
const MAX_SYMLINK_HOPS = 40;
const ROOT_VARIANTS = [''];
const NO_VARIANTS: readonly string[] = [];

/** The result of resolving a path. `hasCaseMismatch`: the path resolves only on a case-insensitive file system. */
export type PathResolution =
  | { kind: 'file' | 'directory' | 'submodule'; path: string; hasCaseMismatch?: true }
  /** `path` is the last symlink that was followed, or null. */
  | { kind: 'missing' | 'outside' | 'loop'; path: string | null };

async function readSymlinks(snapshot: Snapshot): Promise<Map<string, string>> {
  const paths: string[] = [];
  snapshot.entries.forEach(({ kind }, path) => kind === 'symlink' && paths.push(path));
  const symlinks = new Map<string, string>();
  // The operating system reads a target up to its first NUL.
  await snapshot.read(paths, MAX_SYMLINK_BYTES, (path, target) => {
    if (target !== 'unreadable') symlinks.set(path, target.toString().split('\0')[0] ?? '');
  });
  const unreadablePath = paths.find((path) => !symlinks.has(path));
  if (unreadablePath !== undefined) throw new RunError(`Cannot read the symlink ${quoteText(unreadablePath)}.`);
  return symlinks;
}

/** A directory tree over a snapshot. Symlinks are never followed out of the repository. */
export class Tree {
  readonly snapshot: Snapshot;
  private readonly symlinks: ReadonlyMap<string, string>;
  private readonly attributesFiles: readonly AttributesFile[];
  private readonly directories = new Map<string, string[]>([['', []]]);
  /**
   * Groups the children of all case variants of a directory by folded name. A case-insensitive file system merges
   * `a/` and `A/`.
   */
  private readonly groupChildrenByFoldedName = memoize((directoryVariants: readonly string[]) =>
    Map.groupBy(
      directoryVariants.flatMap((directory) => this.listChildren(directory).map((name) => joinPath(directory, name))),
      (path) => foldPath(getBasename(path)),
    ),
  );

  private readonly listDirectoryCaseVariants = memoize((directory: string): readonly string[] =>
    directory === '' ? ROOT_VARIANTS : this.listChildVariants(getDirname(directory), getBasename(directory)),
  );

  private constructor(
    snapshot: Snapshot,
    symlinks: ReadonlyMap<string, string>,
    attributesFiles: readonly AttributesFile[],
  ) {
    this.attributesFiles = attributesFiles;
    this.snapshot = snapshot;
    this.symlinks = symlinks;
    let [prefix, siblings] = ['', this.ensureDirectory('')];
    for (const path of snapshot.entries.keys()) {
      const nameStart = path.lastIndexOf('/') + 1;
      // Most paths follow a sibling, which saves a directory lookup.
      if (nameStart !== prefix.length || !path.startsWith(prefix)) {
        prefix = path.slice(0, nameStart);
        siblings = this.ensureDirectory(getDirname(path));
      }
      siblings.push(path.slice(nameStart));
    }
    for (const names of this.directories.values()) if (names.length > 1) names.sort();
  }

  /** Returns the child names of `directory`, creating it and its ancestors if necessary. */
  private ensureDirectory(directory: string): string[] {
    const existingNames = this.directories.get(directory);
    if (existingNames) return existingNames;
    const names: string[] = [];
    this.directories.set(directory, names);
    for (let child = directory; child !== ''; child = getDirname(child)) {
      const siblings = this.directories.get(getDirname(child));
      if (siblings) {
        siblings.push(getBasename(child));
        break;
      }
      this.directories.set(getDirname(child), [getBasename(child)]);
    }
    return names;
  }

  /** Builds a tree over the checked-out form of `snapshot`. */
  static async fromSnapshot(snapshot: Snapshot): Promise<Tree> {
    const attributesFiles = readAttributesFiles(snapshot);
    return new Tree(
      ...(await Promise.all([
        applyCheckoutConversions(snapshot, attributesFiles),
        readSymlinks(snapshot),
        attributesFiles,
      ])),
    );
  }

  /** Whether `.gitattributes` makes the line endings of `path` independent of the user's `core.autocrlf`. */
  keepsLineEndings(path: string): boolean {
    return preventsAutoCrlf(this.attributesFiles, path);
  }

  /** Whether `other` has the same paths, modes and symlink targets, so that the trees differ only in file contents. */
  hasSameLayout(other: Tree): boolean {
    const [entries, otherEntries] = [this.snapshot.entries, other.snapshot.entries];
    let isSame = entries.size === otherEntries.size;
    entries.forEach(({ kind, executable }, path) => {
      const otherEntry = isSame ? otherEntries.get(path) : undefined;
      isSame = otherEntry?.kind === kind && otherEntry.executable === executable;
    });
    return isSame && this.symlinks.entries().every(([path, target]) => other.symlinks.get(path) === target);
  }

  /** Lists every directory, including the root (''). Excludes symlinks. */
  listDirectories(): Iterable<string> {
    return this.directories.keys();
  }

  listSymlinks(): Iterable<string> {
    return this.symlinks.keys();
  }

  /** Lists the sorted child names of `directory`, which must not be a symlink. */
  listChildren(directory: string): readonly string[] {
    return this.directories.get(directory) ?? [];
  }

  findSymlinkTarget(path: string): string | undefined {
    return this.symlinks.get(path);
  }

  findObjectId(path: string): string | undefined {
    return this.snapshot.entries.get(path)?.id;
  }

  /** Returns the real path of the file that `path` resolves to, or undefined. */
  resolveFile(path: string): string | undefined {
    const resolution = this.resolvePath(path);
    return resolution.kind === 'file' ? resolution.path : undefined;
  }

  /** Whether `path` resolves to a file that has the execute bit. */
  isExecutable(path: string): boolean {
    return this.snapshot.entries.get(this.resolveFile(path) ?? '')?.executable === true;
  }

  resolvePath(path: string): PathResolution {
    if (this.snapshot.entries.get(path)?.kind === 'file') return { kind: 'file', path };
    if (this.directories.has(path)) return { kind: 'directory', path };

    // Start at the nearest real ancestor directory, whose path contains no symlinks.
    let currentPath = getDirname(path);
    while (!this.directories.has(currentPath)) currentPath = getDirname(currentPath);
    let remainingPath = path.slice(currentPath.length);
    let lastSymlink: string | null = null;
    let hasCaseMismatch = false;
    let hopCount = 0;
    while (remainingPath !== '') {
      const separatorIndex = remainingPath.indexOf('/');
      const name = separatorIndex < 0 ? remainingPath : remainingPath.slice(0, separatorIndex);
      remainingPath = remainingPath.slice(name.length + 1);
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (currentPath === '') return { kind: 'outside', path: lastSymlink };
        currentPath = getDirname(currentPath);
        continue;
      }
      const actualPath = this.findChildPath(currentPath, name);
      if (actualPath === undefined) return { kind: 'missing', path: lastSymlink };
      hasCaseMismatch ||= actualPath !== joinPath(currentPath, name);
      if (this.snapshot.entries.get(actualPath)?.kind === 'submodule') return { kind: 'submodule', path: actualPath };
      const target = this.symlinks.get(actualPath);
      if (target === undefined) {
        currentPath = actualPath;
        continue;
      }
      lastSymlink = actualPath;
      if (++hopCount > MAX_SYMLINK_HOPS) return { kind: 'loop', path: lastSymlink };
      if (isAbsoluteOrHomePath(target) && !target.startsWith('~')) return { kind: 'outside', path: lastSymlink };
      remainingPath = `${target}/${remainingPath}`;
    }
    const kind = this.directories.has(currentPath) ? 'directory' : 'file';
    return hasCaseMismatch ? { kind, path: currentPath, hasCaseMismatch } : { kind, path: currentPath };
  }

  /** Returns the path of the child `name` of `directory`, in the case that the repository uses. */
  private findChildPath(directory: string, name: string): string | undefined {
    const variants = this.listChildVariants(directory, name);
    return variants.length > 1 && variants.includes(joinPath(directory, name))
      ? joinPath(directory, name)
      : variants.at(-1);
  }

  /** Lists the paths that equal that of the child `name` of `directory` on a case-insensitive file system. */
  private listChildVariants(directory: string, name: string): readonly string[] {
    return this.groupChildrenByFoldedName(this.listDirectoryCaseVariants(directory)).get(foldPath(name)) ?? NO_VARIANTS;
  }
}

/**
 * Reads files from several trees in one batch, and calls `parseContent` once per distinct file as it arrives. Returns a
 * lookup function for the results.
 */
export async function readDistinctFiles<T>(
  requests: readonly (readonly [tree: Tree, paths: readonly string[]])[],
  maxBytes: number,
  parseContent: (path: string, content: FileContent) => T,
): Promise<(tree: Tree, path: string) => T> {
  // The key includes the basename, since `parseContent` may depend on it.
  const getContentKey = (tree: Tree, path: string): string =>
    requests.length > 1 ? `${tree.findObjectId(path) ?? path} ${getBasename(path)}` : path;
  const requestedKeys = new Set<string>();
  const results = new Map<string, T>();
  await Promise.all(
    requests.map(([tree, paths]) => {
      const newPaths = paths.filter(
        (path) => !requestedKeys.has(getContentKey(tree, path)) && requestedKeys.add(getContentKey(tree, path)),
      );
      return tree.snapshot.read(newPaths, maxBytes, (path, content) =>
        results.set(getContentKey(tree, path), parseContent(path, content)),
      );
    }),
  );
  return (tree, path) => results.get(getContentKey(tree, path)) ?? parseContent(path, 'unreadable');
}
