import { distance } from 'fastest-levenshtein';
import { quoteText } from './strings.ts';

/** Returns the entry of `choices` with the smallest edit distance to `word`, or undefined if none is close. */
export function findClosestMatch(word: string, choices: Iterable<string>): string | undefined {
  const lowerCaseWord = word.slice(0, 100).toLowerCase();
  let closestMatch: string | undefined;
  let minDistance = Math.max(1, lowerCaseWord.length / 3) + 1;
  for (const choice of choices) {
    const lowerCaseChoice = choice.toLowerCase();
    const overlaps =
      Math.min(lowerCaseWord.length, lowerCaseChoice.length) > 3 &&
      (lowerCaseChoice.includes(lowerCaseWord) || lowerCaseWord.includes(lowerCaseChoice));
    const editDistance = Math.min(distance(lowerCaseWord, lowerCaseChoice), overlaps ? 2 : Infinity);
    if (editDistance < minDistance) [closestMatch, minDistance] = [choice, editDistance];
  }
  return closestMatch;
}

/**
 * Returns a " Did you mean …?" sentence with a leading space, or an empty string if no entry of `choices` is close to
 * `word`.
 */
export function formatDidYouMean(word: string, choices: Iterable<string>): string {
  const choice = findClosestMatch(word, choices);
  return choice === undefined ? '' : ` Did you mean ${quoteText(choice)}?`;
}
