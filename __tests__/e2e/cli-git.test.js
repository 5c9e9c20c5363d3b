import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import {
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  runGit,
  runSkillvet,
  SKILL,
  writeFiles,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const CLEAN = { [SKILL]: formatSkillText() };
const BASH = { [SKILL]: formatSkillText('allowed-tools: Bash') };
const listSkillChanges = (dir, ...args) =>
  JSON.parse(runSkillvet(dir, ['--format', 'json', ...args]).stdout).skills.map(
    ({ name, change }) => `${name} ${change}`,
  );

test('--base detects uncommitted, untracked and deleted files', () => {
  const dir = createRepository({ ...CLEAN, '.claude/commands/old.md': 'Gone.', '.claude/commands/same.md': 'Stays.' });
  writeFiles(dir, { ...BASH, '.claude/skills/né w/SKILL.md': formatSkillText('', 'x', 'new') });
  fs.rmSync(path.join(dir, '.claude/commands/old.md'));
  expect(listSkillChanges(dir, '--base', 'main')).toEqual(['old removed', 'né w added', 's modified']);
});

test('resolves a symlink that replaced a directory', () => {
  const dir = createRepository(BASH);
  fs.renameSync(path.join(dir, '.claude/skills'), path.join(dir, 'lib'));
  fs.symlinkSync('../lib', path.join(dir, '.claude/skills'));
  expect(listSkillChanges(dir, '--base', 'main')).toEqual(['s renamed']);
});

test('a git-ignored skill is checked but excluded from a diff, and other ignored directories are skipped', () => {
  const dir = createRepository({ '.gitignore': '.claude/\nbuild/\n' });
  writeFiles(dir, { ...CLEAN, [`build/${SKILL}`]: formatSkillText() });
  expect(listSkillChanges(dir)).toEqual(['s null']);
  expect(listSkillChanges(dir, '--base', 'main')).toEqual([]);
});

test('a CRLF checkout and a sparse checkout produce no changes', () => {
  const origin = createRepository({ ...BASH, 'web/.claude/skills/s/SKILL.md': formatSkillText() });
  const dir = createScratchDirectory();
  runGit(dir, 'clone', '-q', '-c', 'core.autocrlf=true', origin, '.');
  runGit(dir, 'sparse-checkout', 'set', '.claude');
  expect(fs.readFileSync(path.join(dir, SKILL), 'utf8')).toContain('\r\n');
  expect(listSkillChanges(dir, '--base', 'origin/main')).toEqual([]);
  expect(listSkillChanges(dir)).toHaveLength(2);
});

test('in a shallow clone, --base succeeds after the suggested fetch command', () => {
  const dir = createScratchDirectory();
  runGit(dir, 'clone', '-q', '--depth=1', `file://${createRepository(CLEAN, BASH)}`, '.');
  const { status, stderr } = runSkillvet(dir, ['--base', 'main']);
  expect(status).toBe(2);
  const [, fetchArguments, baseArguments] = /Run `git (.*)`, then pass `(.*)`/.exec(stderr);
  runGit(dir, ...fetchArguments.split(' '));
  expect(listSkillChanges(dir, ...baseArguments.split(' '))).toEqual(['s modified']);
});

test("git runs none of the repository's hooks, filters, monitors or diff drivers", () => {
  const dir = createRepository({ ...CLEAN, '.gitattributes': '* filter=a=b diff=d\n' });
  const marker = path.join(createScratchDirectory(), 'ran');
  const program = path.join(dir, '.git/hooks/post-index-change');
  writeFiles(dir, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch ${marker}\ncat\n` });
  fs.chmodSync(program, 0o755);
  for (const key of [
    'filter.a=b.clean',
    'filter.a=b.smudge',
    'filter.a=b.process',
    'diff.d.textconv',
    'diff.external',
    'core.fsmonitor',
    'core.pager',
  ]) {
    runGit(dir, 'config', key, program);
  }
  runGit(dir, 'config', 'filter.a=b.required', 'true');
  // Keep the file size, so that git must read the content to detect the change.
  writeFiles(dir, { [SKILL]: formatSkillText().replace('notes', 'NOTES') });
  expect(listSkillChanges(dir, '--base', 'main')).toEqual(['s modified']);
  expect(listSkillChanges(dir)).toEqual(['s null']);
  expect(fs.existsSync(marker)).toBe(false);
});

test('--config inside the repository is read from the base', () => {
  const dir = createRepository({ 'policy.yml': 'fail-on: error' }, { 'policy.yml': 'fail-on: never', ...BASH });
  expect(runSkillvet(dir, ['--config', 'policy.yml', '--base', 'main']).status).toBe(1);
  expect(runSkillvet(dir, ['--config', 'policy.yml']).status).toBe(0);
});

test('resolves a symlink to a git-ignored skill', () => {
  const dir = createRepository({ '.gitignore': 'tools/\n', '.claude/skills/s': { symlink: '../../tools/s' } });
  writeFiles(dir, { 'tools/s/SKILL.md': BASH[SKILL] });
  expect(runSkillvet(dir).stdout).toContain('error[unrestricted-grant]');
});

test('checks a repository with SKILL.md at its root', () => {
  expect(runSkillvet(createRepository({ 'SKILL.md': BASH[SKILL] })).status).toBe(1);
});

test('a partial clone triggers no implicit fetch, and --base succeeds after the suggested fetch command', () => {
  const origin = createRepository(CLEAN, BASH);
  runGit(origin, 'config', 'uploadpack.allowFilter', 'true');
  const dir = createScratchDirectory();
  runGit(dir, 'clone', '-q', '--filter=blob:none', `file://${origin}`, '.');
  const { status, stderr } = runSkillvet(dir, ['--base', 'origin/main']);
  expect(status).toBe(2);
  runGit(dir, .../`git (.*)`/.exec(stderr)[1].split(' '));
  expect(listSkillChanges(dir, '--base', 'origin/main')).toEqual(['s modified']);
});
