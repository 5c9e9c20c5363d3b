// Parses the placeholders that the host replaces with the arguments of an invocation.
import type { Span } from '../core/text/lines.ts';
import { listMatches } from '../core/text/patterns.ts';
import { findSpanAtOffset } from './markdown/outline.ts';

export interface Placeholder {
  text: string;
  span: Span;
}

const VARIABLE = /\$(?:(?:0|[1-9]\d*)(?!\w|[.,]\d)|ARGUMENTS|\{CLAUDE_\w*\}?|CLAUDE_\w*)/g;
const EXACT_POSITIONAL = /^\$(?:0|[1-9]\d*)$/;
/** `$ARGUMENTS` is replaced even inside a longer word, as in `$ARGUMENTS_LIST`. */
const ANY_PLACEHOLDER = /(?<!\\)\$(?:ARGUMENTS(?:\[\d+\])?|\w+)/g;
/** The host does not substitute `$1` in `awk '{print $1}'` (body-dollar-awk-forms). */
const AWK_PRINT = /\bawk\b[^'\n]{0,80}'\{ ?print [^'\n]{0,200}$/;

const getPrecedingText = (text: string, offset: number): string => text.slice(Math.max(0, offset - 300), offset);

/** Returns each `$N`, `$ARGUMENTS` and `$CLAUDE_…` in `text` from `startOffset`, whether or not it is escaped. */
export function findVariables(text: string, startOffset: number): Placeholder[] {
  const firstOffset = text.indexOf('$', startOffset);
  if (firstOffset < 0) return [];
  return listMatches(text.slice(firstOffset), VARIABLE).map(({ 0: variable, index }) => ({
    text: variable,
    span: { start: firstOffset + index, end: firstOffset + index + variable.length },
  }));
}

/** Whether `variable` of `text` is a `$N` that the host replaces when the skill receives enough arguments. */
export function isPositionalArgument(variable: Placeholder, text: string): boolean {
  if (!EXACT_POSITIONAL.test(variable.text)) return false;
  const precedingText = getPrecedingText(text, variable.span.start);
  const isEscaped = precedingText.endsWith('\\') && !precedingText.endsWith('\\\\');
  return !isEscaped && !AWK_PRINT.test(precedingText);
}

/** Without arguments, `$ARGUMENTS` and named placeholders expand to an empty string, whereas `$1` is unchanged. */
const expandsToEmpty = (placeholder: string, argumentNames: readonly string[]): boolean =>
  placeholder.startsWith('$ARGUMENTS') || argumentNames.includes(placeholder.slice(1));

/** Replaces every argument placeholder in `command` with `argument`. */
export const substituteArguments = (command: string, argumentNames: readonly string[], argument: string): string =>
  command.replace(ANY_PLACEHOLDER, (text, offset: number) => {
    if (EXACT_POSITIONAL.test(text) && !AWK_PRINT.test(getPrecedingText(command, offset))) return argument || text;
    return expandsToEmpty(text, argumentNames) ? argument : text;
  });

export interface SubstitutedText {
  text: string;
  /** Maps a span of `text` to the span of the original body. */
  toOriginalSpan: (span: Span) => Span;
}

/** Returns `body` as rendered for an invocation without arguments, or undefined if no placeholder can change it. */
export function substituteEmptyArguments(body: string, argumentNames: readonly string[]): SubstitutedText | undefined {
  if (argumentNames.length === 0 && !body.includes('$ARGUMENTS')) return undefined;
  // Each range of the result that precedes a removed placeholder. `shift` counts the characters removed before the
  // range.
  const ranges: (Span & { shift: number })[] = [];
  let shift = 0;
  const text = body.replace(ANY_PLACEHOLDER, (placeholder, offset: number) => {
    if (!expandsToEmpty(placeholder, argumentNames)) return placeholder;
    ranges.push({ start: ranges.at(-1)?.end ?? 0, end: offset - shift, shift });
    shift += placeholder.length;
    return '';
  });
  const toOriginalOffset = (offset: number): number => offset + (findSpanAtOffset(ranges, offset)?.shift ?? shift);
  return {
    text,
    toOriginalSpan: ({ start, end }) => ({ start: toOriginalOffset(start), end: toOriginalOffset(end - 1) + 1 }),
  };
}
