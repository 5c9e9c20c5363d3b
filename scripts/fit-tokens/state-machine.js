// The state machine. Splits a text into runs (a word, a number, spaces, punctuation, one wide character), and
// determines for each byte its cost terms and which of the last four bytes form its gram.
import { CLASS_NAMES, SCRIPTS } from './byte-classes.js';

/** The maximum run length that a state records. */
const MAX_RUN_LENGTH = { lower: 16, capital: 13, upper: 10, punctuation: 5, space: 5, tab: 2, newline: 3 };
const KINDS = { lower: 'word', capital: 'word', upper: 'word', tab: 'space', binary: 'symbol' };
const DIGITS_PER_TOKEN = 3;

const NO_GRAM = 0;
const maskLastBytes = (count) => (count >= 4 ? -1 : 2 ** (8 * count) - 1);
const maskBytesBeforeLast = (count) => maskLastBytes(Math.min(count, 3)) << 8;

/** Creates a weight to fit. `prior` is its value in tokens without data, and `spread` its prior standard deviation. */
const createTerm = (name, prior = 0, spread = 0.25) => ({ name, prior, spread });
const createFixedTerm = (name, tokens) => createTerm(name, tokens, 0);

const isLetters = (run) => KINDS[run] === 'word';
const isSingleSpace = ({ run, length }) => run === 'space' && length === 1;
const getRunKind = ({ run }) => SCRIPTS[run]?.kind ?? KINDS[run] ?? run;

/** Returns the terms that depend on the previous run. For example, a space between two words costs no token. */
function listBoundaryTerms(from, to) {
  if (isSingleSpace(from)) return [createTerm(`${from.after}, a space, ${getRunKind(to)}`)];
  const terms = [createTerm(`${getRunKind(from)}, ${getRunKind(to)}`)];
  if (isLetters(to.run) && getRunKind(from) === 'word') terms.push(createTerm(`${from.run} against ${to.run}`));
  return terms;
}

/** The end of a word or punctuation run has its own gram, independent of the next byte. */
function getClosingGram({ run, length }) {
  return isLetters(run) || run === 'punctuation' ? maskBytesBeforeLast(length) : NO_GRAM;
}

function beginRun(from, to, cost) {
  return { next: to, terms: [cost, ...listBoundaryTerms(from, to)], gram: getClosingGram(from) };
}

function beginAsciiRun(from, run) {
  const to = { run, length: 1, ...(run === 'space' && { after: getRunKind(from) }) };
  return beginRun(from, to, createTerm(`first ${run}`, run === 'space' ? 0 : 1, 0.5));
}

function extendRun(run, length) {
  const next = { run, length: Math.min(length, MAX_RUN_LENGTH[run]) };
  return { next, terms: [createTerm(`${run} ${next.length}`)], gram: NO_GRAM };
}

function extendWord(run, length) {
  const { next, terms } = extendRun(run, length);
  // A letter run this long is not a word, and the data has too few such runs to fit their cost.
  if (length > MAX_RUN_LENGTH[run]) return { next, terms: [createFixedTerm('endless letters', 0.6)], gram: NO_GRAM };
  return { next, terms: [...terms, createTerm(`further ${run}`, 0.2, 0.5)], gram: maskLastBytes(length) };
}

function extendWhitespace(run, length) {
  if (length <= MAX_RUN_LENGTH[run]) return extendRun(run, length);
  return { ...extendRun(run, length), terms: [createTerm(`endless ${run}`, run === 'space' ? 0.04 : 0.1, 0.02)] };
}

function onLetter(from, letter) {
  const { run, length } = from;
  if (letter === 'upper') return run === 'upper' ? extendWord(run, length + 1) : beginAsciiRun(from, letter);
  if (run === 'upper') {
    const step = extendWord('capital', 2);
    return length === 1 ? step : { ...step, terms: [...step.terms, createTerm('acronym, word')] };
  }
  return isLetters(run) ? extendWord(run, length + 1) : beginAsciiRun(from, letter);
}

function onDigit(from) {
  if (from.run !== 'digit') return beginAsciiRun(from, 'digit');
  const length = (from.length % DIGITS_PER_TOKEN) + 1;
  return {
    next: { run: 'digit', length },
    terms: [createTerm(`digit ${length}`, length === 1 ? 1 : 0, 0.1)],
    gram: NO_GRAM,
  };
}

function onPunctuation(from) {
  if (from.run !== 'punctuation') return beginAsciiRun(from, 'punctuation');
  const { next, terms } = extendRun(from.run, from.length + 1);
  return { next, terms: [...terms, createTerm('further punctuation', 0.4)], gram: maskLastBytes(next.length) };
}

function onLeadByte(from, run) {
  const script = SCRIPTS[run];
  const cost = script.assumed ? createFixedTerm(run, script.tokens) : createTerm(run, script.tokens, 0.5);
  const next = { run, missing: script.bytes - 1 };
  if (from.run !== run) return beginRun(from, next, cost);
  if (script.assumed) return { next, terms: [cost], gram: NO_GRAM };
  return {
    next,
    terms: [cost, createTerm(`further ${run}`)],
    gram: script.paired ? maskBytesBeforeLast(script.bytes) : NO_GRAM,
  };
}

function onContinuation({ run, missing }) {
  const script = SCRIPTS[run];
  const next = { run, missing: missing - 1 };
  if (script.assumed) return { next, terms: [], gram: NO_GRAM };
  return {
    next,
    terms: [],
    gram: maskLastBytes(script.paired && next.missing === 0 ? 4 : script.bytes - next.missing),
  };
}

function computeTransition(from, byteClass) {
  if (byteClass in SCRIPTS) return onLeadByte(from, byteClass);
  if (byteClass === 'continuation' && from.missing) return onContinuation(from);
  switch (byteClass) {
    case 'lower':
    case 'upper':
      return onLetter(from, byteClass);
    case 'digit':
      return onDigit(from);
    case 'punctuation':
      return onPunctuation(from);
    case 'space':
    case 'tab':
    case 'newline':
      return from.run === byteClass ? extendWhitespace(byteClass, from.length + 1) : beginAsciiRun(from, byteClass);
    default:
      return { next: { run: 'binary' }, terms: [createFixedTerm('binary', 1)], gram: NO_GRAM };
  }
}

function listMoves() {
  const states = [{ run: 'start' }];
  const keys = states.map((state) => JSON.stringify(state));
  const moves = [];
  for (const state of states) {
    for (const byteClass of CLASS_NAMES) {
      const { next, terms, gram } = computeTransition(state, byteClass);
      const key = JSON.stringify(next);
      if (!keys.includes(key)) {
        keys.push(key);
        states.push(next);
      }
      moves.push({ nextRow: keys.indexOf(key) * CLASS_NAMES.length, terms, gram });
    }
  }
  return moves;
}

/** The transition table: a row for each reachable state, with a move for each byte class. */
export const MOVES = listMoves();
