// Collects the references of shell code from the events of the evaluator.
import type { Word } from 'unbash';
import { memoize, removeDuplicates } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { PLUGIN_VARIABLES, PROJECT_VARIABLES } from '../../core/facts/hosts.ts';
import { parseWordSet, quoteText, truncateText } from '../../core/text/strings.ts';
import { formatLoaderCommand } from '../../hosts/extractors/env-loaders.ts';
import type { ExpandedCommand } from '../../shell/evaluator/commands.ts';
import { evaluateShell } from '../../shell/evaluator/evaluator.ts';
import type { CommandSite, ShellListener } from '../../shell/evaluator/listener.ts';
import {
  createShellScope,
  createSubshellScope,
  findVariableValues,
  type ShellScope,
} from '../../shell/evaluator/scope.ts';
import { predictOutput } from '../../shell/evaluator/output.ts';
import { parseShell } from '../../shell/parse.ts';
import { findVariableRole } from '../../core/facts/environment-variables.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { hasWildcard, type PossibleValues, ROOT, toAbsolutePath, UNKNOWN } from '../../shell/evaluator/values.ts';
import { findProgramByPath } from '../../shell/programs/index.ts';
import { isCodeLoadingAssignment } from '../../shell/variables.ts';
import type { ResolverFiles } from '../files.ts';
import type { SourceCode } from '../languages/source.ts';
import { resolveDirectories } from '../paths.ts';
import {
  attachSourceText,
  createRunnerReference,
  createShellReference,
  createUnresolvedReference,
  type ExecutionContext,
  markConservative,
  type Reference,
  type UnresolvedReason,
} from '../reference.ts';
import { listExistingScriptReferences, resolveFilePaths } from '../script-references.ts';
import { listCommandReferences } from './command.ts';
import { findExecutedWord, findVariableName, listVariableScripts } from './environment.ts';
import { listEvaluatedFileCommands } from './indirect-commands.ts';

const STEPS_PER_COMMAND = 8;
/** The most common commands in scripts. Each can expand to many values, and none executes a repository file. */
const NON_EXECUTING_PROGRAMS = parseWordSet(`
  echo printf [ test true false : exit return local export unset set shift read break continue pwd dirname basename
  cat grep sed tr cut head tail wc sort uniq jq date ls mkdir rm touch stat readlink realpath`);
const SED_RUNS_CODE = /^(?:-[nEr]*f|--file)|(?:^|[;\d$])e(?: |$)|\/[gip]*e[gip]*$/;
const COPY_PROGRAMS = parseWordSet('cp mv ln install rsync');
/** Claude Code sources this file before each later command. */
const ENVIRONMENT_FILE = 'CLAUDE_ENV_FILE';
const SHELL_STATEMENT = /^\s*(?:export |source |\. |alias |\w+=)/m;
const SEARCH_PATH_VARIABLES = ['PATH', 'PYTHONPATH'];

const joinRawWords = (rawWords: readonly Word[]): string => rawWords.map(({ text }) => text).join(' ');

const areSameValues = (left: PossibleValues | undefined, right: PossibleValues | undefined): boolean =>
  left === right ||
  (left?.length === right?.length && left?.every((value, index) => value === right?.[index]) === true);

class ReferenceCollector implements ShellListener {
  readonly references: Reference[] = [];
  private readonly source: SourceCode;
  private readonly files: ResolverFiles;
  private readonly getResolvedIds = memoize<ExecutionContext, Set<number>>(() => new Set());
  /** The working directories and search paths from which `contexts` was computed. */
  private contextValues: (PossibleValues | undefined)[] = [];
  private contexts: ExecutionContext[] = [];
  /** Maps each variable that has selected a script inside a loop or function to the command that used it. */
  private readonly executedVariables = new Map<string, string>();
  private readonly writesEnvironmentFile: boolean;
  /** A `cd` had a target that is not a known directory of the repository. */
  private hasUnknownDirectory = false;

  constructor(source: SourceCode, files: ResolverFiles) {
    this.writesEnvironmentFile = source.context.isAutomatic && source.code.includes(ENVIRONMENT_FILE);
    this.source = source;
    this.files = files;
  }

  resolveDirectories(rawPath: string, scope: ShellScope): string[] {
    const directories = this.listDirectories(rawPath, scope);
    this.hasUnknownDirectory ||= directories.length === 0 || hasWildcard(rawPath);
    return directories;
  }

  onSkippedCode(rawText: string): void {
    this.addUnresolved('syntax', rawText);
  }

  onUnsetParameter(name: string): void {
    if (name === ENVIRONMENT_FILE) this.addUnresolved('generated', name);
  }

  consumeBudget(steps: number): void {
    this.files.consumeBudget(steps);
  }

  ignoresCommand(rawWords: readonly Word[], scope: ShellScope): boolean {
    const program = rawWords[0]?.value ?? ':';
    if (program === 'sed' && rawWords.slice(1).some(({ value }) => SED_RUNS_CODE.test(value))) return false;
    if (this.writesEnvironmentFile) return false;
    const hasCustomPath = findVariableValues('PATH', scope)?.some((value) => value !== '') === true;
    return NON_EXECUTING_PROGRAMS.has(program) && !scope.functions.has(program) && !hasCustomPath;
  }

  onRawCommand(rawWords: readonly Word[], scope: ShellScope): void {
    const variable = findVariableName(findExecutedWord(rawWords));
    if (variable === undefined) return;
    const values = findVariableValues(variable, scope);
    if (!values) this.references.push(createRunnerReference('variable', [variable], this.source.context));
    if (!values || (variable === '@' && values.includes(''))) this.addUnresolved('computed', joinRawWords(rawWords));
  }

  onCommand(command: ExpandedCommand, { rawWords, printedFiles }: CommandSite, scope: ShellScope): void {
    let references = this.resolveCommand(command, scope);
    for (const words of listEvaluatedFileCommands(command.words, printedFiles)) {
      references = references.concat(this.resolveCommand({ words }, scope));
    }
    const rawText = references.length > 0 ? joinRawWords(rawWords) : '';
    for (const reference of references) {
      this.references.push(reference.kind === 'unresolved' ? { ...reference, rawText } : reference);
    }
    if (
      references.some(
        (reference) => reference.kind === 'script' || (reference.kind === 'runner' && reference.program !== 'git'),
      )
    ) {
      const isRelative = !command.words.slice(0, 2).some((word) => word.startsWith(ROOT));
      if (this.hasUnknownDirectory && isRelative) this.addUnresolved('computed', rawText);
      const names = scope.isBranch ? findExecutedWord(rawWords)?.text.match(/(?<=\$\{?)\w+/g) : undefined;
      for (const name of names ?? []) this.executedVariables.set(name, rawText);
    }
    if (this.copiesScript(command, scope)) this.addUnresolved('generated', joinRawWords(rawWords));
    if (this.writesEnvironmentFile) this.evaluatePrintedCode(command, scope);
  }

  onAssignment(name: string, values: PossibleValues, isExported: boolean, scope: ShellScope): void {
    // A loop or function body is evaluated once, so the command that ran the variable has not seen this value.
    const executingCommand = this.executedVariables.get(name);
    if (executingCommand !== undefined) this.addUnresolved('computed', executingCommand);
    const isLoader = isCodeLoadingAssignment(`${name}=`);
    if (isLoader || name === 'CLASSPATH') this.recordSearchPath(name, values, scope);
    if (SEARCH_PATH_VARIABLES.includes(name)) return;
    const referencedValues = isLoader ? values : listVariableScripts(name, values, isExported, this.source.code);
    if (referencedValues.length === 0) return;
    for (const context of this.listExecutionContexts(scope)) {
      for (const value of referencedValues) {
        if (isLoader) {
          this.references.push(
            ...attachSourceText([createShellReference(formatLoaderCommand(name, value), context)], `${name}=${value}`),
          );
        } else this.references.push(...listExistingScriptReferences(value, context, this.files));
      }
    }
  }

  private addUnresolved(reason: UnresolvedReason, rawText: string, directories: readonly string[] = []): void {
    this.references.push({ ...createUnresolvedReference(reason, rawText, this.source.context), directories });
  }

  private listDirectories(rawPath: string, { workingDirectories }: ShellScope): string[] {
    return workingDirectories.flatMap((cwd) =>
      resolveDirectories(rawPath, { ...this.source.context, cwd }, this.files.tree),
    );
  }

  /** Python imports are resolved against `PYTHONPATH`, so its directories are not inputs as a whole. */
  private recordSearchPath(name: string, values: PossibleValues, scope: ShellScope): void {
    const role = findVariableRole(name);
    if (role !== 'directories' && role !== 'programDirectories') return;
    const entries = values.flatMap((value) => value.split(':')).filter(Boolean);
    const directories = entries.flatMap((entry) => this.listDirectories(entry, scope));
    if (directories.length === 0 && !entries.some((entry) => entry.includes(UNKNOWN))) return;
    this.addUnresolved('search-path', `${name}=${entries.join(':')}`, name === 'PYTHONPATH' ? [] : directories);
  }

  /** The copy may run later, under a name that the resolver cannot relate to its source. */
  private copiesScript({ words }: ExpandedCommand, scope: ShellScope): boolean {
    if (!COPY_PROGRAMS.has(words[0] ?? '')) return false;
    return this.listExecutionContexts(scope)
      .flatMap((context) => words.slice(1, -1).flatMap((word) => resolveFilePaths(word, context, this.files)))
      .some((path) => SCRIPT_NAME.test(path) || this.files.tree.isExecutable(path));
  }

  /** Treats the statements that `command` prints as code that is written to `ENVIRONMENT_FILE`. */
  private evaluatePrintedCode({ words, inputText }: ExpandedCommand, scope: ShellScope): void {
    const [code = ''] = inputText === undefined ? predictOutput(words, scope.workingDirectories) : [inputText];
    if (!SHELL_STATEMENT.test(code)) return;
    const collector = new ReferenceCollector({ ...this.source, code: '' }, this.files);
    evaluateShell(code, { ...createSubshellScope(scope), functions: new Map(), output: undefined }, collector);
    this.references.push(...markConservative(collector.references));
  }

  private resolveCommand(command: ExpandedCommand, scope: ShellScope): Reference[] {
    const program = command.words[0] ?? '';
    // A function with the name of a program may be a wrapper around that program.
    if (scope.functions.has(program) && !findProgramByPath(program)) return [];
    const commandId = this.files.getCommandId(command);
    const references: Reference[] = [];
    for (const context of this.listExecutionContexts(scope)) {
      const resolvedIds = this.getResolvedIds(context);
      if (resolvedIds.has(commandId)) continue;
      resolvedIds.add(commandId);
      // A script is evaluated once for each argument list, and most of its commands do not depend on the arguments.
      const referencesById = this.files.getCommandReferences(context);
      if (!referencesById.has(commandId)) {
        this.files.consumeBudget(STEPS_PER_COMMAND);
        referencesById.set(commandId, listCommandReferences(command, context, this.files));
      }
      for (const reference of referencesById.get(commandId) ?? []) references.push(reference);
    }
    return references;
  }

  private listExecutionContexts(scope: ShellScope): ExecutionContext[] {
    const values = [scope.workingDirectories, ...SEARCH_PATH_VARIABLES.map((name) => findVariableValues(name, scope))];
    if (values.some((value, index) => !areSameValues(value, this.contextValues[index]))) {
      this.contextValues = values;
      this.contexts = this.createExecutionContexts(scope).map((context) => this.files.internContext(context));
    }
    return this.contexts;
  }

  private createExecutionContexts(scope: ShellScope): ExecutionContext[] {
    const listSearchDirectories = (name: string): string[] => {
      const entries = (findVariableValues(name, scope) ?? []).flatMap((value) => value.split(':')).filter(Boolean);
      return removeDuplicates(entries.flatMap((entry) => this.listDirectories(entry, scope)));
    };
    const searchPaths = {
      programDirectories: listSearchDirectories('PATH'),
      moduleDirectories: listSearchDirectories('PYTHONPATH'),
    };
    return scope.workingDirectories.map((cwd) => ({ ...this.source.context, cwd, ...searchPaths }));
  }
}

function createInitialScope({ args, context, paths, skill }: SourceCode): ShellScope {
  const variables = new Map<string, PossibleValues>();
  const assignDirectory = (names: readonly string[], directory: string | undefined): void => {
    if (directory !== undefined) for (const name of names) variables.set(name, [toAbsolutePath(directory)]);
  };
  if (paths) for (const name of ['0', 'BASH_SOURCE']) variables.set(name, paths.map(toAbsolutePath));
  variables.set('HOME', ['~']);
  variables.set('PATH', [context.programDirectories.map(toAbsolutePath).join(':')]);
  variables.set('PYTHONPATH', [context.moduleDirectories.map(toAbsolutePath).join(':')]);
  assignDirectory(PROJECT_VARIABLES, context.project);
  assignDirectory(PLUGIN_VARIABLES, context.plugin);
  assignDirectory(['CLAUDE_SKILL_DIR'], skill);
  return createShellScope(context.cwd, args, variables);
}

export function resolveShellCode(source: SourceCode, files: ResolverFiles): Reference[] {
  const collector = new ReferenceCollector(source, files);
  try {
    evaluateShell(source.code, createInitialScope(source), collector);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const name = source.paths?.[0] ?? truncateText(source.code, 40);
    throw new RunError(`${quoteText(name)} is nested too deeply to be resolved.`);
  }
  if (source.context.isAutomatic && parseShell(source.code).hasSyntaxError) {
    collector.onSkippedCode(source.paths?.[0] ?? source.code);
  }
  return collector.references;
}
