// Extracts the file names that code in any language spells as a literal or an import.
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates } from '../../core/collections.ts';
import { foldPath, getBasename } from '../../core/text/paths.ts';
import { listModulePaths, SCRIPT_PATH } from './mentions.ts';
import { listPythonModulePaths } from './python-modules.ts';
import { stripCommentLines } from './source.ts';

const PATH_LIKE = /\$\w+|[\p{L}\p{M}\w.@/-]+/gu;
/** Everything up to the last `./` or `../`, or a leading slash that follows a computed prefix. */
const RELATIVE_PREFIX = /^(?:.*\/)?\.\.?\/|^\/+/;
const QUOTED_WORD = /(?<=["'`/])[\w.-]{1,100}(?=["'`])/g;
const MODULE_SPECIFIER = /\b(?:require\(|import\(|from )\s*["']([\w./-]{1,200})["']/g;

export interface SpelledNames {
  /** Path suffixes, folded by `foldPath`. */
  scriptsByBasename: ReadonlyMap<string, string[]>;
  /** Base names that may denote an executable file. */
  programs: ReadonlySet<string>;
}

export const listSpelledNames = memoizeInSession((source: string): SpelledNames => {
  const code = stripCommentLines(source);
  const words = removeDuplicates(code.match(PATH_LIKE) ?? []);
  const specifiers = Array.from(code.matchAll(MODULE_SPECIFIER), ([, specifier = '']) => specifier);
  const scripts = [
    ...words.filter((word) => SCRIPT_PATH.test(word)),
    ...specifiers.filter((name) => name.includes('/')).flatMap((name) => [`${name}.js`, `${name}.ts`]),
    ...listModulePaths(code, []),
    ...listPythonModulePaths(source),
  ];
  const programs = [...(code.match(QUOTED_WORD) ?? []), ...words.filter((word) => /[/-]/.test(word)).map(getBasename)];
  return {
    scriptsByBasename: Map.groupBy(
      scripts.map((name) => foldPath(name.replace(RELATIVE_PREFIX, ''))),
      getBasename,
    ),
    programs: new Set(programs.map(foldPath)),
  };
});
