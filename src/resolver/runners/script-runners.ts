// Resolves programs other than package managers that run the scripts of package.json.
import { isRecord } from '../../core/collections.ts';
import { getBasename, getDirname } from '../../core/text/paths.ts';
import { listObjectEntries } from '../../hosts/extractors/values.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { getJsonValue } from '../../parsers/json/document.ts';
import { parseArguments } from '../../shell/options.ts';
import type { ResolverFiles } from '../files.ts';
import { findNearestDirectory } from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createShellReference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { resolveFilePaths } from '../script-references.ts';
import {
  collectNestedStrings,
  getManifestLine,
  getPackageDirectory,
  openManifest,
  type PackageManifest,
} from './manifest.ts';
import { getManifestScripts, resolvePackageScripts } from './package-scripts.ts';
import { resolveCodeLoadingFiles } from './startup.ts';
import { filterWorkspacePackages, readEnclosingWorkspace } from './workspace.ts';

const NX_PROJECT = 'project.json';
const SCRIPT_SHORTHAND = /^(npm|pnpm|yarn|bun):(\S+)/;

/** Resolves `node --run lint`, and an `--env-file` that sets `NODE_OPTIONS`. */
export async function resolveNodeRun(
  { args, context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const options = parseArguments(args, 'run env-file env-file-if-exists');
  const paths = options
    .getOptionValues('env-file env-file-if-exists')
    .flatMap((rawPath) => resolveFilePaths(rawPath, context, files));
  const loaders = await resolveCodeLoadingFiles(
    paths.map((path) => ({ path, codePattern: /NODE_OPTIONS/ })),
    context,
    files,
  );
  if (!options.hasOption('run')) return loaders;
  const manifest = await openManifest(getPackageDirectory(context.cwd, files), files);
  return [
    ...resolvePackageScripts(options.getOptionValues('run'), options.operands, manifest, context, files),
    ...loaders,
  ];
}

/** Resolves a command such as `npm-run-all lint 'test:*'`. */
export function resolveNpmRunAll({ args, context }: RunnerReference): ResolverResult[] {
  const names = parseArguments(args, 'max-parallel npm-path').operands.map((operand) => operand.split(' ', 1).join());
  return [{ references: names.map((name) => createRunnerReference('npm', ['run', name], context)) }];
}

/** Resolves a command such as `concurrently npm:lint './a.sh'`. */
export function resolveConcurrently({ args, context }: RunnerReference): ResolverResult[] {
  const commands = parseArguments(args, 'n names c prefix-colors p prefix s success m max-processes').operands;
  return [
    {
      references: commands.map((commandLine) =>
        createShellReference(commandLine.replace(SCRIPT_SHORTHAND, '$1 run $2'), context),
      ),
    },
  ];
}

/** Adds to `names` the tasks that turbo.json or nx.json runs first, such as `^build`. */
function includeTaskDependencies(names: readonly string[], configs: readonly PackageManifest[]): string[] {
  const tasks = configs.flatMap(({ document: { data } }) =>
    [data.tasks, data.pipeline, data.targetDefaults].flatMap(listObjectEntries),
  );
  const stripTaskPrefix = (name: string): string => name.replace(/^\^|.*#/, '');
  const taskNames = new Set(names.map(stripTaskPrefix));
  for (const name of taskNames) {
    for (const [key, task] of tasks) {
      if (stripTaskPrefix(key) === name) {
        for (const dependency of collectNestedStrings(getJsonValue({ value: task }, ['dependsOn']))) {
          taskNames.add(stripTaskPrefix(dependency));
        }
      }
    }
  }
  return [...taskNames];
}

/** Resolves the targets in `names` in each project.json. Their commands run at the root, unless they set `cwd`. */
async function resolveNxTargets(
  names: readonly string[],
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  files.consumeBudget(files.tree.snapshot.entries.size / 100);
  const paths = [...files.tree.snapshot.entries.keys()].filter((path) => getBasename(path) === NX_PROJECT);
  const projects = await Promise.all(paths.map((path) => openManifest(getDirname(path), files, NX_PROJECT)));
  return projects.flatMap((project) =>
    names.flatMap((name) => {
      const target = getJsonValue(project.document, ['targets', name]);
      if (!isRecord(target)) return [];
      const { command, commands, cwd } = { ...target, ...(isRecord(target.options) && target.options) };
      const part = {
        name,
        text: toCanonicalJson([target.executor, command, commands, cwd]),
        lines: [getManifestLine(project, ['targets', name])],
      };
      const targetContext = typeof cwd === 'string' ? createDirectoryContext(cwd, context) : context;
      return {
        input: { path: project.file.path, part },
        references: collectNestedStrings([command, commands]).map((commandLine) =>
          createShellReference(commandLine, targetContext),
        ),
      };
    }),
  );
}

/** Turborepo, Nx and Lerna run the named scripts in the packages of the workspace. */
export async function resolveMonorepoTasks(
  { program, args, context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const options = parseArguments(args, 't target targets F filter scope p projects concurrency');
  const [workspace, ...configs] = await Promise.all([
    readEnclosingWorkspace(context.cwd, files),
    ...['turbo.json', 'nx.json'].map((name) =>
      openManifest(findNearestDirectory(files.tree, context.cwd, [name]) ?? '', files, name),
    ),
  ]);
  // Nx writes a task as `project:target`.
  const targets = options.operands.flatMap((operand) =>
    program === 'nx' && operand.includes(':') ? [operand, operand.replace(/^[^:]*:/, '')] : operand,
  );
  const requestedNames = [
    ...targets,
    ...options.getOptionValues('t target targets').flatMap((targetList) => targetList.split(',')),
  ];
  const names = includeTaskDependencies(requestedNames, configs);
  const filters = names.length > requestedNames.length ? [] : options.getOptionValues('F filter scope');
  const packages = (filters.length > 0 ? filters : ['*']).flatMap((filter) =>
    filterWorkspacePackages(filter, workspace, context.cwd, files),
  );
  const projectResults = program === 'nx' ? await resolveNxTargets(names, context, files) : [];
  const packageResults = packages.flatMap((manifest) =>
    resolvePackageScripts(
      names.filter((name) => name in getManifestScripts(manifest)),
      [],
      manifest,
      context,
      files,
    ),
  );
  return [...packageResults, ...projectResults];
}
