// Builders for the examples of the source rules.
import { createSkillExample } from '../examples.ts';
import type { ExampleFiles } from '../rule.ts';

/** The version 2 hash of the default example skill. */
const EXAMPLE_HASH = '0b5b436de71231916fb4e6656887fd842549c9365532a9cd05192127207c99d8';

export const createVendoredSkill = (source: string, body?: string): ExampleFiles => ({
  ...createSkillExample('', body),
  'skills-lock.json': `${JSON.stringify(
    { version: 2, skills: { notes: { source, sourceType: 'github', computedHash: EXAMPLE_HASH } } },
    null,
    2,
  )}\n`,
});
