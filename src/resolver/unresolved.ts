// Locates the unresolved references of a command for reports.
import { posix } from 'node:path';
import { memoizeInSession } from '../core/cache.ts';
import { memoize } from '../core/collections.ts';
import { LineIndex } from '../core/text/lines.ts';
import { redactCredentials } from '../core/text/credentials.ts';
import { truncateText } from '../core/text/strings.ts';
import type { Capability, Input } from '../hosts/capability.ts';
import { ROOT, splitAtWhitespace, UNKNOWN } from '../shell/evaluator/values.ts';
import { decodeInput } from './files.ts';
import { stripCommentLines } from './languages/source.ts';
import type { UnresolvedReason, UnresolvedReference } from './reference.ts';

const MAX_TEXT_CHARS = 160;

export interface LocatedReference {
  /** The automatic command that reaches the reference. */
  origin: Capability;
  /** Undefined if the reference is in the text of `origin` itself. */
  location: { path: string; line: number } | undefined;
  text: string;
  reason: UnresolvedReason;
}

export const getInputText = (input: Input): string => input.part?.text ?? decodeInput(input);

/** Returns the index of the first line that contains `rawText`, or else its longest prefix of words or its file name. */
function findLineIndex(rawText: string, code: string, lines: LineIndex): number {
  const words = splitAtWhitespace(rawText);
  const candidates = [rawText, ...[3, 2, 1].map((count) => words.slice(0, count).join(' ')), posix.parse(rawText).name];
  return lines.getPosition(code.indexOf(candidates.find((candidate) => code.includes(candidate)) ?? '')).line - 1;
}

/** Many commands reach the same reference of a script. */
const getLineIndexFinder = memoizeInSession((source: string) => {
  const code = stripCommentLines(source);
  const lines = new LineIndex(code);
  return memoize((rawText: string) => findLineIndex(rawText, code, lines));
});

function findReferenceLine(rawText: string, input: Input): number {
  const lineIndex = getLineIndexFinder(getInputText(input))(rawText);
  return input.part ? (input.part.lines?.[lineIndex] ?? input.part.lines?.[0] ?? 1) : lineIndex + 1;
}

const formatReferenceText = memoizeInSession((rawText: string): string =>
  truncateText(
    redactCredentials(rawText)
      .replaceAll(`${ROOT}/`, '')
      .replaceAll(ROOT, '.')
      .replaceAll(UNKNOWN, '*')
      .replace(/\s+/g, ' '),
    MAX_TEXT_CHARS,
  ),
);

/** `container` is the nearest input that contains `reference`. */
export const locateReference = (
  { rawText, reason }: UnresolvedReference,
  container: Input | undefined,
  origin: Capability,
): LocatedReference => ({
  origin,
  location: container && { path: container.path, line: findReferenceLine(rawText, container) },
  text: formatReferenceText(rawText),
  reason,
});
