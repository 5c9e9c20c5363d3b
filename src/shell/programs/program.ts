// The types, grades and factories that the program tables in this directory use.
import { mayExpandToOption } from '../option-safety.ts';
import { joinWords, type Word } from '../parse.ts';
import type { Effect, Grade } from '../risk.ts';

export type ArgumentPredicate = (args: readonly Word[]) => boolean;

/** Keys are names separated by spaces. */
export type ProgramTable = Readonly<Record<string, Program>>;

/** A program or subcommand. The inherited grade applies to unconstrained arguments. */
export interface Program extends Grade {
  /** Subcommands, or options that act as subcommands. A wildcard gets the highest of their grades. */
  subcommands?: ProgramTable;
  /** Applies to a subcommand that `subcommands` does not list. */
  defaultSubcommand?: Program;
  /** The grade without any argument, if it differs. */
  noArgumentGrade?: Grade;
  /** The grade without a wildcard, if it is higher than that of one bounded command. */
  fixedArgumentGrade?: Grade;
  /** The program is read-only with any arguments (`true`), or with those that satisfy the predicate. */
  readOnly?: true | ArgumentPredicate;
  /** Argument patterns that raise the grade, in any position. */
  escalations?: readonly (readonly [RegExp, Program])[];
  /** Options whose value is the next word. */
  optionsWithValues?: string;
  /** Options whose value is a code file. */
  codeFileOptions?: string;
  /** Single-letter options can be combined, as in `-euxc`. */
  allowsOptionClusters?: true;
  /** Alternatives to `--version`. False if the program ignores even `--version` and starts normally. */
  versionOptions?: string | false;
  /**
   * The kind of the first operand: a `command` to run, a `package` to download and run, a `module`, a `script` file,
   * inline `code` or `shell` code, an argument for code from standard `input`, a `file` that is only checked, the name
   * of a project `task`, or a cloud `resource` followed by a verb.
   */
  operand?: 'command' | 'package' | 'module' | 'script' | 'code' | 'shell' | 'input' | 'file' | 'task' | 'resource';
  /** The number of operands before `operand`, such as the duration of `timeout`. */
  skippedOperandCount?: number;
  /** The program runs an installed package in preference to downloading one. */
  prefersLocal?: true;
  /** The wrapper adds no side effects to its command if its own arguments satisfy the predicate. */
  isTransparentWrapper?: ArgumentPredicate;
  /** A wrapper that adds arguments from standard input to its command. */
  addsArguments?: true;
  /** The lowest grade of a command that runs through this wrapper. */
  minimumGrade?: Grade;
  /** Space-separated project files that determine what the program runs. */
  configFiles?: string;
}

const createHighGradeFactory =
  (effect: Effect) =>
  (reason: string): Grade => ({ risk: 'high', reason, effect });

export const createLowGrade = (reason: string): Grade => ({ risk: 'low', reason });
export const createMediumGrade = (reason: string, effect?: Effect): Grade => ({
  risk: 'medium',
  reason,
  ...(effect && { effect }),
});
export const createCriticalGrade = (reason: string): Grade => ({ risk: 'critical', reason, effect: 'code' });
export const createDestroyGrade = createHighGradeFactory('destroy');
export const createPublishGrade = createHighGradeFactory('publish');
export const createFetchGrade = createHighGradeFactory('fetch');
export const createSendGrade = createHighGradeFactory('send');
export const createCredentialsGrade = createHighGradeFactory('credentials');
export const createSystemGrade = createHighGradeFactory('system');
export const createInstallGrade = createHighGradeFactory('install');

export const ANY_COMMAND = createCriticalGrade('can run any command');
/** For a program that reads commands from standard input. `echo` needs no grant, so any text can be piped in. */
export const PIPED_COMMANDS = createCriticalGrade('can run any command that is piped to it');
export const PRINTS_ENVIRONMENT = createMediumGrade(
  'can print environment variables, which may contain secrets',
  'credentials',
);
export const STDIN_CODE: Program = { ...PIPED_COMMANDS, operand: 'input' };
export const SHELL_CODE: Program = { ...ANY_COMMAND, operand: 'shell' };
export const READ_ONLY: Program = { ...createLowGrade('only reads'), readOnly: true };
/** For a command that prints information, but may run project code or contact another host to do so. */
export const INSPECTS = createLowGrade('shows information');
export const OVERWRITES = createMediumGrade('can overwrite files in the project');
export const CHECKS = createLowGrade('checks or formats code');
export const INSTALLS: Program = {
  ...createInstallGrade('can install any package, whose own scripts then run'),
  noArgumentGrade: createLowGrade("installs the project's dependencies"),
};
export const PUBLISHES = createPublishGrade('can publish a package');
export const MANAGES_CREDENTIALS = createCredentialsGrade('can read or change credentials');
export const CHANGES_DEPENDENCIES = createMediumGrade("can change the project's dependencies");
export const RUNS_PROJECT = createMediumGrade("can run any of the project's programs");
export const BUILDS = createLowGrade('builds or tests the project');

/** Creates a predicate that holds if no argument matches `pattern`. */
export const forbidArguments =
  (pattern: RegExp): ArgumentPredicate =>
  (args) =>
    !mayExpandToOption(args) && !args.some(({ value }) => pattern.test(value));

/** Creates a predicate that holds if the space-joined arguments match `pattern`. */
export const matchArguments =
  (pattern: RegExp): ArgumentPredicate =>
  (args) =>
    !mayExpandToOption(args) && pattern.test(joinWords(args));

/** Creates a predicate that holds if every argument matches `pattern`. */
export const matchEveryArgument =
  (pattern: RegExp): ArgumentPredicate =>
  (args) =>
    !mayExpandToOption(args) && args.every(({ value }) => pattern.test(value));

export const defineReadOnlyProgram = (predicate: ArgumentPredicate): Program => ({ ...READ_ONLY, readOnly: predicate });
export const defineReadOnlyIfMatching = (pattern: RegExp): Program => defineReadOnlyProgram(matchArguments(pattern));
export const defineReadOnlyUnlessMatching = (pattern: RegExp): Program =>
  defineReadOnlyProgram(forbidArguments(pattern));

/**
 * For a program whose `option` runs a command. The grade is critical if `option` is present, or if no argument is
 * specified.
 */
export const defineCommandOption = (option: RegExp): Pick<Program, 'escalations'> => ({
  escalations: [
    [option, ANY_COMMAND],
    [
      /^$/,
      {
        ...createCriticalGrade('can run any command through one of its options'),
        fixedArgumentGrade: createLowGrade('shows its help'),
      },
    ],
  ],
});

/** Defines a program that runs the command in its arguments. */
export const defineWrapper = (overrides: Partial<Program> = {}): Program => ({
  ...ANY_COMMAND,
  operand: 'command',
  ...overrides,
});

export const defineInlineCode = (language: string): Program => ({
  ...createCriticalGrade(`can run any ${language} code`),
  operand: 'code',
});

/** Defines a program that runs a script file, or the code after one of `inlineOptions`. */
export const defineInterpreter = (
  language: string,
  inlineOptions: string,
  overrides: Partial<Program> = {},
): Program => ({
  ...createCriticalGrade(`can run any ${language} code`),
  operand: 'script',
  ...overrides,
  subcommands: { ...(inlineOptions && { [inlineOptions]: defineInlineCode(language) }), ...overrides.subcommands },
});

/** Defines a program that runs a task that the project declares in `configFiles`. */
export const defineTaskRunner = (configFiles: string, overrides: Partial<Program> = {}): Program => ({
  ...createMediumGrade("can run any of the project's scripts"),
  operand: 'task',
  configFiles,
  ...overrides,
});

/** A subcommand that `subcommands` does not list gets the grade of `defaultSubcommand`. */
export const defineSubcommandsWithDefault = (subcommands: ProgramTable, defaultSubcommand: Program): Program => ({
  ...defaultSubcommand,
  subcommands,
  defaultSubcommand,
});

export const defineSubcommands = (subcommands: ProgramTable, overrides: Partial<Program> = {}): Program => ({
  ...createMediumGrade('can run a subcommand that may do more than read'),
  subcommands,
  ...overrides,
});

/**
 * For a program whose plain dangerous form Claude Code rejected in a recording, which does not prove the grant safe.
 */
export const createHostRejectedGrade = (reason: string): Program => ({ risk: 'high', reason });
