import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { createGrantFixture, createNamedSkillFixture, createSkillFixture } from '../support/builders.js';
import {
  commitFiles,
  createRepository,
  createScratchDirectory,
  removeScratchDirectories,
  runGit,
  runSkillvet,
  writeFiles,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const RANGE = ['--base', 'main', '--head', 'change'];

function listSkillChanges(dir, ...args) {
  const { stdout, stderr } = runSkillvet(dir, ['--format', 'json', ...args]);
  expect(stderr).toBe('');
  return JSON.parse(stdout).skills.map(({ name, change }) => `${name} ${change}`);
}

test('--head checks a commit from a work tree, a .git directory and a bare repository', () => {
  const dir = createRepository(
    { ...createSkillFixture(), ...createNamedSkillFixture('old', '', 'Gone.') },
    { ...createGrantFixture('Bash'), 'a/b': '' },
  );
  runGit(dir, 'checkout', '-q', 'main');
  commitFiles(dir, { ...createSkillFixture(), ...createNamedSkillFixture('later') });
  writeFiles(dir, createNamedSkillFixture('uncommitted'));
  const bare = createScratchDirectory();
  runGit(bare, 'clone', '-q', '--bare', dir, '.');

  for (const workingDirectory of [dir, path.join(dir, '.claude'), path.join(dir, '.git'), bare]) {
    expect(listSkillChanges(workingDirectory, ...RANGE)).toEqual(['old removed', 's modified']);
  }
  expect(listSkillChanges(bare, ...RANGE, '.claude/skills/s')).toEqual(['s modified']);
  expect(listSkillChanges(bare, '--head', 'main')).toEqual(['later null', 's null']);
  expect(runSkillvet(bare)).toMatchObject({ status: 2, stderr: expect.stringContaining('Name a commit with --head') });
});

test('a submodule with `ignore = all` in .gitmodules is still reported as changed', () => {
  const dir = createRepository({
    '.gitmodules': '[submodule "s"]\npath = .claude/skills/s\nurl = ./s\nignore = all\n',
  });
  runGit(dir, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},.claude/skills/s`);
  runGit(dir, 'commit', '-qm', 'change', '--allow-empty');
  expect(runSkillvet(dir, RANGE).status).toBe(1);
});

test.each([
  [['--base', 'main', '--head', 'nope'], '`nope` is not a branch, tag or commit in this clone.'],
  [['--base', 'nope', '--head', 'main'], '`nope` is not a branch, tag or commit in this clone.'],
  [['--base=--all', '--head', 'main'], '`--all` is not a branch, tag or commit in this clone.'],
])('%j is rejected', (args, message) => {
  expect(runSkillvet(createRepository(createSkillFixture()), args)).toMatchObject({
    status: 2,
    stderr: `skillvet: ${message}\n`,
  });
});

test('--base reports an error before the first commit', () => {
  const dir = createScratchDirectory(createSkillFixture());
  runGit(dir, 'init', '-q');
  expect(runSkillvet(dir, ['--base', 'HEAD']).stderr).toContain('has no commit yet');
});

test('the error for a repository owned by another user includes the full safe.directory command', () => {
  const dir = createRepository(createSkillFixture());
  const environment = {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_NOSYSTEM: '1',
    HOME: createScratchDirectory(),
  };
  expect(runSkillvet(dir, ['--base', 'main'], environment).stderr).toMatch(
    /`git config --global --add safe\.directory .+`/,
  );
});

test('a tracked directory that is replaced by a file is reported as removed', () => {
  const dir = createRepository(createSkillFixture());
  fs.rmSync(path.join(dir, '.claude/skills/s'), { recursive: true });
  writeFiles(dir, { '.claude/skills/s': 'text' });
  expect(listSkillChanges(dir, '--base', 'main')).toEqual(['s removed']);
  expect(listSkillChanges(dir)).toEqual([]);
});

test('--policy inside the repository is read from the base', () => {
  const denyPolicyFiles = { 'org.yml': 'permissions: { deny: [WebFetch] }' };
  const dir = createRepository(denyPolicyFiles, { 'org.yml': '', ...createGrantFixture('WebFetch') });
  expect(runSkillvet(dir, ['--policy', 'org.yml', '--base', 'main']).status).toBe(1);
  expect(runSkillvet(dir, ['--policy', 'org.yml']).status).toBe(0);
  expect(runSkillvet(dir, ['--policy', 'nope.yml']).stderr).toContain('`nope.yml` does not exist');
});
