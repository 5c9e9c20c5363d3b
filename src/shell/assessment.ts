import { posix } from 'node:path';
import { isAbsoluteOrHomePath } from '../core/text/paths.ts';
import type { Word } from './parse.ts';
import { createCriticalGrade, createLowGrade, createMediumGrade, type Program } from './programs/program.ts';
import type { Grade } from './risk.ts';

/** One command line, or every command line that starts with `words`. */
export interface Invocation {
  words: readonly Word[];
  /** If a wildcard follows `words`, the literal prefix of the next word (often empty). Otherwise undefined. */
  openPrefix: string | undefined;
  /** The words after the wildcard. They can raise the risk but never lower it. */
  trailingText: string;
  /** The number of enclosing wrappers and subcommands. */
  depth?: number;
}

export interface Assessment extends Grade {
  /** The raw path of the script that the command runs. A trailing `*` matches any path with that prefix. */
  script?: string;
  /** Space-separated project files that determine what the command runs. */
  configFiles?: string;
  /** The package.json script that the command runs. */
  task?: string;
  /** The command executes its standard input. */
  executesStdin?: true;
  /** The inline code that the command runs. */
  code?: Word;
  /** Whether `code` is shell code. */
  isShellCode?: boolean;
  /** Code files that an option specifies, as in `node -r ./a.js` and `awk -f a.awk`. */
  loadedFiles?: Word[];
  /** The innermost command line, without variable assignments and wrappers. */
  words?: readonly Word[];
  /** The command is known to be read-only. */
  isReadOnly?: boolean;
}

export const UNKNOWN_PROGRAM = createMediumGrade('passes any arguments to a program that skillvet does not know');
export const FIXED_COMMAND = createLowGrade('runs one fixed command');
export const RUNS_INLINE_CODE = createMediumGrade('runs inline code', 'code');
export const READ_ONLY_ASSESSMENT: Assessment = { ...createLowGrade('only reads'), isReadOnly: true };
export const SCRIPT_NAME = /\.(?:py|[cm]?[jt]sx?|sh|bash|rb|pl|php|ps1|awk)$/;

export const dropWords = (invocation: Invocation, count: number): Invocation => ({
  ...invocation,
  words: invocation.words.slice(count),
});

/** Copies only the `Grade` fields of a table entry or assessment. */
export const pickGrade = ({ risk, reason, effect }: Grade): Grade => ({ risk, reason, ...(effect && { effect }) });

/** Derives the grade of `program` for a command line without wildcards. */
function deriveFixedArgumentGrade(program: Program): Grade {
  switch (program.effect) {
    case 'fetch':
      return { ...createLowGrade('contacts one fixed address'), effect: 'fetch' };
    case 'install':
      return createMediumGrade('installs packages, whose own scripts then run', 'install');
    case 'destroy':
      return { ...pickGrade(program), reason: 'deletes or discards data' };
    case 'publish':
      return { ...pickGrade(program), reason: 'publishes or changes something outside the machine' };
    case 'code':
    case undefined:
      return program.risk === 'low' && !program.readOnly ? pickGrade(program) : FIXED_COMMAND;
    default:
      return pickGrade(program);
  }
}

/** Returns the grade of `program` itself, with or without a wildcard in its arguments. */
export const getProgramGrade = (program: Program, { openPrefix }: Invocation): Grade =>
  openPrefix === undefined ? (program.fixedArgumentGrade ?? deriveFixedArgumentGrade(program)) : pickGrade(program);

/** For a program that executes its standard input. `echo` needs no grant, so any text can be piped in. */
export const EXECUTES_STDIN: Assessment = {
  ...createCriticalGrade('can run any code that is piped to it'),
  executesStdin: true,
};

/** /dev and /proc have many aliases for standard input, and a glob or `..` can resolve to any of them. */
const DEVICE_PATH = /^(?:\/|(?:\.\.\/)+)(?:dev|proc|[^/]*[*?[][^/]*)\/(?!null$|shm\/)/;

export const isStdinPath = (path: string): boolean =>
  path === '-' || path.startsWith('php://') || DEVICE_PATH.test(posix.normalize(path));

export function assessScriptFile({ value, dynamic }: Word): Assessment {
  const mayBeOutsideProject = dynamic || isAbsoluteOrHomePath(value) || value.startsWith('../');
  return {
    ...(mayBeOutsideProject
      ? createMediumGrade('runs a script that may lie outside the project')
      : createLowGrade('runs one script')),
    script: value,
  };
}
