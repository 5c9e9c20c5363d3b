// Resolves the scripts of one package.json.
import { isRecord } from '../../core/collections.ts';
import { joinPath } from '../../core/text/paths.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { getJsonValue } from '../../parsers/json/document.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import type { ResolverFiles } from '../files.ts';
import { findDirectory, isFilePresent, listAncestorDirectories } from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createShellReference,
  type ExecutionContext,
  type ResolverResult,
} from '../reference.ts';
import { hasWildcard, matchesValuePattern } from '../../shell/evaluator/values.ts';
import { collectNestedStrings, getManifestLine, type PackageManifest } from './manifest.ts';

export const getManifestScripts = ({ document: { data } }: PackageManifest): Record<string, unknown> =>
  isRecord(data.scripts) ? data.scripts : {};

/** Package scripts run in `directory`, with any committed `node_modules/.bin` on `PATH`. */
export function createPackageContext(
  directory: string,
  context: ExecutionContext,
  { tree }: ResolverFiles,
): ExecutionContext {
  const binDirectories = listAncestorDirectories(directory).flatMap(
    (ancestor) => findDirectory(tree, joinPath(ancestor, 'node_modules/.bin')) ?? [],
  );
  return {
    ...createDirectoryContext(directory, context),
    programDirectories: [...new Set([...context.programDirectories, ...binDirectories])],
  };
}

/** Approvals cover the part's `name` and `text`, so the format of both must not change. */
function resolvePackageScript(
  name: string,
  args: readonly string[],
  manifest: PackageManifest,
  context: ExecutionContext,
): ResolverResult[] {
  const scripts = getManifestScripts(manifest);
  const steps = [`pre${name}`, name, `post${name}`].flatMap((key) => {
    const command = scripts[key];
    return typeof command === 'string' ? { key, command } : [];
  });
  const text = steps.map(({ command }) => command).join('\n');
  if (text === '') return [];
  const lines = steps.flatMap(({ key, command }) =>
    command.split('\n').map(() => getManifestLine(manifest, ['scripts', key])),
  );
  const references = steps.map(({ key, command }) =>
    createShellReference([command, ...(key === name ? args.map(quoteShellArgument) : [])].join(' '), context),
  );
  const wireitResults = steps
    .filter(({ command }) => command === 'wireit')
    .flatMap(({ key }) => resolveWireitTask(key, manifest, context));
  return [{ input: { path: manifest.file.path, part: { name, text, lines } }, references }, ...wireitResults];
}

/** Wireit stores a script's actual command and its dependencies under the `wireit` key. */
function resolveWireitTask(name: string, manifest: PackageManifest, context: ExecutionContext): ResolverResult[] {
  const path = ['wireit', name];
  const [command, dependencies, env] = ['command', 'dependencies', 'env'].map((key) =>
    getJsonValue(manifest.document, [...path, key]),
  );
  const part = {
    name: path.join('.'),
    text: toCanonicalJson([command, dependencies, env]),
    lines: [getManifestLine(manifest, path)],
  };
  const references = [
    ...collectNestedStrings(command).map((commandLine) => createShellReference(commandLine, context)),
    ...collectNestedStrings(dependencies).map((dependency) =>
      createRunnerReference('npm', ['run', dependency], context),
    ),
  ];
  return [{ input: { path: manifest.file.path, part }, references }];
}

/** Resolves each of `names` with its `pre` and `post` scripts. A name may be a pattern. */
export function resolvePackageScripts(
  names: readonly string[],
  args: readonly string[],
  manifest: PackageManifest,
  outerContext: ExecutionContext,
  files: ResolverFiles,
): ResolverResult[] {
  const { file, directory } = manifest;
  if (file.readError ?? !file.bytes) return [{ input: file, references: [] }];
  const scripts = getManifestScripts(manifest);
  const context = createPackageContext(directory, outerContext, files);
  const scriptNames = names.flatMap((name) =>
    hasWildcard(name) ? Object.keys(scripts).filter((key) => matchesValuePattern(name, key)) : name,
  );
  files.consumeBudget(scriptNames.length);
  const startsServer =
    scriptNames.includes('start') && !scripts.start && isFilePresent(files.tree, joinPath(directory, 'server.js'));
  return [
    ...scriptNames.flatMap((name) => resolvePackageScript(name, args, manifest, context)),
    ...(startsServer ? [{ references: [createShellReference('node server.js', context)] }] : []),
  ];
}
