// Computes the effects of one revision of a script.
import { LIMITS } from '../core/limits.ts';
import type { Language } from '../resolver/reference.ts';
import { UNKNOWN } from '../shell/evaluator/values.ts';
import { findProgramByName } from '../shell/programs/index.ts';
import { recordUrls } from './addresses.ts';
import { containsArgument, doesCommandRunArguments } from './arguments.ts';
import type { EffectKind, UnresolvedReason } from './effect.ts';
import { type EffectRecorder, formatValue, type ShellDefinitions } from './recorder.ts';
import { analyzeShell } from './shell/analyze.ts';
import { analyzeSource } from './source/analyze.ts';

export interface ScriptCode {
  code: string;
  /** Undefined for a file that is not a script, such as a config file. */
  language: Language | undefined;
  /** Computes `ScriptAnalysis.runsArguments`. The names of effects then contain placeholders for the arguments. */
  tracesArguments?: boolean;
  /** True if the interpreter may not see the comments that a lexer for `language` finds in `code`. */
  hasUncertainSyntax?: boolean;
  /** Returns the code of the shell file that `source rawPath` loads, if it is available. */
  findSourcedCode?: ((rawPath: string) => string | undefined) | undefined;
}

export interface ScriptAnalysis {
  /** True if an argument of the script determines which code it runs. */
  runsArguments: boolean;
  /** Each maps a name, or the text of an unresolved part, to the offsets at which it occurs. */
  effects: Map<EffectKind, Map<string, Set<number>>>;
  unresolved: Map<UnresolvedReason, Map<string, Set<number>>>;
}

/** The depth of code that is embedded in or sourced by other code. */
const MAX_NESTING_DEPTH = 5;
/** An unindented assignment, which is usually unconditional. */
const SHELL_ASSIGNMENT = /^\w+(?==)/gm;
const SHELL_FUNCTION = /^\w+(?= ?\(\))/gm;
/** The number of partly unknown paths per command. Branches multiply the variants of one path. */
const MAX_PATH_VARIANTS = 2;

function addOccurrence<K>(index: Map<K, Map<string, Set<number>>>, key: K, value: string, offset: number): void {
  const name = formatValue(value);
  const occurrences = index.get(key) ?? new Map<string, Set<number>>();
  index.set(key, occurrences.set(name, (occurrences.get(name) ?? new Set<number>()).add(offset)));
}

export function analyzeScript({
  code: scriptCode,
  language: scriptLanguage,
  findSourcedCode,
  tracesArguments = false,
}: ScriptCode): ScriptAnalysis {
  const analysis: ScriptAnalysis = { runsArguments: false, effects: new Map(), unresolved: new Map() };
  const definitionsByCode = new Map<string, ShellDefinitions | undefined>();
  const shellCode = scriptLanguage === 'shell' ? scriptCode : '';
  const definedNames: Partial<Record<EffectKind, Set<string>>> = {
    variables: new Set(shellCode.match(SHELL_ASSIGNMENT)),
    programs: new Set(shellCode.match(SHELL_FUNCTION)?.filter((name) => !findProgramByName(name))),
  };
  const pathVariants = new Map<number, Set<string>>();
  let stepCount = 0;

  /** `toScriptOffset` maps an offset in `code` to one in `scriptCode`. */
  function analyzeCode(
    language: Language | undefined,
    code: string,
    toScriptOffset: (offset: number) => number,
    depth: number,
  ): ShellDefinitions | undefined {
    analysis.runsArguments ||= tracesArguments && containsArgument(code);
    const recorder: EffectRecorder = {
      tracesArguments: tracesArguments && depth === 0,
      onCommand(words) {
        analysis.runsArguments ||= tracesArguments && doesCommandRunArguments(words);
      },
      addEffect(kind, name, offset) {
        // The code of `trap` and `eval` sees the variables and functions of the enclosing script.
        if (depth > 0 && language === 'shell' && definedNames[kind]?.has(name)) return;
        if (kind === 'writtenPaths' && name.includes(UNKNOWN)) {
          const variants = pathVariants.get(toScriptOffset(offset)) ?? new Set();
          if (variants.size >= MAX_PATH_VARIANTS && !variants.has(name)) return;
          pathVariants.set(toScriptOffset(offset), variants.add(name));
        }
        addOccurrence(analysis.effects, kind, name, toScriptOffset(offset));
      },
      addUnresolved(reason, text, offset) {
        analysis.runsArguments ||= tracesArguments && reason === 'evaluated-code' && containsArgument(text);
        addOccurrence(analysis.unresolved, reason, text, toScriptOffset(offset));
      },
      analyzeCode(innerLanguage, innerCode, offset) {
        recorder.consumeBudget(code.length / 10_000);
        const start = code.indexOf(innerCode, offset);
        analyzeCode(
          innerLanguage,
          innerCode,
          (innerOffset) => toScriptOffset(start < 0 ? offset : start + innerOffset),
          depth + 1,
        );
      },
      analyzeSourcedFile(rawPath, offset) {
        const sourcedCode = findSourcedCode?.(rawPath);
        if (sourcedCode === undefined) return undefined;
        if (!definitionsByCode.has(sourcedCode)) {
          definitionsByCode.set(sourcedCode, undefined);
          definitionsByCode.set(
            sourcedCode,
            analyzeCode('shell', sourcedCode, () => toScriptOffset(offset), depth + 1),
          );
        }
        return definitionsByCode.get(sourcedCode);
      },
      consumeBudget(steps) {
        stepCount += steps;
        if (stepCount > LIMITS.effectSteps) throw new RangeError('The script exceeds `LIMITS.effectSteps`.');
      },
    };
    recorder.consumeBudget(code.length / 10);
    if (depth > MAX_NESTING_DEPTH) recorder.addUnresolved('evaluated-code', code, 0);
    else if (language === 'shell') return analyzeShell(code, recorder);
    else if (language === 'python' || language === 'javascript') analyzeSource(code, language, recorder);
    else {
      recorder.addUnresolved('no-analyser', '', 0);
      for (const match of language ? code.matchAll(/^(?![ \t]*(?:#|\/\/)).+/gm) : []) {
        recordUrls(match[0], match.index, recorder);
      }
    }
    return undefined;
  }

  try {
    analyzeCode(scriptLanguage, scriptCode, (offset) => offset, 0);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    addOccurrence(analysis.unresolved, 'too-large', '', 0);
  }
  return analysis;
}
