// Tests how `--fix` rewrites non-portable fields.
import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { applyFixes } from '../../src/cli/fix.ts';
import { createSkillFixture, toCrlf } from '../support/builders.js';
import { computeCheckReport, createMemorySnapshot } from '../support/engine.js';
import { createScratchDirectory, formatSkillText, removeScratchDirectories, SKILL } from '../support/project.js';

afterAll(removeScratchDirectories);

async function applyFixesOnDisk(text) {
  const dir = createScratchDirectory({ [SKILL]: text });
  await applyFixes(dir, { head: createMemorySnapshot({ [SKILL]: text }) });
  return fs.readFileSync(path.join(dir, SKILL), 'utf8');
}

test.each([
  ['argument-hint: [tag]', 'argument-hint: "[tag]"'],
  ['argument-hint: [from, "to"] # two', 'argument-hint: "[from, \\"to\\"]" # two'],
  ['argument-hint: 1', 'argument-hint: "1"'],
  ['disable-model-invocation: "true"', 'disable-model-invocation: true'],
  ['user-invocable: true\ndisable-model-invocation: false', ''],
  ['user-invocable: true # for the menu', '# for the menu'],
  ['user_invocable: true', ''],
  ['version: 1.10', 'metadata:\n  version: "1.10"'],
  [
    'version: 1.0.0 # bump\nlicense: MIT\nauthor: Ada Lovelace',
    'metadata:\n  version: "1.0.0" # bump\n  author: Ada Lovelace\nlicense: MIT',
  ],
  ["metadata:\n    team: docs\nversion: '2'", "metadata:\n    version: '2'\n    team: docs"],
  ['version: 2\nmetadata: # ours\n  # who\n  team: docs', 'metadata: # ours\n  version: "2"\n  # who\n  team: docs'],
  ['metadata:\nversion: 2', 'metadata:\n  version: "2"'],
])('%j becomes %j', async (before, after) => {
  expect(await applyFixesOnDisk(formatSkillText(before))).toBe(formatSkillText(after));
  expect(await applyFixesOnDisk(toCrlf(formatSkillText(before)))).toBe(toCrlf(formatSkillText(after)));
});

test.each([
  'disable-model-invocation: true',
  'user-invocable: false',
  'user-invocable: false\nuser-invocable: true',
  'version: 2\nmetadata:\n  version: "1"',
  'version: 2\nmetadata: { team: docs }',
  'version: 2\nmetadata:\n  { team: docs }',
  'version: 2\nmetadata: null',
  'version: &v 2\nlicense: *v',
  'author: Ada\n  Lovelace',
  'tags: [a, b]',
  'globs: src/*.ts',
  'argument-hint:\n  - tag',
])('%j is not modified', async (fields) => {
  expect(await applyFixesOnDisk(formatSkillText(fields))).toBe(formatSkillText(fields));
});

test.each([
  ['disable-model-invocation: true', true],
  ['user-invocable: false', true],
  ['disallowed-tools: Write', true],
  ['paths: src/*.ts', true],
  ['disable-model-invocation: false', false],
  ['user-invocable: true', false],
  ['paths: "**"', false],
  ['context: fork', false],
  ['model: sonnet', false],
])('the help suggests keeping %j: %j', async (fields, isSuggested) => {
  const { findings } = await computeCheckReport(createSkillFixture(fields));
  expect(findings.find(({ rule }) => rule === 'non-standard-field').help.startsWith('Keep it')).toBe(isSuggested);
});
