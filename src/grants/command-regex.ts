// Converts a regular expression for commands to wildcard patterns that match at least the same commands.
import type { Wildcard } from '../core/text/wildcard.ts';

/** Limits the product of the alternations. */
const MAX_PREFIXES = 64;
const MAX_GROUP_DEPTH = 8;
const ESCAPE_OR_CLASS = /\\[^]|\[(?:[^\]\\]|\\[^])*\]/y;
const WORD_BOUNDARY =
  /^(?:\\b|\((?:\?:)?(?:(?:\\s[+*]?| )(?:\.\*)?\|\$|\$\|(?:\\s[+*]?| )(?:\.\*)?)\)|\((?:\?:)?(?:\\s\+?| )\.[*+]\)\?\$)/;
const LITERAL_ATOM = /^(?:[^\\.^$*+?()[\]{}|]|\\\W)$/;

/** The text with which a match starts, and what may follow that text. */
interface Prefix {
  text: string;
  /** `open`: the expression has been converted exactly so far. */
  rest: 'open' | 'anything' | 'arguments' | 'nothing';
}

/** Splits `source` into characters, escapes, classes and complete groups. */
function splitAtoms(source: string): string[] {
  const atoms: string[] = [];
  let depth = 0;
  for (let offset = 0; offset < source.length;) {
    ESCAPE_OR_CLASS.lastIndex = offset;
    const token = ESCAPE_OR_CLASS.exec(source)?.[0] ?? source.charAt(offset);
    atoms.push((depth > 0 ? (atoms.pop() ?? '') : '') + token);
    depth += Number(token === '(') - Number(token === ')');
    offset += token.length;
  }
  return atoms;
}

function splitAlternatives(source: string): string[][] {
  const alternatives: string[][] = [[]];
  for (const atom of splitAtoms(source)) {
    if (atom === '|') alternatives.push([]);
    else alternatives.at(-1)?.push(atom);
  }
  return alternatives;
}

/** Returns the continuations that the atom at `index` allows. */
function expandAtom(atoms: readonly string[], index: number, depth: number): Prefix[] {
  const [atom = '', quantifier = ''] = atoms.slice(index, index + 2);
  if (WORD_BOUNDARY.test(atoms.slice(index, index + 3).join('')) && !/^[|*{]$/.test(quantifier)) {
    const isLast =
      /^(?:\?\$|\.\*\$?)?$/.test(atoms.slice(index + 1).join('')) && quantifier + (atoms[index + 2] ?? '') !== '?';
    return [{ text: '', rest: isLast && depth === 0 ? 'arguments' : 'anything' }];
  }
  if (/^[*?{]$/.test(quantifier)) return [{ text: '', rest: 'anything' }];
  if (atom === '$') return [{ text: '', rest: 'nothing' }];
  if (atom === '\\s' || atom === ' ') return [{ text: ' ', rest: 'open' }];
  if (atom === '+' && /^(?:\\s| )$/.test(atoms[index - 1] ?? '')) return [{ text: '', rest: 'open' }];
  if (LITERAL_ATOM.test(atom)) return [{ text: atom.slice(-1), rest: 'open' }];
  const group = depth < MAX_GROUP_DEPTH ? /^\((?:\?:|(?!\?))([^]*)\)$/.exec(atom)?.[1] : undefined;
  if (group === undefined) return [{ text: '', rest: 'anything' }];
  return splitAlternatives(group).flatMap((alternative) => expandSequence(alternative, depth + 1));
}

function expandSequence(atoms: readonly string[], depth: number): Prefix[] {
  let prefixes: Prefix[] = [{ text: '', rest: 'open' }];
  for (let index = 0; index < atoms.length && prefixes.some(({ rest }) => rest === 'open'); index++) {
    const expanded = expandAtom(atoms, index, depth);
    const continuations: Prefix[] =
      expanded.length * prefixes.length > MAX_PREFIXES ? [{ text: '', rest: 'anything' }] : expanded;
    prefixes = prefixes.flatMap((prefix) =>
      prefix.rest === 'open' ? continuations.map(({ text, rest }) => ({ text: prefix.text + text, rest })) : prefix,
    );
  }
  return prefixes;
}

function toPatterns({ text, rest }: Prefix): Wildcard[] {
  if (rest === 'nothing') return [[text]];
  return rest === 'arguments' && /\w$/.test(text) ? [[text], [`${text} `, '']] : [[text, '']];
}

/**
 * Returns the patterns of each alternative of `source`. An alternative without `^` can match any argument, and so any
 * command. A final word boundary is read as the end of an argument.
 */
export const convertCommandRegex = (source: string): Wildcard[][] =>
  splitAlternatives(source)
    .flatMap(([first, ...atoms]): Prefix[] =>
      first === '^' ? expandSequence(atoms, 0) : [{ text: '', rest: 'anything' }],
    )
    .map(toPatterns);
