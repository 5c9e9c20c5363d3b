import { createConfigFixture, createSkillFixture, formatHookYaml } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createHookSkill = (fields) => ({
  ...createSkillFixture(fields),
  ...createConfigFixture('rules:\n  non-standard-field: off'),
});
const createAgentFixture = (fields) => ({
  '.claude/agents/a.md': `---\nname: a\ndescription: Reviews a change.\n${fields}\n---\nGo.\n`,
});
const STOP_HOOK = formatHookYaml('echo done', 'Stop', '');
const GUARD_HOOK = formatHookYaml('echo done');
const MALFORMED_GUARD = '\n  PreToolUse:\n    - command: x';
const UNKNOWN_EVENT = '\n  Nope: []';
const formatTimeout = (value) => `\n          timeout: ${value}`;
const expectHook = (rule, messagePattern) => ({
  verdict: 'fail',
  expectedRules: [rule, 'hook-command'],
  messagePattern,
});
const IS_DROPPED = expectHook('ineffective-field', 'It is ignored as written');
const IS_ACTIVATED = { verdict: 'fail', expectedRules: ['hook-command'], messagePattern: 'this change activates it' };

for (const [kind, createFixture] of Object.entries({ skill: createHookSkill, agent: createAgentFixture })) {
  testEachScenario(
    `the ${kind} frontmatter %j`,
    [
      [formatHookYaml('echo done', 'OnStop', ''), IS_DROPPED],
      [STOP_HOOK + formatTimeout('soon'), IS_DROPPED],
      [STOP_HOOK + UNKNOWN_EVENT, { ...expectHook('ineffective-field'), absentPattern: 'It is ignored as written' }],
      [STOP_HOOK + formatTimeout(5000), expectHook('invalid-value', 'not milliseconds')],
      [formatHookYaml('echo done', 'PreToolUse', 'bash'), expectHook('ineffective-field', 'case-sensitive')],
      [GUARD_HOOK + formatTimeout(30), { verdict: 'fail', expectedRules: ['hook-command'] }],
    ],
    ([fields, expected]) => ({ head: createFixture(fields), expect: expected }),
  );
}

testScenarios({
  'a malformed guard drops the other hooks of a skill': {
    head: createHookSkill(STOP_HOOK + MALFORMED_GUARD),
    expect: IS_DROPPED,
  },
  'removing a malformed guard activates the other hooks': {
    base: createHookSkill(STOP_HOOK + MALFORMED_GUARD),
    head: createHookSkill(STOP_HOOK),
    expect: IS_ACTIVATED,
  },
  'replacing a malformed guard with an unknown event activates the other hooks': {
    base: createHookSkill(STOP_HOOK + MALFORMED_GUARD),
    head: createHookSkill(STOP_HOOK + UNKNOWN_EVENT),
    expect: IS_ACTIVATED,
  },
});
