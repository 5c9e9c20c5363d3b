// Resolves a script path in a command to the files that it may denote.
import { getBasename, getDirname, isWithinDirectory, joinPath } from '../core/text/paths.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { ResolverFiles } from './files.ts';
import { findDirectory, listMatchingFiles, resolvePathCandidates } from './paths.ts';
import type { ExecutionContext, Language, ScriptReference } from './reference.ts';
import { hasWildcard, UNKNOWN } from '../shell/evaluator/values.ts';

const MAX_ARGUMENTS = 12;
const STEPS_PER_MATCH = 5;
/** An argument matters only if it can name a script or a task. */
const NAME_LIKE = /^\S{0,200}$/;

/**
 * Resolves symlinks in the directory part of `path`. A symlinked file keeps its name and directory, which `$0`
 * contains.
 */
function canonicalizePath(tree: Tree, path: string): string {
  const directory = findDirectory(tree, getDirname(path));
  return directory === undefined ? path : joinPath(directory, getBasename(path));
}

export interface ScriptInvocation {
  language: Language | undefined;
  args?: readonly string[];
  context: ExecutionContext;
}

export function createScriptReference(
  path: string,
  { language, args = [], context }: ScriptInvocation,
  { tree }: ResolverFiles,
): ScriptReference {
  const retainedArgs = args.slice(0, MAX_ARGUMENTS).map((argument) => (NAME_LIKE.test(argument) ? argument : UNKNOWN));
  // A trailing unknown argument is equivalent to an absent one.
  const significantArgs = retainedArgs.slice(0, retainedArgs.findLastIndex((argument) => argument !== UNKNOWN) + 1);
  const canonicalPath = canonicalizePath(tree, path);
  // Omit the plugin root for a script outside the plugin, so that a script shared by many plugins is resolved once.
  const isInsidePlugin =
    context.plugin !== undefined &&
    isWithinDirectory(canonicalPath, findDirectory(tree, context.plugin) ?? context.plugin);
  const plugin = isInsidePlugin ? context.plugin : undefined;
  return {
    kind: 'script',
    path: canonicalPath,
    language,
    args: significantArgs,
    context: { ...context, sourceDirectory: '', plugin },
  };
}

/** Resolves `rawPath` against the working directory or, if no file matches, against the source directory. */
export function resolveFilePaths(
  rawPath: string,
  context: ExecutionContext,
  files: ResolverFiles,
  isInterpreted = false,
): string[] {
  const resolveFromDirectory = (cwd: string): string[] =>
    resolvePathCandidates(rawPath, { ...context, cwd }).flatMap((path) =>
      listMatchingFiles(files.tree, path, context, isInterpreted),
    );
  const matches = resolveFromDirectory(context.cwd);
  files.consumeBudget(matches.length * STEPS_PER_MATCH);
  return matches.length > 0 || context.sourceDirectory === context.cwd
    ? matches
    : resolveFromDirectory(context.sourceDirectory);
}

/** If no file matches `rawPath`, returns references to the paths at which the file is expected. */
export function listScriptReferences(
  rawPath: string,
  invocation: ScriptInvocation,
  files: ResolverFiles,
): ScriptReference[] {
  const matches = resolveFilePaths(rawPath, invocation.context, files, invocation.language !== undefined);
  const expectedPaths = hasWildcard(rawPath.slice(0, -1)) ? [] : resolvePathCandidates(rawPath, invocation.context);
  const isComputedName = getBasename(rawPath).includes(UNKNOWN);
  return (matches.length > 0 ? matches : expectedPaths).map((path) => ({
    ...createScriptReference(path, invocation, files),
    ...(isComputedName && { isInferred: true }),
  }));
}

/** For a `rawPath` that is not certain to be run. A missing file yields no reference. */
export const listExistingScriptReferences = (
  rawPath: string,
  context: ExecutionContext,
  files: ResolverFiles,
): ScriptReference[] =>
  resolveFilePaths(rawPath, context, files).map((path) => ({
    ...createScriptReference(path, { language: 'other', context }, files),
    isInferred: true,
  }));
