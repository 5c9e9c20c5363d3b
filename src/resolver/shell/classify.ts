// Decides whether the resolver has found everything that one command runs.
import { getBasename } from '../../core/text/paths.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import type { Assessment } from '../../shell/assessment.ts';
import { hasWildcard, ROOT, UNKNOWN } from '../../shell/evaluator/values.ts';
import { parseArguments } from '../../shell/options.ts';
import { AGENTS } from '../../shell/programs/agents.ts';
import { BUILD_TOOLS } from '../../shell/programs/build-tools.ts';
import { findProgramByPath, getProgramIndex } from '../../shell/programs/index.ts';
import { INFRASTRUCTURE } from '../../shell/programs/infrastructure.ts';
import { LANGUAGES, PYTHON_MODULES } from '../../shell/programs/languages.ts';
import { PACKAGES } from '../../shell/programs/packages.ts';
import { CHECKS, type ProgramTable } from '../../shell/programs/program.ts';
import type { CommandStep } from '../../shell/steps.ts';
import type { ResolverFiles } from '../files.ts';
import {
  findDirectory,
  isFilePresent,
  listAncestorDirectories,
  resolveDirectories,
  resolvePathCandidates,
} from '../paths.ts';
import {
  createRunnerReference,
  createUnresolvedReference,
  type ExecutionContext,
  type Reference,
  type UnresolvedReason,
} from '../reference.ts';
import { parseRunnerCall, reportsUnresolvedReferences } from '../runners/programs.ts';
import { CONFIGURABLE_CHECKERS } from '../runners/tool-config.ts';

/** Shell builtins and desktop utilities that run no file, whatever their arguments. */
const INERT_PROGRAMS = parseWordSet(`
  [[ : break continue return exit shift set shopt read mapfile readarray getopts let wait umask ulimit hash disown jobs
  unalias setopt emulate sleep sync tput cygpath wslpath mktemp tsc afplay aplay paplay say espeak notify-send terminal-notifier`);
/** `trap '' PIPE` has no command, so the signal takes its position. */
const SIGNAL_NAME = /^(?:SIG)?(?:EXIT|ERR|INT|TERM|HUP|PIPE|QUIT)$/;
/** Checkers that import the project's plugins or modules. */
const IMPORTING_CHECKERS = parseWordSet('knip mypy pylint flake8 rubocop phpstan phpcs');
/** Their programs build, test or install the project, unless a command is known to be read-only. */
const PROJECT_TOOL_TABLES = [BUILD_TOOLS, PACKAGES, INFRASTRUCTURE, AGENTS, LANGUAGES];
const SOURCE_OPTIONS = 'from with with-editable spec package manifest-path package-path project editable path jar cp';
const SOURCE_SUBCOMMAND = /^(?:run|install|build|npx|bunx|uvx|add)$/;
const VERSION_OR_EXTENSION = /(?<=.)(?:@.*|-?[\d.]+|\.exe|\.cmd)$/;
const PACKAGE_LAUNCHER = /^(?:npx|pnpx|bunx|uvx|dlx|pipx)$/;
const INSTALLED_PATH = /(?:^|\/)(?:node_modules|\.?venv|vendor)\//;
/** Subcommands of the project tools that only format or check files. */
const FORMAT_COMMAND = /^(?:cargo|go|dart|zig|deno|terraform|tofu) (?:fmt|format|vet|lint)\b/;
/** Subcommands through which git starts a program. */
const GIT_RUNS_PROGRAM = /\b(?:bisect run|submodule foreach|difftool|mergetool|filter-branch|rebase.* (?:-x|--exec))/;
/** Captures the key of each setting that `git config key value` or `git -c key=value` writes. */
const GIT_SETTING = / (?:config(?: (?:set|--?[\w-]+))*|-c|--config-env)[ =]([^\s=-][^\s=]*)[= ]\S/g;
/** Many other settings of git name a program, so only these are known to start none. */
const DATA_GIT_SETTING =
  /^(?:(?:user|color|advice|safe|init|pull|push|branch)\.|core\.(?:quotepath|autocrlf|filemode)$)/i;

const mayGitRunProgram = (command: string): boolean =>
  GIT_RUNS_PROGRAM.test(command) || command.matchAll(GIT_SETTING).some(([, key = '']) => !DATA_GIT_SETTING.test(key));

export interface ResolvedStep {
  step: CommandStep;
  assessment: Assessment;
  /** The entire command, with its wrappers. */
  commandWords: readonly string[];
  /** The references that the resolver found for `step`. */
  references: readonly Reference[];
}

const isInTable = (table: ProgramTable, program: string): boolean =>
  [getBasename(program), getBasename(program).replace(VERSION_OR_EXTENSION, '')].some((name) =>
    getProgramIndex(table).has(name),
  );

/** Returns the directories from which the command builds or installs what it runs, as in `uvx --from ./server`. */
function listSourceDirectories(words: readonly string[], context: ExecutionContext, { tree }: ResolverFiles): string[] {
  const options = parseArguments(words, SOURCE_OPTIONS);
  const sourceIndex = options.operands.findIndex((word) => SOURCE_SUBCOMMAND.test(word));
  const sourceOperand = sourceIndex < 0 ? '' : (options.operands[sourceIndex + 1] ?? '');
  const isPath = sourceOperand.startsWith('./') || sourceOperand.startsWith(ROOT);
  const rawPaths = [...options.getOptionValues(SOURCE_OPTIONS), ...(isPath ? [sourceOperand] : [])];
  const directories = rawPaths
    .flatMap((rawPath) => resolvePathCandidates(rawPath, context))
    .flatMap((path) => findDirectory(tree, path) ?? listAncestorDirectories(tree.resolveFile(path) ?? '')[1] ?? []);
  // `uv --directory server run app` and `cargo run` take the program from the working directory.
  const runsDirectory = directories.length === 0 && sourceIndex >= 0 && options.operands[sourceIndex] === 'run';
  const isInstalledTool = findProgramByPath(options.operands[sourceIndex + 1] ?? '') !== undefined;
  return runsDirectory && !isInstalledTool ? resolveDirectories('.', context, tree) : directories;
}

function classifyScriptOperand(rawPath: string, references: readonly Reference[], { tree }: ResolverFiles) {
  if (hasWildcard(rawPath)) return 'computed';
  const isFound = references.some((reference) => reference.kind !== 'script' || isFilePresent(tree, reference.path));
  if (isFound) return undefined;
  return INSTALLED_PATH.test(rawPath) ? 'package' : 'generated';
}

function classifyKnownProgram(words: readonly string[], assessment: Assessment): UnresolvedReason | undefined {
  const [program = ''] = words;
  const name = getBasename(program);
  if (IMPORTING_CHECKERS.has(name)) return 'project-code';
  if (findProgramByPath(program) === CHECKS || FORMAT_COMMAND.test(words.join(' '))) return undefined;
  if (name === 'git' && mayGitRunProgram(words.join(' '))) return 'unknown-option';
  // The resolver follows the command of `find -exec`.
  if (name === 'find') return undefined;
  if (assessment.effect === 'code' && isInTable(INFRASTRUCTURE, program)) return 'package';
  if (assessment.effect === 'code' || assessment.executesStdin) return 'computed';
  const { operand, fixedArgumentGrade, risk, subcommands, escalations, readOnly } = findProgramByPath(program) ?? {};
  if (PROJECT_TOOL_TABLES.some((table) => isInTable(table, program))) return 'project-code';
  const runsArguments =
    risk === 'critical' && !(operand ?? fixedArgumentGrade ?? subcommands ?? escalations ?? readOnly);
  return runsArguments ? 'computed' : undefined;
}

/** Returns the words of the tool that runs: `python -m ruff check` becomes `ruff check`. */
function getToolWords({ step, references }: ResolvedStep): readonly string[] {
  const words = step.words.map(({ value }) => value);
  const isModuleCall = words[1] === '-m' && step.script === undefined && references.length === 0;
  return isModuleCall ? words.slice(2) : words;
}

function classifyStep(resolvedStep: ResolvedStep, context: ExecutionContext, files: ResolverFiles) {
  const { step, assessment, commandWords, references } = resolvedStep;
  const words = getToolWords(resolvedStep);
  const [program = ''] = words;
  if (hasWildcard(step.directory ?? '') && references.some(({ kind }) => kind === 'script')) return 'computed';
  if (program !== '[' && hasWildcard(program)) return 'computed';
  if (
    assessment.isReadOnly === true ||
    INERT_PROGRAMS.has(program) ||
    SIGNAL_NAME.test(program) ||
    step.code !== undefined
  ) {
    return undefined;
  }
  if (getProgramIndex(PYTHON_MODULES).get(program) === CHECKS) return undefined;
  const runner = parseRunnerCall(words, context);
  const isInstalledProgram = step.script === program && findProgramByPath(program) !== undefined;
  if (step.script !== undefined && !isInstalledProgram && assessment.task === undefined) {
    if (step.script.includes(UNKNOWN) || !words.includes('-m') || words.includes(step.script)) {
      const ownReferences = references.filter(
        (reference) => reference.kind !== 'runner' || reference.program === 'main',
      );
      return classifyScriptOperand(step.script, ownReferences, files);
    }
    return references.length > 0 ? undefined : 'project-code';
  }
  if (runner && reportsUnresolvedReferences(runner)) return undefined;
  if (commandWords[0] === 'mise' && commandWords.includes('run')) return undefined;
  if (findProgramByPath(program)) return classifyKnownProgram(words, assessment);
  if (references.some((reference) => reference.kind === 'script' && getBasename(reference.path) === program)) {
    return undefined;
  }
  return commandWords.some((word) => PACKAGE_LAUNCHER.test(word)) ? 'package' : 'unknown-program';
}

/** Lists what `resolvedStep` may run beyond its `references`. */
export function listUnresolvedStepReferences(
  resolvedStep: ResolvedStep,
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  if (!context.isAutomatic) return [];
  const { commandWords } = resolvedStep;
  const [program = '', ...args] = getToolWords(resolvedStep);
  const tool = getBasename(program).replace(/(?<=.)@.*/, '');
  const reason = classifyStep(resolvedStep, context, files);
  const loadsConfig = (reason !== undefined || CONFIGURABLE_CHECKERS.has(tool)) && !hasWildcard(tool);
  const configReferences = loadsConfig
    ? [{ ...createRunnerReference('tool-config', [tool, ...args], context), isConservative: true as const }]
    : [];
  if (reason === undefined) return configReferences;
  return [
    {
      ...createUnresolvedReference(reason, commandWords.join(' '), context),
      directories: listSourceDirectories(commandWords, context, files),
      ...(reason === 'unknown-program' && { program }),
    },
    ...configReferences,
  ];
}
