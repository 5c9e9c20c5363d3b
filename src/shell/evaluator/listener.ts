import type { Word } from 'unbash';
import type { ExpandedCommand } from './commands.ts';
import type { ShellScope } from './scope.ts';
import type { PossibleValues } from './values.ts';

/** The source of an expanded command. */
export interface CommandSite {
  /** The words before expansion. */
  rawWords: readonly Word[];
  /** The files that `cat` prints into the command substitutions of `rawWords`. */
  printedFiles: readonly string[];
}

/**
 * Receives what a script may do, in execution order. A value contains `UNKNOWN` where its text is known only at run
 * time. An event can repeat, because a function is evaluated for each distinct call.
 */
export interface ShellListener {
  /** Returns the directories that `cd rawPath` may change to. With none, the working directory does not change. */
  resolveDirectories(rawPath: string, scope: ShellScope): PossibleValues;
  /** Must throw when the budget is exceeded, because the evaluator has no other limit on its total work. */
  consumeBudget(steps: number): void;
  /** If true, `onCommand` is not called, and the evaluator need not enumerate the command's argument lists. */
  ignoresCommand?(rawWords: readonly Word[], scope: ShellScope): boolean;
  /** Called before `rawWords` are expanded. */
  onRawCommand?(rawWords: readonly Word[], scope: ShellScope): void;
  /** Called for each possible expansion of a command, except `cd`, `pushd` and `popd`. */
  onCommand?(command: ExpandedCommand, site: CommandSite, scope: ShellScope): void;
  onAssignment?(name: string, values: PossibleValues, isExported: boolean, scope: ShellScope): void;
  /** Called when the script reads a parameter that is not set in `scope`, such as an environment variable. */
  onUnsetParameter?(name: string): void;
  /** Called with source text whose commands are not evaluated. */
  onSkippedCode?(rawText: string): void;
  /** Called with the possible targets of an output redirection. */
  onOutputFile?(rawPaths: PossibleValues, scope: ShellScope): void;
}
