import { expect, test } from '@jest/globals';
import { mergeFieldFindings } from '../../src/reporters/summary/findings.ts';
import { createNamedSkillFixture, createSkillFixture } from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';

test("each skill's fields become one finding, in the rule's own words", async () => {
  const { findings } = await computeCheckReport({
    ...createSkillFixture('context: fork\nmodel: haiku\nowner: me\ndisable-model-invocation: true'),
    ...createNamedSkillFixture('t', 'owner: me'),
  });
  const fields = findings.filter(({ rule }) => rule === 'non-standard-field');
  expect(fields).toHaveLength(5);
  expect(mergeFieldFindings(fields).map(({ message, help }) => [message, help])).toMatchSnapshot();
});
