// Predicts the output of the commands that scripts use to compute paths.
import { posix } from 'node:path';
import { listOperands } from '../options.ts';
import { type PossibleValues, ROOT, toAbsolutePath, UNKNOWN } from './values.ts';
import { evaluateDirname } from './expansion.ts';

function getFindPattern(args: readonly string[]): string {
  const nameIndex = args.findIndex((word) => word === '-name' || word === '-iname');
  return `${args[0] ?? '.'}/${nameIndex < 0 ? UNKNOWN : (args[nameIndex + 1] ?? UNKNOWN)}`;
}

function evaluatePrintf([format = '', ...values]: readonly string[]): string {
  return format.replace(/%[sbq]/g, () => values.shift() ?? '').replace(/\\[n0]$/, '');
}

/** Returns the possible outputs of a command that runs in one of `workingDirectories`. */
export function predictOutput(words: readonly string[], workingDirectories: PossibleValues): PossibleValues {
  const [program, args] = [words[0], words.slice(1)];
  const operands = listOperands(args);
  const [firstOperand = UNKNOWN] = operands;
  switch (program) {
    case 'true':
    case ':':
    case 'exit':
    case '[':
    case 'test':
      return [];
    case 'pwd':
      return workingDirectories.map(toAbsolutePath);
    case 'dirname':
      return [evaluateDirname(firstOperand)];
    case 'basename':
      return [posix.basename(firstOperand, operands[1])];
    case 'realpath':
    case 'readlink':
    case 'greadlink':
    case 'cygpath':
    case 'which':
    case 'command':
      return [firstOperand];
    case 'echo':
    case 'ls':
      return [operands.join(' ')];
    case 'printf':
      return [evaluatePrintf(args)];
    case 'find':
      return [getFindPattern(args)];
    case 'git':
      if (firstOperand === 'ls-files') return [operands.slice(1).join(' ') || UNKNOWN];
      return [args.includes('--show-toplevel') ? ROOT : UNKNOWN];
    default:
      return [UNKNOWN];
  }
}
