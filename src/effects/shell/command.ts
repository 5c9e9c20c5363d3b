// Records the effects of one command whose words are already expanded.
import { getBasename } from '../../core/text/paths.ts';
import { parseWordList, parseWordSet } from '../../core/text/strings.ts';
import { findProgramLanguage } from '../../resolver/languages/source.ts';
import type { ExpandedCommand } from '../../shell/evaluator/commands.ts';
import { assessInvocation } from '../../shell/invocation.ts';
import { listOperands, tokenizeArguments } from '../../shell/options.ts';
import { findProgramByPath, getProgramIndex } from '../../shell/programs/index.ts';
import type { Program } from '../../shell/programs/program.ts';
import { recordAddress, recordUrls } from '../addresses.ts';
import { ALL_VARIABLES } from '../effect.ts';
import { type EffectRecorder, isComputed } from '../recorder.ts';
import { classifyOperands } from './operands.ts';

/** Builtins that start no program. */
const BUILTINS = parseWordSet(`
  : [ [[ alias bg break builtin caller cd command compgen complete continue declare dirs disown echo exec exit export
  false fg getopts hash jobs let local mapfile popd printf pushd pwd read readarray readonly return set setopt shift
  shopt test times true type typeset ulimit umask unalias unset wait`);
/** A URL in the arguments of these programs is text, not an address. */
const TEXT_PROGRAMS = parseWordSet('cat grep egrep rg sed jq tr cut basename dirname');
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
const STREAM_PATH = /^(?:-|\/dev\/(?:null|std(?:out|err)|tty|fd\/\d+))?$/;
const SUBCOMMAND_NAME = /^@?[a-z][\w:@/.-]*$/i;
/** An option whose value is a message, in which a URL is text. */
const PROSE = /^\S+(?: \S+){3}/;

export function recordWrittenPath(path: string, offset: number, recorder: EffectRecorder): void {
  if (STREAM_PATH.test(path) || (path.startsWith('/dev/') && recordUrls(path, offset, recorder))) return;
  recorder.addEffect('writtenPaths', path, offset);
}

/** Lists the leading operands that select what `program` does, such as `pr merge` for `gh`. */
function listSubcommands(program: Program | undefined, args: readonly string[]): string[] {
  if (!program) return [];
  const optionsWithValues = parseWordList(program.optionsWithValues ?? '');
  const subcommands = getProgramIndex(program.subcommands);
  const syntax = { takesValue: (name: string) => optionsWithValues.includes(name), allowsClusters: false };
  const token = tokenizeArguments(args, syntax).find(({ option }) => !option || subcommands.has(option.name));
  const word = token ? (args[token.index] ?? '') : '';
  const subcommand = subcommands.get(word);
  const remainingArguments = args.slice((token?.index ?? 0) + 1);
  if (subcommand?.operand === 'module') return [word, ...remainingArguments.slice(0, 1)];
  if (!SUBCOMMAND_NAME.test(word)) return [];
  if (subcommand) return [word, ...listSubcommands(subcommand, remainingArguments)];
  const hasNamedOperand = program.operand
    ? program.operand === 'package' || program.operand === 'task'
    : subcommands.keys().some((name) => !name.startsWith('-'));
  return hasNamedOperand ? [word] : [];
}

/** Records one program and its operands. Ignores any command or code that the program runs. */
function recordProgram([path = '', ...args]: readonly string[], offset: number, recorder: EffectRecorder): void {
  if (BUILTINS.has(path)) return;
  const name = getBasename(path);
  if (isComputed(name)) recorder.addUnresolved('computed-command', path, offset);
  else recorder.addEffect('programs', [path, ...listSubcommands(findProgramByPath(path), args)].join(' '), offset);
  const { paths, addresses } = classifyOperands(name, args);
  for (const writtenPath of paths) recordWrittenPath(writtenPath, offset, recorder);
  for (const address of addresses) recordAddress(address, offset, recorder);
  if (TEXT_PROGRAMS.has(name)) return;
  for (const word of args) if (!PROSE.test(word)) recordUrls(word, offset, recorder);
}

function recordEnvironmentDump([name, ...args]: readonly string[], offset: number, recorder: EffectRecorder): void {
  const operands = listOperands(args);
  const printsAllVariables =
    ((name === 'env' || name === 'printenv') && operands.length === 0) ||
    (name === 'set' && args.length === 0) ||
    ((name === 'export' || name === 'declare') && /^-[px]+$/.test(args.join())) ||
    args.some((word) => /\/proc\/[^/]+\/environ$/.test(word));
  if (printsAllVariables) recorder.addEffect('variables', ALL_VARIABLES, offset);
  for (const operand of name === 'printenv' ? operands : []) {
    if (isComputed(operand)) recorder.addUnresolved('computed-variable', operand, offset);
    else recorder.addEffect('variables', operand, offset);
  }
}

/** Analyses the code that an interpreter receives as an argument or on its standard input. */
function recordInlineCode(program: string, code: string | undefined, offset: number, recorder: EffectRecorder): void {
  const language = findProgramLanguage(getBasename(program));
  if (code === undefined) recorder.addUnresolved('evaluated-code', `… | ${program}`, offset);
  else if (language && language !== 'other') recorder.analyzeCode(language, code, offset);
  else if (!program.endsWith('awk') || /system|getline|ENVIRON|print.*[|>]/.test(code)) {
    recorder.addUnresolved('evaluated-code', `${program} ${code}`, offset);
  }
}

export function recordCommand(command: ExpandedCommand, offset: number, recorder: EffectRecorder): void {
  const { words, inputText, stdinSource } = command;
  const [name = '', ...args] = words;
  recorder.consumeBudget(words.length);
  recorder.onCommand(words);
  recordEnvironmentDump(words, offset, recorder);
  if (name === 'eval' || name === 'trap') {
    const code = name === 'eval' ? args.join(' ') : args.length > 1 ? (listOperands(args.slice(0, -1))[0] ?? '') : '';
    if (name === 'eval' && isComputed(code)) recorder.addUnresolved('evaluated-code', `eval ${code}`, offset);
    if (args[0] !== '-') recorder.analyzeCode('shell', code, offset);
    return;
  }
  const isWrapper = findProgramByPath(name)?.operand === 'command';
  if (name === '' || (BUILTINS.has(name) && !isWrapper) || (name === 'command' && /^-[vV]/.test(args[0] ?? ''))) return;

  const assessment = assessInvocation({
    words: words.map((value) => ({ text: value, value, dynamic: false })),
    openPrefix: undefined,
    trailingText: '',
  });
  const innerWords = assessment.words?.map(({ value }) => value) ?? words;
  if (innerWords.length > 0 && innerWords.length < words.length) {
    recordProgram(words.slice(0, isWrapper ? -innerWords.length : undefined), offset, recorder);
    // The name of a package runner includes the package.
    if (isWrapper || findProgramByPath(innerWords[0] ?? '')) {
      recordCommand({ ...command, words: innerWords }, offset, recorder);
    }
    return;
  }
  recordProgram(words, offset, recorder);
  const { code, executesStdin, script, isShellCode } = assessment;
  if (code) recordInlineCode(isShellCode ? 'sh' : name, code.value, offset, recorder);
  else if (executesStdin && (inputText !== undefined || stdinSource)) {
    recordInlineCode(name, inputText, offset, recorder);
  } else if (script !== undefined && args.includes(script) && (/[./]/.test(script) || isComputed(script))) {
    recordProgram([script], offset, recorder);
  }
  const actionIndex = name === 'find' ? words.findIndex((word) => FIND_ACTION.test(word)) : -1;
  if (actionIndex >= 0) {
    const actionWords = words.slice(actionIndex + 1).filter((word) => word !== ';' && word !== '+');
    recordCommand({ words: actionWords }, offset, recorder);
  }
}
