import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { createStubFiles, isChangeBlocked, listHookInputs, testCommands, testFileContents } from '../support/inputs.js';
import { MAKE_EDITS, MAKEFILE, randomTasks } from '../support/tasks.js';

test.each(MAKE_EDITS)('%s blocks `make lint`: %s', async (_, expected, from, to) => {
  expect(MAKEFILE).toContain(from);
  const edited = MAKEFILE.replace(from, () => to);
  expect(await isChangeBlocked('make lint', { Makefile: MAKEFILE }, { Makefile: edited })).toBe(expected);
});

test('a line ending change does not block', async () => {
  expect(
    await isChangeBlocked('make lint', { Makefile: MAKEFILE }, { Makefile: MAKEFILE.replaceAll('\n', '\r\n') }),
  ).toBe(false);
});

test('a GNUmakefile takes precedence over the Makefile', async () => {
  expect(
    await isChangeBlocked('make lint', { Makefile: MAKEFILE }, { Makefile: MAKEFILE, GNUmakefile: 'lint:\n\tx\n' }),
  ).toBe(true);
});

describe('makefile and goal resolution', () => {
  testCommands(
    {
      Makefile: 'include mk/*.mk\n-include local.mk\nall: lint\nlint:\n\t$(TOOL)\nsub:\n\t$(MAKE) -C web build\n',
      'mk/tools.mk': 'TOOL = eslint\n',
      'mk/docs.mk': 'SITE = docs\n',
      'web/Makefile': '.DEFAULT_GOAL := build\nclean:\n\trm x\nbuild:\n\t./a.sh\n',
      ...createStubFiles('a.sh web/a.sh'),
    },
    [
      ['make', 'Makefile#all mk/tools.mk#all'],
      ['make -s -j 4 lint', 'Makefile#lint mk/tools.mk#lint'],
      ['make lint TOOL=./a.sh', 'Makefile#lint mk/tools.mk#lint a.sh'],
      ['make sub', 'Makefile#sub web/Makefile#build web/a.sh'],
      ['make -C web', 'web/Makefile#build web/a.sh'],
      ['cd web && make clean', 'web/Makefile#clean'],
      ['make -f web/Makefile build', 'web/Makefile#build a.sh'],
      ['make -C web "$GOAL"', 'web/Makefile#* web/a.sh'],
      ['make --version', ''],
    ],
  );
});

describe('the scripts of a recipe', () => {
  testFileContents('make lint', 'Makefile', createStubFiles('a.sh b.sh tools/a.sh tools/a.py src/app.py'), [
    ['lint:\n\t@-./a.sh\ndocs:\n\t./b.sh', 'a.sh'],
    ['lint: ; ./a.sh', 'a.sh'],
    ['PY ?= python3\nDIR := tools\nlint: src/app.py\n\t$(PY) ${DIR}/a.py', 'tools/a.py'],
    ['lint: tools/a.sh\n\tsh $<', 'tools/a.sh'],
    ['lint:\n\tcd tools && \\\n\t  ./a.sh\n\t./b.sh', 'tools/a.sh b.sh'],
    ['.ONESHELL:\nlint:\n\tcd tools\n\t./a.sh', 'tools/a.sh'],
    ['HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))\nlint:\n\t$(HERE)tools/a.sh', 'tools/a.sh'],
    ['ROOT := $(shell git rev-parse --show-toplevel)\nlint:\n\t$(ROOT)/a.sh', 'a.sh'],
    ['define run\n./$(1).sh\nendef\nlint:\n\t$(call run,b)', 'b.sh'],
    ['NOW := $(shell ./a.sh)\nLATER = $(shell ./b.sh)\nlint:', 'a.sh'],
    ['NOW != ./a.sh\nlint:', 'a.sh'],
    ['SHELL := ./a.sh\nlint:\n\ttrue', 'a.sh'],
    ['export PATH := $(CURDIR)/tools:$(PATH)\nlint:\n\ta.sh', 'tools/a.sh'],
    ['.RECIPEPREFIX = >\nlint:\n> ./a.sh', 'a.sh'],
    ['lint:\nifdef CI\n\t./a.sh\nelse\n\t./b.sh\nendif', 'a.sh b.sh'],
    ['lint:\nifdef NEVER\ndocs:\nendif\n\t./a.sh', 'a.sh'],
    ['A = $(B)\nB = $(A)\nlint: lint\n\t$(A) ./a.sh', 'a.sh'],
  ]);
});

test('an edit blocks if and only if the goal depends on the edited target or variable', () =>
  fc.assert(
    fc.asyncProperty(randomTasks, async ({ makefile, matters, edited }) => {
      expect(await isChangeBlocked('make t0', { Makefile: makefile() }, { Makefile: makefile(edited) })).toBe(matters);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 100 },
  ));

test('parses arbitrary text without throwing', () => {
  const fragments = ['lint', 'A', ':', '=', ':=', '$(', ')', '$', '%', ',', ';', '#', '\\', '\n', '\n\t', ' '];
  const keywords = [
    'ifdef ',
    'else',
    'endif',
    'define ',
    'endef',
    'include ',
    'call ',
    'shell ',
    'foreach ',
    'export ',
  ];
  return fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...fragments, ...keywords), { size: 'medium' }), async (text) => {
      expect(await listHookInputs('make lint', { Makefile: `lint: A\n${text.join('')}` })).toEqual(['Makefile#lint']);
    }),
    SEEDED_RUN_OPTIONS,
  );
});
