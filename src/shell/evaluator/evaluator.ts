// Evaluates a shell script without running it: expands its words in execution order, and tracks its variables,
// functions and working directory.
import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type Redirected,
  type Select,
  type SyntaxNode,
  type Word,
} from 'unbash';
import { sumValues } from '../../core/collections.ts';
import { parseWordSet } from '../../core/text/strings.ts';
import { listOperands } from '../options.ts';
import { parseShellSyntax } from '../parse.ts';
import { type ExpandedCommand, getPipelineSource, parseEnvCommand, toStdinSource } from './commands.ts';
import { expandRedirects, expandWord, type ExpansionContext, readParameter } from './expansion.ts';
import type { CommandSite, ShellListener } from './listener.ts';
import { predictOutput } from './output.ts';
import {
  assignVariable,
  createSubshellScope,
  findVariableValues,
  listWordCombinations,
  type ShellScope,
  splitValueWords,
  WORD_SEPARATOR,
} from './scope.ts';
import { concatValues, type PossibleValues, unionValues, UNKNOWN } from './values.ts';

const MAX_CALL_DEPTH = 4;
const BRANCH_NODE_TYPES = new Set(['If', 'Case', 'CaseItem', 'While', 'For', 'Select', 'ArithmeticFor']);
const READ_BUILTINS = parseWordSet('read mapfile readarray');
const DIRECTORY_BUILTINS = new Set(['cd', 'pushd', 'popd']);

/** Assigns the output of `stdinSource` to the last variable in `words`. Any other variable becomes unknown. */
function assignReadVariable(words: readonly Word[], stdinSource: ExpandedCommand | undefined, scope: ShellScope): void {
  const lines = stdinSource ? predictOutput(getPipelineSource(stdinSource).words, scope.workingDirectories) : [];
  const lastWord = words.at(-1);
  for (const word of words.slice(1)) {
    if (word === lastWord && lines.length > 0) assignVariable(word.value, lines, scope);
    else if (scope.variables.has(word.value)) {
      assignVariable(word.value, [...(scope.variables.get(word.value) ?? []), UNKNOWN], scope);
    }
  }
}

class ShellEvaluator {
  private readonly listener: ShellListener;
  private readonly calledFunctions = new Set<SyntaxNode>();
  /** The output of each function call, so that an identical call is not evaluated again. */
  private readonly callOutputs = new Map<string, PossibleValues>();
  /** The functions with a call below `MAX_CALL_DEPTH`, whose arguments are therefore unknown. */
  private readonly deferredCalls = new Set<SyntaxNode>();
  private callDepth = 0;
  /** The previous command in the current pipeline. */
  private stdinSource: ExpandedCommand | undefined;
  private lastCommand: ExpandedCommand | undefined;
  /** The files that `cat` has printed into a command substitution. */
  private readonly printedFiles: string[] = [];

  constructor(listener: ShellListener) {
    this.listener = listener;
  }

  evaluateScript(code: string, scope: ShellScope): void {
    this.visitNode(parseShellSyntax(code), scope);
    // A script that sources this one may call the functions that were not called here.
    for (const body of scope.functions.values()) {
      if (!this.calledFunctions.has(body) || this.deferredCalls.has(body)) {
        this.callFunction(body, [[]], createSubshellScope(scope));
      }
    }
  }

  private visitNode(node: SyntaxNode, scope: ShellScope): void {
    const visitChildren = (innerScope = scope): void => {
      forEachChild(node, (child) => {
        this.visitNode(child, innerScope);
      });
    };
    if (node.type === 'Command') this.visitCommand(node, scope);
    else if (node.type === 'Redirected') this.visitRedirectedCommand(node, scope);
    else if (node.type === 'Function') this.defineFunction(node.name.value, node.body, scope);
    else if (node.type === 'Pipeline' && node.commands.length > 1) this.visitPipeline(node.commands, scope);
    else if (node.type === 'Subshell' || node.type === 'CommandExpansion') visitChildren(createSubshellScope(scope));
    else if (node.type === 'AndOr') this.visitAndOrList(node.commands, scope);
    else if (BRANCH_NODE_TYPES.has(node.type)) {
      this.visitBranch(scope, () => {
        if (node.type === 'For' || node.type === 'Select') this.assignLoopVariable(node, scope);
        visitChildren();
      });
    } else {
      // Words outside a simple command, as in `[[ … ]]` or a here-document, are not expanded.
      if (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') {
        readParameter(node, this.createExpansionContext(scope));
      }
      visitChildren();
    }
  }

  private createExpansionContext(scope: ShellScope): ExpansionContext {
    const captureOutput = (node: SyntaxNode): PossibleValues => {
      const output: string[] = [];
      this.visitNode(node, { ...createSubshellScope(scope), output });
      return output.length > 0 ? unionValues(output) : [UNKNOWN];
    };
    return { scope, listener: this.listener, captureOutput };
  }

  private visitBranch(scope: ShellScope, visitBody: () => void): void {
    const { workingDirectories, isBranch } = scope;
    scope.isBranch = true;
    visitBody();
    scope.isBranch = isBranch;
    if (scope.workingDirectories === workingDirectories) return;
    scope.workingDirectories = unionValues([...workingDirectories, ...scope.workingDirectories]);
  }

  /** In `a && b || c`, only the first command is certain to run. */
  private visitAndOrList([first, ...conditionalCommands]: readonly SyntaxNode[], scope: ShellScope): void {
    if (first) this.visitNode(first, scope);
    this.visitBranch(scope, () => {
      for (const command of conditionalCommands) this.visitNode(command, scope);
    });
  }

  private visitPipeline(stages: readonly SyntaxNode[], scope: ShellScope): void {
    const { stdinSource } = this;
    for (const stage of stages) {
      this.visitNode(stage, createSubshellScope(scope));
      this.stdinSource = this.lastCommand;
    }
    this.stdinSource = stdinSource;
  }

  private visitRedirectedCommand({ command, redirects }: Redirected, scope: ShellScope): void {
    const { stdinSource } = this;
    this.stdinSource = toStdinSource(expandRedirects(redirects, this.createExpansionContext(scope))) ?? stdinSource;
    this.visitNode(command, scope);
    this.stdinSource = stdinSource;
  }

  private assignLoopVariable({ name, wordlist }: For | Select, scope: ShellScope): void {
    const lists = wordlist?.flatMap((word) => expandWord(word, this.createExpansionContext(scope), true));
    scope.variables.set(name.value, unionValues(lists?.flatMap(splitValueWords) ?? scope.args.flat()));
  }

  /** If a function is defined twice, either definition may run. */
  private defineFunction(name: string, body: SyntaxNode, scope: ShellScope): void {
    const previousBody = scope.functions.get(name);
    if (previousBody && previousBody !== body) this.callFunction(previousBody, [[]], createSubshellScope(scope));
    scope.functions.set(name, body);
  }

  private callFunction(body: SyntaxNode, args: ShellScope['args'], scope: ShellScope): void {
    const key = JSON.stringify([body.pos, args, scope.workingDirectories]);
    const cachedOutput = this.callOutputs.get(key);
    if (cachedOutput) scope.output?.push(...cachedOutput);
    if (cachedOutput !== undefined || this.callDepth >= MAX_CALL_DEPTH) return;
    const outputStart = scope.output?.length;
    this.callOutputs.set(key, []);
    const outerArgs = scope.args;
    this.calledFunctions.add(body);
    this.callDepth++;
    scope.args = args;
    this.visitBranch(scope, () => {
      this.visitNode(body, scope);
    });
    this.callOutputs.set(key, unionValues(scope.output?.slice(outputStart) ?? [UNKNOWN]));
    scope.args = outerArgs;
    this.callDepth--;
  }

  private visitAssignment({ name, index, value, append }: Assignment, isExported: boolean, scope: ShellScope): void {
    if (index) this.visitNode(index, scope);
    const values = expandWord(value, this.createExpansionContext(scope));
    const separator = value.type === 'ArrayValue' ? WORD_SEPARATOR : '';
    this.setVariable(
      name,
      append ? concatValues([findVariableValues(name, scope) ?? [''], values], separator) : values,
      isExported,
      scope,
    );
  }

  private setVariable(name: string, values: PossibleValues, isExported: boolean, scope: ShellScope): void {
    assignVariable(name, values, scope);
    this.listener.onAssignment?.(name, values, isExported, scope);
  }

  private visitCommand(node: Command, outerScope: ShellScope): void {
    const { stdinSource } = this;
    const assignments = node.prefix.filter((element) => element.type === 'Assignment');
    const scope = node.name && assignments.length > 0 ? createSubshellScope(outerScope) : outerScope;
    const isExported = node.name?.value === 'export' || scope !== outerScope;
    for (const element of [...assignments, ...node.args]) {
      if (element.type === 'Assignment') this.visitAssignment(element, isExported, scope);
    }
    const expansionContext = this.createExpansionContext(scope);
    const rawWords = [node.name, ...node.args].filter((word) => word?.type === 'Word');
    this.listener.onRawCommand?.(rawWords, scope);
    const printedFileCount = this.printedFiles.length;
    const values = rawWords.map((word) => expandWord(word, expansionContext, true));
    const printedFiles = this.printedFiles.splice(printedFileCount);
    const isIgnored = this.listener.ignoresCommand?.(rawWords, scope) === true;
    const needsArguments = !isIgnored || scope.output !== undefined || node.name?.value === 'set';
    const wordLists = listWordCombinations(
      needsArguments ? values : values.map((wordValues) => wordValues.slice(0, 1)),
    );
    const input = expandRedirects(node.redirects, expansionContext);
    if (READ_BUILTINS.has(node.name?.value ?? '')) {
      assignReadVariable(rawWords, toStdinSource(input) ?? stdinSource, outerScope);
    }
    this.callFunctions(wordLists, scope);
    const site = isIgnored ? undefined : { rawWords, printedFiles };
    const targetDirectories: string[] = [];
    for (const words of wordLists) {
      this.listener.consumeBudget((isIgnored ? 0.5 : 2) + sumValues(words, ({ length }) => length + 1) / 200);
      this.lastCommand = { words, stdinSource, inputFile: input.inputFile, inputText: input.inputText };
      targetDirectories.push(...this.evaluateCommand(this.lastCommand, site, scope));
    }
    if (targetDirectories.length > 0) {
      outerScope.previousDirectories = outerScope.workingDirectories;
      outerScope.workingDirectories = unionValues(targetDirectories);
    }
  }

  /** Evaluates each function that `wordLists` call once, with all its possible argument lists. */
  private callFunctions(wordLists: readonly (readonly string[])[], scope: ShellScope): void {
    const getProgram = (words: readonly string[]): string => words[0] ?? '';
    if (!wordLists.some((words) => scope.functions.has(getProgram(words)))) return;
    for (const [name, calls] of Map.groupBy(wordLists, getProgram)) {
      const body = scope.functions.get(name);
      if (!body) continue;
      if (this.callDepth >= MAX_CALL_DEPTH) this.deferredCalls.add(body);
      const argumentLists = calls.map((call) => call.slice(1));
      this.callFunction(body, argumentLists, scope);
    }
  }

  /** Returns the directories that `command` may change to. `site` is undefined if the listener ignores `command`. */
  private evaluateCommand(command: ExpandedCommand, site: CommandSite | undefined, scope: ShellScope): PossibleValues {
    const program = command.words[0] ?? '';
    const args = command.words.slice(1);
    if (DIRECTORY_BUILTINS.has(program)) {
      const [target] = listOperands(args);
      return target === undefined ? scope.previousDirectories : this.listener.resolveDirectories(target, scope);
    }
    const envCommand = program === 'env' ? parseEnvCommand(command.words) : undefined;
    if (envCommand) {
      const innerScope = createSubshellScope(scope);
      for (const [name, value] of envCommand.variables) this.setVariable(name, [value], true, innerScope);
      return this.evaluateCommand({ ...command, words: envCommand.words }, site, innerScope);
    }
    if (program === 'cat' && scope.output) this.printedFiles.push(...args);
    if (program === 'set' && args[0] === '--') scope.args = [...(scope.isBranch ? scope.args : []), args.slice(1)];
    if (program === 'shift' && !scope.isBranch) scope.args = scope.args.map((list) => list.slice(Number(args[0] ?? 1)));
    if (!scope.functions.has(program)) scope.output?.push(...predictOutput(command.words, scope.workingDirectories));
    if (site) this.listener.onCommand?.(command, site, scope);
    return [];
  }
}

/** Reports what `code` may do to `listener`. Throws a `RangeError` if `code` is nested too deeply for the stack. */
export function evaluateShell(code: string, scope: ShellScope, listener: ShellListener): void {
  new ShellEvaluator(listener).evaluateScript(code, scope);
}
