// Records the effects of shell code from the events of the evaluator.
import type { Word } from 'unbash';
import { parseWordSet } from '../../core/text/strings.ts';
import type { ExpandedCommand } from '../../shell/evaluator/commands.ts';
import { evaluateShell } from '../../shell/evaluator/evaluator.ts';
import type { CommandSite, ShellListener } from '../../shell/evaluator/listener.ts';
import { createShellScope, type ShellScope } from '../../shell/evaluator/scope.ts';
import { type PossibleValues, UNKNOWN } from '../../shell/evaluator/values.ts';
import { parseShell } from '../../shell/parse.ts';
import { findProgramByPath } from '../../shell/programs/index.ts';
import { recordUrls } from '../addresses.ts';
import { POSITIONAL_PARAMETERS } from '../arguments.ts';
import type { EffectRecorder, ShellDefinitions } from '../recorder.ts';
import { recordCommand, recordWrittenPath } from './command.ts';

/** Parameters that the shell itself sets. */
const SHELL_PARAMETER =
  /^(?:\W|\d+|_|BASH\w*|ZSH_\w+|FUNCNAME|LINENO|S?RANDOM|SECONDS|EPOCH\w+|OPT(?:ARG|IND)|REPLY|PIPESTATUS|IFS|OLDPWD|PPID|E?UID|OSTYPE)$/;
const DECLARING_BUILTINS = parseWordSet('read mapfile readarray getopts local declare typeset');
const VARIABLE_EXPANSION = /\$\{?[#!]?([A-Za-z_]\w*)/g;

class ShellEffectListener implements ShellListener {
  private readonly recorder: EffectRecorder;
  private readonly sourcedFunctions = new Set<string>();
  /** The start of the current command. */
  private offset = 0;

  constructor(recorder: EffectRecorder) {
    this.recorder = recorder;
  }

  resolveDirectories(): PossibleValues {
    return [UNKNOWN];
  }

  consumeBudget(steps: number): void {
    this.recorder.consumeBudget(steps);
  }

  onRawCommand([name]: readonly Word[]): void {
    this.offset = name?.pos ?? this.offset;
  }

  onCommand(command: ExpandedCommand, { rawWords }: CommandSite, scope: ShellScope): void {
    const [name = '', rawPath = ''] = command.words;
    const offset = rawWords[0]?.pos ?? this.offset;
    if (name === 'source' || name === '.') {
      this.recorder.onCommand(['sh', rawPath]);
      const definitions = this.recorder.analyzeSourcedFile(rawPath, offset);
      if (!definitions) this.recorder.addUnresolved('imported-code', rawPath, offset);
      for (const functionName of definitions?.functionNames ?? []) this.sourcedFunctions.add(functionName);
      for (const [variable, values] of definitions?.variables ?? []) scope.variables.set(variable, values);
    } else if (this.sourcedFunctions.has(name) && !findProgramByPath(name)) {
      for (const word of command.words) if (!word.includes(' ')) recordUrls(word, offset, this.recorder);
    } else if (!scope.functions.has(name)) {
      // An unknown program is identified by its source text, such as `"$@"`.
      const words = name === UNKNOWN ? [rawWords[0]?.value ?? name, ...command.words.slice(1)] : command.words;
      recordCommand({ ...command, words }, offset, this.recorder);
    }
  }

  onAssignment(name: string, values: PossibleValues, isExported: boolean, scope: ShellScope): void {
    // The variable's name describes an unknown value better than a wildcard does.
    const namedValues = scope.variables.get(name)?.map((value) => (value === UNKNOWN ? `$${name}` : value));
    if (namedValues) scope.variables.set(name, namedValues);
    if (isExported) for (const value of values) recordUrls(value, this.offset, this.recorder);
  }

  onOutputFile(rawPaths: PossibleValues): void {
    for (const path of rawPaths) recordWrittenPath(path, this.offset, this.recorder);
  }
}

/** Returns the variables that `code` may read before it, or a file that it sources, assigns them. */
function listInheritedVariables(code: string, recorder: EffectRecorder): string[] {
  const inheritedNames = new Set<string>();
  const declaredNames = new Set<string>();
  evaluateShell(code, createShellScope('', [UNKNOWN]), {
    resolveDirectories: () => [],
    consumeBudget: (steps) => {
      recorder.consumeBudget(steps);
    },
    onCommand({ words: [name = '', ...args] }, { rawWords }) {
      const isSourcing = name === 'source' || name === '.';
      const definitions = isSourcing ? recorder.analyzeSourcedFile(args[0] ?? '', rawWords[0]?.pos ?? 0) : undefined;
      for (const variable of definitions?.variables.keys() ?? []) declaredNames.add(variable);
      if (DECLARING_BUILTINS.has(name) || (name === 'printf' && args[0] === '-v')) {
        for (const word of args) declaredNames.add(word);
      }
    },
    onUnsetParameter(name) {
      if (!declaredNames.has(name) && !SHELL_PARAMETER.test(name)) inheritedNames.add(name);
    },
  });
  return [...inheritedNames];
}

export function analyzeShell(code: string, recorder: EffectRecorder): ShellDefinitions {
  const { hasSyntaxError, variables } = parseShell(code);
  if (hasSyntaxError) recorder.addUnresolved('syntax-error', '', 0);
  const expansions = Map.groupBy(code.matchAll(VARIABLE_EXPANSION), ([, name]) => name);
  const inheritedNames = listInheritedVariables(code, recorder);
  for (const name of inheritedNames) {
    for (const { index } of expansions.get(name) ?? [{ index: 0 }]) recorder.addEffect('variables', name, index);
  }
  for (const expansion of new Set(variables.filter((text) => /^\$\{!\w+(?:[^\w[]|$)/.test(text)))) {
    recorder.addUnresolved('computed-variable', expansion, code.indexOf(expansion));
  }
  // In the second pass, an inherited variable evaluates to its own name, so that `$HOME/.bashrc` stays readable.
  const scope = createShellScope(
    UNKNOWN,
    recorder.tracesArguments ? POSITIONAL_PARAMETERS : [UNKNOWN],
    new Map(inheritedNames.map((name) => [name, [`$${name}`]])),
  );
  evaluateShell(code, scope, new ShellEffectListener(recorder));
  return { functionNames: [...scope.functions.keys()], variables: scope.variables };
}
