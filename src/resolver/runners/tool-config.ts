// Resolves the code that a formatter, linter, bundler or test runner loads through its configuration.
import { memoizeInSession } from '../../core/cache.ts';
import { memoize } from '../../core/collections.ts';
import { getDirname, joinPath } from '../../core/text/paths.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { parseArguments } from '../../shell/options.ts';
import type { Tree } from '../../snapshot/tree.ts';
import { isInSourceDirectory } from '../application.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { resolveJavaScriptModule } from '../languages/javascript.ts';
import { listAncestorDirectories, listFilesInDirectory, resolveDirectories, resolvePathCandidates } from '../paths.ts';
import type { ExecutionContext, Reference, ResolverResult, RunnerReference } from '../reference.ts';
import { createScriptReference, resolveFilePaths } from '../script-references.ts';
import { collectNestedStrings, getPackageDirectory, openManifest } from './manifest.ts';

/** Tools that run no project code except what their configuration loads. */
export const CONFIGURABLE_CHECKERS = parseWordSet(
  'eslint prettier stylelint commitlint oxlint markdownlint markdownlint-cli2',
);

const CONFIG_OPTIONS = 'c config';
const MODULE_OPTIONS = 'plugin parser rulesdir f format formatter custom-formatter r rules require';
const RELATIVE_MODULE = /(?<=^|["'\s])\.\.?\/[\w./@-]+/g;

const listModuleReferences = (text: string, directory: string, context: ExecutionContext, files: ResolverFiles) =>
  (text.match(RELATIVE_MODULE) ?? [])
    .flatMap((specifier) =>
      resolveJavaScriptModule(joinPath(directory, specifier), { language: 'javascript', context }, files),
    )
    .filter((reference) => reference.kind !== 'script' || SCRIPT_NAME.test(reference.path));

/** A config file that is data counts only if it names a module of the repository. */
async function resolveConfigFile(
  path: string,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult> {
  if (SCRIPT_NAME.test(path)) {
    return { references: [createScriptReference(path, { language: 'javascript', context }, files)] };
  }
  const input = await files.openFile(path);
  const references = listModuleReferences(decodeInput(input), getDirname(path), context, files);
  return references.length > 0 ? { input, references } : { references };
}

async function resolveManifestConfig(tool: string, context: ExecutionContext, files: ResolverFiles) {
  const { directory, document } = await openManifest(getPackageDirectory(context.cwd, files), files);
  const text = collectNestedStrings([document.data[tool], document.data[`${tool}Config`]]).join(' ');
  return { references: listModuleReferences(text, directory, context, files) };
}

/** A checker also reads the config file that is nearest to each file that it checks, which may be any. */
function listConfigPaths(tool: string, cwd: string, tree: Tree): string[] {
  const patterns = [`${tool}.config.*`, `.${tool}rc*`, `.${tool}.*`];
  const nestedDirectories = CONFIGURABLE_CHECKERS.has(tool) ? [...tree.listDirectories()] : [];
  const configDirectories = nestedDirectories.filter(
    (directory) =>
      !directory.includes('node_modules') && tree.listChildren(directory).some((name) => name.includes(tool)),
  );
  return [...new Set([...listAncestorDirectories(cwd), ...configDirectories])].flatMap((directory) =>
    patterns.flatMap((pattern) => listFilesInDirectory(tree, directory, pattern)),
  );
}

/** A script runs the same tool with many argument lists. */
const getConfigFinder = memoizeInSession(({ tree }: ResolverFiles) =>
  memoize((cwd: string) => memoize((tool: string) => listConfigPaths(tool, cwd, tree))),
);

export async function resolveToolConfig(
  { args: [tool = '', ...args], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const isChecker = CONFIGURABLE_CHECKERS.has(tool);
  const options = parseArguments(args, `${CONFIG_OPTIONS} ${MODULE_OPTIONS}`);
  const explicitPaths = options
    .getOptionValues(CONFIG_OPTIONS)
    .flatMap((rawPath) => resolveFilePaths(rawPath, context, files));
  const moduleReferences = options
    .getOptionValues(isChecker ? MODULE_OPTIONS : 'require')
    .flatMap((rawPath): Reference[] =>
      resolvePathCandidates(rawPath, context)
        .concat(resolveDirectories(rawPath, context, files.tree).map((directory) => `${directory}/*.js`))
        .flatMap((path) => resolveJavaScriptModule(path, { language: 'javascript', context }, files)),
    );
  const paths = explicitPaths.length > 0 ? explicitPaths : getConfigFinder(files)(context.cwd)(tool);
  // The build or tests of a workspace package are project code, which is reported as unresolved but is no input.
  const isWorkspaceTool = context.cwd !== context.project && isInSourceDirectory(`${context.cwd}/`);
  const configs = paths
    .filter((path) => isChecker || (SCRIPT_NAME.test(path) && !isWorkspaceTool))
    .map((path) => resolveConfigFile(path, context, files));
  return [
    { references: moduleReferences },
    ...(await Promise.all([...configs, ...(isChecker ? [resolveManifestConfig(tool, context, files)] : [])])),
  ];
}
