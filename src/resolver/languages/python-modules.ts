// Lists the modules that Python code imports, and tells the project's modules from installed ones.
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates } from '../../core/collections.ts';
import { getBasename, getDirname, joinPath } from '../../core/text/paths.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import type { Tree } from '../../snapshot/tree.ts';
import { listCallArguments } from './calls.ts';
import { stripCommentLines } from './source.ts';

const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|[\w., \t]*)/gm;
const COMMENT_OR_ALIAS = /#.*|\bas[ \t]+\w+/g;
const IMPORTING_CALL = /\b(?:import_module|__import__|run_module)\(/g;

/** Common modules of the standard library. A project file of the same name shadows one only from the search path. */
const STANDARD_MODULES = parseWordSet(`
  __future__ abc argparse ast asyncio atexit base64 bisect calendar codecs collections concurrent configparser contextlib
  copy csv dataclasses datetime decimal difflib email enum errno fcntl fnmatch functools getpass glob gzip hashlib heapq
  hmac html http importlib inspect io itertools json locale logging math mimetypes multiprocessing operator os pathlib
  pickle pkgutil platform pprint queue random re runpy secrets select shlex shutil signal socket sqlite3 ssl stat
  statistics string struct subprocess sys tarfile tempfile textwrap threading time token tokenize tomllib traceback types
  typing unicodedata unittest urllib uuid warnings weakref xml zipfile zlib`);

export const listImportedNames = memoizeInSession((source: string): string[] => {
  const code = stripCommentLines(source).replaceAll('\\\n', ' ');
  const importedNames = [...code.matchAll(IMPORT)].flatMap(([, packageName, importList = '']) => {
    const names = importList.replace(COMMENT_OR_ALIAS, '').match(/[\w.]+/g) ?? [];
    return packageName === undefined
      ? names
      : [
          packageName,
          ...names.map((name) => (packageName.endsWith('.') ? packageName + name : `${packageName}.${name}`)),
        ];
  });
  return removeDuplicates([...importedNames, ...listCallArguments(IMPORTING_CALL, code)]).filter(
    (name) => name !== 'sys' && !name.startsWith(UNKNOWN),
  );
});

export const getTopLevelName = (name: string): string => name.split('.', 1).join();

const isThirdPartyName = (name: string): boolean =>
  !name.startsWith('.') && !STANDARD_MODULES.has(getTopLevelName(name));

/** Returns the path suffixes of the files that the absolute imports of `source` may load. */
export const listPythonModulePaths = (source: string): string[] =>
  listImportedNames(source)
    .filter(isThirdPartyName)
    .map((name) => name.replaceAll('.', '/'))
    .flatMap((path) => [`${path}.py`, `${path}/__init__.py`]);

/** Collects the name of each module and package that has no parent package. */
const collectTopLevelModules = memoizeInSession(({ snapshot: { entries } }: Tree) => {
  const names = new Set<string>();
  for (const path of entries.keys()) {
    if (!path.endsWith('.py')) continue;
    for (let module = path.slice(0, -'.py'.length); module !== ''; module = getDirname(module)) {
      if (!entries.has(joinPath(getDirname(module), '__init__.py'))) names.add(getBasename(module));
    }
  }
  return names;
});

/** Whether installing the project, or a directory of it, can make `name` importable. */
export const isProjectModule = (name: string, tree: Tree): boolean =>
  isThirdPartyName(name) && collectTopLevelModules(tree).has(getTopLevelName(name));
