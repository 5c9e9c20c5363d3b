// Placeholders for a script's arguments, and the test of whether a command runs them.
import { assessInvocation } from '../shell/invocation.ts';
import type { Word } from '../shell/parse.ts';
import { createPlaceholder } from './recorder.ts';

/** One argument of the script. */
export const ARGUMENT = createPlaceholder('script.argument');
/** Any number of further arguments. */
export const REMAINING_ARGUMENTS = createPlaceholder('script.arguments');
/** The values of `$1` to `$9`, and the remainder of `$@`. */
export const POSITIONAL_PARAMETERS = [...Array.from({ length: 9 }, () => ARGUMENT), REMAINING_ARGUMENTS];

export const containsArgument = (value: string): boolean =>
  value.includes(ARGUMENT) || value.includes(REMAINING_ARGUMENTS);

const isArgument = (value: string | undefined): boolean => value === ARGUMENT || value === REMAINING_ARGUMENTS;

const toWord = (value: string): Word => ({ text: value, value, dynamic: false });

/**
 * Whether the script's caller chooses the code that the command `words` runs: an argument is its program or script,
 * or the command passes on all arguments and is graded `critical` with a wildcard in their position.
 */
export function doesCommandRunArguments(words: readonly string[]): boolean {
  if (!words.some(containsArgument)) return false;
  if (words[0] === 'command' && /^-[vV]/.test(words[1] ?? '')) return false;
  const assessment = assessInvocation({ words: words.map(toWord), openPrefix: undefined, trailingText: '' });
  if (isArgument(assessment.words?.[0]?.value) || isArgument(assessment.script)) return true;
  const remainderIndex = words.indexOf(REMAINING_ARGUMENTS);
  if (remainderIndex < 0) return false;
  const fixedWords = words.slice(0, words.slice(0, remainderIndex).findLastIndex((word) => word !== ARGUMENT) + 1);
  return assessInvocation({ words: fixedWords.map(toWord), openPrefix: '', trailingText: '' }).risk === 'critical';
}
