// Separates a program's options from its subcommand or operands.
import { type Invocation, SCRIPT_NAME } from './assessment.ts';
import { type OptionSyntax, parseOption, tokenizeArguments } from './options.ts';
import type { Word } from './parse.ts';
import { findProgramByPath, getProgramIndex } from './programs/index.ts';
import type { Program } from './programs/program.ts';

export interface ArgumentScan {
  /** The options before the subcommand or operand, with their values. */
  options: readonly Word[];
  /** The kind is `value` if the words end with an option whose value is missing. */
  next:
    | { kind: 'subcommand'; program: Program; name: string }
    | { kind: 'operand'; word: Word }
    | { kind: 'value' | 'end' };
  /** The words after the subcommand, or the operand and the words after it. */
  remainingWords: readonly Word[];
}

const FILE_PATH_CHARACTER = /[./$]/;

const includesName = (names: string | undefined, name: string): boolean => ` ${names ?? ''} `.includes(` ${name} `);

const createOptionSyntax = (program: Program): OptionSyntax => ({
  takesValue: (name) => includesName(program.optionsWithValues, name) || includesName(program.codeFileOptions, name),
  isSubcommand: (name) => getProgramIndex(program.subcommands).has(name),
  allowsClusters: program.allowsOptionClusters === true,
  allowsPlusPrefix: true,
  ignoresCase: true,
});

/**
 * Whether `word` is probably the value of `previous`, an option that the table does not list, rather than the operand.
 */
function isProbableOptionValue(program: Program, [previous, word, next]: readonly Word[]): boolean {
  if (
    !previous ||
    !word ||
    !parseOption(previous.value, createOptionSyntax(program)) ||
    /^--$|=/.test(previous.value)
  ) {
    return false;
  }
  if (program.operand === 'command') {
    const isProgram =
      findProgramByPath(word.value) !== undefined || word.value.startsWith('./') || SCRIPT_NAME.test(word.value);
    return (
      !program.skippedOperandCount &&
      !program.isTransparentWrapper &&
      !isProgram &&
      findProgramByPath(next?.value ?? '') !== undefined
    );
  }
  return (
    program.operand === 'script' &&
    !program.configFiles &&
    previous.value.startsWith('--') &&
    !FILE_PATH_CHARACTER.test(word.value)
  );
}

/** In `sh -ce code`, `attachedValue` (`e`) is another option; in `python -cprint(1)`, it is the code. */
function getAttachedOperand(subcommand: Program, word: Word, attachedValue: string | undefined): Word[] {
  if (attachedValue === undefined) return [];
  const isMoreOptions = subcommand.operand === 'shell' ? /^-[a-zA-Z]+$/.test(word.value) : /^[ep]$/.test(attachedValue);
  return isMoreOptions ? [] : [{ ...word, value: attachedValue }];
}

export function scanArguments(program: Program, words: readonly Word[]): ArgumentScan {
  const args = words.map(({ value }) => value);
  for (const { index, option, valueIndex } of tokenizeArguments(args, createOptionSyntax(program))) {
    const word = words[index] as Word;
    const name = option?.name ?? word.value;
    const subcommand = getProgramIndex(program.subcommands).get(name);
    if (subcommand) {
      const remainingWords = [
        ...getAttachedOperand(subcommand, word, option?.attachedValue),
        ...words.slice(index + 1),
      ];
      return {
        options: words.slice(0, index),
        next: { kind: 'subcommand', program: subcommand, name },
        remainingWords,
      };
    }
    if (!option && (index === 0 || !isProbableOptionValue(program, words.slice(index - 1, index + 2)))) {
      return { options: words.slice(0, index), next: { kind: 'operand', word }, remainingWords: words.slice(index) };
    }
    if (valueIndex === words.length) return { options: words, next: { kind: 'value' }, remainingWords: [] };
  }
  return { options: words, next: { kind: 'end' }, remainingWords: [] };
}

/** Lists the code files that options specify, as in `make -f a.mk`. */
export function listLoadedFiles(program: Program, words: readonly Word[]): Word[] {
  const syntax = createOptionSyntax(program);
  return words.flatMap((word, index) => {
    const option = parseOption(word.value, syntax);
    if (!option || !includesName(program.codeFileOptions, option.name)) return [];
    const { attachedValue } = option;
    return attachedValue === undefined ? words.slice(index + 1, index + 2) : [{ ...word, value: attachedValue }];
  });
}

/** Whether `words` only request the program's version or help. */
export function isVersionOrHelpRequest(program: Program, { words, openPrefix }: Invocation): boolean {
  const [firstWord] = words;
  if (!firstWord || words.length > 1 || program.versionOptions === false) return false;
  if (firstWord.value !== '--version' && firstWord.value !== '--help') {
    return openPrefix === undefined && includesName(program.versionOptions, firstWord.value);
  }
  // A task runner may load the project's code to list its tasks.
  if (firstWord.value === '--help' && program.configFiles) return false;
  // A program exits at `--version`, whatever follows. After `perl -V` or `ruby -v`, it continues.
  return (
    openPrefix === undefined ||
    program.operand === 'script' ||
    (program.subcommands !== undefined && program.operand !== 'command')
  );
}
