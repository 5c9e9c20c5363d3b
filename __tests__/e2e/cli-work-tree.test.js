// Tests how the CLI reads the work tree: converted files, ignored files, and directories outside git.
import { afterAll, describe, expect, test } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isSearchedDirectory } from '../../src/hosts/discovery/searched-directories.ts';
import { createDirectorySnapshot } from '../../src/snapshot/directory.ts';
import { createHostVisibleSnapshot } from '../../src/snapshot/git/ignored.ts';
import { createGrantFixture, createSkillFixture, formatHookYaml, toCrlf } from '../support/builders.js';
import { testOnUnix } from '../support/platform.js';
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

const compareWithMain = (dir, ...args) =>
  JSON.parse(runSkillvet(dir, ['--format', 'json', '--base', 'main', ...args]).stdout);
const createEmptyFiles = (names) => Object.fromEntries(names.map((name) => [name, '']));

function cloneRepository(origin, ...settings) {
  const dir = createScratchDirectory();
  runGit(dir, 'clone', '-q', ...settings.flatMap((setting) => ['-c', setting]), origin, '.');
  runGit(dir, 'branch', 'main', 'origin/main');
  return dir;
}

describe.each([
  ['core.autocrlf', ['core.autocrlf=true'], {}],
  ['eol=crlf', [], { '.gitattributes': '* text eol=crlf\n' }],
])('with %s', (_, settings, attributes) => {
  const createSkillWithCommands = (prose) =>
    formatSkillText(formatHookYaml('sh a.sh'), `${prose}\n\`\`\`!\nmake a\nmake b\n\`\`\`\n`);
  const base = { ...attributes, [SKILL]: createSkillWithCommands('One.'), 'a.sh': 'echo a\n' };

  test('line ending differences are not changes, in an edited file or a reverted file', () => {
    const dir = cloneRepository(createRepository(base, { ...base, 'a.sh': 'echo b\n' }), ...settings);
    writeFiles(dir, { [SKILL]: toCrlf(createSkillWithCommands('Two.')), 'a.sh': 'echo a\r\n' });
    expect(compareWithMain(dir)).toMatchObject({
      verdict: 'pass',
      skills: [{ change: 'modified' }],
      permissionChanges: [],
    });
  });

  test('--fix --base preserves the line endings on disk', () => {
    const dir = cloneRepository(
      createRepository(attributes, { ...attributes, ...createGrantFixture('Read, Grep') }),
      ...settings,
    );
    runSkillvet(dir, ['--fix', '--base', 'main']);
    expect(fs.readFileSync(path.join(dir, SKILL), 'utf8')).toBe(toCrlf(formatSkillText('allowed-tools: Read Grep')));
  });
});

test('the work tree and the commit produce the same report for a file with working-tree-encoding', () => {
  const head = { '.gitattributes': '*.md working-tree-encoding=UTF-16LE\n', ...createGrantFixture('Bash', 'Notes.\n') };
  const dir = createRepository({}, head);
  expect(runGit(dir, 'show', `HEAD:${SKILL}`)).not.toContain('Bash');
  expect(compareWithMain(dir).skills).toMatchObject([{ grants: [{ rule: 'Bash' }] }]);
  expect(compareWithMain(dir, '--head', 'HEAD')).toEqual(compareWithMain(dir));
});

test('without core.fileMode, the execute bit of an edited file is read from the index', () => {
  const dir = createRepository({ ...createSkillFixture(), '.claude/skills/s/a.sh': '#!/bin/sh\n' });
  runGit(dir, 'config', 'core.fileMode', 'false');
  runGit(dir, 'update-index', '--assume-unchanged', '.claude/skills/s/a.sh');
  fs.chmodSync(path.join(dir, '.claude/skills/s/a.sh'), 0o644);
  expect(compareWithMain(dir).skills).toEqual([]);
});

test.each(['.claude/\n.mcp.json', '*.json\n*.md'])('the host loads files that %j ignores', async (patterns) => {
  const loadedPaths = ['.claude/agents/a/b.md', '.claude/settings.json', '.mcp.json'];
  const dir = createRepository({ '.gitignore': `${patterns}\n` });
  writeFiles(dir, createEmptyFiles([...loadedPaths, '.claude/settings.local.json']));
  const listSnapshotPaths = async (localSettings) =>
    [...(await createHostVisibleSnapshot(dir, { localSettings })).entries.keys()].sort();
  expect(await listSnapshotPaths(false)).toEqual(['.gitignore', ...loadedPaths].sort());
  expect(await listSnapshotPaths(true)).toContain('.claude/settings.local.json');
});

testOnUnix('needs the execute bit')(
  'a directory snapshot outside git includes execute bits, commands under node_modules and bytecode',
  () => {
    const expectedPaths = ['.claude/commands/node_modules/a.md', '.claude/skills/s/__pycache__/a.pyc', 'a.sh'];
    const dir = createScratchDirectory(createEmptyFiles([...expectedPaths, 'node_modules/a/SKILL.md']));
    fs.chmodSync(path.join(dir, 'a.sh'), 0o755);
    const { entries } = createDirectorySnapshot(dir, isSearchedDirectory);
    expect([...entries.keys()].sort()).toEqual(expectedPaths);
    expect(expectedPaths.filter((name) => entries.get(name).executable)).toEqual(['a.sh']);
  },
);

testOnUnix('needs mkfifo')('a FIFO at the path of a converted file is rejected without blocking', () => {
  const dir = createRepository({ '.gitattributes': '* text=auto\n', ...createSkillFixture() });
  fs.rmSync(path.join(dir, SKILL));
  execFileSync('mkfifo', [path.join(dir, SKILL)]);
  expect(compareWithMain(dir).findings).toMatchObject([{ rule: 'unreviewable-content', blocking: true }]);
});

test('in the home directory, only Claude Code files are listed', () => {
  const agent = '---\nname: a\ndescription: Reviews code.\n---\nReview.\n';
  const home = createScratchDirectory({
    '.claude/agents/a.md': agent,
    '.claude/settings.json': '{}',
    'project/.mcp.json': '{}',
  });
  const { files } = JSON.parse(runSkillvet(home, ['--format', 'json'], { HOME: home }).stdout);
  expect(files.map((file) => file.path)).toEqual(['.claude/agents/a.md', '.claude/settings.json']);
});

test('a HOME that is a symlink or ends with a separator is recognized as the home directory', () => {
  const parent = createScratchDirectory({
    'real/.claude/settings.json': '{}',
    'real/project/.claude/settings.json': '{}',
    symlink: { symlink: 'real' },
  });
  for (const home of [`${parent}/symlink`, `${parent}/real/`]) {
    const { files } = JSON.parse(runSkillvet(home, ['--format', 'json'], { HOME: home }).stdout);
    expect(files.map((file) => file.path)).toEqual(['.claude/settings.json']);
  }
});
