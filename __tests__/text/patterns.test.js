import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { listMatches } from '../../src/core/text/patterns.ts';

test.each([/a+/g, /a*/g, /a*/gu, /(?<=a)(b)?/dg])('listMatches agrees with matchAll for %s', (pattern) =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', 'b', '😀') }), (text) => {
      expect(listMatches(text, pattern)).toEqual([...text.matchAll(pattern)]);
    }),
    { seed: 1 },
  ),
);
