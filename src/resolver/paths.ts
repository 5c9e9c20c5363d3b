// Resolves the paths in a command to files and directories of the repository.
import { memoizeInSession } from '../core/cache.ts';
import { removeDuplicates } from '../core/collections.ts';
import { foldPath, getBasename, getDirname, isAbsoluteOrHomePath, joinPath } from '../core/text/paths.ts';
import { matchesWildcard } from '../core/text/wildcard.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { ExecutionContext } from './reference.ts';
import { hasWildcard, ROOT, splitAtWildcards, UNKNOWN } from '../shell/evaluator/values.ts';

/** Unknown text does not match these files, and they are not programs unless they have an execute bit. */
export const DATA_FILE = /\.(?:md|txt|json|ya?ml|csv|png|jpe?g|gif|svg|pdf|html|css|lock|toml)$|\/\.git\w+$/i;
const SINGLE_CHARACTER_GLOB = /\?|\[[^\]/]{1,40}\]/g;
const LEADING_UNKNOWN = /^\uE000+\/?/;

/** Returns `directory` and each of its ancestors, nearest first. */
export function listAncestorDirectories(directory: string): string[] {
  const directories = [directory];
  for (let current = directory; current !== ''; current = getDirname(current)) directories.push(getDirname(current));
  return directories;
}

/**
 * Returns the repository paths that `rawPath` may denote. An unknown prefix is assumed to be a directory that encloses
 * the command.
 */
export function resolvePathCandidates(rawPath: string, { cwd, sourceDirectory, project }: ExecutionContext): string[] {
  const path = rawPath.replaceAll('\\', '/');
  if (path.startsWith(ROOT)) return [path.slice(ROOT.length + 1)];
  if (isAbsoluteOrHomePath(path)) return [];
  if (!path.startsWith(UNKNOWN)) return [joinPath(cwd, path)];
  const relativePath = path.replace(LEADING_UNKNOWN, '');
  if (relativePath === '' || hasWildcard(relativePath.split('/', 1).join())) return [];
  return removeDuplicates([cwd, project, ...listAncestorDirectories(sourceDirectory)]).map((directory) =>
    joinPath(directory, relativePath),
  );
}

/** Whether `path` resolves to a file, or to an unresolved entry that may contain one. */
export function isFilePresent(tree: Tree, path: string): boolean {
  const resolved = tree.resolvePath(path);
  return resolved.kind !== 'directory' && resolved.kind !== 'missing' && resolved.path !== null;
}

export function findDirectory(tree: Tree, path: string): string | undefined {
  const resolved = tree.resolvePath(path);
  return resolved.kind === 'directory' ? resolved.path : undefined;
}

const listChildPaths = (tree: Tree, directory: string): string[] =>
  tree.listChildren(directory).map((name) => joinPath(directory, name));

/** Returns `paths` and all their descendants. */
export function includeDescendants(tree: Tree, paths: readonly string[]): string[] {
  const collectedPaths = new Set(paths);
  for (const path of collectedPaths) {
    const directory = findDirectory(tree, path);
    if (directory !== undefined) for (const child of listChildPaths(tree, directory)) collectedPaths.add(child);
  }
  return [...collectedPaths];
}

/** Returns the entries that match `pattern`, expanding wildcards and unknown text one segment at a time. */
function expandGlob(tree: Tree, pattern: string): string[] {
  let paths = [''];
  for (const segment of pattern.split('/').filter(Boolean)) {
    const directories = removeDuplicates(paths.flatMap((path) => findDirectory(tree, path) ?? []));
    const literals = splitAtWildcards(segment);
    paths = directories.flatMap((directory) =>
      literals.length > 1
        ? tree
            .listChildren(directory)
            .filter((name) => matchesWildcard(literals, name))
            .map((name) => joinPath(directory, name))
        : joinPath(directory, segment),
    );
  }
  return paths;
}

/** Returns the files in `directory` that match `pattern`. A trailing `**` matches any depth. */
export function listFilesInDirectory(tree: Tree, directory: string, pattern: string): string[] {
  const paths = expandGlob(tree, joinPath(directory, pattern));
  return (pattern.endsWith('**') ? includeDescendants(tree, paths) : paths).filter((path) => isFilePresent(tree, path));
}

export function listMatchingDirectories(tree: Tree, path: string): string[] {
  return (hasWildcard(path) ? expandGlob(tree, path) : [path]).flatMap(
    (candidate) => findDirectory(tree, candidate) ?? [],
  );
}

/** Returns the repository directories that `rawPath` may denote. */
export const resolveDirectories = (rawPath: string, context: ExecutionContext, tree: Tree): string[] =>
  resolvePathCandidates(rawPath, context).flatMap((path) => listMatchingDirectories(tree, path));

/** Applies the values of options such as `-C` in order. Skips a value that is not a directory of the repository. */
export function applyDirectoryChanges(rawPaths: readonly string[], context: ExecutionContext, tree: Tree): string[] {
  let directories = [context.cwd];
  for (const rawPath of rawPaths) {
    const nextDirectories = directories.flatMap((cwd) => resolveDirectories(rawPath, { ...context, cwd }, tree));
    if (nextDirectories.length > 0) directories = removeDuplicates(nextDirectories);
  }
  return directories;
}

/**
 * Returns the files that match `path`, which may be a pattern. Unknown text can contain slashes, but never matches the
 * entire project.
 */
export function listMatchingFiles(
  tree: Tree,
  path: string,
  { project }: ExecutionContext,
  isInterpreted = false,
): string[] {
  if (isFilePresent(tree, path)) return [path];
  const pattern = path.replace(SINGLE_CHARACTER_GLOB, '*');
  if (!hasWildcard(pattern)) return [];
  const directory = findDirectory(tree, getDirname(pattern));
  const isProjectRoot = directory === '' || directory === project;
  if (isProjectRoot && getBasename(pattern).startsWith(UNKNOWN)) return [];
  const matches = expandGlob(tree, pattern);
  const candidates = pattern.endsWith(UNKNOWN) ? includeDescendants(tree, matches) : matches;
  const includesDataFiles = isInterpreted && !pattern.includes(UNKNOWN);
  return candidates.filter(
    (candidate) =>
      (includesDataFiles || !DATA_FILE.test(candidate) || tree.isExecutable(candidate)) &&
      isFilePresent(tree, candidate),
  );
}

const groupPathsByFoldedCase = memoizeInSession((tree: Tree) => Map.groupBy(tree.snapshot.entries.keys(), foldPath));

/**
 * Returns the paths that differ from `path` only in case or Unicode normalization. On macOS and Windows a checkout holds just one of them, under
 * either name.
 */
export const listCaseVariants = (tree: Tree, path: string): string[] =>
  (groupPathsByFoldedCase(tree).get(foldPath(path)) ?? []).filter((candidate) => candidate !== path);

/** Returns the nearest directory at or above `startDirectory` that contains one of `names`. */
export const findNearestDirectory = (
  tree: Tree,
  startDirectory: string,
  names: readonly string[],
): string | undefined =>
  listAncestorDirectories(startDirectory).find((directory) =>
    names.some((name) => isFilePresent(tree, joinPath(directory, name))),
  );
