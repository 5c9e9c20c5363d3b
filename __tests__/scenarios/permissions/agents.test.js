import {
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const NONE = { 'README.md': 'A project.\n' };
const AGENT = '.claude/agents/a.md';
const NO_FINDINGS = { verdict: 'pass', expectedRules: [], widened: false };
const WIDENS_WITHOUT_FINDINGS = { verdict: 'pass', expectedRules: [], widened: true };

const createAgentFixture = (fields = '', name = 'a') => ({
  [AGENT]: `---\nname: ${name}\ndescription: Helps.\n${fields}\n---\nHelp.\n`,
});
const expectRule = (rule) => ({
  verdict: rule === 'risky-setting' ? 'pass' : 'fail',
  expectedRules: [rule],
  widened: true,
});

testEachScenario(
  'an agent with %j',
  [
    ['tools: Bash, Read', NO_FINDINGS],
    ['allowed-tools: Bash', { verdict: 'fail', expectedRules: ['misspelled-field'], widened: false }],
    ['permissionMode: plan\nmodel: haiku', NO_FINDINGS],
    ['mcpServers: [docs]', NO_FINDINGS],
    ['memory: project', WIDENS_WITHOUT_FINDINGS],
    ['skills: [elsewhere]', { ...WIDENS_WITHOUT_FINDINGS, expectedRules: ['invalid-value'] }],
    ['memory: user', expectRule('risky-setting')],
    ['permissionMode: acceptEdits', expectRule('risky-setting')],
    ['permissionMode: auto', expectRule('dangerous-setting')],
    ['permissionMode: bypassPermissions', expectRule('dangerous-setting')],
    ['initialPrompt: /deploy', expectRule('risky-setting')],
    [formatHookYaml('guard'), expectRule('hook-command')],
    ['mcpServers:\n  - docs: { command: docs-server }', expectRule('server-command')],
  ],
  ([fields, expect]) => ({ base: NONE, head: createAgentFixture(fields), expect }),
);

testEachScenario(
  '%j is skipped by the host',
  [
    ['---\nname: a\n---\nHelp.\n', 1, 'no `description`'],
    ['---\ndescription: Helps.\nname: 12\n---\n', 3, 'not a string'],
    ['---\nname: a:b\ndescription: Helps.\n---\n', 2, 'contains `:`'],
    ['---\nname: a\ndescription: Helps.\nhooks: 5\n---\n', 4, '`hooks`'],
    ['# Helper\n', 1, 'frontmatter'],
  ],
  ([text, line, messagePattern]) => ({
    base: NONE,
    head: { [AGENT]: text },
    expect: { verdict: 'fail', expectedRules: ['file-ignored'], line, messagePattern },
  }),
);

testEachScenario('%j is documentation', ['README.md', 'CLAUDE.md', '_template.md', 'references/style.md'], (name) => ({
  base: NONE,
  head: { [`.claude/agents/${name}`]: '# Agents\n' },
  expect: NO_FINDINGS,
}));

const BUILDS = 'allowed-tools: Bash(make)';
testEachScenario(
  'preloading a skill with %j',
  [
    ['', 'Prose.\n', NO_FINDINGS],
    ['', formatInjectedCommand('git status'), WIDENS_WITHOUT_FINDINGS],
    [BUILDS, formatInjectedCommand('make'), expectRule('dangerous-setting')],
    [`${BUILDS}\ndisable-model-invocation: true`, formatInjectedCommand('make'), NO_FINDINGS],
  ],
  ([fields, body, expect]) => ({
    base: { ...createSkillFixture(fields, body), ...createAgentFixture() },
    head: { ...createSkillFixture(fields, body), ...createAgentFixture('skills: [s]') },
    expect,
  }),
);

const FORK = createSkillFixture('context: fork\nagent: a');
const EDITS = 'permissionMode: acceptEdits';
testScenarios({
  'replacing a built-in agent is shown': {
    base: NONE,
    head: createAgentFixture('', 'Explore'),
    expect: WIDENS_WITHOUT_FINDINGS,
  },
  'a new prompt and model are silent': {
    base: createAgentFixture(EDITS),
    head: { [AGENT]: `${createAgentFixture(`model: opus\n${EDITS}`)[AGENT]}Be brief.\n` },
    expect: NO_FINDINGS,
  },
  'making an agent the main one invokes its first skill': {
    base: createAgentFixture('initialPrompt: /deploy'),
    head: { ...createAgentFixture('initialPrompt: /deploy'), ...createSettingsFixture({ agent: 'a' }) },
    expect: { verdict: 'fail', expectedRules: ['dangerous-setting', 'risky-setting'] },
  },
  'a new fork into a powerful agent is shown': {
    base: { ...createAgentFixture(EDITS), ...createSkillFixture('') },
    head: { ...createAgentFixture(EDITS), ...FORK },
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], widened: true },
  },
  'a fork with no agent gets `general-purpose`': {
    base: { ...createAgentFixture(EDITS, 'general-purpose'), ...createSkillFixture('') },
    head: { ...createAgentFixture(EDITS, 'general-purpose'), ...createSkillFixture('context: fork') },
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], widened: true },
  },
  'a fork into a plain agent gains nothing': {
    base: { ...createAgentFixture(), ...createSkillFixture('') },
    head: { ...createAgentFixture(), ...FORK },
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], widened: false },
  },
});
