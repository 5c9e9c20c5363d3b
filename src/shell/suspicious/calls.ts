// Finds decoded or downloaded text that is passed to `eval` or an equivalent, directly or through variables.
import type { Span } from '../../core/text/lines.ts';
import { getMatchSpan } from '../../core/text/patterns.ts';
import { combinePatterns, findSourceInSpan, type PayloadSource } from './sources.ts';

const SHELL_EVALUATOR = String.raw`(?:\beval|\b(?:(?:ba|z|da|k)?sh|python3?|node|perl|ruby|source)(?: +-\w{1,4}){0,2}? +(?:-\w{0,3}[ce]|<<<))`;

/** Each alternative ends with the opening parenthesis of the code argument. */
const EVAL_CALL = combinePatterns([
  new RegExp(String.raw`${SHELL_EVALUATOR} *["']?\$\(`),
  /(?:\b(?:(?:ba|z|da|k)?sh|python3?|node|perl|ruby|source)(?: +-\w{1,4}){0,2}|(?<!\S)\.) +(?:< *)?<\(/,
  /\b(?:iex|invoke-expression) *["&{ ]{0,4}\$?\(|\[scriptblock\]::create\(/,
  /(?:(?<![\w.$])|\b(?:window|global|globalThis|builtins)\.)(?:eval|exec) ?\(|\bnew Function\(|\bvm\.(?:runIn\w{1,20}|Script)\(/,
  /\b(?:os\.(?:system|popen)|subprocess\.(?:run|call|Popen|check_call|check_output|getoutput)|execSync|(?:child_process['")]{0,2}|cp)\.exec|shell_exec)\(/,
]);
/** An evaluator applied to a variable. */
const VARIABLE_EVAL = combinePatterns([
  new RegExp(String.raw`(?:${SHELL_EVALUATOR}|\biex|\binvoke-expression) +"?\$\{?(\w{1,60})`),
  /\b(?:echo|printf) +(?:\S{1,10} )?"?\$\{?(\w{1,60})\}?"? *\| *(?:sudo )?(?:ba|z)?sh\b/,
  /\$(\w{1,60})(?:\.content)? *\| *(?:iex|invoke-expression)\b/,
]);
const ASSIGNMENT_START =
  /(?:^|[;{]|\b(?:const|let|var|local|export) )[ \t]{0,40}\$?([A-Za-z_]\w{0,60}) ?=(?![=~>])(?=([^\n;]{0,200}))/gm;
/** The variable that an expression starts with, inside any calls: `compile(await response.text())`. */
const LEADING_VARIABLE =
  /^(?:[\s("]|await |[\w.]{1,40}\((?!\))|\[[\w.]{1,40}\]::){0,8}\$?\{?([A-Za-z_]\w{0,60})(?![\w(])/;
/** An argument list or template that starts with a fixed program, so the remaining text is data. */
const FIXED_PROGRAM = /^\s{0,40}(?:\[\s{0,40})?f?["'`](?!(?:ba|z)?sh\b|python|node|powershell)[a-z][\w-]{0,40}[ "'`]/;
const PARENTHESIS = /[()]/g;
/** The number of characters searched for a decoder in a value that embeds its encoded text. */
const MAX_VALUE_SEARCH_LENGTH = 20_000;

/** Maps each of `openingOffsets` to the offset after its closing parenthesis. */
function findClosingParentheses(text: string, openingOffsets: ReadonlySet<number>): Map<number, number> {
  const openStack: number[] = [];
  const closingOffsets = new Map<number, number>();
  for (const { 0: parenthesis, index } of text.matchAll(PARENTHESIS)) {
    if (parenthesis === '(') {
      openStack.push(index);
      continue;
    }
    const start = openStack.pop() ?? -1;
    if (openingOffsets.has(start)) closingOffsets.set(start, index + 1);
  }
  return closingOffsets;
}

/** The variables whose value comes from a source. */
function collectTaintedVariables(text: string, sources: readonly PayloadSource[]): Map<string, PayloadSource> {
  const variables = new Map<string, PayloadSource>();
  for (const match of text.matchAll(ASSIGNMENT_START)) {
    const [, name = '', value = ''] = match;
    const { end: start } = getMatchSpan(match);
    const end = value.length < 200 ? start + value.length : start + MAX_VALUE_SEARCH_LENGTH;
    const source = findSourceInSpan(sources, { start, end }) ?? variables.get(LEADING_VARIABLE.exec(value)?.[1] ?? '');
    const isOnSameLine =
      source !== undefined && (source.start < start || !text.slice(start + value.length, source.start).includes('\n'));
    if (isOnSameLine) variables.set(name, source);
  }
  return variables;
}

export function findEvaluatedSources(text: string, sources: readonly PayloadSource[]): PayloadSource[] {
  const calls = Array.from(text.matchAll(EVAL_CALL), getMatchSpan);
  const variableEvaluations = Array.from(text.matchAll(VARIABLE_EVAL));
  if (calls.length === 0 && variableEvaluations.length === 0) return [];
  const closingOffsets = findClosingParentheses(text, new Set(calls.map(({ end }) => end - 1)));
  const variables = collectTaintedVariables(text, sources);
  const traceVariable = (name: string | undefined, span: Span): PayloadSource[] => {
    const source = variables.get(name ?? '');
    return source && source.start < span.start ? [{ ...span, kind: source.kind }] : [];
  };
  return [
    ...calls.flatMap(({ start, end: argumentStart }) => {
      const end = closingOffsets.get(argumentStart - 1) ?? argumentStart + 200;
      const argument = text.slice(argumentStart, Math.min(end, argumentStart + 200));
      if (FIXED_PROGRAM.test(argument)) return [];
      const source = findSourceInSpan(sources, { start: argumentStart, end });
      return source
        ? [{ start, end, kind: source.kind }]
        : traceVariable(LEADING_VARIABLE.exec(argument)?.[1], { start, end });
    }),
    ...variableEvaluations.flatMap((match) => traceVariable(match.slice(1).find(Boolean), getMatchSpan(match))),
  ];
}
