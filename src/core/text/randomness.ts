// Distinguishes generated values from identifiers and placeholders.

/** A lower-case, upper-case or camel-case word, optionally followed by digits. */
const WORD = /^[a-z]*(?:[A-Z][a-z]{2,})*[A-Z]*\d*$/;
const WORD_SEPARATOR = /[_.:/@-]/;
const CHARACTER_CLASS_RUN = /[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]/g;
/** Random hexadecimal text has about 0.5 runs per character, and random base64 about 0.65. */
const MIN_RUNS_PER_CHARACTER = 0.2;

/** Whether `value` consists of words and numbers, such as `process.env.GITHUB_TOKEN` or `tools/python3`. */
export const isIdentifier = (value: string): boolean => value.split(WORD_SEPARATOR).every((part) => WORD.test(part));

/** Whether `value` alternates between letter cases and digits as a generated value does. */
export const isRandomText = (value: string): boolean =>
  !isIdentifier(value) && (value.match(CHARACTER_CLASS_RUN)?.length ?? 0) >= MIN_RUNS_PER_CHARACTER * value.length;

/** Matches each of `words` in lower case, in upper case and capitalized. Random text rarely has those spellings. */
const compileWordPattern = (words: string): RegExp =>
  new RegExp(
    words
      .split(' ')
      .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
      .join('|'),
  );

const PLACEHOLDER_WORD = compileWordPattern(
  'example sample placeholder dummy fake your redacted replace changeme insert token secret password',
);
const SEQUENCES = 'abcdefghijklmnopqrstuvwxyz 01234567890';
const MIN_DISTINCT_CHARACTERS = 6;

/** Counts the characters of `value` that neither repeat nor continue one of the previous two, as in `abc` or `a1b2`. */
function countUnpredictableCharacters(value: string): number {
  const characters = value.toLowerCase().replace(/[_.-]/g, '').split('');
  const isPredicted = (previous: string | undefined, character: string): boolean =>
    previous !== undefined && (previous === character || SEQUENCES.includes(previous + character));
  return characters.filter(
    (character, index) =>
      !isPredicted(characters[index - 1], character) && !isPredicted(characters[index - 2], character),
  ).length;
}

/** Whether `value` names itself as an example, or has fewer than `minLength` characters outside runs and sequences. */
export const isPlaceholder = (value: string, minLength: number): boolean =>
  PLACEHOLDER_WORD.test(value) ||
  new Set(value).size < MIN_DISTINCT_CHARACTERS ||
  countUnpredictableCharacters(value) < minLength;
