import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { createConfigFixture, createGrantFixture, createSkillFixture } from '../support/builders.js';
import {
  CLI,
  commitFiles,
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  ROOT,
  runGit,
  runSkillvet,
  SKILL,
  writeFiles,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const [VALID_SKILL, FAILING_SKILL] = [createSkillFixture(), createGrantFixture('Bash')];

function stageFiles(directory, files) {
  writeFiles(directory, files);
  runGit(directory, 'add', '-A');
}

function listBlockingRules(cwd, ...options) {
  const { findings } = JSON.parse(runSkillvet(cwd, ['--staged', '--format', 'json', ...options]).stdout);
  return findings.filter(({ blocking }) => blocking).map(({ rule }) => rule);
}

/** Installs the entry of .pre-commit-hooks.yaml as the git hook of the repository at `directory`. */
function installGitHook(directory) {
  const [{ entry }] = parse(fs.readFileSync(path.join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const command = entry.replace(/^skillvet/, () => `"${process.execPath}" "${CLI}"`);
  writeFiles(directory, { '.git/hooks/pre-commit': `#!/bin/sh\n${command}\n` });
}

test('a committed finding blocks only with an older --base', () => {
  const directory = createRepository({}, FAILING_SKILL);
  stageFiles(directory, { 'a.js': 'x' });
  expect(listBlockingRules(directory)).toEqual([]);
  expect(listBlockingRules(directory, '--base', 'HEAD')).toEqual([]);
  expect(listBlockingRules(directory, '--base', 'main')).toEqual(['unrestricted-grant']);
});

test('reads the staged content of a partially staged file, also from a subdirectory', () => {
  const directory = createRepository({ ...VALID_SKILL, 'src/a.js': 'x' });
  writeFiles(directory, FAILING_SKILL);
  expect(listBlockingRules(directory)).toEqual([]);
  stageFiles(directory, FAILING_SKILL);
  writeFiles(directory, VALID_SKILL);
  expect(listBlockingRules(path.join(directory, 'src'))).toEqual(['unrestricted-grant']);
});

test('omits a file that is only marked with --intent-to-add', () => {
  const directory = createRepository({});
  writeFiles(directory, FAILING_SKILL);
  runGit(directory, 'add', '--intent-to-add', '.');
  expect(JSON.parse(runSkillvet(directory, ['--staged', '--format', 'json']).stdout).skills).toEqual([]);
});

test('uses the config of HEAD, or the staged config before the first commit', () => {
  const [unborn, existing] = [createScratchDirectory(), createRepository({})];
  runGit(unborn, 'init', '-q');
  stageFiles(unborn, FAILING_SKILL);
  expect(listBlockingRules(unborn)).toEqual(['unrestricted-grant']);
  const files = { ...FAILING_SKILL, ...createConfigFixture('exclude: [.claude/skills/s]') };
  stageFiles(unborn, files);
  stageFiles(existing, files);
  expect(listBlockingRules(unborn)).toEqual([]);
  expect(listBlockingRules(existing)).toEqual(['unrestricted-grant']);
});

test.each([
  ['main', '-a'],
  ['linked', '-a'],
  ['linked', SKILL],
])('in the %s worktree, the git hook checks the temporary index of `git commit %s`', (worktreeKind, argument) => {
  const repository = createRepository(VALID_SKILL);
  const directory = worktreeKind === 'main' ? repository : createScratchDirectory();
  if (directory !== repository) runGit(repository, 'worktree', 'add', '-q', directory);
  installGitHook(repository);
  writeFiles(directory, FAILING_SKILL);
  expect(() => runGit(directory, 'commit', '-m', 'widen', argument)).toThrow(/unrestricted-grant/);
  writeFiles(directory, createSkillFixture('license: MIT'));
  expect(runGit(directory, 'commit', '-m', 'add a license', argument)).toContain('1 file changed');
});

test('--fix edits the working tree, keeps unstaged edits, and leaves the index unchanged', () => {
  const directory = createRepository({});
  const stagedText = formatSkillText('allowed-tools: Read, Grep');
  stageFiles(directory, { [SKILL]: stagedText });
  writeFiles(directory, { [SKILL]: `${stagedText}Unstaged.\n` });
  expect(runSkillvet(directory, ['--staged', '--fix']).stderr).toMatch(/^Applied 1 fix in 1 file\. .*`git add`/);
  expect(fs.readFileSync(path.join(directory, SKILL), 'utf8')).toBe(
    `${formatSkillText('allowed-tools: Read Grep')}Unstaged.\n`,
  );
  expect(runGit(directory, 'show', `:${SKILL}`)).toBe(stagedText.trim());
});

test('exits with 2 for an unresolved merge conflict, and outside a repository', () => {
  const directory = createRepository(VALID_SKILL, FAILING_SKILL);
  runGit(directory, 'checkout', '-q', 'main');
  commitFiles(directory, createGrantFixture('Read'));
  expect(() => runGit(directory, 'merge', 'change')).toThrow(/merge/);
  expect(runSkillvet(directory, ['--staged'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/conflict/) });
  expect(runSkillvet(createScratchDirectory(), ['--staged']).status).toBe(2);
});
