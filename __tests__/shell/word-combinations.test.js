import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { listWordCombinations, splitValueWords, WORD_SEPARATOR } from '../../src/shell/evaluator/scope.ts';
import { concatValues, UNKNOWN } from '../../src/shell/evaluator/values.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

test('a word has one list for each value, and a value can be empty or several words', () => {
  expect(listWordCombinations([['sh'], ['', `-e${WORD_SEPARATOR}a.sh`], ['x']])).toEqual([
    ['sh', 'x'],
    ['sh', '-e', 'a.sh', 'x'],
  ]);
});

test('a word whose values would make more than 64 combinations is unknown', () => {
  const values = Array.from({ length: 9 }, (_, index) => `v${index}`);
  expect(listWordCombinations([values, values, ['x']])).toEqual(values.map((value) => [value, UNKNOWN, 'x']));
});

test('the word lists are those of the concatenated values', async () => {
  const value = fc.constantFrom('', 'a', 'b c', `d${WORD_SEPARATOR}e`, WORD_SEPARATOR, 'f'.repeat(60_000));
  const property = fc.property(fc.array(fc.array(value, { maxLength: 5 }), { maxLength: 5 }), (wordValues) => {
    expect(listWordCombinations(wordValues)).toEqual(concatValues(wordValues, WORD_SEPARATOR).map(splitValueWords));
  });
  await fc.assert(property, SEEDED_RUN_OPTIONS);
});
