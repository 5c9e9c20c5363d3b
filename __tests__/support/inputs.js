// Helpers that test which files a command depends on.
import { expect, test } from '@jest/globals';
import { createSettingsFixture } from './builders.js';
import { computeCheckReport } from './engine.js';

export const createHookFixture = (command) =>
  createSettingsFixture({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

export const formatPackageJson = (scripts, extraFields = {}) => JSON.stringify({ ...extraFields, scripts }, null, 2);

/** Creates a placeholder file for each of the space-separated `paths`. */
export const createStubFiles = (paths) => Object.fromEntries(paths.split(' ').map((path) => [path, '\n']));

/** Returns the sorted inputs of a hook that runs `command`. */
export async function listHookInputs(command, files) {
  const report = await computeCheckReport({ ...files, ...createHookFixture(command) });
  const { capabilities } = report.files.find(({ kind }) => kind === 'settings');
  return capabilities.flatMap(({ kind, subject }) => (kind === 'script' ? subject : [])).sort();
}

const parseSortedPaths = (text) => text.split(' ').filter(Boolean).sort();

/** Declares a test for each row: a command and its expected inputs among `files`, separated by spaces. */
export function testCommands(files, rows) {
  test.each(rows)('%s', async (command, expectedInputs) =>
    expect(await listHookInputs(command, files)).toEqual(parseSortedPaths(expectedInputs)),
  );
}

/** Declares a test for each row: the content of the file at `path` and the expected inputs, excluding `path` itself. */
export function testFileContents(command, path, files, rows) {
  test.each(rows)('%j', async (text, expectedInputs) => {
    const actualInputs = await listHookInputs(command, { ...files, [path]: `${text}\n` });
    expect(actualInputs.filter((name) => name.split('#')[0] !== path)).toEqual(parseSortedPaths(expectedInputs));
  });
}

/** Whether the check fails when the files change from `base` to `head` under a hook that runs `command`. */
export async function isChangeBlocked(command, base, head) {
  const report = await computeCheckReport(
    { ...head, ...createHookFixture(command) },
    { base: { ...base, ...createHookFixture(command) } },
  );
  return report.verdict === 'fail';
}
