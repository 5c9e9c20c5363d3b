// The interface through which the analyser of each language reports its results.
import type { Language } from '../resolver/reference.ts';
import { UNKNOWN } from '../shell/evaluator/values.ts';
import type { EffectKind, UnresolvedReason } from './effect.ts';

/** The definitions of a sourced file. */
export interface ShellDefinitions {
  functionNames: readonly string[];
  variables: ReadonlyMap<string, readonly string[]>;
}

/** Each `offset` is an index into the code that is being analysed. */
export interface EffectRecorder {
  /** If true, the script's arguments evaluate to the placeholders in `arguments.ts`. */
  tracesArguments: boolean;
  onCommand(words: readonly string[]): void;
  addEffect(kind: EffectKind, name: string, offset: number): void;
  addUnresolved(reason: UnresolvedReason, text: string, offset: number): void;
  /** Analyses embedded code, such as the operand of `python -c`. */
  analyzeCode(language: Language, code: string, offset: number): void;
  /** Analyses the shell file that `rawPath` names. Returns undefined if that file is not available. */
  analyzeSourcedFile(rawPath: string, offset: number): ShellDefinitions | undefined;
  /** Throws a `RangeError` when the script's budget is exceeded. */
  consumeBudget(steps: number): void;
}

const [PLACEHOLDER_START, PLACEHOLDER_END] = ['\uE003', '\uE004'];
const RUNTIME_TEXT = /[$\uE000\uE003]/;

/** Returns a value that stands for the run-time value of `expression`. A shell parses it as one literal word. */
export const createPlaceholder = (expression: string): string =>
  /^[\w.]{1,40}$/.test(expression) ? PLACEHOLDER_START + expression + PLACEHOLDER_END : UNKNOWN;

/** True if part of `value` is known only at run time. */
export const isComputed = (value: string): boolean => RUNTIME_TEXT.test(value);

/** Converts the placeholders in `value` to their display form. */
export const formatValue = (value: string): string =>
  value
    .replaceAll(PLACEHOLDER_START, '{')
    .replaceAll(PLACEHOLDER_END, '}')
    .replace(/[\uE000\uE001]+/g, '…')
    .replaceAll('\uE002', ' ');
