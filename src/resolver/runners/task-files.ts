// Resolves runners whose files are not parsed, so that each entire file is an input.
import { removeDuplicates } from '../../core/collections.ts';
import { getDirname, joinPath } from '../../core/text/paths.ts';
import type { Input } from '../../hosts/capability.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { parseArguments } from '../../shell/options.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { listMentionedCode } from '../languages/mentions.ts';
import { findFileLanguage } from '../languages/source.ts';
import { parseWordList } from '../../core/text/strings.ts';
import {
  applyDirectoryChanges,
  findDirectory,
  isFilePresent,
  listAncestorDirectories,
  listFilesInDirectory,
} from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createShellReference,
  createUnresolvedReference,
  type ExecutionContext,
  type Reference,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { createScriptReference, resolveFilePaths } from '../script-references.ts';
import { toAbsolutePath } from '../../shell/evaluator/values.ts';
import {
  collectNestedStrings,
  getManifestLine,
  getPackageDirectory,
  openManifest,
  parseYamlMapping,
} from './manifest.ts';
import { TASK_RUNNERS, type TaskRunnerSpec } from './programs.ts';

const YAML_FILE = /\.ya?ml$/;
const RUNS_GIT_HOOKS = /^(?:commit|push|merge|pull|rebase|checkout|switch|am|cherry-pick|hook)$/;
const GIT_HOOK_LOCATIONS = parseWordList('.husky .githooks .pre-commit-config.yaml lefthook.yml .lefthook.yml');
const GIT_FILES = ['config', 'config.worktree', 'commondir', 'hooks/*'];

export async function resolveEntireFile(
  path: string,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult> {
  const language = findFileLanguage(path);
  if (language !== undefined && !path.endsWith('.json')) {
    return { references: [createScriptReference(path, { language, context }, files)] };
  }
  const input = await files.openFile(path);
  const fileContext = { ...context, sourceDirectory: getDirname(input.path) };
  return {
    input,
    references: [
      ...listMentionedCode(decodeInput(input), fileContext, files),
      ...listIncludedTaskFiles(input, fileContext, files),
    ],
  };
}

/** Task and Lefthook load further tasks from the files or directories that their config lists. */
function listIncludedTaskFiles(file: Input, context: ExecutionContext, files: ResolverFiles): Reference[] {
  const data = YAML_FILE.test(file.path) ? parseYamlMapping(file) : undefined;
  const paths = collectNestedStrings([data?.includes, data?.extends])
    .flatMap((rawPath) => [rawPath, `${rawPath}/Taskfile.y*ml`])
    .flatMap((rawPath) => listFilesInDirectory(files.tree, context.sourceDirectory, rawPath));
  return paths.map((path) => createRunnerReference('task', ['--taskfile', toAbsolutePath(path)], context));
}

function resolveDefaultTaskFiles(
  { paths }: TaskRunnerSpec,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult>[] {
  const listTaskFiles = (directory: string): string[] =>
    paths.flatMap((pattern) => listFilesInDirectory(files.tree, directory, pattern));
  const directory = listAncestorDirectories(context.cwd).find((ancestor) => listTaskFiles(ancestor).length > 0);
  if (directory === undefined) return [];
  return listTaskFiles(directory).map((path) =>
    resolveEntireFile(path, createDirectoryContext(directory, context), files),
  );
}

export function resolveTaskFiles(
  { program, args, context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const runner = TASK_RUNNERS.get(program);
  if (!runner?.taskArguments.test(args.join(' '))) return Promise.resolve([]);
  const { fileOptions, directoryOptions } = runner;
  const options = parseArguments(args, `${fileOptions} ${directoryOptions}`);
  const results = applyDirectoryChanges(options.getOptionValues(directoryOptions), context, files.tree).flatMap(
    (cwd) => {
      const directoryContext = createDirectoryContext(cwd, context);
      const explicitPaths = options
        .getOptionValues(fileOptions)
        .flatMap((rawPath) => resolveFilePaths(rawPath, directoryContext, files));
      return explicitPaths.length > 0
        ? explicitPaths.map((path) => resolveEntireFile(path, directoryContext, files))
        : resolveDefaultTaskFiles(runner, directoryContext, files);
    },
  );
  const unresolvedReference = {
    ...createUnresolvedReference(
      runner.isBuildTool ? 'project-code' : 'unknown-language',
      [program, ...args].join(' '),
      context,
    ),
    directories: parseWordList(runner.scriptDirectories ?? '').flatMap((name) =>
      listAncestorDirectories(context.cwd).flatMap(
        (directory) => (name && findDirectory(files.tree, joinPath(directory, name))) || [],
      ),
    ),
  };
  // `classifyStep` reports the invocation of a build tool.
  const isReported = runner.isBuildTool && unresolvedReference.directories.length === 0;
  return Promise.all([
    ...results,
    Promise.resolve({ references: isReported ? [] : [unresolvedReference] }),
    ...(runner.packageKey ? [resolvePackageTasks(runner.packageKey, context, files)] : []),
  ]);
}

async function resolvePackageTasks(
  name: string,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult> {
  const manifest = await openManifest(getPackageDirectory(context.cwd, files), files);
  const tasks = manifest.document.data[name];
  if (tasks === undefined) return { references: [] };
  const part = { name, text: toCanonicalJson(tasks), lines: [getManifestLine(manifest, [name])] };
  return {
    input: { path: manifest.file.path, part },
    references: collectNestedStrings(tasks).map((command) => createShellReference(command, context)),
  };
}

/**
 * In a committed directory that looks like a bare repository, git reads that directory's `config`, which can name
 * commands.
 */
export async function resolveGit({ args, context }: RunnerReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const options = parseArguments(args, 'C c git-dir');
  const startDirectories = applyDirectoryChanges(
    [...options.getOptionValues('C'), ...options.getOptionValues('git-dir')],
    context,
    files.tree,
  );
  const repositories = removeDuplicates(startDirectories.flatMap(listAncestorDirectories)).filter(
    (directory) => directory !== '' && isFilePresent(files.tree, joinPath(directory, 'HEAD')),
  );
  const paths = repositories.flatMap((directory) =>
    GIT_FILES.flatMap((pattern) => listFilesInDirectory(files.tree, directory, pattern)),
  );
  const hookLocations = RUNS_GIT_HOOKS.test(options.operands[0] ?? '')
    ? GIT_HOOK_LOCATIONS.filter((path) => files.tree.resolvePath(path).path !== null)
    : [];
  const hookReference = {
    ...createUnresolvedReference('project-code', ['git', ...args].join(' '), context),
    directories: hookLocations,
  };
  return [
    ...(await Promise.all(paths.map((path) => resolveEntireFile(path, context, files)))),
    { references: hookLocations.length > 0 ? [hookReference] : [] },
  ];
}
