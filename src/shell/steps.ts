import { joinPath } from '../core/text/paths.ts';
import type { Assessment, Invocation } from './assessment.ts';
import type { Word } from './parse.ts';

/** One command that a command line or pattern runs. The resolver follows it into scripts and task runners. */
export interface CommandStep {
  /** Without assignments and wrappers: `timeout 5 uv run make lint` becomes `make lint`. */
  words: readonly Word[];
  /** The unexpanded working directory after earlier `cd` commands and wrapper options. Undefined if unchanged. */
  directory: string | undefined;
  /** A wildcard allows further arguments. */
  acceptsMoreArguments: boolean;
  /**
   * The raw path of the script that runs, relative to `directory`. A trailing `*` matches any path with that prefix.
   */
  script?: string;
  /** The inline code that runs. Shell code also produces its own steps. */
  code?: string;
}

const DIRECTORY_OPTION = /^(?:-C|--(?:chdir|directory|dir|cwd|prefix))(?:=(.*))?$/s;
const NON_RELATIVE_PATH = /^[$`/~]/;

export const changeDirectory = (directory: string | undefined, path: string): string =>
  NON_RELATIVE_PATH.test(path) ? path : joinPath(directory ?? '', path);

/** Returns the working directory after a command. Only `cd` and `pushd` change it. */
export function getDirectoryAfterCommand(
  [program, ...args]: readonly Word[],
  directory: string | undefined,
): string | undefined {
  if (program?.value !== 'cd' && program?.value !== 'pushd') return directory;
  return changeDirectory(directory, args.find(({ value }) => !/^-[-LPe]/.test(value))?.value ?? '~');
}

function resolveWrapperDirectory(wrappers: readonly Word[], startDirectory: string | undefined): string | undefined {
  return wrappers.reduce((directory, { value }, index) => {
    const option = DIRECTORY_OPTION.exec(value);
    return option ? changeDirectory(directory, option[1] ?? wrappers[index + 1]?.value ?? '') : directory;
  }, startDirectory);
}

/** Returns one step for the command, and one for each code file that its options load. */
export function listCommandSteps(
  assessment: Assessment,
  { words: allWords, openPrefix }: Invocation,
  startDirectory: string | undefined,
): CommandStep[] {
  const { words, script, code, loadedFiles = [] } = assessment;
  if (!words) {
    return script === undefined ? [] : [{ words: [], directory: startDirectory, acceptsMoreArguments: true, script }];
  }
  const step = {
    words,
    directory: resolveWrapperDirectory(allWords.slice(0, -words.length), startDirectory),
    acceptsMoreArguments: openPrefix !== undefined,
  };
  return [
    { ...step, ...(script !== undefined && { script }), ...(code && { code: code.value }) },
    ...loadedFiles.map(({ value }) => ({ ...step, script: value })),
  ];
}
