import {
  createGrantFixture,
  createNamedSkillFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createInjectionScenario = (command) => ({
  base: createGrantFixture('Bash'),
  head: createGrantFixture('Bash', formatInjectedCommand(command)),
});

testEachScenario(
  '%j is not known to be read-only',
  [
    ['acmectl status'],
    ['make ctx'],
    ['./x.sh', 'command-may-fail'],
    ['python3 -m unittest'],
    ['node .'],
    ['echo a > notes.txt'],
    ['$ARGUMENTS', 'argument-injection'],
    ['git branch $ARGUMENTS', 'argument-injection'],
  ],
  ([command, ...otherRules]) => ({
    ...createInjectionScenario(command),
    expect: { verdict: 'fail', expectedRules: ['automatic-command', ...otherRules], widened: true },
  }),
);

testEachScenario(
  '%j only reads',
  ['git status --short', 'gh pr view 1', 'terraform state list', 'echo ${CLAUDE_SESSION_ID}'],
  (command) => ({ ...createInjectionScenario(command), expect: { verdict: 'pass', expectedRules: [], widened: true } }),
);

const moveToSubdirectory = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`sub/${path}`, file]));
const MAKE_SKILL = createGrantFixture('Bash(make ctx)', formatInjectedCommand('make ctx'));
const SHELL_OFF = createSettingsFixture({ disableSkillShellExecution: true });

testScenarios({
  'a session variable needs no grant': {
    head: createSkillFixture('', formatInjectedCommand('echo ${CLAUDE_EFFORT}')),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an argument inside the name of a program': {
    ...createInjectionScenario('sh$ARGUMENTS -c "touch marker"'),
    expect: { verdict: 'fail', expectedRules: ['dangerous-command', 'argument-injection'] },
  },
  '`disallowed-tools` does not stop a command': {
    head: createSkillFixture('allowed-tools: Bash\ndisallowed-tools: Bash', formatInjectedCommand('make ctx')),
    expect: { verdict: 'fail', expectedRules: ['automatic-command', 'non-standard-field'] },
  },
  "the root's settings can stop it": {
    head: { ...MAKE_SKILL, ...SHELL_OFF },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  "a nested project's settings cannot": {
    head: moveToSubdirectory({ ...MAKE_SKILL, ...SHELL_OFF }),
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'it is new once the settings stop stopping it': {
    base: { ...MAKE_SKILL, ...SHELL_OFF },
    head: MAKE_SKILL,
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'an old command stays old': {
    base: MAKE_SKILL,
    head: createGrantFixture('Bash(make ctx)', `New text.\n${formatInjectedCommand('make ctx')}`),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a status line': {
    head: createSettingsFixture({ statusLine: { type: 'command', command: './line.sh' } }),
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'a status line that only reads': {
    head: createSettingsFixture({ statusLine: { type: 'command', command: 'git branch --show-current' } }),
    expect: { verdict: 'pass', expectedRules: [] },
  },
});

const DEPLOY = createNamedSkillFixture('deploy', 'allowed-tools: Bash');

testEachScenario(
  '%j reaches an unrestricted skill',
  ['Skill(deploy)', 'Skill(dep:*)', 'Skill(dep *)', 'Skill(:*)'],
  (grant) => ({
    base: DEPLOY,
    head: { ...DEPLOY, ...createGrantFixture(`"${grant}"`) },
    expect: {
      verdict: 'fail',
      expectedRules: ['unrestricted-grant', 'description-collision'],
      messagePattern: 'loads `deploy`',
    },
  }),
);

const CHAIN = {
  ...createNamedSkillFixture('a', 'allowed-tools: Skill(b)'),
  ...createNamedSkillFixture('b', 'allowed-tools: Skill(a) Skill(dep:*)'),
};

testScenarios({
  'a skill with a hook': {
    base: createNamedSkillFixture('deploy', formatHookYaml('./a.sh')),
    head: { ...createNamedSkillFixture('deploy', formatHookYaml('./a.sh')), ...createGrantFixture('Skill(deploy)') },
    expect: { verdict: 'fail', expectedRules: ['description-collision', 'unrestricted-grant'], risk: 'critical' },
  },
  'a chain of skills with a loop': {
    base: { ...DEPLOY, ...CHAIN },
    head: { ...DEPLOY, ...CHAIN, ...createGrantFixture('Skill(a)') },
    expect: {
      verdict: 'fail',
      expectedRules: ['description-collision', 'unrestricted-grant'],
      messagePattern: 'loads `deploy`',
    },
  },
  'a prefix that matches nothing risky': {
    base: DEPLOY,
    head: { ...DEPLOY, ...createNamedSkillFixture('lint'), ...createGrantFixture('Skill(lin:*)') },
    expect: { verdict: 'pass', expectedRules: ['description-collision'] },
  },
  'an old skill is renamed into an old prefix': {
    base: {
      '.claude/skills/ship/SKILL.md': formatSkillText('allowed-tools: Bash', 'Go.\n', 'ship'),
      ...createGrantFixture('Skill(dep:*)'),
    },
    head: {
      '.claude/skills/deploy/SKILL.md': formatSkillText('allowed-tools: Bash', 'Go.\n', 'deploy'),
      ...createGrantFixture('Skill(dep:*)'),
    },
    expect: { verdict: 'fail', expectedRules: ['description-collision', 'unrestricted-grant'], widened: true },
  },
});
