// Checks that a hook or an injected command can resolve its required files. Both start in the project directory.
import { posix } from 'node:path';
import { type DirectoryVariable, splitDirectoryVariable } from '../../core/facts/claude-code.ts';
import { isAbsoluteOrHomePath, isUsuallyIgnored, isWithinDirectory, joinPath } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { DiscoveredFile } from '../../hosts/discovered-file.ts';
import {
  findUnsetVariables,
  resolveDirectoryVariable,
  type VariableContext,
} from '../../hosts/claude-code/variables.ts';
import type { PathResolution, Tree } from '../../snapshot/tree.ts';
import { listRequiredPaths, type RequiredPath } from './required-paths.ts';
import { explainUnsetVariable, type Explanation } from './unset-variables.ts';

/** The file that contains a command. */
export interface CommandOrigin {
  file: DiscoveredFile;
  tree: Tree;
  use: VariableContext;
}

interface PathErrorDetails extends Explanation {
  /** The command fails regardless of any git-ignored file or file in the user's project. */
  isCertain: boolean;
}

export type RequiredPathError = PathErrorDetails & RequiredPath;

const NOT_LITERAL = /[$`*?[<]|\{\w+,/;
const HAS_EXTENSION = /\w\.\w+$/;
const BUNDLE_VARIABLES = ['SKILL_DIR', 'PLUGIN_ROOT'] as const;

const isBundleVariable = (variable: DirectoryVariable | undefined): variable is (typeof BUNDLE_VARIABLES)[number] =>
  BUNDLE_VARIABLES.some((bundleVariable) => bundleVariable === variable);

const resolveInDirectories = (tree: Tree, directories: readonly string[], path: string): PathResolution | undefined =>
  directories.map((directory) => tree.resolvePath(joinPath(directory, path))).find(({ kind }) => kind !== 'missing');

/** Once a plugin is installed, its scripts are not in the project, even if the plugin is the whole repository. */
function listProjectDirectories({ file, use }: CommandOrigin, { role }: RequiredPath): string[] {
  const [{ placement, pluginRoot }] = file.loadPaths;
  const directories = resolveDirectoryVariable(file, 'PROJECT_DIR', use);
  return placement === 'loaded' || role === 'data'
    ? directories
    : directories.filter((directory) => directory !== pluginRoot);
}

export const explainNotExecutable = (path: string): Explanation => ({
  cause: `${quoteText(path)} is not executable`,
  help: 'Run `chmod +x` on it and commit that. On Windows, use `git add --chmod=+x`.',
});

function findResolvedFileError(
  resolution: PathResolution,
  { path, role }: RequiredPath,
  tree: Tree,
): PathErrorDetails | undefined {
  if (resolution.kind !== 'file') return undefined;
  if (resolution.hasCaseMismatch) {
    const cause = `${quoteText(path)} does not exist on a case-sensitive file system`;
    return { cause, help: `The file is spelled ${quoteText(resolution.path)}.`, isCertain: false };
  }
  if (role !== 'program' || tree.isExecutable(resolution.path)) return undefined;
  return { ...explainNotExecutable(resolution.path), isCertain: true };
}

/**
 * Returns an error if the file is in the skill or plugin directory, but the path is resolved from another directory.
 */
function findWrongDirectoryError(
  relativePath: string,
  pathVariable: DirectoryVariable | undefined,
  { file, tree, use }: CommandOrigin,
): PathErrorDetails | undefined {
  const skillResolution = resolveInDirectories(tree, resolveDirectoryVariable(file, 'SKILL_DIR', 'text'), relativePath);
  const resolution =
    skillResolution ?? resolveInDirectories(tree, resolveDirectoryVariable(file, 'PLUGIN_ROOT', use), relativePath);
  if (resolution?.kind !== 'file') return undefined;
  const [path = resolution.path] = BUNDLE_VARIABLES.flatMap((variable) =>
    resolveDirectoryVariable(file, variable, use)
      .filter((directory) => isWithinDirectory(resolution.path, directory))
      .map((directory) => `\${CLAUDE_${variable}}/${posix.relative(`/${directory}`, `/${resolution.path}`)}`),
  );
  const baseDirectory = pathVariable ? `\`\${CLAUDE_${pathVariable}}\`` : 'the project';
  return {
    cause: `the shell looks for ${quoteText(relativePath)} in ${baseDirectory}, but the file is ${quoteText(resolution.path)}`,
    help: `Write ${quoteText(path, Infinity)}.`,
    // For a skill at the repository root, the path may also refer to a file of the user's project.
    isCertain: isBundleVariable(pathVariable) || (skillResolution !== undefined && !file.loadPaths[0].isAtRoot),
  };
}

function findMissingFileError(
  { path, role }: RequiredPath,
  variable: DirectoryVariable | undefined,
  { file }: CommandOrigin,
): PathErrorDetails | undefined {
  const isBundled = isBundleVariable(variable);
  if (isBundled || file.loadPaths[0].placement === 'loaded') {
    const isCertain = isBundled && HAS_EXTENSION.test(path);
    return {
      cause: `${quoteText(path)} is not in the repository`,
      help: 'Commit the file, or correct the path.',
      isCertain,
    };
  }
  // `CLAUDE_PROJECT_DIR` states explicitly that the script belongs to the user's project.
  if (variable === 'PROJECT_DIR' && role !== 'data') return undefined;
  return { cause: `the user's project may not have ${quoteText(path)}`, help: 'Check the path.', isCertain: false };
}

function validateRequiredPath(requiredPath: RequiredPath, origin: CommandOrigin): PathErrorDetails | undefined {
  const { file, tree, use } = origin;
  const [unset] = findUnsetVariables(requiredPath.path, file, use);
  if (unset) return { ...explainUnsetVariable(unset, file, use), isCertain: true };

  const { variable, relativePath } = splitDirectoryVariable(requiredPath.path);
  if (NOT_LITERAL.test(relativePath) || isAbsoluteOrHomePath(relativePath)) return undefined;
  const directories = isBundleVariable(variable)
    ? resolveDirectoryVariable(file, variable, use)
    : listProjectDirectories(origin, requiredPath);
  // A plugin without a manifest has no known root.
  if (isBundleVariable(variable) && directories.length === 0) return undefined;
  const resolution = resolveInDirectories(tree, directories, relativePath);
  if (resolution) return findResolvedFileError(resolution, requiredPath, tree);

  // An interpreter may add an extension, or treat the argument as a task name.
  if (isUsuallyIgnored(relativePath) || (requiredPath.role === 'script' && !HAS_EXTENSION.test(relativePath))) {
    return undefined;
  }
  return (
    findWrongDirectoryError(relativePath, variable, origin) ?? findMissingFileError(requiredPath, variable, origin)
  );
}

/** Returns the error for the first required file that `command` cannot find or run. */
export function findPathError(command: string, origin: CommandOrigin): RequiredPathError | undefined {
  for (const requiredPath of listRequiredPaths(command)) {
    const error =
      requiredPath.role === 'data' && !requiredPath.failsCommand
        ? undefined
        : validateRequiredPath(requiredPath, origin);
    if (error) return { ...requiredPath, ...error };
  }
  return undefined;
}

/** Whether the literal `path` resolves to a file in the repository. */
export function isRepositoryFile(path: string, { file, tree, use }: CommandOrigin): boolean {
  const { variable = 'PROJECT_DIR', relativePath } = splitDirectoryVariable(path);
  const isSet = findUnsetVariables(path, file, use).length === 0;
  return (
    isSet &&
    !isAbsoluteOrHomePath(relativePath) &&
    resolveInDirectories(tree, resolveDirectoryVariable(file, variable, use), relativePath)?.kind === 'file'
  );
}
