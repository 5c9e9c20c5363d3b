import { afterAll, expect, test } from '@jest/globals';
import { isSearchedDirectory } from '../../src/hosts/discovery/searched-directories.ts';
import { createDirectorySnapshot } from '../../src/snapshot/directory.ts';
import { testOnUnix } from '../support/platform.js';
import { createScratchDirectory, removeScratchDirectories } from '../support/project.js';

afterAll(removeScratchDirectories);

test('a directory snapshot includes `node_modules` only where a host loads files from it', () => {
  const expectedPaths = [
    '.claude/commands/a/node_modules/a.md',
    '.claude/rules/node_modules/a.md',
    '.codex/config.toml',
    '.github/hooks/node_modules/a.json',
    '.opencode/agent/.venv/a.md',
    'p/skills/node_modules/SKILL.md',
    'skills-lock.json',
    'tools/hook.sh',
  ];
  const skippedPaths = ['node_modules/a/SKILL.md', '.opencode/node_modules/a.js', 'skills/a/node_modules/a.js'];
  const root = createScratchDirectory(
    Object.fromEntries([...expectedPaths, ...skippedPaths].map((path) => [path, ''])),
  );
  expect([...createDirectorySnapshot(root, isSearchedDirectory).entries.keys()].sort()).toEqual(expectedPaths);
});

testOnUnix('needs a line break in a file name')(
  'a directory snapshot lists a script with a line break in its name',
  () => {
    const root = createScratchDirectory({ 'tools/a\nb.sh': 'true\n', 'tools/c.sh': 'true\n' });
    const { entries } = createDirectorySnapshot(root, () => false);
    expect([...entries.keys()].sort()).toEqual(['tools/a\nb.sh', 'tools/c.sh']);
  },
);
