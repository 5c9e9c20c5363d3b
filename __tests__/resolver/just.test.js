import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { createStubFiles, isChangeBlocked, listHookInputs, testCommands, testFileContents } from '../support/inputs.js';
import { JUST_EDITS, JUSTFILE, randomTasks } from '../support/tasks.js';

test.each(JUST_EDITS)('%s blocks `just lint`: %s', async (_, expected, from, to) => {
  expect(JUSTFILE).toContain(from);
  const edited = JUSTFILE.replace(from, () => to);
  expect(await isChangeBlocked('just lint', { justfile: JUSTFILE }, { justfile: edited })).toBe(expected);
});

describe('justfile and recipe resolution', () => {
  testCommands(
    {
      Justfile:
        "import 'tools.just'\nmod ci\nalias l := lint\n\nall: lint\nlint:\n  {{tool}}\nrun name:\n  ./{{name}}.sh\nfull: ci::test\n",
      'tools.just': "tool := 'eslint'\ndocs:\n  true\n",
      'ci/mod.just': 'test:\n  ./a.sh\n',
      'web/.justfile': 'set fallback\nset dotenv-load\nbuild:\n  ./a.sh\n',
      ...createStubFiles('a.sh b.sh ci/a.sh web/a.sh web/.env src/app.js'),
    },
    [
      ['just', 'Justfile#all tools.just#all'],
      ['just l', 'Justfile#l tools.just#l'],
      ['just docs', 'tools.just#docs'],
      ['cd src && just run b', 'Justfile#run b.sh'],
      ['just ci test', 'ci/mod.just#test ci/a.sh'],
      ['just ci::test', 'ci/mod.just#test ci/a.sh'],
      ['just full', 'Justfile#full ci/mod.just#test ci/a.sh'],
      ['just web/build', 'web/.justfile#build web/.env web/a.sh'],
      ['just -f web/.justfile -d . build', 'web/.justfile#build web/.env a.sh'],
      ['cd web && just docs', 'web/.justfile#docs web/.env tools.just#docs'],
      ['just --list', ''],
    ],
  );
});

describe('the scripts of a recipe', () => {
  testFileContents('just lint', 'justfile', createStubFiles('a.sh b.sh tools/a.sh tools/a.py'), [
    ['lint:\n  @./a.sh\n\ndocs:\n  ./b.sh', 'a.sh'],
    ['dir := justfile_directory() / "tools"\nlint:\n  {{ dir }}/a.sh', 'tools/a.sh'],
    ['lint script="a.sh":\n  sh {{script}}', 'a.sh'],
    ['lint:\n  cd tools\n  ./a.sh', 'a.sh'],
    ['lint:\n  #!/bin/sh\n  cd tools\n  ./a.sh', 'tools/a.sh'],
    ['lint:\n  #!/usr/bin/env python3\n  import tools.a', 'tools/a.py'],
    ["[working-directory: 'tools']\nlint:\n  ./a.sh", 'tools/a.sh'],
    ["set working-directory := 'tools'\nlint:\n  ./a.sh", 'tools/a.sh'],
    ['now := `./a.sh`\nlint:', 'a.sh'],
    ['set shell := ["./a.sh", "-c"]\nlint:', 'a.sh'],
    ['lint:\n  just docs\ndocs:\n  ./b.sh', 'b.sh'],
  ]);
});

test('an edit blocks if and only if the recipe depends on the edited recipe or variable', () =>
  fc.assert(
    fc.asyncProperty(randomTasks, async ({ justfile, matters, edited }) => {
      expect(await isChangeBlocked('just t0', { justfile: justfile() }, { justfile: justfile(edited) })).toBe(matters);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 100 },
  ));

test('parses arbitrary text without throwing', () => {
  const fragments = [
    'lint',
    'a',
    ':',
    ':=',
    '::',
    '(',
    ')',
    '[',
    ']',
    '{{',
    '}}',
    '"',
    "'",
    '`',
    '#',
    '\\',
    '\n',
    '\n  ',
    ' ',
  ];
  const keywords = ['set ', 'alias ', 'import ', 'mod ', 'export '];
  return fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...fragments, ...keywords), { size: 'medium' }), async (text) => {
      expect(await listHookInputs('just lint', { justfile: `lint: a\n${text.join('')}` })).toContain('justfile#lint');
    }),
    SEEDED_RUN_OPTIONS,
  );
});
