// Splits the arguments of a program into options and operands.
import { memoizeInSession } from '../core/cache.ts';
import { parseWordSet } from '../core/text/strings.ts';

/** The option syntax of one program. A name includes its dashes. */
export interface OptionSyntax {
  takesValue(name: string): boolean;
  /** Whether the option `name` acts as a subcommand, as in `sh -c`. */
  isSubcommand?(name: string): boolean;
  /** Single-letter options can be combined, as in `-euxc`. */
  allowsClusters: boolean;
  /** An option can start with `+`, as in `bash +x`. */
  allowsPlusPrefix?: true;
  /** A long option matches in any case, as in PowerShell. */
  ignoresCase?: true;
}

export interface ParsedOption {
  name: string;
  /** The single-letter options that precede `name` in a cluster. */
  clusteredFlags: string[];
  /** A value in the same word, as in `--file=a` and `-fa`. */
  attachedValue: string | undefined;
}

export interface ArgumentToken {
  /** The index in the argument list. */
  index: number;
  /** Undefined for an operand. */
  option?: ParsedOption;
  /** The index of the argument that is the value of `option`. Out of range if the value is missing. */
  valueIndex?: number;
}

const OPTION = /^[-+]./;
const OPTION_CLUSTER = /^-[^-]./s;

/** Returns undefined if `text` is not an option. */
export function parseOption(text: string, syntax: OptionSyntax): ParsedOption | undefined {
  if (!OPTION.test(text) || (text.startsWith('+') && !syntax.allowsPlusPrefix)) return undefined;
  const isKnownOption = (name: string): boolean => syntax.takesValue(name) || syntax.isSubcommand?.(name) === true;
  const equalsIndex = text.indexOf('=');
  const [name, attachedValue] =
    equalsIndex < 0 ? [text, undefined] : [text.slice(0, equalsIndex), text.slice(equalsIndex + 1)];
  const clusteredFlags: string[] = [];
  if (isKnownOption(name)) return { name, clusteredFlags, attachedValue };
  if (syntax.allowsClusters && OPTION_CLUSTER.test(text)) {
    for (let index = 1; /\w/.test(text.charAt(index)); index++) {
      const flag = `-${text.charAt(index)}`;
      if (isKnownOption(flag)) return { name: flag, clusteredFlags, attachedValue: text.slice(index + 1) || undefined };
      clusteredFlags.push(flag);
    }
  }
  return { name: syntax.ignoresCase && name.length > 2 ? name.toLowerCase() : name, clusteredFlags, attachedValue };
}

/** Yields one token for each operand, and one for each option with its value. `--` is an option without a value. */
export function* tokenizeArguments(args: readonly string[], syntax: OptionSyntax): Generator<ArgumentToken> {
  for (let index = 0; index < args.length; index++) {
    const option = parseOption(args[index] ?? '', syntax);
    if (!option) yield { index };
    else if (option.attachedValue !== undefined || !syntax.takesValue(option.name)) yield { index, option };
    else {
      yield { index, option, valueIndex: index + 1 };
      index++;
    }
  }
}

/** In each method, `names` is a space-separated list of option names without dashes. */
export interface ParsedArguments {
  operands: string[];
  /** Returns the unparsed arguments after the operand at `operandIndex`. */
  getArgumentsAfter(operandIndex: number): string[];
  hasOption(names: string): boolean;
  getOptionValues(names: string): string[];
}

const parseOptionNames = memoizeInSession(parseWordSet);

/** Whether `names`, which have no dashes, include the short or long option `name`. */
const includesOption = (names: string, name: string): boolean =>
  !OPTION_CLUSTER.test(name) && parseOptionNames(names).has(name.replace(/^--?/, ''));

/** Parses `args` by the GNU conventions. An option that `optionsWithValues` does not name is a flag. */
export function parseArguments(args: readonly string[], optionsWithValues: string): ParsedArguments {
  const syntax = { takesValue: (name: string) => includesOption(optionsWithValues, name), allowsClusters: true };
  const operandIndexes: number[] = [];
  const options: { name: string; value?: string | undefined }[] = [];
  for (const { index, option, valueIndex } of tokenizeArguments(args, syntax)) {
    if (args[index] === '--') {
      for (const operandIndex of args.keys().drop(index + 1)) operandIndexes.push(operandIndex);
      break;
    }
    if (option) {
      for (const name of option.clusteredFlags) options.push({ name });
      options.push({ name: option.name, value: valueIndex === undefined ? option.attachedValue : args[valueIndex] });
    } else operandIndexes.push(index);
  }
  const listOptions = (names: string) => options.filter(({ name }) => includesOption(names, name));
  return {
    operands: operandIndexes.flatMap((index) => args[index] ?? []),
    getArgumentsAfter: (operandIndex) => args.slice((operandIndexes[operandIndex] ?? args.length) + 1),
    hasOption: (names) => listOptions(names).length > 0,
    getOptionValues: (names) => listOptions(names).flatMap(({ value }) => value ?? []),
  };
}

/** For a program whose options are not known: treats every argument with a leading dash as a flag. */
export const listOperands = (args: readonly string[]): string[] => args.filter((word) => !word.startsWith('-'));
