import { expect, test } from '@jest/globals';
import { RunError } from '../../src/core/errors.ts';
import { checkRepository } from '../../src/engine/check.ts';
import { createGrantFixture } from '../support/builders.js';
import { createMemorySnapshot } from '../support/engine.js';
import { createHookFixture } from '../support/inputs.js';

/** Checks `headFiles` against `baseFiles`, and records each batch read that includes a path outside `.claude/`. */
async function checkAndRecordReads(baseFiles, headFiles, modifyHead = () => {}) {
  const reads = [];
  const [base, head] = [baseFiles, headFiles].map(createMemorySnapshot).map(({ entries, read }) => ({
    entries,
    read(paths, maxBytes, visit) {
      if (paths.some((path) => !path.startsWith('.claude/'))) reads.push(paths);
      return read(paths, maxBytes, visit);
    },
  }));
  modifyHead(head);
  const { report } = await checkRepository({ head, base: { mergeBase: base, tip: base } });
  return { report, reads };
}

const mergeGeneratedFiles = (count, build) =>
  Object.assign({}, ...Array.from({ length: count }, (_, index) => build(index)));

/** Returns a script path whose sort order is unrelated to `index`. */
const getScriptPath = (index) => `t/${(index * 7919) % 10007}.sh`;
const createScriptCycle = (count) =>
  mergeGeneratedFiles(count, (index) => ({ [getScriptPath(index)]: `. ${getScriptPath((index + 1) % count)}\n` }));

test('reads no scripts if no command runs one', async () => {
  const files = { ...createGrantFixture('Bash(git status) Bash(jest *)'), 'package.json': '{}', Makefile: 'a:\n' };
  expect((await checkAndRecordReads({}, files)).reads).toEqual([]);
});

test('resolves a cycle of 300 scripts in fewer than 20 batch reads', async () => {
  const base = { ...createHookFixture(`sh ${getScriptPath(0)}`), ...createScriptCycle(300) };
  const { report, reads } = await checkAndRecordReads(base, { ...base, [getScriptPath(299)]: 'x\n' });
  expect(report.permissionChanges.map(({ subject }) => subject)).toEqual([getScriptPath(299)]);
  expect(reads.length).toBeLessThan(20);
});

test('rejects a recursive script with unbounded argument combinations', async () => {
  const head = { ...createHookFixture(`sh ${getScriptPath(0)}`), [getScriptPath(0)]: '"$0" "$1a"; "$0" "$1b"\n' };
  await expect(checkAndRecordReads({}, head)).rejects.toThrow(RunError);
});

test.each([
  ['./a.sh', 'fail'],
  ['sh a.sh', 'pass'],
])('setting the execute bit on the script of %j returns %s', async (command, verdict) => {
  const files = { ...createHookFixture(command), 'a.sh': 'echo a\n' };
  const { report } = await checkAndRecordReads(files, files, ({ entries }) =>
    Object.assign(entries.get('a.sh'), { executable: true }),
  );
  expect(report.verdict).toBe(verdict);
});
