// Finds the packages of an npm, pnpm, Yarn or Bun workspace.
import { removeDuplicates } from '../../core/collections.ts';
import { getBasename, getDirname, isWithinDirectory, joinPath } from '../../core/text/paths.ts';
import type { ResolverFiles } from '../files.ts';
import { includeDescendants, isFilePresent, listAncestorDirectories, listMatchingDirectories } from '../paths.ts';
import { matchesValuePattern } from '../../shell/evaluator/values.ts';
import {
  collectNestedStrings,
  openManifest,
  PACKAGE_JSON,
  type PackageManifest,
  parseYamlMapping,
  PNPM_WORKSPACE,
} from './manifest.ts';

/** A filter that selects by dependency, by change or by exclusion, and so may match any package. */
const DYNAMIC_FILTER = /\.\.\.|^!|\[/;

async function readWorkspacePatterns(directory: string, files: ResolverFiles): Promise<string[]> {
  const [{ document }, pnpmWorkspace] = await Promise.all([
    openManifest(directory, files),
    files.openFile(joinPath(directory, PNPM_WORKSPACE)),
  ]);
  return collectNestedStrings([document.data.workspaces, parseYamlMapping(pnpmWorkspace)?.packages]).filter(
    (pattern) => !pattern.startsWith('!'),
  );
}

function listPackageDirectories(pattern: string, { tree }: ResolverFiles): string[] {
  const [patternPrefix = '', ...recursiveSegments] = pattern.split('**');
  const directories = listMatchingDirectories(tree, patternPrefix);
  const paths =
    recursiveSegments.length > 0
      ? includeDescendants(tree, directories)
      : directories.map((parentDirectory) => joinPath(parentDirectory, PACKAGE_JSON));
  return paths.filter((path) => getBasename(path) === PACKAGE_JSON && isFilePresent(tree, path)).map(getDirname);
}

/**
 * Returns the root manifest of the workspace that encloses `startDirectory`, then its members. Empty outside a
 * workspace.
 */
export async function readEnclosingWorkspace(startDirectory: string, files: ResolverFiles): Promise<PackageManifest[]> {
  const roots = await Promise.all(
    listAncestorDirectories(startDirectory).map(async (directory) => ({
      directory,
      patterns: await readWorkspacePatterns(directory, files),
    })),
  );
  const root = roots.find(({ patterns }) => patterns.length > 0);
  if (!root) return [];
  const members = root.patterns.flatMap((pattern) => {
    const packageDirectories = listPackageDirectories(joinPath(root.directory, pattern), files);
    files.consumeBudget(packageDirectories.length);
    return packageDirectories;
  });
  return Promise.all(removeDuplicates([root.directory, ...members]).map((directory) => openManifest(directory, files)));
}

/** Returns the packages of `workspace` that `filter` selects by name, path or pattern. `//` is the root. */
export function filterWorkspacePackages(
  filter: string,
  workspace: readonly PackageManifest[],
  cwd: string,
  { tree }: ResolverFiles,
): readonly PackageManifest[] {
  const [root, ...members] = workspace;
  if (filter === '//') return workspace.slice(0, 1);
  if (filter === '*' || DYNAMIC_FILTER.test(filter)) return members;
  const path = filter.replace(/^\{|\}$/g, '').replace('/**', '');
  const directories = [cwd, root?.directory ?? cwd].flatMap((startDirectory) =>
    listMatchingDirectories(tree, joinPath(startDirectory, path)),
  );
  return workspace.filter(({ directory, document: { data } }) => {
    const name = typeof data.name === 'string' ? data.name : '';
    // pnpm matches `@scope/web` with the filter `web`.
    return (
      matchesValuePattern(filter, name) ||
      name.endsWith(`/${filter}`) ||
      directories.some((parentDirectory) => isWithinDirectory(directory, parentDirectory))
    );
  });
}
