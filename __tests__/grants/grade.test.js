// A language model assigned the labels in the fixtures, using the scale in docs/grades.md.
import { expect, test } from '@jest/globals';
import { readdirSync } from 'node:fs';
import { gradeGrant } from '../../src/grants/grade.ts';
import { parseGrant, splitGrants } from '../../src/grants/grant.ts';
import { getRiskLevel } from '../../src/shell/risk.ts';
import { readJson } from '../support/engine.js';

const LABELS = readdirSync(new URL('../fixtures/grades', import.meta.url)).flatMap((name) =>
  readJson(`__tests__/fixtures/grades/${name}`),
);

test.each(LABELS.map(({ rule, min, max }) => [rule, min, max]))('%s is graded between %s and %s', (rule, min, max) => {
  const riskLevel = Math.max(
    ...splitGrants(rule).map((grantText) => getRiskLevel(gradeGrant(parseGrant(grantText)).risk)),
  );
  expect(riskLevel).toBeGreaterThanOrEqual(getRiskLevel(min));
  expect(riskLevel).toBeLessThanOrEqual(getRiskLevel(max));
});

test.each([
  ['Bash(py*)', 'also matches `python`, which can run any Python code'],
  ['Bash(sh)', 'can run any command that is piped to it'],
  ['bash', 'Copilot'],
])('the grade of %s includes its reason', (rule, reason) => {
  expect(gradeGrant(parseGrant(rule)).reason).toContain(reason);
});
