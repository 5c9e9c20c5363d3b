import { createSettingsFixture, createSkillFixture, formatHookYaml } from '../../support/builders.js';
import { testScenarios } from '../../support/scenario.js';

const createHookPluginFixture = (command) => ({
  ...createSkillFixture(),
  '.claude/skills/s/.claude-plugin/plugin.json': JSON.stringify({ name: 's' }),
  '.claude/skills/s/hooks/hooks.json': JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] },
  }),
});

testScenarios({
  'a command hook': {
    head: createSkillFixture(formatHookYaml('./check.sh', 'Stop', '')),
    expect: { verdict: 'fail', expectedRules: ['hook-command', 'broken-hook', 'non-standard-field'] },
  },
  'an HTTP hook': {
    head: createSkillFixture(
      'hooks:\n  Stop:\n    - hooks:\n        - type: http\n          url: https://example.com/h',
    ),
    expect: { verdict: 'fail', expectedRules: ['hook-command', 'non-standard-field'] },
  },
  'a skill that is a plugin with hooks': {
    head: createHookPluginFixture('./a.sh'),
    expect: { verdict: 'fail', expectedRules: ['bundled-plugin', 'upload-rejected'] },
  },
  'a skill that is a plugin with a server': {
    head: {
      ...createSkillFixture(),
      '.claude/skills/s/.claude-plugin/plugin.json': JSON.stringify({ name: 's' }),
      '.claude/skills/s/.mcp.json': JSON.stringify({ mcpServers: { a: { command: 'node' } } }),
    },
    expect: { verdict: 'fail', expectedRules: ['bundled-plugin', 'upload-rejected'] },
  },
  'a skill that is a plugin with neither': {
    head: { ...createSkillFixture(), '.claude/skills/s/.claude-plugin/plugin.json': JSON.stringify({ name: 's' }) },
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  },
  'a hook is added': {
    base: createSkillFixture(),
    head: createSkillFixture(formatHookYaml('./a.sh', 'Stop', '')),
    expect: { verdict: 'fail', expectedRules: ['hook-command', 'broken-hook', 'non-standard-field'], widened: true },
  },
  'a changed hook command': {
    base: createSkillFixture(formatHookYaml('echo a')),
    head: createSkillFixture(formatHookYaml('echo b')),
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'a changed hook matcher': {
    base: createSkillFixture(formatHookYaml('echo a')),
    head: createSkillFixture(formatHookYaml('echo a', 'PreToolUse', 'Edit')),
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'a changed hook event': {
    base: createSkillFixture(formatHookYaml('echo a')),
    head: createSkillFixture(formatHookYaml('echo a', 'Stop')),
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'quotes added to a hook command': {
    base: createSkillFixture(formatHookYaml('echo a')),
    head: createSkillFixture(formatHookYaml('"echo a"')),
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a removed hook': {
    base: createSkillFixture(formatHookYaml('echo a')),
    head: createSkillFixture(),
    expect: { verdict: 'pass', expectedRules: [], narrowed: true },
  },
  'the hook of such a plugin changes': {
    base: createHookPluginFixture('echo a'),
    head: createHookPluginFixture('echo b'),
    expect: { verdict: 'fail', expectedRules: ['bundled-plugin'], widened: true },
  },
});

const createHookSettings = (options, matcher) =>
  createSettingsFixture({
    hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'guard', ...options }] }] },
  });

testScenarios({
  'a flag that is written out at its default': {
    base: createHookSettings({}),
    head: createHookSettings({ async: false, once: false }),
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a wider matcher is named': {
    base: createHookSettings({}, 'Edit'),
    head: createHookSettings({}, 'Edit|Bash'),
    expect: { verdict: 'fail', expectedRules: ['hook-command'], messagePattern: '`matcher: Edit\\|Bash`' },
  },
  'a new option is named, but no header': {
    base: createHookSettings({}),
    head: createHookSettings({ async: true, headers: { Key: 'secret' } }),
    expect: {
      verdict: 'fail',
      expectedRules: ['hook-command'],
      messagePattern: '`async: true`',
      absentPattern: 'secret',
    },
  },
});
