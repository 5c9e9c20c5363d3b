import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import {
  createRepository,
  createScratchDirectory,
  removeScratchDirectories,
  ROOT,
  runGit,
  runSkillvet,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const [WORKFLOW, CONFIG] = ['.github/workflows/skillvet.yml', '.github/skillvet.yml'];
const INIT = ['init', '--action', 'acme/skillvet@v2'];
const readText = (directory, file) => fs.readFileSync(path.join(directory, file), 'utf8');
const listChanges = (directory) => runGit(directory, 'status', '--porcelain', '--untracked-files=all');

test("writes the README's workflow at the repository root, and prints the remaining steps", () => {
  const directory = createRepository({ 'src/a.js': 'x' });
  const { status, stdout } = runSkillvet(path.join(directory, 'src'), INIT);
  const [, documentedWorkflow] = /```yaml\n(name: Skills\n[^]*?)```/.exec(readText(ROOT, 'README.md'));
  expect(status).toBe(0);
  expect(listChanges(directory)).toBe(`?? ${WORKFLOW}`);
  expect(parse(readText(directory, WORKFLOW))).toEqual(parse(documentedWorkflow.replace('<owner>', 'acme')));
  expect(stdout).toMatch(/require the status check `skills`[^]*code owner/);
});

test('--solo also writes a valid config that allows self-approval', () => {
  const directory = createRepository({});
  runSkillvet(directory, [...INIT, '--solo']);
  expect(parse(readText(directory, CONFIG))).toEqual({ approvals: { self: true } });
  expect(JSON.parse(runSkillvet(directory, ['--format', 'json']).stdout).findings).toEqual([]);
});

test.each([
  ['the same path', { [WORKFLOW]: 'name: Other\n' }],
  ['another path', { '.github/workflows/ci.yaml': 'steps:\r\n  - uses: "Acme/skillvet@main"\r\n' }],
])('changes nothing if the config exists, and a workflow exists at %s', (_, files) => {
  const directory = createRepository({ ...files, [CONFIG]: 'portability: off\n' });
  const { status, stdout } = runSkillvet(directory, [...INIT, '--solo']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Kept .*\nKept .*approvals: \{ self: true \}/);
  expect(listChanges(directory)).toBe('');
});

test.each([[[]], [['--action', 'acme/skillvet']], [['--action', 'a/b@v1\nrun: x']]])(
  'exits with 2 and writes nothing for the options %j',
  (options) => {
    const directory = createRepository({});
    const { status, stderr } = runSkillvet(directory, ['init', ...options]);
    expect(status).toBe(2);
    expect(stderr).toContain('--action <owner/repo@ref>');
    expect(listChanges(directory)).toBe('');
  },
);

test('does not write through a symlinked .github', () => {
  const outside = createScratchDirectory();
  expect(runSkillvet(createRepository({ '.github': { symlink: outside } }), INIT).status).toBe(2);
  expect(fs.readdirSync(outside)).toEqual([]);
});
