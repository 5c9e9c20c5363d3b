// git's patterns, which differ from the config's globs. Each character of a pattern or a path is one byte.
import { matchAtOffset } from '../../core/text/patterns.ts';

type CharacterPredicate = (character: string) => boolean;
/** One character, any text within a path segment, any text, or any number of directories. */
type PatternStep = CharacterPredicate | '*' | '**' | '**/';

export interface AttributePattern {
  /** The pattern has no slash, so it is matched against the basename in any directory. */
  matchesBasename: boolean;
  /** The literal prefix and suffix of every match, which exclude most paths quickly. */
  prefix: string;
  suffix: string;
  /** Undefined if `suffix` is sufficient, as for `*.png`. */
  steps: PatternStep[] | undefined;
}

const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: /[0-9A-Za-z]/,
    alpha: /[A-Za-z]/,
    blank: /[ \t]/,
    cntrl: /[^ -~\x80-\xff]/,
    digit: /[0-9]/,
    graph: /[!-~]/,
    lower: /[a-z]/,
    print: /[ -~]/,
    punct: /[!-/:-@[-`{-~]/,
    space: /[ \t\n\r]/,
    upper: /[A-Z]/,
    xdigit: /[0-9A-Fa-f]/,
  }),
);
/** A class such as `[:digit:]`, a character, or a character range. */
const SET_MEMBER = /\[:(?<name>[^\]]*):\]|\\?(?<from>.)(?:-(?!\])\\?(?<to>.))?/sy;
const STARS = /\*+/y;
const SPECIAL = /[*?[\\]/;
const SPECIAL_OR_SLASH = /[*?[\]\\/]/;

/** Parses `[…]`. Returns undefined if it is malformed. */
function parseBracketExpression(text: string, start: number): { step: PatternStep; end: number } | undefined {
  const negated = text[start + 1] === '!' || text[start + 1] === '^';
  const members: CharacterPredicate[] = [];
  let offset = start + (negated ? 2 : 1);
  while (members.length === 0 || text[offset] !== ']') {
    const match = matchAtOffset(SET_MEMBER, text, offset);
    if (!match) return undefined;
    const { name, from = '', to = from } = match.groups ?? {};
    const namedClass = name === undefined ? undefined : NAMED_CLASSES.get(name);
    if (name !== undefined && !namedClass) return undefined;
    members.push(
      (character) => namedClass?.test(character) ?? (character === from || (character > from && character <= to)),
    );
    offset += match[0].length;
  }
  return {
    step: (character) =>
      character !== '/' && members.some((matchesCharacter) => matchesCharacter(character)) !== negated,
    end: offset + 1,
  };
}

function parseWildcard(text: string, start: number): { step: PatternStep; end: number } {
  const end = start + (matchAtOffset(STARS, text, start)?.[0].length ?? 1);
  // git strips the literal prefix of a pattern first, so it parses `a**` as `a` followed by `**`.
  const startsSegment = text[start - 1] === '/' || start === text.search(SPECIAL);
  if (end - start === 1 || !startsSegment) return { step: '*', end };
  if (text[end] === '/') return { step: '**/', end: end + 1 };
  return { step: end === text.length || text.startsWith('\\/', end) ? '**' : '*', end };
}

function parseStep(
  text: string,
  start: number,
  matchesBasename: boolean,
): { step: PatternStep; end: number } | undefined {
  const firstCharacter = text[start];
  if (firstCharacter === '[') return parseBracketExpression(text, start);
  if (firstCharacter === '*') return matchesBasename ? { step: '*', end: start + 1 } : parseWildcard(text, start);
  if (firstCharacter === '?') return { step: (character) => character !== '/', end: start + 1 };
  const end = start + (firstCharacter === '\\' ? 2 : 1);
  return { step: (character) => character === text[end - 1], end };
}

/** Returns undefined for a pattern that matches no file: a malformed or directory-only pattern. */
export function compileAttributePattern(rawPattern: string): AttributePattern | undefined {
  if (rawPattern.endsWith('/')) return undefined;
  const matchesBasename = !rawPattern.includes('/');
  const text = rawPattern.replace(/^\//, '');
  const steps: PatternStep[] = [];
  for (let offset = 0; offset < text.length;) {
    const parsedStep = parseStep(text, offset, matchesBasename);
    if (!parsedStep) return undefined;
    steps.push(parsedStep.step);
    offset = parsedStep.end;
  }
  const prefix = text.split(SPECIAL)[0] ?? '';
  const suffix = text.split(SPECIAL_OR_SLASH).at(-1) ?? '';
  return { matchesBasename, prefix, suffix, steps: matchesBasename && text === `*${suffix}` ? undefined : steps };
}

/**
 * Returns the offsets in `path` that are reachable after `step`. Tracks all offsets in parallel, without backtracking.
 */
function advancePositions(reachable: readonly boolean[], step: PatternStep, path: string): boolean[] {
  let isInWildcard = false;
  return reachable.map((isReachable, offset) => {
    const previous = path[offset - 1] ?? '';
    if (typeof step === 'function') return reachable[offset - 1] === true && step(previous);
    isInWildcard = isReachable || (isInWildcard && (step !== '*' || previous !== '/'));
    return step === '**/' ? isReachable || (isInWildcard && previous === '/') : isInWildcard;
  });
}

export const matchesAffixes = ({ prefix, suffix }: AttributePattern, path: string): boolean =>
  path.endsWith(suffix) && path.startsWith(prefix);

export function matchesSteps(steps: readonly PatternStep[], path: string): boolean {
  let reachable = new Array<boolean>(path.length + 1).fill(false).with(0, true);
  for (const step of steps) reachable = advancePositions(reachable, step, path);
  return reachable[path.length] === true;
}
