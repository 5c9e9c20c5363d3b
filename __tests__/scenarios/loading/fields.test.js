import { createDescriptionFixture, createSkillFixture } from '../../support/builders.js';
import { SKILL } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'a list as the description': {
    head: createDescriptionFixture('[a, b]'),
    expect: { verdict: 'fail', expectedRules: ['missing-description'] },
  },
  'a manual skill needs no description': {
    head: { [SKILL]: '---\nname: s\ndisable-model-invocation: true\n---\nB\n' },
    expect: { verdict: 'pass', expectedRules: ['spec-description', 'non-standard-field'], listing: null },
  },
  'a misspelled flag at its default': {
    head: createSkillFixture('user_invocable: true'),
    expect: { verdict: 'pass', expectedRules: ['misspelled-field'] },
  },
  'a misspelled flag that leaves its default': {
    base: createSkillFixture('user_invocable: true'),
    head: createSkillFixture('user_invocable: false'),
    expect: { verdict: 'fail', expectedRules: ['misspelled-field'] },
  },
  'a hash starts a comment': {
    head: createDescriptionFixture('Fixes issue #12 and its kin'),
    expect: { verdict: 'pass', expectedRules: ['value-misread'] },
  },
  'a hash inside a word starts no comment': {
    head: createDescriptionFixture('Writes C# and F# code'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a comment after a quoted value': {
    head: createDescriptionFixture('"Text" # note'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an exclamation mark starts a tag': {
    head: createDescriptionFixture('!important text'),
    expect: { verdict: 'pass', expectedRules: ['value-misread', 'host-rejects'] },
  },
  'an ampersand starts an anchor': {
    head: createDescriptionFixture('&more text'),
    expect: { verdict: 'pass', expectedRules: ['value-misread'] },
  },
  'a field given twice': {
    head: createSkillFixture('description: Other'),
    expect: { verdict: 'pass', expectedRules: ['value-misread'] },
  },
  'a flag that the YAML repair turns into text': {
    head: createDescriptionFixture('Use when: asked\ndisable-model-invocation: true # manual'),
    expect: { verdict: 'fail', expectedRules: ['flag-misread', 'invalid-yaml', 'non-standard-field'] },
  },
  'a flag set to y': {
    head: createSkillFixture('disable-model-invocation: y'),
    expect: { verdict: 'fail', expectedRules: ['flag-misread', 'non-standard-field'] },
  },
  'a flag set to YES': {
    head: createSkillFixture('disable-model-invocation: "YES"'),
    expect: { verdict: 'pass', expectedRules: ['host-rejects', 'non-standard-field'], listing: null },
  },
  'a flag set to no': {
    head: createSkillFixture('user-invocable: no'),
    expect: { verdict: 'pass', expectedRules: ['host-rejects', 'non-standard-field'], userInvocable: false },
  },
  'a flag with a comment': {
    head: createSkillFixture('disable-model-invocation: true # manual'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'] },
  },
  'an empty flag': {
    head: createSkillFixture('user-invocable:'),
    expect: { verdict: 'fail', expectedRules: ['flag-misread', 'non-standard-field'], userInvocable: false },
  },
  'an unknown effort': {
    head: createSkillFixture('effort: extreme'),
    expect: { verdict: 'pass', expectedRules: ['invalid-value', 'non-standard-field'] },
  },
  'a known effort, model and shell': {
    head: createSkillFixture('effort: xhigh\nmodel: claude-opus-5-5\nshell: powershell'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'] },
  },
  'a skill that nobody can invoke': {
    head: createSkillFixture('user-invocable: false\ndisable-model-invocation: true'),
    expect: { verdict: 'pass', expectedRules: ['ineffective-field', 'non-standard-field'] },
  },
  'an agent without a fork': {
    head: createSkillFixture('agent: Explore'),
    expect: { verdict: 'pass', expectedRules: ['ineffective-field', 'non-standard-field'] },
  },
  'an agent with a fork': {
    head: createSkillFixture('context: fork\nagent: Explore'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'] },
  },
  'an agent of the project': {
    head: {
      ...createSkillFixture('context: fork\nagent: rev'),
      '.claude/agents/rev.md': '---\nname: rev\ndescription: Reviews.\ntools: Bash\n---\nx',
    },
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'] },
  },
  'a hook of the wrong shape': {
    head: createSkillFixture('hooks:\n  Stop:\n    - type: command\n      command: echo hi'),
    expect: { verdict: 'pass', expectedRules: ['ineffective-field', 'non-standard-field'] },
  },
  'a price that an argument replaces': {
    head: createSkillFixture('', 'The plan costs $1/month.\n'),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['argument-clobber'] },
  },
  'an SQL parameter that an argument replaces': {
    head: createSkillFixture('', '```sql\nselect * from t where id = $1\n```\n'),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['argument-clobber'] },
  },
  'dollar signs that need no warning': {
    head: createSkillFixture('', "Costs $1.00 or $1,000 or $1k; \\$1; awk '{print $1}'\n"),
    expect: { verdict: 'pass', expectedRules: [], absentRules: ['argument-clobber'] },
  },
  'an empty flag that means what it would by default': {
    head: createSkillFixture('disable-model-invocation:'),
    expect: { verdict: 'pass', expectedRules: ['host-rejects', 'non-standard-field'] },
  },
  'background without a fork': {
    head: createSkillFixture('background: true'),
    expect: { verdict: 'pass', expectedRules: ['ineffective-field', 'non-standard-field'] },
  },
  'paths in a command file': {
    head: { '.claude/commands/x.md': '---\ndescription: D\npaths: src/**\n---\nDo.\n' },
    expect: { verdict: 'pass', expectedRules: ['ineffective-field'] },
  },
  'a map where text belongs': {
    head: createSkillFixture('when_to_use: { notes: due }'),
    expect: { verdict: 'pass', expectedRules: ['invalid-value', 'non-standard-field'] },
  },
});

testEachScenario(
  '%j is a misspelled field',
  [
    'disable_model_invocation: true',
    'tools: Read',
    'user-invokable: false',
    'disableModelInvocation: true',
    'when-to-use: x',
    'Allowed-Tools: Read',
  ],
  (field) => ({ head: createSkillFixture(field), expect: { verdict: 'fail', expectedRules: ['misspelled-field'] } }),
);

testEachScenario(
  '%j is a field of its own',
  ['agents: x', 'models: x', 'version: 1', 'tags: [a]', 'hook: x'],
  (field) => ({
    head: createSkillFixture(field),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'] },
  }),
);
