// Resolves the imports and subprocesses of Python code.
import { memoizeInSession } from '../../core/cache.ts';
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { joinPath } from '../../core/text/paths.ts';
import { parseWordList } from '../../core/text/strings.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { ResolverFiles } from '../files.ts';
import { findDirectory, isFilePresent, listAncestorDirectories, resolveDirectories } from '../paths.ts';
import { createUnresolvedReference, type ExecutionContext, type Reference } from '../reference.ts';
import {
  createScriptReference,
  listScriptReferences,
  resolveFilePaths,
  type ScriptInvocation,
} from '../script-references.ts';
import { hasWildcard, matchesValuePattern, UNKNOWN } from '../../shell/evaluator/values.ts';
import { listCallArguments, listHelperCallReferences, listSubprocessReferences } from './calls.ts';
import { listDynamicConstructs } from './dynamic-code.ts';
import { getTopLevelName, isProjectModule, listImportedNames } from './python-modules.ts';
import { type SourceCode, stripCommentLines } from './source.ts';

const LOADING_CALL = /\b(?:run_path|spec_from_file_location|SourceFileLoader|(?<!\.)exec)\(/g;
const SUBPROCESS_CALL =
  /\b(?:run|call|check_call|check_output|Popen|get(?:status)?output|system|popen|create_subprocess_\w+|exec[lv]p?e?|posix_spawnp?)\(/g;
const SUBPROCESS_API =
  /subprocess|\bos\.(?:system|popen|exec|posix_spawn)|\bfrom os import .*(?:system|popen|exec)|\bimport os as/;
const SYS_PATH_EXTENSION =
  /\b(?:sys\.path(?:\.insert\(\s*-?\d+\s*,|\.(?:append|extend)\(|(?:\[[\d:]*\])? *\+?= *\[)|addsitedir\()/g;
/** `from package import *` imports the modules listed in `__all__`. */
const EXPORTED_NAMES = /^__all__ *= *[[(]([^\])]*)/m;
/** Source, bytecode or a native module, each of which Python imports under the name before the first dot. */
const MODULE_FILE = /\.(?:pyc?|pyw|so|pyd)$/;

/**
 * The transitive imports of common standard library modules, measured on Python 3.11. A sibling file shadows these too.
 */
const TRANSITIVE_STDLIB_IMPORTS = parseWordList(`
  argparse array ast base64 binascii bisect bz2 calendar collections contextlib copy copyreg dataclasses datetime dis
  email enum fcntl fnmatch functools gettext glob hashlib heapq http importlib inspect ipaddress json keyword linecache
  locale logging lzma math opcode operator pathlib platform quopri random re reprlib select selectors shlex shutil signal
  socket ssl string struct subprocess tempfile textwrap threading token tokenize traceback types typing urllib warnings
  weakref zlib`);

const getModuleIndex = memoizeInSession((tree: Tree) =>
  memoize((directory: string) => {
    const cacheDirectory = findDirectory(tree, joinPath(directory, '__pycache__'));
    const paths = [directory, ...(cacheDirectory === undefined ? [] : [cacheDirectory])].flatMap((parent) =>
      tree
        .listChildren(parent)
        .flatMap((name) => (MODULE_FILE.test(name) ? { name, path: joinPath(parent, name) } : [])),
    );
    return Map.groupBy(paths, ({ name }) => name.split('.', 1).join());
  }),
);

const listMatchingModules = <T>(stem: string, modules: ReadonlyMap<string, T[]>): T[] =>
  hasWildcard(stem)
    ? [...modules].flatMap(([name, files]) => (matchesValuePattern(stem, name) ? files : []))
    : (modules.get(stem) ?? []);

/** Lists the files that importing the dotted `name` runs, including each parent package. */
function collectModuleFiles(name: string, startDirectory: string, tree: Tree): string[] {
  const listStemPaths = (directory: string, stem: string): string[] =>
    listMatchingModules(stem, getModuleIndex(tree)(directory)).map(({ path }) => path);
  const modulePaths: string[] = [];
  let directory: string | undefined = startDirectory;
  for (const segment of name.split('.').filter(Boolean)) {
    const path = joinPath(directory, segment);
    modulePaths.push(...listStemPaths(directory, segment));
    // A git submodule, or a symlink that points outside the repository.
    if (tree.resolveFile(path) === undefined && isFilePresent(tree, path)) modulePaths.push(path);
    directory = findDirectory(tree, path);
    if (directory === undefined) break;
    modulePaths.push(...listStemPaths(directory, '__init__'));
  }
  return modulePaths;
}

/** The same standard modules are looked up for every script in a directory. */
const getModuleFinder = memoizeInSession((tree: Tree) =>
  memoize((directory: string) => memoize((name: string) => collectModuleFiles(name, directory, tree))),
);

const listModuleFiles = (name: string, directory: string, tree: Tree): readonly string[] =>
  getModuleFinder(tree)(directory)(name);

function listImportReferences(names: readonly string[], context: ExecutionContext, files: ResolverFiles): Reference[] {
  const paths = names.flatMap((name) => {
    const leadingDotCount = name.search(/[^.]|$/);
    if (leadingDotCount === 0) {
      return context.moduleDirectories.flatMap((directory) => listModuleFiles(name, directory, files.tree));
    }
    const directory = listAncestorDirectories(context.sourceDirectory)[leadingDotCount - 1];
    return directory === undefined
      ? []
      : ['__init__', name].flatMap((moduleName) => listModuleFiles(moduleName, directory, files.tree));
  });
  return removeDuplicates(paths).map((path) => ({
    ...createScriptReference(path, { language: 'python', context }, files),
    isImported: true,
  }));
}

const addModuleDirectories = (directories: readonly string[], context: ExecutionContext): ExecutionContext => ({
  ...context,
  moduleDirectories: removeDuplicates([...context.moduleDirectories, ...directories]).sort(),
});

/** Resolves `python -m name`. A file in the working directory can shadow any module. */
export const resolvePythonModule = (name: string, context: ExecutionContext, files: ResolverFiles): Reference[] =>
  listImportReferences(
    [`${name}.__main__`, ...TRANSITIVE_STDLIB_IMPORTS],
    addModuleDirectories([context.cwd], context),
    files,
  );

/** Resolves the operand of `python`: a file, or a directory with a `__main__.py`. */
export function resolvePythonEntryPoint(
  rawPath: string,
  invocation: ScriptInvocation,
  files: ResolverFiles,
): Reference[] {
  const isDirectory = resolveFilePaths(`${rawPath}/__main__.py`, invocation.context, files).length > 0;
  return listScriptReferences(isDirectory ? `${rawPath}/__main__.py` : rawPath, invocation, files);
}

/** A `sys.path` entry computed from `__file__` may be any ancestor directory of the script. */
function listSysPathDirectories(code: string, context: ExecutionContext, { tree }: ResolverFiles): string[] {
  return listCallArguments(SYS_PATH_EXTENSION, code).flatMap((entry) =>
    entry === UNKNOWN ? listAncestorDirectories(context.sourceDirectory) : resolveDirectories(entry, context, tree),
  );
}

/** Lists the imports that no directory on the search path provides, but that an installed copy of the project may. */
function listProjectImports(names: readonly string[], context: ExecutionContext, { tree }: ResolverFiles): Reference[] {
  const isOnSearchPath = (name: string): boolean =>
    context.moduleDirectories.some((directory) => listModuleFiles(name, directory, tree).length > 0);
  const namesByPackage = Map.groupBy(
    names.filter((name) => isProjectModule(name, tree)),
    getTopLevelName,
  );
  return [...namesByPackage.values()]
    .filter((packageNames) => !packageNames.some(isOnSearchPath))
    .map(([name]) => createUnresolvedReference('project-code', name, context));
}

const usesSubprocessApi = memoizeInSession((code: string) => SUBPROCESS_API.test(code));

const SUBPROCESS_BINDING = /\bfrom (?:subprocess|os) import (\([^()]*|.*)|\b(?:subprocess|os) as (\w+)/g;

const collectSubprocessBindings = memoizeInSession(
  (code: string) =>
    new Set(
      code.matchAll(SUBPROCESS_BINDING).flatMap(([, names, alias]) => (names ?? alias ?? '').match(/\w+|\*/g) ?? []),
    ),
);

/** `run` and `call` are common names, so a call counts only on a subprocess module or as a name imported from one. */
function isSubprocessCall(callText: string, code: string): boolean {
  const [name = '', receiver] = callText.split('(', 1).join().split('.').reverse();
  if (name.startsWith('create_subprocess_') || receiver === 'subprocess' || receiver === 'os') return true;
  const bindings = collectSubprocessBindings(code);
  return receiver === '' || bindings.has(receiver ?? name) || (receiver === undefined && bindings.has('*'));
}

export function resolvePythonCode(
  { code: source, context: outerContext, paths, isImported }: SourceCode,
  files: ResolverFiles,
): Reference[] {
  const code = stripCommentLines(source);
  const entryDirectories = isImported ? [] : [paths ? outerContext.sourceDirectory : outerContext.cwd];
  const context = addModuleDirectories(
    [...entryDirectories, ...listSysPathDirectories(code, outerContext, files)],
    outerContext,
  );
  const exportedNames = paths?.[0]?.endsWith('__init__.py') ? EXPORTED_NAMES.exec(code)?.[1]?.match(/\w+/g) : undefined;
  const names = [...listImportedNames(source), ...(exportedNames ?? []).map((name) => `.${name}`)];
  const loadedPaths = listCallArguments(LOADING_CALL, code).flatMap((rawPath) =>
    resolveFilePaths(rawPath, context, files),
  );
  return [
    ...listImportReferences(
      names.length > 0 && !isImported ? [...names, ...TRANSITIVE_STDLIB_IMPORTS] : names,
      context,
      files,
    ),
    ...loadedPaths.map((path) => createScriptReference(path, { language: 'python', context }, files)),
    ...(usesSubprocessApi(code)
      ? listSubprocessReferences(SUBPROCESS_CALL, code, { ...context, moduleDirectories: [] }, (callText) =>
          isSubprocessCall(callText, code),
        )
      : []),
    ...listHelperCallReferences(code, { ...context, moduleDirectories: [] }),
    ...listDynamicConstructs('python', code, context),
    ...(context.isAutomatic ? listProjectImports(names, context, files) : []),
  ];
}
