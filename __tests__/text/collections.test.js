import { expect, test } from '@jest/globals';
import { createIdAssigner, memoize, memoizeRecent } from '../../src/core/collections.ts';

function listComputedArguments(createMemoized, args) {
  const computedArguments = [];
  const memoized = createMemoized((argument) => computedArguments.push(argument));
  for (const argument of args) memoized(argument);
  return computedArguments;
}

test('memoize computes once per key', () => {
  const createMemoized = (compute) => memoize(compute, (text) => text.toLowerCase());
  expect(listComputedArguments(createMemoized, ['a', 'A', 'b'])).toEqual(['a', 'b']);
});

test('memoizeRecent computes an argument again after `count` others', () => {
  const createMemoized = (compute) => memoizeRecent(2, compute);
  expect(listComputedArguments(createMemoized, ['a', 'b', 'a', 'c', 'b', 'a'])).toEqual(['a', 'b', 'c', 'a']);
});

test('createIdAssigner gives equal ids only to equal keys', () => {
  expect(['a', '', undefined, 'a', undefined].map(createIdAssigner())).toEqual([0, 1, 2, 0, 2]);
});
