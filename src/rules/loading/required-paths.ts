// Lists the files that a shell command requires.
import { evaluateWithoutGrant } from '../../grants/host-read-only.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { parseShell } from '../../shell/parse.ts';
import { changeDirectory, type CommandStep } from '../../shell/steps.ts';

export interface RequiredPath {
  /** The raw path, relative to the command's initial working directory. */
  path: string;
  /** A `program` is started directly, so it needs its execute bit. An interpreter is given a `script`. */
  role: 'program' | 'script' | 'data';
  /** Whether the entire command fails if the file is missing. In a pipeline, only the last command counts. */
  failsCommand: boolean;
}

type Commands = ReturnType<typeof parseShell>['commands'];

const HAS_FALLBACK = /\|\||\b(?:if|case|for|while)\s/;
/** Anything but `&&` between two commands. */
const CONTINUES_AFTER_FAILURE = /[;|\n]|(?<![&>])&(?![&>])/;
const READS_ALL_OPERANDS = /^(?:cat|ls|head|tail|wc|nl)$/;
const READS_AFTER_PATTERN = /^(?:grep|rg|sed|jq)$/;
/** After one of these options, the pattern operand cannot be identified. */
const OPTION_WITH_TEXT = /^(?:-[egtI]|--(?:arg\w*|glob|type|include|exclude|ignore))$/;
const OPTION_OR_NUMBER = /^(?:-|\+?\d+$)/;
const FROM_FIRST_GLOB = /\/[^/]*[*?].*/;

function listInputFiles({ words }: CommandStep): string[] {
  const [program = '', ...args] = words.map(({ value }) => value);
  if (args.some((arg) => OPTION_WITH_TEXT.test(arg))) return [];
  const operands = args.filter((arg) => !OPTION_OR_NUMBER.test(arg));
  const paths = operands.map((operand) => operand.replace(FROM_FIRST_GLOB, ''));
  if (READS_ALL_OPERANDS.test(program)) return paths;
  return READS_AFTER_PATTERN.test(program) ? paths.slice(1) : [];
}

/** Wrappers that execute their operand directly. Any other, such as `uv run`, may pass it to an interpreter. */
const EXEC_WRAPPER = /^(?:env|exec|command|timeout|time|nice|nohup|stdbuf|sudo|xargs)$/;

/** Whether a runner, rather than the shell, starts the first word of `step`. */
function isInterpreted({ words: [program] }: CommandStep, commands: Commands): boolean {
  return commands.some(({ words }) => {
    const wrappers = words.slice(
      0,
      Math.max(
        0,
        words.findIndex(({ value }) => value === program?.value),
      ),
    );
    return wrappers.some(({ value }) => /^[a-z]+$/.test(value) && !EXEC_WRAPPER.test(value));
  });
}

function listStepPaths(step: CommandStep, commands: Commands): Omit<RequiredPath, 'failsCommand'>[] {
  const { words, script } = step;
  if (script === undefined) return listInputFiles(step).map((path) => ({ path, role: 'data' }));
  const scriptIndex = words.findIndex(({ value }) => value === script);
  // A module name, as in `python -m a.b`, and a program on the PATH need not be files of the repository.
  if (scriptIndex < 0 || (scriptIndex === 0 && !script.includes('/'))) return [];
  return [{ path: script, role: scriptIndex === 0 && !isInterpreted(step, commands) ? 'program' : 'script' }];
}

/** Returns no paths if `command` has a fallback. Stops after the first step that may create files. */
export function listRequiredPaths(command: string): RequiredPath[] {
  if (HAS_FALLBACK.test(command)) return [];
  const { steps } = analyzeCommand(command);
  const { commands, substitutedCommands, inputFiles, outputFiles } = parseShell(command);
  const outputPaths = new Set(outputFiles.map(({ value }) => value));
  const stopsAtFailure = !CONTINUES_AFTER_FAILURE.test(command);
  const requiredPaths: RequiredPath[] = [];
  for (const step of steps) {
    const failsCommand = substitutedCommands.length === 0 && (stopsAtFailure || step === steps.at(-1));
    for (const { path, role } of listStepPaths(step, commands)) {
      if (!outputPaths.has(path)) {
        requiredPaths.push({ path: changeDirectory(step.directory, path), role, failsCommand });
      }
    }
    if (evaluateWithoutGrant(step.words) === 'no') break;
  }
  const inputRedirects = steps.length === 1 ? inputFiles : [];
  return [
    ...requiredPaths,
    ...inputRedirects.map(({ value }) => ({ path: value, role: 'data', failsCommand: true }) as const),
  ];
}
