import { expect, test } from '@jest/globals';
import fs from 'node:fs';
import { RULES } from '../../../src/rules/index.ts';

test.each([...new Set(RULES.map(({ group }) => group))])('the examples of the group %s are tested', (group) => {
  expect(fs.readFileSync(new URL(`${group}.test.js`, import.meta.url), 'utf8')).toContain(`testExamples('${group}')`);
});
