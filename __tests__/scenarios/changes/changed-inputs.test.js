import { expect, test } from '@jest/globals';
import {
  createEditScenario,
  createGrantFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
  toCrlf,
} from '../../support/builders.js';
import { computeCheckReport } from '../../support/engine.js';
import { createHookFixture, createStubFiles, formatPackageJson } from '../../support/inputs.js';
import { formatSkillText } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

const CHANGED = 'automatic-script-changed';
const BLOCKS = { verdict: 'fail', expectedRules: [CHANGED], widened: true };
const NO_FINDINGS = { verdict: 'pass', expectedRules: [], widened: false };
const UNREVIEWABLE = { verdict: 'fail', expectedRules: ['unreviewable-content', 'automatic-script-changed'] };

/** Returns `base` and `head` for a hook that runs `command`. In `edit`, undefined deletes a file. */
function createHookEditScenario(command, files, edit) {
  const base = { ...createHookFixture(command), ...files };
  return { base, head: Object.fromEntries(Object.entries({ ...base, ...edit }).filter(([, file]) => file)) };
}

const SCRIPT = '#!/bin/sh\necho a\n';
const createScriptedSkillFixture = (name) => ({
  [`.claude/skills/${name}/SKILL.md`]: formatSkillText(
    formatHookYaml('sh ${CLAUDE_PLUGIN_ROOT}/a.sh'),
    'Write the notes.\n'.repeat(20),
    name,
  ),
  [`.claude/skills/${name}/a.sh`]: '. "$(dirname "$0")/lib.sh"\n',
  [`.claude/skills/${name}/lib.sh`]: 'true\n',
});
const BARE_REPOSITORY = { 'sub/HEAD': 'ref: refs/heads/main\n', 'sub/config': '[core]\nfsmonitor = x\n' };

testScenarios({
  'a sourced file': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': '. ./lib.sh\n', 'lib.sh': 'true\n' }, { 'lib.sh': 'false\n' }),
    expect: { ...BLOCKS, messagePattern: 'edits `lib.sh`.* `Stop` hook in .* through `a.sh`' },
  },
  'a file that was looked for and now exists': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': '[ -f local.sh ] && . ./local.sh\n' }, { 'local.sh': 'true\n' }),
    expect: { ...BLOCKS, messagePattern: 'adds `local.sh`' },
  },
  'a new sibling that shadows the standard library': {
    ...createHookEditScenario('python3 t/a.py', { 't/a.py': 'import json\n' }, { 't/json.py': 'pass\n' }),
    expect: BLOCKS,
  },
  'a new sibling that nothing imports': {
    ...createHookEditScenario('python3 t/a.py', { 't/a.py': 'import json\n' }, { 't/notes.py': 'pass\n' }),
    expect: NO_FINDINGS,
  },
  'a deleted file that is still sourced': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': '. ./lib.sh\n', 'lib.sh': 'true\n' }, { 'lib.sh': undefined }),
    expect: { ...BLOCKS, messagePattern: 'removes `lib.sh`' },
  },
  'a file that is deleted with the line that sources it': {
    ...createHookEditScenario(
      'sh a.sh',
      { 'a.sh': '. ./lib.sh\n', 'lib.sh': 'true\n' },
      { 'a.sh': 'x\n', 'lib.sh': undefined },
    ),
    expect: { ...BLOCKS, absentPattern: 'lib.sh' },
  },
  'an edit that sources a file which was there': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': 'x\n', 'lib.sh': 'true\n' }, { 'a.sh': '. ./lib.sh\n' }),
    expect: { ...BLOCKS, absentPattern: 'lib.sh' },
  },
  'a link that now leads to another script': {
    ...createHookEditScenario(
      'sh l.sh',
      { 'l.sh': { symlink: 'a.sh' }, 'a.sh': 'a\n', 'b.sh': 'b\n' },
      { 'l.sh': { symlink: 'b.sh' } },
    ),
    expect: { ...BLOCKS, messagePattern: '`b.sh`' },
  },
  'a link that becomes a copy': {
    ...createHookEditScenario('./l.sh', { 'l.sh': { symlink: 'a.sh' }, 'a.sh': SCRIPT }, { 'l.sh': SCRIPT }),
    expect: NO_FINDINGS,
  },
  'a skill that moves with its scripts': {
    base: createScriptedSkillFixture('old'),
    head: createScriptedSkillFixture('new'),
    expect: NO_FINDINGS,
  },
  'a skill that moves, and whose script is edited': {
    base: createScriptedSkillFixture('old'),
    head: { ...createScriptedSkillFixture('new'), '.claude/skills/new/lib.sh': 'false\n' },
    expect: BLOCKS,
  },
  'other line ends': {
    ...createHookEditScenario('python3 a.py', { 'a.py': toCrlf('a\nb\n') }, { 'a.py': 'a\nb\n' }),
    expect: NO_FINDINGS,
  },
  'line ends that a shell reads differently': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': 'exit\nb\n' }, { 'a.sh': toCrlf('exit\nb\n') }),
    expect: { ...BLOCKS, expectedRules: ['automatic-script-changed', 'broken-hook'] },
  },
  'the line of a package script': {
    ...createHookEditScenario(
      'npm run lint',
      { 'package.json': formatPackageJson({ a: 'a', lint: 'a', postlint: 'a' }) },
      { 'package.json': formatPackageJson({ a: 'a', lint: 'a', postlint: 'b' }) },
    ),
    expect: { verdict: 'fail', expectedRules: [CHANGED], line: 5 },
  },
  'the line of a prerequisite': {
    ...createHookEditScenario(
      'make lint',
      { Makefile: 'lint: b\n\ta\n\nb:\n\tb\n' },
      { Makefile: 'lint: b\n\ta\n\nb:\n\tc\n' },
    ),
    expect: { verdict: 'fail', expectedRules: [CHANGED], line: 5 },
  },
  'a new hook with a new script': {
    base: {},
    head: { ...createHookFixture('./a.sh'), 'a.sh': SCRIPT },
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'a new command that only reads, in a committed repository': {
    base: BARE_REPOSITORY,
    head: {
      ...BARE_REPOSITORY,
      ...createGrantFixture('Bash(git -C sub status)', formatInjectedCommand('git -C sub status')),
    },
    expect: { verdict: 'fail', expectedRules: [CHANGED], messagePattern: 'sub/config' },
  },
  "the root's package script, under a nested project's settings": {
    ...createEditScenario('package.json', {
      'web/.claude/settings.json': createHookFixture('npm test')['.claude/settings.json'],
      'web/package.json': '{}',
    }),
    expect: NO_FINDINGS,
  },
  'a script of both a grant and a hook': {
    ...createEditScenario('a.sh', createSkillFixture(`allowed-tools: Bash(sh a.sh)\n${formatHookYaml('sh a.sh')}`)),
    expect: BLOCKS,
  },
  'what a granted script imports': {
    ...createEditScenario('t/b.py', { ...createGrantFixture('Bash(python3 t/a.py *)'), 't/a.py': 'import b\n' }),
    expect: { verdict: 'pass', expectedRules: ['trusted-script-changed'], widened: true },
  },
  'a package script that a pattern grants': {
    base: { ...createGrantFixture('Bash(npm run test*)'), 'package.json': formatPackageJson({ lint: 'a' }) },
    head: {
      ...createGrantFixture('Bash(npm run test*)'),
      'package.json': formatPackageJson({ lint: 'b', 'test:all': 'a' }),
    },
    expect: {
      verdict: 'pass',
      expectedRules: ['trusted-script-changed'],
      messagePattern: '#test:all',
      absentPattern: '#lint',
    },
  },
  'a deleted script under a granted directory': {
    base: { ...createGrantFixture('Bash(./t/*)'), ...createStubFiles('t/a.sh t/b.sh') },
    head: { ...createGrantFixture('Bash(./t/*)'), ...createStubFiles('t/a.sh') },
    expect: NO_FINDINGS,
  },
  "a plugin's program under a grant": {
    base: {
      ...createGrantFixture('Bash(tidy *)'),
      'p/.claude-plugin/plugin.json': '{"name":"p"}',
      'p/bin/tidy': SCRIPT,
    },
    head: {
      ...createGrantFixture('Bash(tidy *)'),
      'p/.claude-plugin/plugin.json': '{"name":"p"}',
      'p/bin/tidy': `${SCRIPT}x\n`,
    },
    expect: { verdict: 'pass', expectedRules: ['trusted-script-changed'] },
  },
  'a sourced link out of the repository': {
    ...createHookEditScenario('sh a.sh', { 'a.sh': '. ./lib.sh\n' }, { 'lib.sh': { symlink: '../lib.sh' } }),
    expect: UNREVIEWABLE,
  },
  'a script in a submodule that moves on': {
    ...createHookEditScenario('sh vendor/a.sh', { vendor: { submodule: 'a' } }, { vendor: { submodule: 'b' } }),
    expect: UNREVIEWABLE,
  },
  'a Makefile that is an LFS pointer': {
    ...createHookEditScenario('make lint', {}, { Makefile: 'version https://git-lfs.github.com/spec/v1\n' }),
    expect: UNREVIEWABLE,
  },
  'a shell script past the limit': {
    ...createHookEditScenario('sh a.sh', {}, { 'a.sh': 'true\n'.repeat(200_001) }),
    expect: UNREVIEWABLE,
  },
  'an interpreter that is not committed': {
    base: {},
    head: createGrantFixture('Bash(.venv/bin/python -m pytest)'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'writing what a script imports': {
    head: { ...createGrantFixture('Edit(lib/**) Bash(node a.js)'), 'a.js': "require('./lib/b')\n", 'lib/b.js': '\n' },
    expect: { verdict: 'fail', expectedRules: ['write-and-run'], messagePattern: 'lib/b.js' },
  },
  'writing the config of a runner': {
    head: { ...createGrantFixture('Edit(.npmrc) Bash(npm test)'), 'package.json': formatPackageJson({ test: 'jest' }) },
    expect: { verdict: 'fail', expectedRules: ['write-and-run'] },
  },
  'writing into a granted directory that is not there yet': {
    head: createGrantFixture('Edit(t/**) Bash(./t/*)'),
    expect: { verdict: 'fail', expectedRules: ['write-and-run'] },
  },
});

test('many inputs of one command give few findings, and are all in the permission changes', async () => {
  const createStepFiles = (text) =>
    Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`steps/${index}.sh`, text]));
  const { base, head } = createHookEditScenario(
    'for s in steps/*; do sh "$s"; done',
    createStepFiles('a\n'),
    createStepFiles('b\n'),
  );
  const report = await computeCheckReport(head, { base });
  const messages = report.findings.filter(({ rule }) => rule === CHANGED).map(({ message }) => message);
  expect(messages).toHaveLength(6);
  expect(messages.join()).toContain('affects 20 parts');
  expect(report.permissionChanges).toHaveLength(20);
});
