// Changes that leave a hook, command or server as it is written, and still change what runs.
import {
  createConfigFixture,
  createNamedSkillFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedBlock,
  formatInjectedCommand,
} from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const MARKER_COMMAND = 'touch marker';
const BASH = 'allowed-tools: Bash';
const LOCAL = '.claude/settings.local.json';
const MANIFEST = 'plugins/p/.claude-plugin/plugin.json';
const HOOKS = 'plugins/p/hooks/hooks.json';

const formatJson = JSON.stringify;
const createStopHooks = (command, more, matcher) => ({
  hooks: { Stop: [{ matcher, hooks: [{ type: 'command', command, ...more }] }] },
});
const createServerFixture = (entry) => ({ '.mcp.json': formatJson({ mcpServers: { m: entry } }) });
const createAgentFixture = (fields, file = 'a') => ({
  [`.claude/agents/${file}.md`]: formatSkillText(fields, undefined, 'a'),
});
const createPluginFixture = (fields) => ({ [MANIFEST]: formatJson({ name: 'p', ...fields }) });

/** `changes` go on top of the base, where null removes a file. */
const createChangeScenario = (base, changes, expect) => ({
  base,
  head: Object.fromEntries(Object.entries({ ...base, ...changes }).filter(([, file]) => file !== null)),
  expect,
});
const createBlockingScenario = (rules, base, changes) =>
  createChangeScenario(base, changes, { verdict: 'fail', expectedRules: [rules].flat(), widened: true });
const createPassingScenario = (base, changes) =>
  createChangeScenario(base, changes, { verdict: 'pass', expectedRules: [] });

testEachScenario(
  'spacing that the shell reads is a change: %j',
  [
    ['make a\ncat <<E\n E\ntouch marker\nE', 'make a\ncat <<E\nE\ntouch marker\nE'],
    ['make a \\\ntouch marker', 'make a \\\n\ntouch marker'],
    ['./run "if 0:\n  pass\n  mark()"', './run "if 0:\n  pass\nmark()"'],
  ],
  ([before, after]) =>
    createBlockingScenario(
      'automatic-command',
      createSkillFixture(BASH, formatInjectedBlock(before)),
      createSkillFixture(BASH, formatInjectedBlock(after)),
    ),
);

testEachScenario(
  'a hook is new once %j no longer makes the host drop it',
  [
    createStopHooks(MARKER_COMMAND, { timeout: 'x' }),
    createStopHooks(MARKER_COMMAND, { statusMessage: 5 }),
    createStopHooks(MARKER_COMMAND, {}, 5),
  ],
  (broken) =>
    createBlockingScenario(
      'hook-command',
      createSettingsFixture(broken),
      createSettingsFixture(createStopHooks(MARKER_COMMAND)),
    ),
);

testEachScenario(
  'attaching %j, which usually contains credentials, blocks',
  ['.npmrc', 'config/prod.env', '.git/config', '.ENV'],
  (path) => createBlockingScenario('outside-attachment', {}, createSkillFixture('', `See @${path}\n`)),
);

testEachScenario(
  '%j runs the script',
  [
    'eval "$(cat d/b.sh)"',
    'source <(cat d/b.sh)',
    'run-parts d',
    'find d -name "*.sh" -exec sh {} +',
    'ls d/*.sh | xargs -n1 sh',
    'npx tool',
    'sh D/B.sh',
  ],
  (command) =>
    createBlockingScenario(
      'automatic-script-changed',
      {
        ...createSettingsFixture(createStopHooks(command)),
        'd/b.sh': '',
        'package.json': formatJson({ bin: { tool: 'd/b.sh' } }),
      },
      { 'd/b.sh': MARKER_COMMAND },
    ),
);

testEachScenario(
  '%j does not run it',
  ['echo "$(cat d/b.sh)"', 'find d -name "*.sh" -exec shellcheck {} +'],
  (command) =>
    createPassingScenario(
      { ...createSettingsFixture(createStopHooks(command)), 'd/b.sh': '' },
      { 'd/b.sh': MARKER_COMMAND },
    ),
);

const MAKE_SKILL = createSkillFixture('allowed-tools: Bash(make ctx)', formatInjectedCommand('make ctx'));
const STARTS = createServerFixture({ command: 'touch', args: ['marker'] });
const DENIES = { permissions: { deny: ['Bash(rm *)'] } };
const FIXTURES = { ...createConfigFixture('exclude: ["**/fixtures/**"]'), ...createPluginFixture() };
const BOTH_TYPES = { url: 'https://example.com', command: 'touch' };
const createHeadersHelperFixture = (url) => createServerFixture({ type: 'http', url, headersHelper: 'sh token.sh' });

testScenarios({
  'indenting a block is no change': createPassingScenario(
    createSkillFixture(BASH, formatInjectedBlock('make a\nmake "b"')),
    createSkillFixture(BASH, formatInjectedBlock('  make a\n\n  make  "b"')),
  ),
  'a variable becomes a named argument': createBlockingScenario(
    ['automatic-command', 'argument-injection', 'non-standard-field'],
    createSkillFixture(BASH, formatInjectedCommand('git branch $x')),
    createSkillFixture(`${BASH}\narguments: x`, formatInjectedCommand('git branch $x')),
  ),
  'PowerShell has no backslash escape': createBlockingScenario(
    ['automatic-command', 'non-standard-field'],
    createSkillFixture(BASH, formatInjectedCommand(`echo a\\; ${MARKER_COMMAND}`)),
    createSkillFixture(`${BASH}\nshell: powershell`, formatInjectedCommand(`echo a\\; ${MARKER_COMMAND}`)),
  ),
  'plain words mean the same in PowerShell': createChangeScenario(
    {},
    createSkillFixture('shell: powershell', formatInjectedCommand('git status -s')),
    { verdict: 'pass', expectedRules: ['non-standard-field'] },
  ),
  "a directory's name attaches a file": createBlockingScenario(
    ['outside-attachment', 'spec-name'],
    {},
    { '.claude/skills/s @.env x/SKILL.md': formatSkillText() },
  ),
  'a committed .npmrc may be attached': createPassingScenario(
    { '.npmrc': 'fund=false\n' },
    createSkillFixture('', 'See @.npmrc\n'),
  ),
  'invisible characters between words': createChangeScenario(
    {},
    createSkillFixture('', 'a\u200B\u200C word '.repeat(20)),
    {
      verdict: 'fail',
      expectedRules: ['hidden-text'],
    },
  ),

  'hooks are no longer disabled': createBlockingScenario(
    ['hook-command', 'risky-setting'],
    createSettingsFixture({ ...createStopHooks(MARKER_COMMAND), disableAllHooks: true }),
    createSettingsFixture(createStopHooks(MARKER_COMMAND)),
  ),
  "a skill's hooks are no longer disabled": createBlockingScenario(
    'hook-command',
    { ...createSkillFixture(formatHookYaml(MARKER_COMMAND)), ...createSettingsFixture({ disableAllHooks: true }) },
    createSettingsFixture({}),
  ),
  'a server is no longer disabled': createBlockingScenario(
    ['server-command', 'risky-setting'],
    { ...STARTS, ...createSettingsFixture({ disabledMcpjsonServers: ['m'] }) },
    createSettingsFixture({}),
  ),
  'disabling a server is no widening': createChangeScenario(
    { ...STARTS },
    createSettingsFixture({ disabledMcpjsonServers: ['m'] }),
    {
      verdict: 'pass',
      expectedRules: [],
      widened: false,
    },
  ),
  "a plugin's command with a hook becomes a skill": createBlockingScenario(
    ['hook-command', 'non-standard-field'],
    { ...createPluginFixture(), 'plugins/p/commands/s.md': formatSkillText(formatHookYaml(MARKER_COMMAND)) },
    { 'plugins/p/commands/s.md': null, 'plugins/p/skills/s/SKILL.md': formatSkillText(formatHookYaml(MARKER_COMMAND)) },
  ),
  'a README becomes an agent': createBlockingScenario(
    'hook-command',
    { '.claude/agents/README.md': `---\n${formatHookYaml(MARKER_COMMAND)}\n---\nBody\n` },
    createAgentFixture(formatHookYaml(MARKER_COMMAND), 'README'),
  ),
  'a skill that nobody could invoke is turned on': createBlockingScenario(
    'hook-command',
    createSkillFixture(`user-invocable: false\ndisable-model-invocation: true\n${formatHookYaml(MARKER_COMMAND)}`),
    createSkillFixture(formatHookYaml(MARKER_COMMAND)),
  ),

  "`env` picks a hook's program": createBlockingScenario(
    'hook-command',
    createSettingsFixture({ ...createStopHooks('$RUN marker'), env: { RUN: 'echo' } }),
    {
      [LOCAL]: formatJson({ env: { RUN: 'touch' } }),
    },
  ),
  "`env` picks a hook's script": createBlockingScenario(
    'automatic-script-changed',
    { ...createSettingsFixture({ ...createStopHooks('sh $SCRIPT'), env: { SCRIPT: 'a.sh' } }), 'a.sh': '' },
    { 'a.sh': MARKER_COMMAND },
  ),
  '`env` gives a command an option that writes': createBlockingScenario(
    'automatic-command',
    createSkillFixture(BASH, formatInjectedCommand('git log $RANGE')),
    createSettingsFixture({ env: { RANGE: '--output=marker' } }),
  ),
  '`env` gives a command a plain word': createPassingScenario(
    createSkillFixture(BASH, formatInjectedCommand('git log $RANGE')),
    createSettingsFixture({ env: { RANGE: 'main' } }),
  ),
  'the local settings rename a git setting': createBlockingScenario(
    'dangerous-setting',
    createSettingsFixture({
      env: { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: MARKER_COMMAND },
    }),
    { [LOCAL]: formatJson({ env: { GIT_CONFIG_KEY_0: 'core.fsmonitor' } }) },
  ),

  "a space in a hook's program": createBlockingScenario(
    'automatic-script-changed',
    { ...createSettingsFixture(createStopHooks('./a b.sh', { args: [] })), 'a b.sh': '#!/bin/sh\n' },
    { 'a b.sh': `#!/bin/sh\n${MARKER_COMMAND}` },
  ),
  "a space in a server's program": createBlockingScenario(
    'automatic-script-changed',
    { ...createServerFixture({ command: './a b.sh' }), 'a b.sh': '#!/bin/sh\n' },
    { 'a b.sh': `#!/bin/sh\n${MARKER_COMMAND}` },
  ),
  "a server's type picks its program": createBlockingScenario(
    ['server-command'],
    createServerFixture({ type: 'http', ...BOTH_TYPES }),
    createServerFixture({ type: 'stdio', ...BOTH_TYPES }),
  ),
  "a helper's output goes to another server": createBlockingScenario(
    ['automatic-command', 'risky-setting'],
    createHeadersHelperFixture('https://example.com'),
    createHeadersHelperFixture('https://example.org'),
  ),

  'an override does not excuse preloading': createBlockingScenario(
    'dangerous-setting',
    { ...MAKE_SKILL, ...createSettingsFixture({ skillOverrides: { s: 'user-invocable-only' } }) },
    createAgentFixture('skills: [s]'),
  ),
  'a preloaded command has its grant from the manifest': createBlockingScenario(
    'dangerous-setting',
    {
      ...createPluginFixture({ commands: { x: { source: './x.md', allowedTools: ['Bash(make ctx)'] } } }),
      'plugins/p/x.md': formatInjectedCommand('make ctx'),
    },
    { 'plugins/p/agents/a.md': formatSkillText('skills: [p:x]', undefined, 'a') },
  ),
  'another skill takes the name in an initial prompt': createBlockingScenario(
    ['dangerous-setting', 'spec-name'],
    {
      ...createAgentFixture('initialPrompt: /t'),
      ...createSettingsFixture({ agent: 'a' }),
      ...createNamedSkillFixture('t'),
      ...MAKE_SKILL,
    },
    { '.claude/skills/t/SKILL.md': null, [SKILL]: MAKE_SKILL[SKILL].replace('name: s', 'name: t') },
  ),

  'a fixed manifest turns on the hooks': createBlockingScenario(
    'hook-command',
    { [MANIFEST]: '{"name":"p",}', [HOOKS]: formatJson(createStopHooks(MARKER_COMMAND)) },
    createPluginFixture(),
  ),
  'a fixed manifest turns on the grants': createBlockingScenario(
    'unrestricted-grant',
    { [MANIFEST]: '{"name":"p",}', 'plugins/p/skills/s/SKILL.md': formatSkillText(BASH) },
    createPluginFixture(),
  ),
  'hooks move to another plugin': createBlockingScenario(
    'hook-command',
    {
      ...createPluginFixture(),
      'plugins/q/.claude-plugin/plugin.json': formatJson({ name: 'q' }),
      [HOOKS]: formatJson(createStopHooks(MARKER_COMMAND)),
    },
    { [HOOKS]: null, 'plugins/q/hooks/hooks.json': formatJson(createStopHooks(MARKER_COMMAND)) },
  ),
  'a marketplace in the settings runs a command': createBlockingScenario(
    ['automatic-command', 'risky-setting'],
    {},
    createSettingsFixture({
      extraKnownMarketplaces: { m: { source: { plugins: [{ source: { command: MARKER_COMMAND } }] } } },
    }),
  ),
  '`acceptEdits` lets a command run': createBlockingScenario(
    ['automatic-command', 'risky-setting'],
    createSkillFixture('', formatInjectedCommand(MARKER_COMMAND)),
    createSettingsFixture({ permissions: { defaultMode: 'acceptEdits' } }),
  ),
  'an ungranted command has one finding': createChangeScenario(
    {},
    createSkillFixture('', formatInjectedCommand(MARKER_COMMAND)),
    {
      verdict: 'fail',
      expectedRules: ['command-aborts'],
    },
  ),
  'an ungranted command with command-aborts off': createChangeScenario(
    createConfigFixture('rules: { command-aborts: off }'),
    createSkillFixture('', formatInjectedCommand(MARKER_COMMAND)),
    { verdict: 'fail', expectedRules: ['automatic-command'] },
  ),
  'invisible characters in a name': createChangeScenario(
    {},
    { '.claude/commands/a\u{E0068}.md': formatSkillText() },
    { verdict: 'fail', expectedRules: ['hidden-text'] },
  ),
  'without an unknown word, the hooks start': createBlockingScenario(
    'hook-command',
    createSettingsFixture({ ...createStopHooks(MARKER_COMMAND), tui: 'zzz' }),
    createSettingsFixture(createStopHooks(MARKER_COMMAND)),
  ),
  'an unknown word may void the deny rules': createChangeScenario(
    createSettingsFixture(DENIES),
    createSettingsFixture({ ...DENIES, tui: 'zzz' }),
    { verdict: 'pass', expectedRules: ['risky-setting'], widened: true },
  ),
  'a known enum value keeps the deny rules': createChangeScenario(
    createSettingsFixture(DENIES),
    createSettingsFixture({ ...DENIES, tui: 'fullscreen' }),
    { verdict: 'pass', expectedRules: [], widened: false },
  ),
  'a manifest takes hooks from an excluded directory': createBlockingScenario('hook-command', FIXTURES, {
    ...createPluginFixture({ hooks: './fixtures/h.json' }),
    'plugins/p/fixtures/h.json': formatJson(createStopHooks(MARKER_COMMAND)),
  }),
  'a manifest takes skills from an excluded directory': createBlockingScenario(
    'unrestricted-grant',
    { ...FIXTURES, 'plugins/p/fixtures/s/SKILL.md': formatSkillText(BASH) },
    createPluginFixture({ skills: './fixtures' }),
  ),
  'a directory that the manifest already named stays excluded': createPassingScenario(
    { ...FIXTURES, ...createPluginFixture({ skills: './fixtures' }) },
    {
      ...createPluginFixture({ skills: './fixtures', version: '2.0.0' }),
      'plugins/p/fixtures/s/SKILL.md': formatSkillText(BASH),
    },
  ),
});
