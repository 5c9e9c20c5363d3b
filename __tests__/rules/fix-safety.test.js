import { expect, test } from '@jest/globals';
import { createDescriptionFixture } from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';

// Each of the two values invalidates the entire frontmatter, so fixing only one does not change what the host parses.
const TWO_INVALID_VALUES = '"Go" does things\nlicense: "MIT" or other';

test.each([
  ['', true],
  ['\nallowed-tools: Bash', false],
  ['\nhooks: {}', false],
])('in frontmatter that remains invalid and ends in %j, a fix is safe: %s', async (fields, safe) => {
  const { findings } = await computeCheckReport(createDescriptionFixture(TWO_INVALID_VALUES + fields));
  expect(new Set(findings.flatMap(({ fix }) => fix?.safe ?? []))).toEqual(new Set([safe]));
});
