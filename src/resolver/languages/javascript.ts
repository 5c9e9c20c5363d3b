// Resolves the imports and subprocesses of JavaScript and TypeScript code.
import { isBuiltin } from 'node:module';
import { memoizeInSession } from '../../core/cache.ts';
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import { listMatches } from '../../core/text/patterns.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { ResolverFiles } from '../files.ts';
import {
  findDirectory,
  isFilePresent,
  listAncestorDirectories,
  listMatchingFiles,
  resolvePathCandidates,
} from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createUnresolvedReference,
  markInferred,
  type Reference,
} from '../reference.ts';
import { createScriptReference, listScriptReferences, type ScriptInvocation } from '../script-references.ts';
import { hasWildcard, ROOT, UNKNOWN } from '../../shell/evaluator/values.ts';
import {
  listCallArguments,
  listFirstArguments,
  listHelperCallReferences,
  listSubprocessReferences,
  listTemplateReferences,
} from './calls.ts';
import { listDynamicConstructs } from './dynamic-code.ts';
import { type SourceCode, stripCommentLines } from './source.ts';

const STATIC_IMPORT = /\b(?:from|import)\s*(?:\/\*[^*]{0,200}\*\/\s*)?["']([^"'\n]{1,500})["']/g;
const TYPE_IMPORT = /^(?:import|export) type [^;'"=]{1,500}["'][^"'\n]*["']/gm;
const LOADING_CALL = /\b(?:require|import|fork|Worker|register)\s*\(/g;
const LOADER_ALIAS = /createRequire|createJiti|= *require\b(?![.(])/;
const RELATIVE_MODULE = /["'`](\.\.?\/[\w./-]{0,200}(?:\.[cm]?[jt]sx?|(?<=\/)[\w-]{1,50}))["'`]/g;
const EVAL_CALL = /(?<![.\w])eval\(|\brunIn\w+Context\(|\bnew (?:vm\.Script|Function)\(/;
const FORKING_CALL = /\b(?:fork|Worker)\(/g;
const READING_CALL = /\breadFile(?:Sync)?\(/g;
const SUBPROCESS_CALL = /\b(?:exec|execFile|spawn|execa|execaCommand|Command)(?:Sync|Async)?\s*\(/g;
const SUBPROCESS_API = /child_process|execa|cross-spawn|shelljs|\b(?:Bun\.spawn|Deno\.Command)/;
const SHELL_TEMPLATE = /(?<=^|[\s(.])(?:\$|execa(?:Sync)?)(?=`)/g;
const RELATIVE_SPECIFIER = /^\.\.?(?:\/|$)/;
/** Unlike `STATIC_IMPORT` and `LOADING_CALL`, matches no prose in a string. */
const CERTAIN_IMPORT =
  /(?:(?:^|;)[ \t]*(?:import\s*|(?:import|export|\})[^;'"`\n]{0,500}\bfrom\s*)|\b(?:require|import)\(\s*)["']([^"'\n]{1,500})["']/gm;
const RUNTIME_MODULE = /^(?:bun$|(?:node|bun|npm|jsr|https?):)/;
const COMPILED_EXTENSION = /\.([cm]?)js(x?)$/;
const TYPESCRIPT = /\.[cm]?tsx?$/;
const EXTENSIONS = ['', '.js', '.json', '.node', '.ts', '.tsx', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];

const getCandidateLookup = memoizeInSession((tree: Tree) =>
  memoize((path: string) => {
    const candidates = [
      ...EXTENSIONS.map((extension) => path + extension),
      path.replace(COMPILED_EXTENSION, '.$1ts$2'),
    ];
    return removeDuplicates(candidates.filter((candidate) => isFilePresent(tree, candidate)));
  }),
);

/**
 * Node uses the first candidate. TypeScript loaders differ in their order, so all candidates count if `isTypeScript` is
 * set.
 */
function listModuleFiles(path: string, isTypeScript: boolean, { tree }: ResolverFiles): string[] {
  return getCandidateLookup(tree)(path).slice(0, isTypeScript ? undefined : 1);
}

/** Resolves `path` to a file, or else to a directory's index file and the entry points in its package.json. */
export function resolveJavaScriptModule(
  path: string,
  invocation: ScriptInvocation,
  files: ResolverFiles,
  isTypeScript = false,
): Reference[] {
  const { tree } = files;
  const moduleFiles = hasWildcard(path)
    ? listMatchingFiles(tree, path, invocation.context)
    : listModuleFiles(path, isTypeScript, files);
  // Skip package.json: scripts read it for its version, and a new dependency does not change what they run.
  const createReferences = (paths: string[]): Reference[] =>
    paths
      .filter((modulePath) => getBasename(tree.resolveFile(modulePath) ?? '') !== 'package.json')
      .map((modulePath) => createScriptReference(modulePath, invocation, files));
  const directory = moduleFiles.length === 0 ? findDirectory(tree, path) : undefined;
  if (directory === undefined) return createReferences(moduleFiles);
  const hasManifest = isFilePresent(tree, joinPath(directory, 'package.json'));
  return [
    ...createReferences(listModuleFiles(joinPath(directory, 'index'), isTypeScript, files)),
    ...(hasManifest ? [createRunnerReference('main', [directory], invocation.context)] : []),
  ];
}

/** Resolves the script operand of `node`. */
export function resolveNodeEntryPoint(
  rawPath: string,
  invocation: ScriptInvocation,
  files: ResolverFiles,
): Reference[] {
  const references = resolvePathCandidates(rawPath, invocation.context).flatMap((path) =>
    resolveJavaScriptModule(path, invocation, files),
  );
  return references.length > 0 ? references : listScriptReferences(rawPath, invocation, files);
}

const listSpecifiers = memoizeInSession((source: string): string[] => {
  const code = stripCommentLines(source).replace(TYPE_IMPORT, '');
  const listCaptures = (pattern: RegExp): string[] =>
    Array.from(code.matchAll(pattern), ([, specifier = '']) => specifier);
  const loadedSpecifiers = listCallArguments(LOADING_CALL, code);
  // If a loaded specifier is unknown, any module that the code names may be loaded.
  const hasDynamicLoad = loadedSpecifiers.includes(UNKNOWN) || LOADER_ALIAS.test(code);
  // These paths are relative to the working directory, not to the module.
  const runtimePaths = [
    ...listFirstArguments(FORKING_CALL, code),
    ...(EVAL_CALL.test(code) ? listFirstArguments(READING_CALL, code) : []),
  ];
  return removeDuplicates([
    ...listCaptures(STATIC_IMPORT),
    ...loadedSpecifiers,
    ...(hasDynamicLoad ? listCaptures(RELATIVE_MODULE) : []),
    ...runtimePaths
      .filter((path) => SCRIPT_NAME.test(path))
      .map((path) => (path.startsWith(UNKNOWN) ? path : `${UNKNOWN}/${path}`)),
  ]);
});

const collectCertainSpecifiers = memoizeInSession(
  (code: string) =>
    new Set(listMatches(code.replace(TYPE_IMPORT, ''), CERTAIN_IMPORT).map(([, specifier]) => specifier)),
);

/** Lists what an import may load if `specifier` resolves to no file of the repository. */
function listUnmatchedImport(specifier: string, directory: string, context: SourceCode['context']): Reference[] {
  if (isBuiltin(specifier) || RUNTIME_MODULE.test(specifier) || specifier.endsWith('.json')) return [];
  if (RELATIVE_SPECIFIER.test(specifier) || specifier.startsWith('/') || specifier.startsWith(ROOT)) {
    return [createUnresolvedReference('generated', specifier, context)];
  }
  if (hasWildcard(specifier)) return [createUnresolvedReference('computed', specifier, context)];
  return context.isAutomatic ? [createRunnerReference('bare-specifier', [directory, specifier], context)] : [];
}

const usesSubprocessApi = memoizeInSession((code: string) => SUBPROCESS_API.test(code));

const SUBPROCESS_MODULE = /(?:child_process|shelljs)["'](\)\.exec\()?/g;

/** Collects the names in each import of a subprocess module, and an empty name for a call on the `require` itself. */
const collectSubprocessBindings = memoizeInSession(
  (code: string) =>
    new Set(
      code.matchAll(SUBPROCESS_MODULE).flatMap(({ index, 1: directCall }) =>
        directCall
          ? ['']
          : (code
              .slice(Math.max(0, index - 80), index)
              .split('\n')
              .at(-1)
              ?.match(/[\w$]+/g) ?? []),
      ),
    ),
);

/** `exec` is also a method of regular expressions and databases, so it counts only on a subprocess module. */
function isSubprocessCall(callText: string, code: string): boolean {
  const [name, receiver] = callText.split('(', 1).join().split('.').reverse();
  if (name === 'Command') return receiver === 'Deno';
  if (name !== 'exec' || receiver === undefined) return true;
  return collectSubprocessBindings(code).has(receiver);
}

export function resolveJavaScriptCode({ code, context, paths }: SourceCode, files: ResolverFiles): Reference[] {
  const directory = paths ? context.sourceDirectory : context.cwd;
  const invocation: ScriptInvocation = { language: 'javascript', context };
  const resolveModulePath = (path: string): Reference[] =>
    resolveJavaScriptModule(path, invocation, files, TYPESCRIPT.test(paths?.[0] ?? ''));
  const packageDirectories = listAncestorDirectories(directory).flatMap(
    (ancestor) => findDirectory(files.tree, joinPath(ancestor, 'node_modules')) ?? [],
  );
  const resolveSpecifier = (specifier: string): Reference[] => {
    if (specifier.startsWith('#')) return [createRunnerReference('imports', [directory, specifier], context)];
    const isPath = RELATIVE_SPECIFIER.test(specifier) || specifier.startsWith(UNKNOWN) || specifier.startsWith(ROOT);
    if (isPath) {
      return resolvePathCandidates(specifier.replace(/\?.*/s, ''), createDirectoryContext(directory, context)).flatMap(
        resolveModulePath,
      );
    }
    return packageDirectories.flatMap((packageDirectory) => resolveModulePath(joinPath(packageDirectory, specifier)));
  };
  const strippedCode = stripCommentLines(code);
  const certainSpecifiers = collectCertainSpecifiers(strippedCode);
  const importReferences = listSpecifiers(code).flatMap((specifier) => {
    const references = resolveSpecifier(specifier);
    if (!certainSpecifiers.has(specifier)) return markInferred(references);
    return references.length === 0 ? listUnmatchedImport(specifier, directory, context) : references;
  });
  return [
    ...importReferences,
    ...(usesSubprocessApi(code)
      ? listSubprocessReferences(SUBPROCESS_CALL, strippedCode, context, (callText) =>
          isSubprocessCall(callText, strippedCode),
        )
      : []),
    ...listHelperCallReferences(strippedCode, context),
    ...listTemplateReferences(SHELL_TEMPLATE, code, context),
    ...listDynamicConstructs('javascript', strippedCode, context),
  ];
}
