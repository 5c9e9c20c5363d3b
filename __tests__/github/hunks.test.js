import { afterAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { parseHunks } from '../../src/github/read/hunks.ts';
import { createScratchDirectory, removeScratchDirectories } from '../support/project.js';

afterAll(removeScratchDirectories);

test('a hunk without a count has one line, and a deletion-only hunk has none', () => {
  expect(parseHunks('@@ -1 +1 @@\n-a\n+b\n@@ -9,2 +8,0 @@\n-c\n-d')).toEqual([{ first: 1, last: 1 }]);
});

test('hunks parsed from git patches cover exactly the head lines in the patch', () => {
  const line = fc.constantFrom('a', 'b', 'c', 'd', '', '@@ -1,9 +1,9 @@', 'x\r@@ -1 +90 @@', 'x\u2028@@ -1 +90 @@');
  const lines = fc.array(line, { maxLength: 30, size: 'max' });
  const joinFileLines = (fileLines) => fileLines.map((fileLine) => `${fileLine}\n`).join('');
  return fc.assert(
    fc.property(lines, lines, fc.nat(3), (base, head, context) => {
      const cwd = createScratchDirectory({ base: joinFileLines(base), head: joinFileLines(head) });
      const { stdout } = spawnSync('git', ['diff', '--no-index', `-U${context}`, 'base', 'head'], {
        cwd,
        encoding: 'utf8',
      });
      const patch = stdout.slice(stdout.indexOf('\n@@') + 1);
      const expectedLines = patch
        .split('\n')
        .flatMap((patchLine) => (/^[ +]/.test(patchLine) ? [patchLine.slice(1)] : []));
      expect(parseHunks(patch).flatMap(({ first, last }) => head.slice(first - 1, last))).toEqual(expectedLines);
    }),
    { seed: 1, numRuns: 60 },
  );
});
