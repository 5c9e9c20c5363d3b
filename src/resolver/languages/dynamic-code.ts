// Finds the constructs of JavaScript and Python that load or start code which the analysers do not follow.
import { memoizeInSession } from '../../core/cache.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import {
  createUnresolvedReference,
  type ExecutionContext,
  type UnresolvedReason,
  type UnresolvedReference,
} from '../reference.ts';
import { getCallText } from './calls.ts';

/** Per pattern and script. */
const MAX_REFERENCES = 20;
/** An opening parenthesis that is not followed by one plain string as the first argument. */
const COMPUTED_ARGUMENT = String.raw`\((?!\s*(?:"[^"\\\n]*"|'[^'\\\n]*')\s*[,)])`;
const SEARCH_PATH_NAME = String.raw`(?:(?:PYTHON|NODE_|CLASS)?PATH|RUBYLIB|PERL5LIB|NODE_OPTIONS|BASH_ENV|LD_PRELOAD)`;

const compilePatterns = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'gm');

const SHARED_PATTERNS = [
  ['search-path', compilePatterns(String.raw`\b${SEARCH_PATH_NAME}["']?\]?\s*(?:\+?=(?!=)|:)`, String.raw`\bchdir\(`)],
  ['generated', compilePatterns(String.raw`\bCLAUDE_ENV_FILE\b`)],
  // The shell has substituted a value where a statement starts.
  ['computed', compilePatterns(String.raw`^[ \t]*${UNKNOWN}`)],
] as const;

const DYNAMIC_PATTERNS: Record<'javascript' | 'python', readonly (readonly [UnresolvedReason, RegExp])[]> = {
  javascript: [
    [
      'computed',
      compilePatterns(
        String.raw`(?<![\w$#]|[\w$)\]]\.)(?:require|import)${COMPUTED_ARGUMENT}`,
        String.raw`(?:\bawait |= ?|^[ \t]*)(?:require|import)\s+${COMPUTED_ARGUMENT}`,
        String.raw`(?<![\w$.])(?:eval|Function|importScripts)\(`,
        String.raw`\b(?:runIn\w+Context|compileFunction|SourceTextModule|vm\.Script|fork|Worker|dlopen|createJiti|tsImport|registerHooks|_compile|_load|(?:module|main)\.require|(?:module\.|(?<![\w$.]))register|WebAssembly\.\w+|import\.meta\.glob)\(`,
        String.raw`(?<!\brequire\s{0,9}=\s{0,9}(?:\w{1,20}\.)?)\bcreateRequire\(`,
        String.raw`[=(,]\s{0,9}require\s{0,9}[;,)\n]`,
        // A subprocess function under another name, or one of a library that is not analysed.
        String.raw`\bpromisify\(.{0,60}?(?:exec|spawn)`,
        String.raw`\b(?:exec|execFile|spawn|execa)(?:Sync)?(?: as |: ?)\w+(?=[\w\s,:]{0,200}\}\s*(?:from|=))`,
        String.raw`=\s{0,9}(?:[\w$]+\.|require\([^()]*\)\.)?(?:exec|execFile|spawn)(?:Sync)?\s*[;\n]`,
        String.raw`["'](?:tinyexec|nano-spawn|node-pty|@actions/exec|(?:jsr:)?@david/dax|dax-sh)["']`,
        String.raw`\b(?:Deno\.run|execaNode|\$(?:\.sync)?(?=\(\{))\(`,
      ),
    ],
    ['search-path', compilePatterns(String.raw`\b(?:module\.paths|globalPaths|require\.extensions)\b`)],
    ...SHARED_PATTERNS,
  ],
  python: [
    [
      'computed',
      compilePatterns(
        String.raw`\b(?:import_module|__import__|run_module)${COMPUTED_ARGUMENT}`,
        String.raw`(?<![\w.$])(?:exec|eval|execfile)\((?!\))`,
        String.raw`\b(?:run_path|spec_from_\w+|\w+FileLoader|(?:exec|load)_(?:module|source)|zipimporter|(?:iter_modules|walk_packages|resolve_name|entry_points)|CDLL|LoadLibrary|(?:pickle|marshal|dill|joblib)\.loads?|pydoc\.locate|(?:os|pty)\.(?:spawn\w*|startfile))\(`,
        String.raw`^[ \t]*(?:import|from) (?:sh|plumbum|pexpect|invoke|delegator)\b`,
        String.raw`^[ \t]*from (?:subprocess|os|importlib|runpy) import .*\b(?:run\w*|call|check_\w+|Popen|system|popen|import_module) as \w+`,
        String.raw`[=(,] ?(?:subprocess\.(?:run|call|check_\w+|Popen)|os\.system)[ \t]*[,)\n]`,
      ),
    ],
    [
      'search-path',
      compilePatterns(
        String.raw`\bsys\.(?:meta_)?path(?:_hooks)?(?:\.(?:insert|append|extend)\(|(?:\[[^\]]{0,40}\])? *\+?=)`,
        String.raw`\baddsitedir\(|\b__path__\b|^[ \t]*from sys import .*\bpath\b`,
      ),
    ],
    ['project-code', compilePatterns(String.raw`\b(?:pytest\.main|django\.setup|\w*[lL]oader(?:\(\))?\.discover)\(`)],
    ...SHARED_PATTERNS,
  ],
};

const createConstructFinder = (language: keyof typeof DYNAMIC_PATTERNS) =>
  memoizeInSession((code: string) =>
    DYNAMIC_PATTERNS[language].flatMap(([reason, pattern]) =>
      Array.from(code.matchAll(pattern).take(MAX_REFERENCES), ({ index }) => ({
        reason,
        text: getCallText(code, index),
      })),
    ),
  );

const CONSTRUCT_FINDERS = { javascript: createConstructFinder('javascript'), python: createConstructFinder('python') };

/** `code` must not contain comment lines. Only automatic commands report unresolved references. */
export const listDynamicConstructs = (
  language: keyof typeof DYNAMIC_PATTERNS,
  code: string,
  context: ExecutionContext,
): UnresolvedReference[] =>
  context.isAutomatic
    ? CONSTRUCT_FINDERS[language](code).map(({ reason, text }) => createUnresolvedReference(reason, text, context))
    : [];
