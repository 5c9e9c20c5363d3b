import { afterAll, expect, test } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createGrantFixture, createNamedSkillFixture, toCrlf } from '../support/builders.js';
import { testOnUnix } from '../support/platform.js';
import {
  CLI,
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  runGit,
  runSkillvet,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const [FIXABLE, FIXED] = ['allowed-tools: Read, Grep', 'allowed-tools: Read Grep'];
const DRY_RUN = ['--fix', '--dry-run'];
const readSkillFile = (dir) => fs.readFileSync(path.join(dir, SKILL), 'utf8');

test.each([
  ['LF', (text) => text],
  ['CRLF', toCrlf],
])('--dry-run writes nothing, and git applies its diff to a file with %s', (_, convertLineEndings) => {
  const dir = createRepository({ [SKILL]: convertLineEndings(formatSkillText(FIXABLE, '\tIndented.')) });
  const { stdout, stderr } = runSkillvet(dir, DRY_RUN);
  expect(stderr).toBe('Would apply 1 fix in 1 file.\n');
  expect(runGit(dir, 'status', '--porcelain')).toBe('');
  runGit(dir, 'apply', path.join(createScratchDirectory({ patch: stdout }), 'patch'));
  expect(readSkillFile(dir)).toBe(convertLineEndings(formatSkillText(FIXED, '\tIndented.')));
});

test('the diff escapes terminal control sequences and workflow commands', () => {
  const { stdout } = runSkillvet(
    createScratchDirectory(createGrantFixture('Read, Grep', '::error::\x1b[2J\rx\n')),
    DRY_RUN,
  );
  expect(stdout).toContain(' \\::error::\\u{1B}[2J\\rx\n');
});

// Changing the owner of a file requires root.
(process.getuid?.() === 0 ? test : test.skip)("--fix keeps a file's owner and mode", () => {
  const dir = createScratchDirectory({ [SKILL]: formatSkillText(FIXABLE) });
  const file = path.join(dir, SKILL);
  fs.chownSync(file, 1234, 5678);
  fs.chmodSync(file, 0o640);
  runSkillvet(dir, ['--fix']);
  expect(readSkillFile(dir)).toBe(formatSkillText(FIXED));
  expect(fs.statSync(file)).toMatchObject({ uid: 1234, gid: 5678, mode: 0o100640 });
});

testOnUnix('needs signals')('an interrupted --fix leaves no partial or temporary files', async () => {
  const names = Array.from({ length: 200 }, (_, index) => `s${index}`);
  const dir = createScratchDirectory(Object.assign({}, ...names.map((name) => createNamedSkillFixture(name, FIXABLE))));
  const child = spawn(process.execPath, [CLI, '--fix'], { cwd: dir, stdio: 'ignore' });
  const watcher = fs.watch(path.join(dir, '.claude/skills/s0'), () => child.kill('SIGINT'));
  await once(child, 'exit');
  watcher.close();
  for (const name of names) {
    const skillDirectory = path.join(dir, '.claude/skills', name);
    expect(fs.readdirSync(skillDirectory)).toEqual(['SKILL.md']);
    const validContents = [FIXABLE, FIXED].map((fields) => formatSkillText(fields, undefined, name));
    expect(validContents).toContain(fs.readFileSync(path.join(skillDirectory, 'SKILL.md'), 'utf8'));
  }
});
