// Runs the hook documented in docs/cli.md as Claude Code does: through a shell, with the event on stdin.
import { afterAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createConfigFixture, createGrantFixture, createSkillFixture, OTHER_SKILL } from '../support/builders.js';
import {
  CLI,
  createRepository,
  createScratchDirectory,
  removeScratchDirectories,
  ROOT,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const JSON_BLOCK = /```json\n([^]*?)```/;
const manual = fs.readFileSync(path.join(ROOT, 'docs/cli.md'), 'utf8');
const [{ command }] = JSON.parse(JSON_BLOCK.exec(manual)[1]).hooks.PostToolUse[0].hooks;

function runHook(cwd, input, options = '') {
  const commandLine = command.replace(/^skillvet /, () => `"${process.execPath}" "${CLI}" `);
  return spawnSync(`${commandLine} ${options}`, { cwd, input, shell: true, encoding: 'utf8' });
}

const runHookForEdit = (dir, file, options) =>
  runHook(dir, JSON.stringify({ tool_name: 'Edit', tool_input: { file_path: path.join(dir, file) } }), options);

const SILENT_SUCCESS = { status: 0, stdout: '', stderr: '' };
const FAILING_SKILL = createGrantFixture('Bash');

test('an error or a warning in the edited file exits with 2 and writes its help to stderr', () => {
  const { status, stderr } = runHookForEdit(
    createScratchDirectory(createSkillFixture('allowed-tools: Bash\nowner: me')),
    SKILL,
  );
  expect(status).toBe(2);
  expect(stderr).toMatch(/SKILL\.md:4:16: error: .* \[unrestricted-grant\]\n {2}\S.*\n.*: warning: /);
});

test('checks a skill that is edited through a symlink', () => {
  const dir = createScratchDirectory({
    'lib/s/SKILL.md': FAILING_SKILL[SKILL],
    '.claude/skills': { symlink: '../lib' },
  });
  expect(runHookForEdit(dir, SKILL).status).toBe(2);
});

test.each([
  ['source code', { ...FAILING_SKILL, 'src/a.js': 'x' }, 'src/a.js'],
  ['source code with an invalid config', { ...createConfigFixture('typo: 1'), 'a.js': 'x' }, 'a.js'],
  ['a valid skill when another skill has an error', { ...FAILING_SKILL, ...OTHER_SKILL }, '.claude/skills/t/SKILL.md'],
  ['a valid supporting file', { ...FAILING_SKILL, '.claude/skills/s/a.md': 'x' }, '.claude/skills/s/a.md'],
  ['an excluded skill', { ...FAILING_SKILL, ...createConfigFixture('exclude: [.claude/skills/s]') }, SKILL],
  ['a deleted file', FAILING_SKILL, 'gone.md'],
])('prints nothing for %s', (_, files, file) => {
  expect(runHookForEdit(createRepository(files), file)).toMatchObject(SILENT_SUCCESS);
});

test('with --base HEAD, prints nothing for committed findings', () => {
  expect(runHookForEdit(createRepository(FAILING_SKILL), SKILL, '--base HEAD')).toMatchObject(SILENT_SUCCESS);
});

test('prints nothing for a tool call without a file, and exits with 1 on invalid input', () => {
  expect(runHook(createScratchDirectory(FAILING_SKILL), '{"tool_input":{"command":"ls"}}')).toMatchObject(
    SILENT_SUCCESS,
  );
  expect(runHook(createScratchDirectory(FAILING_SKILL), '')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('PostToolUse'),
  });
});

test.each(['disable-model-invocation: true', 'argument-hint: "[tag]"'])(
  'prints nothing for `%s`, which works in Claude Code',
  (field) => {
    expect(runHookForEdit(createScratchDirectory(createSkillFixture(field)), SKILL)).toMatchObject(SILENT_SUCCESS);
  },
);

test('asks for a fix of an unknown field, and omits the restricting field next to it', () => {
  const directory = createScratchDirectory(createSkillFixture('disable-model-invocation: true\nowner: me'));
  const { stderr } = runHookForEdit(directory, SKILL);
  expect(stderr).toMatch(/`owner`[^]*\nFix the problems/);
  expect(stderr).not.toContain('disable-model-invocation');
});

const SETTINGS = '.claude/settings.json';
const STOP_HOOK = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'make notify' }] }] } };

test.each([
  ['a hook that needs approval', { [SETTINGS]: JSON.stringify(STOP_HOOK) }, SETTINGS, ''],
  ['a blocking restriction', createSkillFixture('disable-model-invocation: true'), SKILL, '--portability error'],
])('leaves %s to the user, and asks for no fix', (_, files, file, options) => {
  const { status, stderr } = runHookForEdit(createScratchDirectory(files), file, options);
  expect(status).toBe(2);
  expect(stderr).toContain('The user decides');
  expect(stderr).not.toContain('Fix the problems');
});
