// Resolves what one command runs, after word expansion.
import { memoizeInSession } from '../../core/cache.ts';
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import { listPluginPrograms } from '../../hosts/claude-code/extractors/plugin/programs.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import type { ExpandedCommand } from '../../shell/evaluator/commands.ts';
import { listOperands } from '../../shell/options.ts';
import type { SimpleCommand, Word } from '../../shell/parse.ts';
import { assessCommands } from '../../shell/pipelines.ts';
import { findProgramByPath } from '../../shell/programs/index.ts';
import { type CommandStep, listCommandSteps } from '../../shell/steps.ts';
import type { ResolverFiles } from '../files.ts';
import { resolveNodeEntryPoint } from '../languages/javascript.ts';
import { listMentionedScripts, parseModuleOptions } from '../languages/mentions.ts';
import { resolvePythonEntryPoint, resolvePythonModule } from '../languages/python.ts';
import { findProgramLanguage } from '../languages/source.ts';
import { applyDirectoryChanges, isFilePresent } from '../paths.ts';
import { createShellReference, type ExecutionContext, type Reference } from '../reference.ts';
import { parseRunnerCall } from '../runners/programs.ts';
import { listStartupReferences } from '../runners/startup.ts';
import { createScriptReference, listScriptReferences, resolveFilePaths } from '../script-references.ts';
import { splitAtWhitespace, UNKNOWN } from '../../shell/evaluator/values.ts';
import { listUnresolvedStepReferences } from './classify.ts';
import { expandPipedFiles, expandXargsCommand, findExecCommand } from './indirect-commands.ts';

const MAX_WRAPPER_WORDS = 20;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/;

/** Programs that concatenate all their operands into the code to run. */
const JOINS_OPERANDS = /^(?:eval|cmd|pwsh|powershell)(?:\.exe)?$/;
/** Programs that build commands from their operands by program-specific rules. */
const RUNS_OPERANDS = /^(?:(?:parallel|entr|hyperfine|tmux|screen) |git -c alias\.)/;

const createLiteralWord = (value: string): Word => ({ text: value, value, dynamic: false });

const toSimpleCommand = ({ words, stdinSource, inputFile, inputText }: ExpandedCommand): SimpleCommand => ({
  assignments: [],
  words: words.map(createLiteralWord),
  input: inputFile === undefined ? undefined : createLiteralWord(inputFile),
  pipedFrom: inputText === undefined ? stdinSource && toSimpleCommand({ words: stdinSource.words }) : 'text',
  inputText: inputText ?? stdinSource?.inputText,
});

/** An unknown program, or a function from another file, may run a script that is passed as an argument. */
function listArgumentScripts(
  [program, ...args]: readonly string[],
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const isRunnableFile = (path: string): boolean => SHELL_SCRIPT.test(path) || files.tree.isExecutable(path);
  const [firstOperand] = listOperands(args);
  return args.flatMap((word, index) => {
    const mayBeInterpreted = program === UNKNOWN && word === firstOperand && SCRIPT_NAME.test(word);
    const paths = mayBeInterpreted || word.includes('/') ? resolveFilePaths(word, context, files) : [];
    const invocation = { language: undefined, args: args.slice(index + 1), context };
    return paths
      .filter((path) => mayBeInterpreted || isRunnableFile(path))
      .map((path) => createScriptReference(path, invocation, files));
  });
}

/** Lists the repository files that the first word of a command may execute. */
function listProgramReferences(
  [program = '', ...args]: readonly string[],
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const invocation = { language: undefined, args, context };
  if (program.includes('/')) return listScriptReferences(program, invocation, files);
  const searchPathMatches = context.programDirectories
    .map((directory) => joinPath(directory, program))
    .filter((path) => isFilePresent(files.tree, path));
  const paths = [...searchPathMatches, ...listPluginPrograms(files.revision, program)];
  if (paths.length === 0 && SCRIPT_NAME.test(program)) return listScriptReferences(program, invocation, files);
  return paths.map((path) => createScriptReference(path, invocation, files));
}

/** Lists the script, module or inline code that is passed to a program. */
function listOperandReferences(
  step: CommandStep,
  words: readonly string[],
  isShellCode: boolean,
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const [program = ''] = words;
  const language = isShellCode ? 'shell' : (findProgramLanguage(getBasename(program)) ?? 'other');
  const getWordsAfter = (operand: string): string[] => words.slice(words.indexOf(operand) + 1 || words.length);
  // Printing a key of package.json is read-only, unless the required name resolves to a module.
  const code = step.code ?? (language === 'javascript' ? words.find((word) => word.startsWith('require(')) : undefined);
  if (code !== undefined) {
    if (JOINS_OPERANDS.test(program)) {
      return [{ kind: 'code', language, code: [code, ...getWordsAfter(code)].join(' '), context }];
    }
    // The word after `sh -c code` is `$0`.
    const [name, ...args] = getWordsAfter(code);
    const substitutedCode = language === 'shell' && name !== undefined ? code.replaceAll('$0', () => name) : code;
    return [{ kind: 'code', language, code: substitutedCode, args, context }];
  }
  const module = language === 'python' && words.includes('-m') ? getWordsAfter('-m')[0] : undefined;
  const moduleReferences = module === undefined ? [] : resolvePythonModule(module, context, files);
  if (step.script === undefined || step.script === program) return moduleReferences;
  if (module !== undefined && !words.includes(step.script)) return moduleReferences;
  const invocation = { language, args: getWordsAfter(step.script), context };
  if (program === 'go' && !step.script.endsWith('.go')) {
    return listScriptReferences(`${step.script}/*.go`, invocation, files);
  }
  if (language === 'javascript') return resolveNodeEntryPoint(step.script, invocation, files);
  if (language === 'python') return [...moduleReferences, ...resolvePythonEntryPoint(step.script, invocation, files)];
  return listScriptReferences(step.script, invocation, files);
}

const listRunPartsScripts = (words: readonly string[], context: ExecutionContext, files: ResolverFiles): Reference[] =>
  listScriptReferences(`${words.at(-1) ?? ''}/*`, { language: undefined, context }, files);

function listStepReferences(
  step: CommandStep,
  isShellCode: boolean,
  outerContext: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const words = step.words.map(({ value }) => value);
  const modules = parseModuleOptions(words);
  const context = {
    ...outerContext,
    moduleDirectories: removeDuplicates([...outerContext.moduleDirectories, ...modules.directories]),
  };
  const [program = ''] = words;
  const runner = parseRunnerCall(words, context);
  const programReferences = listProgramReferences(words, context, files);
  const isKnown = programReferences.length > 0 || runner !== undefined || findProgramByPath(program) !== undefined;
  const execCommand = findExecCommand(words, context);
  return [
    ...programReferences,
    ...listStartupReferences(program, context),
    ...(runner ? [runner] : []),
    ...(runner?.program === 'make' || runner?.program === 'just'
      ? []
      : listOperandReferences(step, words, isShellCode, context, files)),
    ...(modules.code ? listMentionedScripts(modules.code, context, files) : []),
    ...(isKnown ? [] : listArgumentScripts(words, context, files)),
    ...(RUNS_OPERANDS.test(words.join(' '))
      ? listArgumentScripts(words.flatMap(splitAtWhitespace), context, files)
      : []),
    ...(execCommand ? listCommandReferences(execCommand, context, files) : []),
    ...(program === 'run-parts' ? listRunPartsScripts(words, context, files) : []),
  ];
}

/** Wrapper programs, such as `npx` in `npx tsx a.ts`, have their own inputs. */
function listWrapperReferences(
  words: readonly string[],
  wrapperWordCount: number,
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  if (wrapperWordCount <= 0) return [];
  const runners = words
    .slice(0, Math.min(wrapperWordCount, MAX_WRAPPER_WORDS))
    .flatMap((word, index) =>
      [parseRunnerCall(words.slice(index), context) ?? [], listStartupReferences(word, context)].flat(),
    );
  return [...listProgramReferences(words, context, files), ...runners];
}

export function listCommandReferences(
  rawCommand: ExpandedCommand,
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const commands = expandPipedFiles(expandXargsCommand(rawCommand, context), context, files);
  return commands.flatMap((command) => listSingleCommandReferences(command, context, files));
}

function assessCommand(command: ExpandedCommand) {
  const [assessed] = assessCommands({ commands: [toSimpleCommand(command)] });
  if (!assessed) return undefined;
  const { standaloneAssessment, contextualAssessment, invocation } = assessed;
  const assessment = { ...standaloneAssessment, ...contextualAssessment };
  const steps = listCommandSteps(assessment, invocation, undefined);
  return { assessment, isShellCode: contextualAssessment.isShellCode === true, steps };
}

/** An assessment does not depend on the context, and copies of a script run the same commands in many. */
const getCommandAssessor = memoizeInSession((files: ResolverFiles) =>
  memoize(assessCommand, (command) => files.getCommandId(command)),
);

function listSingleCommandReferences(
  command: ExpandedCommand,
  context: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const assessed = getCommandAssessor(files)(command);
  if (!assessed) return [];
  const { assessment, isShellCode, steps } = assessed;
  return steps.flatMap((step) => {
    const directories = applyDirectoryChanges(
      step.directory === undefined ? [] : [step.directory],
      context,
      files.tree,
    );
    const wrapperWordCount = command.words.length - step.words.length;
    const program = step.words[0]?.value ?? '';
    return directories.flatMap((cwd) => {
      const stepContext = { ...context, cwd };
      const references = listStepReferences(step, isShellCode, stepContext, files);
      return [
        ...listWrapperReferences(command.words, wrapperWordCount, stepContext, files),
        // A wrapper such as `watch` passes its operand to a shell.
        ...(wrapperWordCount > 0 && program.includes(' ') ? [createShellReference(program, stepContext)] : []),
        ...references,
        ...listUnresolvedStepReferences(
          { step, assessment, commandWords: command.words, references },
          stepContext,
          files,
        ),
      ];
    });
  });
}
