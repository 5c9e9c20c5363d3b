import { afterAll, expect, test } from '@jest/globals';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { readJson } from '../support/engine.js';
import {
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  ROOT,
  runGit,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

/** Creates a project to install into. Commands run through a shell because npm is a batch file on Windows. */
function createInstallTarget() {
  const cwd = createScratchDirectory({ 'package.json': '{}', [SKILL]: formatSkillText() });
  const env = { ...process.env, npm_config_cache: createScratchDirectory() };
  return { cwd, run: (command) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim() };
}

const getInstalledBinaryPath = (program) => path.join('node_modules', '.bin', program);

test('the packed tarball installs without dependencies, and runs the pre-commit hook entry', () => {
  const { cwd, run } = createInstallTarget();
  const tarball = run(`npm pack --silent "${path.resolve(ROOT)}"`);
  run(`npm install --offline --no-audit ./${tarball}`);
  expect(fs.readdirSync(path.join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['skillvet']);
  expect(fs.existsSync(path.join(cwd, 'node_modules/skillvet/dist/cli/licenses.txt'))).toBe(true);

  const hook = parse(fs.readFileSync(path.join(ROOT, '.pre-commit-hooks.yaml'), 'utf8')).find(
    ({ id }) => id === 'skillvet-all',
  );
  const [program, ...args] = hook.entry.split(' ');
  expect(SKILL).toMatch(new RegExp(hook.files));
  expect(run([getInstalledBinaryPath(program), ...args].join(' '))).toContain('no problems in 1 skill');
});

test('an install from git needs no build', () => {
  const origin = createRepository({});
  for (const name of ['package.json', 'dist/cli']) {
    fs.cpSync(path.join(ROOT, name), path.join(origin, name), { recursive: true });
  }
  runGit(origin, 'add', '-A');
  runGit(origin, 'commit', '-qm', 'release');

  const { run } = createInstallTarget();
  run(`npm install --offline --no-audit --allow-git=root "git+${pathToFileURL(origin)}"`);
  expect(run(`${getInstalledBinaryPath('skillvet')} --version`)).toBe(readJson('package.json').version);
});
