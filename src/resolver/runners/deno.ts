// Resolves `deno task`, which reads deno.json and then package.json.
import { isRecord } from '../../core/collections.ts';
import { getBasename, getDirname, joinPath } from '../../core/text/paths.ts';
import { listObjectEntries } from '../../hosts/extractors/values.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { parseArguments } from '../../shell/options.ts';
import type { ResolverFiles } from '../files.ts';
import { findNearestDirectory, resolvePathCandidates } from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createShellReference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { matchesValuePattern } from '../../shell/evaluator/values.ts';
import { collectNestedStrings, getManifestLine, openManifest, PACKAGE_JSON, type PackageManifest } from './manifest.ts';
import { resolvePackageScripts } from './package-scripts.ts';

const CONFIG_FILES = ['deno.json', 'deno.jsonc'];

/** A task is a command, or an object with a command and the tasks that run first. */
function resolveDenoTasks(name: string, manifest: PackageManifest, context: ExecutionContext): ResolverResult[] {
  const { file, directory, document } = manifest;
  if (file.readError) return [{ input: file, references: [] }];
  const matchingTasks = listObjectEntries(document.data.tasks).filter(([key]) => matchesValuePattern(name, key));
  return matchingTasks.map(([key, task]) => {
    const { command, dependencies } = isRecord(task) ? task : { command: task, dependencies: undefined };
    const part = {
      name: key,
      text: toCanonicalJson([command, dependencies]),
      lines: [getManifestLine(manifest, ['tasks', key])],
    };
    const taskContext = createDirectoryContext(directory, context);
    const references = [
      ...collectNestedStrings(command).map((commandLine) => createShellReference(commandLine, taskContext)),
      ...collectNestedStrings(dependencies).map((dependency) =>
        createRunnerReference('deno', ['task', dependency], taskContext),
      ),
    ];
    return { input: { path: file.path, part }, references };
  });
}

export async function resolveDeno({ args, context }: RunnerReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const options = parseArguments(args, 'c config cwd f filter');
  const [subcommand, name] = options.operands;
  if ((subcommand !== 'task' && subcommand !== 'run') || name === undefined) return [];
  const directory = findNearestDirectory(files.tree, context.cwd, [...CONFIG_FILES, PACKAGE_JSON]) ?? context.cwd;
  const explicitPaths = options.getOptionValues('c config').flatMap((path) => resolvePathCandidates(path, context));
  const paths =
    explicitPaths.length > 0 ? explicitPaths : CONFIG_FILES.map((fileName) => joinPath(directory, fileName));
  const [manifest, ...configs] = await Promise.all([
    openManifest(directory, files),
    ...paths.map((path) => openManifest(getDirname(path), files, getBasename(path))),
  ]);
  const tasks = configs.flatMap((config) => resolveDenoTasks(name, config, context));
  return tasks.length > 0 || !manifest.file.bytes ? tasks : resolvePackageScripts([name], [], manifest, context, files);
}
