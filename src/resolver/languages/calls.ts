// Extracts the paths and commands that JavaScript or Python code passes to a function, based on its string literals.
import { posix } from 'node:path';
import { memoizeInSession } from '../../core/cache.ts';
import { memoize } from '../../core/collections.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import { findProgramLanguage } from './source.ts';
import {
  createShellReference,
  createUnresolvedReference,
  type ExecutionContext,
  type Reference,
} from '../reference.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';

const MAX_EXPRESSION_CHARS = 1000;
const MAX_INDIRECTION = 3;

const TOKEN = /[fr]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|`(?:[^`\\]|\\.)*`|[\w$.]+|\S|\n/g;
const STRING = /^([fr]{0,2})["'`]([^]*)["'`]$/;
const ASSIGNMENT = /(?:^|;)[ \t]*(?:(?:export )?(?:const|let|var) +)?([\w$]+)(?: *: *[\w.[\]]+)? *=(?![=>])\s*/gm;
const INTERPOLATION = /\$?\{([^{}]*)\}/g;
const REPEATED_UNKNOWN = /\uE000(?:\/?\uE000)+/g;
const INTERPRETERS = new Map([
  ['sys.executable', 'python'],
  ['process.execPath', 'node'],
]);
/** Literals that name an environment variable or an encoding, and are not path segments. */
const NOT_A_PATH = /^(?:[A-Z][A-Z_]+|utf-?8|rb?|\.|)$/;

const COMMAND_PREFIX = String.raw`(?:\.\/|(?:(?:ba|z)?sh|node|python3?|ruby|perl|npm|npx|pnpm|yarn|bun|deno|uv|make|just)[ "'])`;
const COMMAND_ARGUMENT = String.raw`\s{0,40}\[?\s{0,40}f?["'\`]${COMMAND_PREFIX}`;
/** A call of a function whose name suggests that it runs commands, with a literal that starts like a command. */
const HELPER_CALL = new RegExp(
  String.raw`\b(?:\w{0,20}?(?:[Rr]un|[Ee]xec|[Ss]pawn|[Ss]hell)\w{0,20}|sh|cmd|command)\((?=${COMMAND_ARGUMENT})`,
  'g',
);
/** Most code has no match, and this search is much faster than one for the function's name. */
const CALL_WITH_COMMAND = new RegExp(String.raw`\(${COMMAND_ARGUMENT}`);
/** The position before a string or list that starts like a command, or before the path of a shell script. */
const COMMAND_LITERAL = new RegExp(
  String.raw`(?=(?:\[\s{0,40})?["'](?:(?!\.\/)${COMMAND_PREFIX}|[\w./-]{1,200}\.sh["']))(?<=[=:,([{]\s{0,40})`,
  'g',
);
const UNKNOWN_COMMAND = /^(?:cd \S+ ; )?(?:'?\uE000'?(?: |$)|'?(?:ba|z)?sh'?$)/;
const ENDS_WITH_NAME = /^,[a-z]\w*\)$/;

type Tokens = readonly string[];

interface Call {
  /** The offset of the function name. */
  index: number;
  items: Tokens[];
}

/** Returns the source text of the call or statement that contains `index`, limited to one line. */
export function getCallText(code: string, index: number): string {
  const prefix = /[\w$.]*$/.exec(code.slice(Math.max(0, index - 60), index))?.[0] ?? '';
  const [line = ''] = code
    .slice(index, index + MAX_EXPRESSION_CHARS)
    .trimStart()
    .split('\n', 1);
  let depth = 0;
  const end = line.matchAll(TOKEN).find(([token]) => (depth += getDepthChange(token)) <= 0 && token === ')');
  return (prefix + line.slice(0, end && end.index + 1)).trim();
}

const collectReassignedNames = memoizeInSession((code: string) => {
  const assignments = Map.groupBy(code.matchAll(ASSIGNMENT), ([, name]) => name);
  return new Set(assignments.keys().filter((name) => (assignments.get(name)?.length ?? 0) > 1));
});

const indexAssignments = memoizeInSession(
  (code: string) =>
    new Map(Array.from(code.matchAll(ASSIGNMENT), (match) => [match[1], match.index + match[0].length])),
);

const getDepthChange = (token: string): number => Number('([{'.includes(token)) - Number(')]}'.includes(token));

/** Reads the tokens from `start` to the closing bracket, or to one of `terminators` outside all brackets. */
function readTokens(code: string, start: number, terminators = ''): string[] {
  const tokens: string[] = [];
  let depth = 0;
  for (const [token] of code.slice(start, start + MAX_EXPRESSION_CHARS).matchAll(TOKEN)) {
    depth += getDepthChange(token);
    if (depth < 0 || (depth === 0 && terminators.includes(token))) break;
    if (token !== '\n') tokens.push(token);
  }
  return tokens;
}

function splitAtCommas(tokens: Tokens): Tokens[] {
  const items: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += getDepthChange(token);
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter((item) => item.length > 0);
}

function findVariableDefinition(name: string, code: string): Tokens | undefined {
  const start = indexAssignments(code).get(name);
  return start === undefined ? undefined : readTokens(code, start, '\n;');
}

const getVariableCache = memoizeInSession<string, Map<string, string | undefined>>(() => new Map());

function evaluateVariable(name: string, code: string, depth: number): string | undefined {
  const cache = getVariableCache(code);
  const key = `${depth} ${name}`;
  if (!cache.has(key)) {
    const definition = depth < MAX_INDIRECTION ? findVariableDefinition(name, code) : undefined;
    cache.set(key, definition && evaluateExpression(definition, code, depth + 1).slice(0, MAX_EXPRESSION_CHARS));
  }
  return cache.get(key);
}

function evaluateToken(token: string, code: string, depth: number): string | undefined {
  const [, prefix = '', text] = STRING.exec(token) ?? [];
  if (text === undefined) return INTERPRETERS.get(token) ?? evaluateVariable(token, code, depth);
  const isTemplate = prefix.includes('f') || token.startsWith('`');
  const evaluateInterpolation = (_: string, expression: string): string =>
    evaluateExpression(readTokens(expression, 0), code, depth + 1);
  return isTemplate ? text.replace(INTERPOLATION, evaluateInterpolation) : text;
}

/** Literals joined by anything other than `+` are treated as path segments below an unknown directory. */
function evaluateExpression(tokens: Tokens, code: string, depth = 0): string {
  const values = tokens.map((token) => evaluateToken(token, code, depth));
  if (tokens.length === 1) return values[0] ?? UNKNOWN;
  if (tokens.includes('+')) {
    const operands = values.map((value, index) => value ?? (tokens[index] === '+' ? '' : UNKNOWN));
    return operands.join('').replace(REPEATED_UNKNOWN, UNKNOWN);
  }
  const segments = values.filter((value) => value !== undefined && !NOT_A_PATH.test(value));
  // In `join(directory, name)`, the last segment may be the only unknown one.
  const hasUnknownSuffix =
    segments.length > 0 && values.at(-2) === undefined && ENDS_WITH_NAME.test(tokens.slice(-3).join(''));
  return [UNKNOWN, ...segments, ...(hasUnknownSuffix ? [UNKNOWN] : [])].join('/').replace(REPEATED_UNKNOWN, UNKNOWN);
}

/** Returns the arguments of each call that `callPattern` matches up to its opening parenthesis. */
function scanCalls(callPattern: RegExp, code: string): Call[] {
  const calls: Call[] = [];
  let end = 0;
  for (const match of code.matchAll(callPattern)) {
    if (match.index < end) continue;
    const start = match.index + match[0].length;
    const tokens = readTokens(code, start);
    if (calls.push({ index: match.index, items: splitAtCommas(tokens) }) > LIMITS.callsPerScript) {
      throw new RunError(
        'A script has more import or subprocess calls than can be resolved. Split it, or `exclude` the file that runs it.',
      );
    }
    // A callback may contain further calls. Any other argument is scanned once.
    const callbackIndex = tokens.findIndex((token) => token === '>' || token === 'function');
    end = start + tokens.slice(0, callbackIndex < 0 ? undefined : callbackIndex).join('').length;
  }
  return calls;
}

/** A script is resolved once for each argument list and revision, but scanned only once. */
const getCallScanner = memoizeInSession((callPattern: RegExp) =>
  memoize((code: string) => scanCalls(callPattern, code)),
);

const parseCalls = (callPattern: RegExp, code: string): readonly Call[] => getCallScanner(callPattern)(code);

/** Returns the value of the first argument of each call that `callPattern` matches. */
export const listFirstArguments = (callPattern: RegExp, code: string): string[] =>
  parseCalls(callPattern, code).map(({ items: [firstArgument = []] }) => evaluateExpression(firstArgument, code));

/** Returns the argument values of each call that `callPattern` matches. A list contributes each of its elements. */
export const listCallArguments = (callPattern: RegExp, code: string): string[] =>
  parseCalls(callPattern, code).flatMap(({ items }) =>
    items.flatMap((item) => (item[0] === '[' && evaluateList(item, code)) || evaluateExpression(item, code)),
  );

function evaluateList(item: Tokens, code: string): string[] | undefined {
  const tokens = item.length === 1 ? (findVariableDefinition(item.join(), code) ?? item) : item;
  if (tokens[0] !== '[' && tokens[0] !== '(') return undefined;
  return splitAtCommas(readTokens(tokens.join(' '), 1)).map((element) => evaluateExpression(element, code));
}

/**
 * Evaluates the arguments of `program`: a list, or further strings. The `execv` family repeats the program name first.
 */
function evaluateProgramArguments(program: string, items: readonly Tokens[], code: string): string[] {
  const isPositional = (item: Tokens): boolean => item[0] !== '{' && item[1] !== '=';
  const words =
    evaluateList(items[0] ?? [], code) ?? items.filter(isPositional).map((item) => evaluateExpression(item, code));
  return (words[0] === posix.basename(program) ? words.slice(1) : words).map(quoteShellArgument);
}

/** A string as the first argument is a command line; a list contains the words of a command. */
function buildCommandLine([rawFirstArgument = [], ...remainingArguments]: readonly Tokens[], code: string): string {
  const firstArgument = rawFirstArgument[1] === '=' ? rawFirstArgument.slice(2) : rawFirstArgument;
  const program = evaluateList(firstArgument, code)?.map(quoteShellArgument) ?? [
    evaluateExpression(firstArgument, code),
  ];
  const line = program.join(' ');
  const args =
    line.includes(' ') && !evaluateList(remainingArguments[0] ?? [], code)
      ? []
      : evaluateProgramArguments(line, remainingArguments, code);
  const options = remainingArguments.flatMap((item) => (item[0] === '{' ? splitAtCommas(item.slice(1, -1)) : [item]));
  const cwdTokens = options.find(([name]) => name === 'cwd')?.slice(2);
  return [
    ...(cwdTokens?.length ? ['cd', quoteShellArgument(evaluateExpression(cwdTokens, code)), ';'] : []),
    ...program,
    ...args,
  ].join(' ');
}

/** Only one assignment of a variable is evaluated, so the others may select another program or script. */
function usesReassignedVariable(command: string, items: readonly Tokens[], code: string): boolean {
  const tokens = items
    .slice(0, 2)
    .flat()
    .filter((token) => token !== '[');
  const isInterpreter = findProgramLanguage(command.split(' ', 1).join()) !== undefined;
  const names = tokens
    .slice(0, isInterpreter ? 3 : 1)
    .flatMap((token) => (STRING.test(token) ? (token.match(/(?<=\{)\w+/g) ?? []) : token));
  return names.some((name) => collectReassignedNames(code).has(name));
}

/** `isCertain` is false for a function that merely has the name of a subprocess function. */
function listCallReferences(
  callPattern: RegExp,
  code: string,
  context: ExecutionContext,
  isCertain: (callText: string) => boolean,
): Reference[] {
  const references = parseCalls(callPattern, code).flatMap(({ index, items }): Reference[] => {
    const [command, callText] = [buildCommandLine(items, code), getCallText(code, index)];
    const isDefinition = /\b(?:def|function) $/.test(code.slice(Math.max(0, index - 10), index));
    const sourceText = context.isAutomatic && !isDefinition && isCertain(callText) ? callText : null;
    const isComputed = sourceText !== null && usesReassignedVariable(command, items, code);
    return [
      { ...createShellReference(command, context), sourceText },
      ...(isComputed ? [createUnresolvedReference('computed', callText, context)] : []),
    ];
  });
  return removeDuplicatesBy(references, (reference) => JSON.stringify({ ...reference, context: undefined }));
}

const listCommandLiterals = memoizeInSession((code: string): string[] => {
  const commands = new Set<string>();
  let end = 0;
  for (const { index } of code.matchAll(COMMAND_LITERAL)) {
    if (index < end) continue;
    const tokens = readTokens(code, index, ',;\n');
    end = index + tokens.join('').length;
    commands.add(buildCommandLine([tokens], code));
  }
  return [...commands];
});

/**
 * Lists the commands that the calls matching `callPattern` start. If one is unknown, includes every command literal in
 * `code`.
 */
export function listSubprocessReferences(
  callPattern: RegExp,
  code: string,
  context: ExecutionContext,
  isCertain: (callText: string) => boolean,
): Reference[] {
  const references = listCallReferences(callPattern, code, context, isCertain);
  const isUnknownCommand = (reference: Reference): boolean =>
    reference.kind === 'code' && UNKNOWN_COMMAND.test(reference.code);
  if (references.length > 0 && !references.some(isUnknownCommand)) return references;
  return [
    ...references,
    ...listCommandLiterals(code).map((command) => ({ ...createShellReference(command, context), sourceText: null })),
  ];
}

const hasCallWithCommand = memoizeInSession((code: string) => CALL_WITH_COMMAND.test(code));

/** Lists the commands that `code` passes to a local helper, such as `run('npm test')`. */
export const listHelperCallReferences = (code: string, context: ExecutionContext): Reference[] =>
  hasCallWithCommand(code) ? listCallReferences(HELPER_CALL, code, context, () => true) : [];

/** Lists the commands of tagged templates, such as those of zx and Bun. */
export const listTemplateReferences = (tagPattern: RegExp, code: string, context: ExecutionContext): Reference[] =>
  Array.from(code.matchAll(tagPattern), (match) => {
    const tokens = readTokens(code, match.index + match[0].length).slice(0, 1);
    return {
      ...createShellReference(evaluateExpression(tokens, code), context),
      sourceText: match[0] + tokens.join(''),
    };
  });
