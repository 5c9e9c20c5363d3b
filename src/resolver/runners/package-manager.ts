// Resolves an invocation of npm, pnpm, Yarn or Bun to its scripts and config files.
import { isRecord, removeDuplicatesBy } from '../../core/collections.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import type { ResolverFiles } from '../files.ts';
import { applyDirectoryChanges, findDirectory, isFilePresent } from '../paths.ts';
import {
  createDirectoryContext,
  createShellReference,
  markConservative,
  type Reference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { createScriptReference } from '../script-references.ts';
import { collectNestedStrings, getPackageDirectory, openManifest, type PackageManifest } from './manifest.ts';
import { type PackageCommand, parsePackageCommand } from './package-command.ts';
import { resolvePackageConfigs } from './package-config.ts';
import { createPackageContext, resolvePackageScripts } from './package-scripts.ts';
import { filterWorkspacePackages, readEnclosingWorkspace } from './workspace.ts';

const LOCAL_DEPENDENCY = /^(?:file:|link:|portal:|(?=\.\.?\/))/;

function listLocalDependencies({ directory, document: { data } }: PackageManifest, { tree }: ResolverFiles): string[] {
  return collectNestedStrings([data.dependencies, data.devDependencies, data.optionalDependencies])
    .filter((specifier) => LOCAL_DEPENDENCY.test(specifier))
    .flatMap((specifier) => findDirectory(tree, joinPath(directory, specifier.replace(LOCAL_DEPENDENCY, ''))) ?? []);
}

async function selectTargetPackages(
  { filters, isInstall }: PackageCommand,
  cwd: string,
  files: ResolverFiles,
): Promise<PackageManifest[]> {
  const [currentPackage, workspace] = await Promise.all([
    openManifest(getPackageDirectory(cwd, files), files),
    filters.length > 0 || isInstall ? readEnclosingWorkspace(cwd, files) : [],
  ]);
  if (!isInstall) {
    return workspace.length > 0
      ? filters.flatMap((filter) => filterWorkspacePackages(filter, workspace, cwd, files))
      : [currentPackage];
  }
  const isMember = workspace.some(({ directory }) => directory === currentPackage.directory);
  const installedPackages = isMember ? workspace : [currentPackage];
  const linkedDirectories = installedPackages.flatMap((manifest) => listLocalDependencies(manifest, files));
  return [
    ...installedPackages,
    ...(await Promise.all(linkedDirectories.map((directory) => openManifest(directory, files)))),
  ];
}

/** Without an `install` script, npm builds a package that has a binding.gyp. */
const resolveNativeBuild = async ({ directory }: PackageManifest, files: ResolverFiles): Promise<ResolverResult[]> =>
  isFilePresent(files.tree, joinPath(directory, 'binding.gyp'))
    ? [{ input: await files.openFile(joinPath(directory, 'binding.gyp')), references: [] }]
    : [];

/** `npx tool` prefers the `bin` entry of the current package. */
async function resolvePackageBinary(
  name: string,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { directory, document } = await openManifest(getPackageDirectory(context.cwd, files), files);
  const { bin, name: packageName } = document.data;
  const path = isRecord(bin) ? bin[name] : getBasename(String(packageName)) === name && bin;
  return typeof path === 'string'
    ? [{ references: [createScriptReference(joinPath(directory, path), { language: undefined, context }, files)] }]
    : [];
}

/** Lists what `command` runs if no package has a script of its name. */
function listFallbackReferences(
  manager: string,
  { scripts, program, args, isInstall }: PackageCommand,
  context: ExecutionContext,
): Reference[] {
  const words = [program ?? '', ...args];
  if (manager === 'npm' || isInstall || scripts.length === 0 || !context.isAutomatic || /[./]/.test(program ?? '')) {
    return [];
  }
  return markConservative([createShellReference(words.map(quoteShellArgument).join(' '), context)]);
}

async function resolvePackageCommand(
  manager: string,
  command: PackageCommand,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { scripts, args, isInstall } = command;
  const [configs, packages, localBinaries] = await Promise.all([
    resolvePackageConfigs(manager, command.configs, context, files),
    scripts.length > 0 ? selectTargetPackages(command, context.cwd, files) : [],
    scripts.length === 0 && command.program !== undefined ? resolvePackageBinary(command.program, context, files) : [],
  ]);
  const programs = createPackageContext(context.cwd, context, files)
    .programDirectories.map((directory) => joinPath(directory, command.program ?? ''))
    .filter((path) => isFilePresent(files.tree, path))
    .map((path) => ({ references: [createScriptReference(path, { language: undefined, context }, files)] }));
  const distinctPackages = removeDuplicatesBy(packages, ({ directory }) => directory);
  const builds = await Promise.all(
    (isInstall ? distinctPackages : []).map((manifest) => resolveNativeBuild(manifest, files)),
  );
  const scriptResults = distinctPackages.flatMap((manifest) =>
    resolvePackageScripts(scripts, args, manifest, context, files),
  );
  return [
    ...scriptResults,
    {
      references: scriptResults.some(({ input }) => input?.part)
        ? []
        : listFallbackReferences(manager, command, context),
    },
    ...configs,
    ...programs,
    ...localBinaries,
    ...builds.flat(),
  ];
}

export async function resolvePackageManager(
  { program, args, context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const command = parsePackageCommand(program, args);
  if (!command) return [];
  const directories = applyDirectoryChanges(command.directories, context, files.tree);
  return (
    await Promise.all(
      directories.map((cwd) => resolvePackageCommand(program, command, createDirectoryContext(cwd, context), files)),
    )
  ).flat();
}
