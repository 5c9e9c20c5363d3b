import {
  createEditScenario,
  createGrantFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'a granted script of the skill': {
    base: {
      ...createGrantFixture('Bash(${CLAUDE_SKILL_DIR}/run.sh *)'),
      '.claude/skills/s/run.sh': '#!/bin/sh\necho a\n',
    },
    head: {
      ...createGrantFixture('Bash(${CLAUDE_SKILL_DIR}/run.sh *)'),
      '.claude/skills/s/run.sh': '#!/bin/sh\necho b\n',
    },
    expect: { verdict: 'pass', expectedRules: ['trusted-script-changed'] },
  },
  'a granted script elsewhere': {
    ...createEditScenario('tools/a.sh', createGrantFixture('Bash(./tools/a.sh *)')),
    expect: { verdict: 'pass', expectedRules: ['trusted-script-changed'], skillCount: 1 },
  },
  'a script under a granted directory': {
    ...createEditScenario('.claude/skills/s/scripts/a.sh', createGrantFixture('Bash(${CLAUDE_SKILL_DIR}/scripts/*)')),
    expect: { verdict: 'pass', expectedRules: ['trusted-script-changed'] },
  },
  'a script that nothing runs': {
    ...createEditScenario('.claude/skills/s/a.sh', createSkillFixture()),
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1 },
  },
  'an injected script': {
    ...createEditScenario(
      'tools/a.sh',
      createGrantFixture('Bash(bash tools/a.sh)', formatInjectedCommand('bash tools/a.sh')),
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'an injected script after cd': {
    ...createEditScenario('tools/a.sh', createGrantFixture('Bash', formatInjectedCommand('cd tools && ./a.sh'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script that is only printed': {
    ...createEditScenario('tools/a.sh', createSkillFixture('', formatInjectedCommand('cat tools/a.sh'))),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an injected script that is not allowed': {
    ...createEditScenario('tools/a.sh', createSkillFixture('', formatInjectedCommand('bash tools/a.sh'))),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'the script of a hook': {
    base: {
      ...createSkillFixture(formatHookYaml('./tools/stop.sh', 'Stop', '')),
      'tools/stop.sh': '#!/bin/sh\necho a\n',
    },
    head: {
      ...createSkillFixture(formatHookYaml('./tools/stop.sh', 'Stop', '')),
      'tools/stop.sh': '#!/bin/sh\necho b\n',
    },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script under the project variable': {
    ...createEditScenario('tools/a.sh', createSkillFixture(formatHookYaml('\'"$CLAUDE_PROJECT_DIR"/tools/a.sh\''))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script behind a link': {
    ...createEditScenario('tools/a.sh', {
      ...createSkillFixture(formatHookYaml('./tools/l.sh')),
      'tools/l.sh': { symlink: 'a.sh' },
    }),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script in a package': {
    ...createEditScenario('pkg/tools/a.sh', {
      'pkg/.claude/skills/s/SKILL.md': formatSkillText(formatHookYaml('./tools/a.sh')),
    }),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script under uv': {
    ...createEditScenario('tools/a.py', createSkillFixture(formatHookYaml('uv run tools/a.py'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a Python module': {
    ...createEditScenario('tools/a.py', createSkillFixture(formatHookYaml('python3 -m tools.a'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script under npx': {
    ...createEditScenario('tools/a.ts', createSkillFixture(formatHookYaml('npx tsx tools/a.ts'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a PowerShell script': {
    ...createEditScenario('tools/a.ps1', createSkillFixture(formatHookYaml('pwsh -File tools/a.ps1'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script behind a package script': {
    ...createEditScenario('tools/a.sh', {
      ...createSkillFixture(formatHookYaml('npm run chk')),
      'package.json': JSON.stringify({ scripts: { chk: 'sh tools/a.sh' } }),
    }),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'the package script itself': {
    base: {
      ...createSkillFixture(formatHookYaml('npm run chk')),
      'package.json': JSON.stringify({ scripts: { chk: 'a' } }),
    },
    head: {
      ...createSkillFixture(formatHookYaml('npm run chk')),
      'package.json': JSON.stringify({ scripts: { chk: 'b' } }),
    },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a script that is only linted': {
    ...createEditScenario('tools/a.sh', createSkillFixture(formatHookYaml('shellcheck tools/a.sh'))),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'the data that a script reads': {
    ...createEditScenario('data.json', {
      ...createSkillFixture(formatHookYaml('python3 tools/a.py data.json')),
      'tools/a.py': 'x',
    }),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a script that is deleted': {
    base: { ...createSkillFixture(formatHookYaml('./a.sh')), 'a.sh': 'x\n' },
    head: createSkillFixture(formatHookYaml('./a.sh')),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'], messagePattern: 'removes `a.sh`' },
  },
});

testEachScenario(
  'the script of the hook %j',
  [
    '. tools/a.sh',
    'bash -c "./tools/a.sh"',
    'bash < tools/a.sh',
    'cat tools/a.sh | sh',
    '$(git rev-parse --show-toplevel)/tools/a.sh',
    'doppler run -- ./tools/a.sh',
  ],
  (command) => ({
    ...createEditScenario('tools/a.sh', createSkillFixture(formatHookYaml(command))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  }),
);
