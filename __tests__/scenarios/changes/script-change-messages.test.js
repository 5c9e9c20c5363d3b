// Tests the message and line of the finding for a changed script.
import {
  createEditScenario,
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
} from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createPackageFixture = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
const createAllowSettings = (...allow) => createSettingsFixture({ permissions: { allow } });
const PROJECT = { ...createPackageFixture({ dev: 'sh main.sh' }), 'main.sh': '. ./lib.sh\n' };

testEachScenario(
  'the line of an edit: %j',
  [
    ['a\nb\nc\n', 'a\nb\nd\n', 3],
    ['a\nb\nc\n', 'a\nc\n', 2],
    ['a\nb\nc\n', 'a\nb\n', 2],
    ['a\nb', 'a\nb\nc', 3],
    ['a\r\nb\r\n', 'a\r\nc\r\n', 2],
    ['a\n', '', 1],
  ],
  ([before, after, line]) => ({
    base: { ...createSkillFixture(formatHookYaml('sh a.sh')), 'a.sh': before },
    head: { ...createSkillFixture(formatHookYaml('sh a.sh')), 'a.sh': after },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'], line },
  }),
);

testScenarios({
  'the message gives the command, its file and the way': {
    ...createEditScenario('lib.sh', { ...PROJECT, ...createAllowSettings('Bash(npm run dev)') }),
    expect: {
      verdict: 'pass',
      expectedRules: ['trusted-script-changed'],
      messagePattern:
        'edits `lib.sh`. It is part of what `Bash.npm run dev.` in `.claude/settings.json` lets Claude run without asking, through `package.json#dev` → `main.sh`',
      absentPattern: 'project-code',
    },
  },
  'a long dependency chain is abbreviated': {
    ...createEditScenario('d.js', {
      ...createPackageFixture({ prepare: 'node a.js' }),
      ...Object.fromEntries(['ab', 'bc', 'cd'].map(([from, to]) => [`${from}.js`, `import './${to}.js';\n`])),
      'd.js': '\n',
      ...createSkillFixture(formatHookYaml('npm install')),
    }),
    expect: {
      verdict: 'fail',
      expectedRules: ['automatic-script-changed'],
      messagePattern: 'through `package.json#prepare` → `a.js` → … → `c.js`',
    },
  },
  "the project's source, under a grant that runs anything": {
    ...createEditScenario('lib.sh', { ...PROJECT, ...createAllowSettings('Bash(npm *)') }),
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a package script, under a grant that runs anything': {
    base: { ...createPackageFixture({}), ...createAllowSettings('Bash(npm *)') },
    head: { ...createPackageFixture({ lint: 'eslint' }), ...createAllowSettings('Bash(npm *)') },
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a hook that reaches the same source still blocks': {
    ...createEditScenario('lib.sh', {
      ...PROJECT,
      ...createSkillFixture(`allowed-tools: Bash(npm *)\n${formatHookYaml('npm run dev')}`),
    }),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'an old package script that a new script calls is not called new': {
    base: createPackageFixture({ dev: 'vite' }),
    head: {
      ...createPackageFixture({ dev: 'vite' }),
      ...createGrantFixture('Bash(sh serve.sh)'),
      'serve.sh': 'npm run dev\n',
    },
    expect: {
      verdict: 'pass',
      expectedRules: ['trusted-script-changed'],
      messagePattern: 'adds `serve.sh`',
      absentPattern: 'adds `package.json',
    },
  },
});
