// Rewrites a command whose operands or code come from another command as the commands that it runs.
import { getBasename } from '../../core/text/paths.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import { type ExpandedCommand, getPipelineSource, LINE_FILTERS } from '../../shell/evaluator/commands.ts';
import { predictOutput } from '../../shell/evaluator/output.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import { listOperands } from '../../shell/options.ts';
import type { ResolverFiles } from '../files.ts';
import { findProgramLanguage } from '../languages/source.ts';
import type { ExecutionContext } from '../reference.ts';
import { resolveFilePaths } from '../script-references.ts';

const XARGS_PLACEHOLDER = / -I ?(\S+)/;
const FIND_EXEC_OPTION = /^-(?:exec|ok)(?:dir)?$/;
const EVAL_BUILTINS = parseWordSet('eval source .');

/** Replaces `placeholder` in `command` with the output of `source`. */
function substitutePlaceholder(
  command: readonly string[],
  source: readonly string[],
  { cwd }: ExecutionContext,
  placeholder = '{}',
): string[] {
  const [output = UNKNOWN] = predictOutput(source, [cwd]);
  return command.map((word, index) =>
    command[index - 1] === '-I' || word === `-I${placeholder}` ? word : word.replaceAll(placeholder, () => output),
  );
}

/** `xargs` passes the names on its stdin to its command. */
export function expandXargsCommand(command: ExpandedCommand, context: ExecutionContext): ExpandedCommand {
  const { words, stdinSource } = command;
  if (words[0] !== 'xargs' || !stdinSource) return command;
  const placeholder = XARGS_PLACEHOLDER.exec(words.join(' '))?.[1];
  return {
    words: substitutePlaceholder(
      placeholder === undefined ? [...words, '{}'] : words,
      getPipelineSource(stdinSource).words,
      context,
      placeholder,
    ),
  };
}

/** `cat a b | sh` runs each of the files. So does a line filter used instead of `cat`. */
export function expandPipedFiles(
  command: ExpandedCommand,
  context: ExecutionContext,
  files: ResolverFiles,
): ExpandedCommand[] {
  const [program = '', ...args] = command.stdinSource ? getPipelineSource(command.stdinSource).words : [];
  if (program !== 'cat' && !LINE_FILTERS.has(program)) return [command];
  const pipedFiles = args.filter((word) => resolveFilePaths(word, context, files).length > 0);
  return pipedFiles.length > 0
    ? pipedFiles.map((file) => ({ ...command, stdinSource: { words: ['cat', file] } }))
    : [command];
}

/** Returns the command that `find -exec` runs, or undefined if `words` are another command. */
export function findExecCommand(words: readonly string[], context: ExecutionContext): ExpandedCommand | undefined {
  const execIndex = words[0] === 'find' ? words.findIndex((word) => FIND_EXEC_OPTION.test(word)) : -1;
  return execIndex < 0 ? undefined : { words: substitutePlaceholder(words.slice(execIndex + 1), words, context) };
}

/** Converts `eval "$(cat a.sh)"` and similar forms to commands that run `printedFiles`. */
export function listEvaluatedFileCommands(
  [program = '', ...args]: readonly string[],
  printedFiles: readonly string[],
): string[][] {
  if (printedFiles.length === 0 || listOperands(args)[0] !== UNKNOWN) return [];
  if (EVAL_BUILTINS.has(program)) return printedFiles.map((file) => ['sh', file]);
  return findProgramLanguage(getBasename(program)) ? printedFiles.map((file) => [program, file]) : [];
}
