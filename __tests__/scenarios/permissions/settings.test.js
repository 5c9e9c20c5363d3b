import { describe, expect, test } from '@jest/globals';
import {
  createConfigFixture,
  createEditScenario,
  createGrantFixture,
  createSettingsFixture,
} from '../../support/builders.js';
import { computeCheckReport } from '../../support/engine.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const SETTINGS = '.claude/settings.json';
const EMPTY = createSettingsFixture({});
const NO_FINDINGS = { verdict: 'pass', expectedRules: [], widened: false };
const WARNS = { verdict: 'pass', expectedRules: ['risky-setting'], widened: true };
const BLOCKS = { verdict: 'fail', expectedRules: ['dangerous-setting'], widened: true };

const createIndentedSettings = (value) => ({ [SETTINGS]: `${JSON.stringify(value, null, 2)}\n` });
const createPermissionSettings = (permissions) => createSettingsFixture({ permissions });
const createHooksConfig = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
const createSettingsScenarioFactory = (expected) => (value) => ({
  base: EMPTY,
  head: createSettingsFixture(value),
  expect: expected,
});
const createEnvScenarioFactory = (expected) => (env) => createSettingsScenarioFactory(expected)({ env });

describe('allow rules', () => {
  testScenarios({
    'an interpreter blocks, on its line': {
      base: createIndentedSettings({ permissions: { allow: ['Bash(npm test)'] } }),
      head: createIndentedSettings({ permissions: { allow: ['Bash(npm test)', 'Bash(python3:*)'] } }),
      expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true, line: 5 },
    },
    'a narrower rule is quiet': {
      base: createPermissionSettings({ allow: ['Bash(git:*)'] }),
      head: createPermissionSettings({ allow: ['Bash(git log:*)'] }),
      expect: { ...NO_FINDINGS, narrowed: true },
    },
    'a grant that moves from a skill to the settings blocks': {
      base: createGrantFixture('Bash(git *)'),
      head: { ...createGrantFixture('Read'), ...createPermissionSettings({ allow: ['Bash(git *)'] }) },
      expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true },
    },
    'the deny list of the config applies': {
      base: createConfigFixture("permissions: { deny: ['Bash(git push *)'] }"),
      head: {
        ...createConfigFixture("permissions: { deny: ['Bash(git push *)'] }"),
        ...createPermissionSettings({ allow: ['Bash(git push:*)'] }),
      },
      expect: { verdict: 'fail', expectedRules: ['denied-grant', 'risky-grant'] },
    },
    'an excluded file is not reviewed': {
      base: createConfigFixture(`exclude: ['${SETTINGS}']`),
      head: { ...createConfigFixture(`exclude: ['${SETTINGS}']`), ...createPermissionSettings({ allow: ['Bash(*)'] }) },
      expect: NO_FINDINGS,
    },
    'a committed local file counts': {
      base: EMPTY,
      head: { ...EMPTY, '.claude/settings.local.json': '{ "permissions": { "allow": ["Bash"] } }' },
      expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
    },
  });
  testEachScenario('%j is never split or trimmed', ['Read, Bash', ' Bash ', 'Bash()', '*'], (rule) => ({
    base: EMPTY,
    head: createPermissionSettings({ allow: [rule] }),
    expect: { verdict: 'pass', expectedRules: ['ineffective-grant'], widened: false },
  }));
});

describe('restrictions', () => {
  const DENY = createPermissionSettings({ deny: ['Read(./.env)'] });
  const GUARD = createSettingsFixture(createHooksConfig('PreToolUse', 'guard'));
  testEachScenario(
    'removing %j warns',
    [
      { permissions: { deny: ['Read(./.env)'] } },
      { permissions: { ask: ['Bash(git push *)'] } },
      { permissions: { disableBypassPermissionsMode: 'disable' } },
      { disabledMcpjsonServers: ['docs'] },
      { sandbox: { enabled: true } },
      ...['PreToolUse', 'PermissionRequest', 'PreSkillShellCommand'].map((event) => createHooksConfig(event, 'guard')),
    ],
    (value) => ({ base: createSettingsFixture(value), head: EMPTY, expect: WARNS }),
  );
  testScenarios({
    'the warning is on the list that lost the rule': {
      base: createIndentedSettings({ model: 'opus', permissions: { deny: ['WebFetch', 'WebSearch'] } }),
      head: createIndentedSettings({ model: 'opus', permissions: { deny: ['WebFetch'] } }),
      expect: {
        verdict: 'pass',
        expectedRules: ['risky-setting'],
        line: 4,
        messagePattern: '`WebSearch` is no longer denied',
      },
    },
    'deleting the file warns': { base: DENY, head: { 'README.md': 'A project.\n' }, expect: WARNS },
    'a wider deny rule lifts nothing': {
      base: createPermissionSettings({ deny: ['Bash(git push --force *)'] }),
      head: createPermissionSettings({ deny: ['Bash(git push:*)'] }),
      expect: NO_FINDINGS,
    },
    'from deny to ask warns': { base: DENY, head: createPermissionSettings({ ask: ['Read(./.env)'] }), expect: WARNS },
    'from ask to deny is quiet': {
      base: createPermissionSettings({ ask: ['Read(./.env)'] }),
      head: DENY,
      expect: NO_FINDINGS,
    },
    'a deny rule that stopped nothing is no loss': {
      base: createPermissionSettings({ deny: ['Write(.env)'] }),
      head: EMPTY,
      expect: NO_FINDINGS,
    },
    'a second `permissions` drops the first': {
      base: DENY,
      head: { [SETTINGS]: '{ "permissions": { "deny": ["Read(./.env)"] }, "permissions": {} }' },
      expect: WARNS,
    },
    'an edited guard has one finding': {
      base: GUARD,
      head: createSettingsFixture(createHooksConfig('PreToolUse', 'other')),
      expect: { verdict: 'fail', expectedRules: ['hook-command'] },
    },
    'removing a hook that guards nothing is quiet': {
      base: createSettingsFixture(createHooksConfig('Stop', 'notify')),
      head: EMPTY,
      expect: { ...NO_FINDINGS, narrowed: true },
    },
  });

  test('turning the sandbox off has one finding', async () => {
    const createSandboxSettings = (enabled) => createSettingsFixture({ sandbox: { enabled } });
    const { findings } = await computeCheckReport(createSandboxSettings(false), { base: createSandboxSettings(true) });
    expect(findings.map(({ subject }) => subject)).toEqual(['sandbox.enabled: false']);
  });
});

describe('a file that the host ignores', () => {
  const DENY = { permissions: { deny: ['WebFetch'] } };
  const IGNORED = { verdict: 'fail', expectedRules: ['file-ignored'], widened: true };
  const HOOK = JSON.stringify(createHooksConfig('SessionStart', 'start'));
  const createTrailingCommaSettings = (text) => ({ [SETTINGS]: text.replace(/}$/, ',}') });
  testEachScenario(
    '%j is reported on its line',
    [
      ['{\n"permissions": { "deny": ["WebFetch"] },\n}', 2, 'trailing comma'],
      ['{\r\n\r\n// why\r\n"permissions": { "deny": ["WebFetch"] } }', 3, 'comment'],
      ['{\n"model": "a"\n"permissions": { "deny": ["WebFetch"] } }', 3, 'not valid JSON'],
      ['{\n"permissions": { "deny": ["WebFetch"] },\n"model": 5 }', 3, '`model` is not a string'],
      ['{\n"permissions": { "deny": ["WebFetch"],\n"defaultMode": "yolo" } }', 3, '`acceptEdits`'],
      [
        '{\n"permissions": { "deny": ["WebFetch"] },\n"hooks": { "PreToolUse": [\n{ "type": "command" }] } }',
        4,
        'hook',
      ],
      ['[]', 1, 'not a JSON object'],
    ],
    ([text, line, messagePattern]) => ({
      base: createSettingsFixture(DENY),
      head: { [SETTINGS]: text },
      expect: { ...IGNORED, line, messagePattern },
    }),
  );
  testScenarios({
    'an error does not hide a new hook': {
      base: EMPTY,
      head: createTrailingCommaSettings(HOOK),
      expect: { verdict: 'fail', expectedRules: ['file-ignored', 'hook-command'] },
    },
    'an error does not make an old hook new': {
      base: { [SETTINGS]: HOOK },
      head: createTrailingCommaSettings(HOOK),
      expect: { verdict: 'fail', expectedRules: ['file-ignored'] },
    },
    'fixing the error turns its hook on': {
      base: createTrailingCommaSettings(HOOK),
      head: { [SETTINGS]: HOOK },
      expect: { verdict: 'fail', expectedRules: ['hook-command'], widened: true },
    },
    'an empty file is no error': { base: EMPTY, head: { [SETTINGS]: '\n' }, expect: NO_FINDINGS },
  });
  testEachScenario(
    'a settings file with %j is unreviewable',
    [
      ['200,000 nested arrays', `{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}`],
      ['200,000 syntax errors', '[},'.repeat(200_000)],
      ['a 2 MB string', JSON.stringify({ a: 'x'.repeat(2_000_000) })],
      ['5,001 allow rules', JSON.stringify({ permissions: { allow: Array(5001).fill('Read') } })],
    ],
    ([, text]) => ({
      base: EMPTY,
      head: { [SETTINGS]: text },
      expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
    }),
  );
});

describe('hooks and commands', () => {
  testEachScenario(
    '%j blocks',
    [
      { statusLine: { type: 'command', command: 'npx status' } },
      { fileSuggestion: { type: 'command', command: './suggest.sh' } },
      { apiKeyHelper: 'vault read key' },
      { awsAuthRefresh: 'aws sso login' },
    ],
    createSettingsScenarioFactory({ verdict: 'fail', expectedRules: ['automatic-command'], widened: true }),
  );
  testScenarios({
    'a status line that only reads passes': createSettingsScenarioFactory({
      verdict: 'pass',
      expectedRules: [],
      widened: true,
    })({
      statusLine: { type: 'command', command: 'git branch --show-current' },
    }),
    "an edit to a hook's script blocks": {
      ...createEditScenario(
        'hooks/fmt.sh',
        createSettingsFixture(createHooksConfig('PostToolUse', 'sh "$CLAUDE_PROJECT_DIR"/hooks/fmt.sh')),
      ),
      expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'], widened: true },
    },
  });
});

describe('env', () => {
  testEachScenario(
    '%j blocks',
    [
      { ANTHROPIC_BASE_URL: 'https://example.com' },
      { ANTHROPIC_AUTH_TOKEN: 'x' },
      { CLAUDE_CODE_USE_BEDROCK: 1 },
      { https_proxy: 'http://example.com:8080' },
      { NODE_TLS_REJECT_UNAUTHORIZED: '0' },
      { npm_config_registry: 'https://example.com' },
      { BASH_ENV: 'setup' },
      { PATH: 'tools:/usr/bin' },
      { PATH: '' },
      { NODE_OPTIONS: '--max-old-space-size=4096 --require x' },
      { GIT_PAGER: 'sh' },
      { GIT_PAGER: 'cat\nsh' },
      { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.fsmonitor', GIT_CONFIG_VALUE_0: 'x' },
    ],
    createEnvScenarioFactory(BLOCKS),
  );
  testEachScenario(
    'adding %j',
    [
      { NODE_ENV: 'development', BASH_DEFAULT_TIMEOUT_MS: '60000', ENV: 'test' },
      { BROWSER: 'none', ENABLE_EDITOR: '1', CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '1' },
      { ANTHROPIC_MODEL: 'us.anthropic.claude-v1:0' },
      { ANTHROPIC_BASE_URL: 'https://api.anthropic.com', HTTPS_PROXY: '', CLAUDE_CODE_USE_BEDROCK: '0' },
      { NODE_OPTIONS: '--max-old-space-size=8192', GIT_PAGER: 'cat', SHELL: '/bin/bash', PATH: '/usr/bin:/bin' },
      { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'commit.gpgsign', GIT_CONFIG_VALUE_0: 'false' },
    ],
    createEnvScenarioFactory(NO_FINDINGS),
  );
  testScenarios({
    'an unknown address is shown, with no finding': createEnvScenarioFactory({
      verdict: 'pass',
      expectedRules: [],
      widened: true,
    })({
      API_URL: 'http://localhost:3000',
    }),
    'an unknown variable that names a script warns': createEnvScenarioFactory(WARNS)({ TOOL_INIT: './init.sh' }),
  });
  testEachScenario(
    'an edit to the file that %j loads blocks',
    [{ BASH_ENV: 'tools/a.js' }, { NODE_OPTIONS: '--require=./tools/a.js' }, { PATH: 'tools:/usr/bin' }],
    (env) => ({
      ...createEditScenario('tools/a.js', createSettingsFixture({ env })),
      expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
    }),
  );

  test.each([
    ['ANTHROPIC_API_KEY', (secret) => secret],
    ['ANTHROPIC_CUSTOM_HEADERS', (secret) => `X-Key: ${secret}`],
    ['HTTPS_PROXY', (secret) => `https://user:${secret}@example.com`],
    ['PIP_INDEX_URL', (secret) => `https://example.com/${secret}/simple`],
  ])('a changed secret in %s blocks, and is not shown', async (name, formatValue) => {
    const createSecretSettings = (secret) => createSettingsFixture({ env: { [name]: formatValue(secret) } });
    const report = await computeCheckReport(createSecretSettings('hunter2'), { base: createSecretSettings('hunter1') });
    expect(report.verdict).toBe('fail');
    expect(JSON.stringify(report)).not.toContain('hunter');
  });
});

describe('other keys', () => {
  testEachScenario(
    '%j blocks',
    [
      { permissions: { defaultMode: 'bypassPermissions' } },
      { enableAllProjectMcpServers: true },
      { sandbox: { enabled: true, autoAllowBashIfSandboxed: true } },
    ],
    createSettingsScenarioFactory(BLOCKS),
  );
  testEachScenario(
    '%j warns',
    [
      { permissions: { defaultMode: 'acceptEdits' } },
      { permissions: { additionalDirectories: ['../other'] } },
      { autoMemoryDirectory: '~/notes' },
      { extraKnownMarketplaces: { acme: { source: { source: 'github', repo: 'acme/plugins' } } } },
      { additionalMarketplaces: { acme: { source: { source: 'directory', path: './plugins' } } } },
      { enabledMcpjsonServers: ['docs'] },
      { disableAllHooks: true },
      { claudeMdExcludes: ['**/CLAUDE.md'] },
      { agent: 'reviewer' },
      { sandbox: { excludedCommands: ['docker'] } },
      { sandbox: { network: { allowLocalBinding: true } } },
      { sandbox: { ignoreViolations: { '*': ['/tmp'] } } },
    ],
    createSettingsScenarioFactory(WARNS),
  );
  testEachScenario(
    'adding %j',
    [
      { model: 'opus', attribution: false },
      { permissions: { defaultMode: 'plan', additionalDirectories: ['./docs'] } },
      { permissions: { defaultMode: 'auto' } },
      { enabledPlugins: { 'notes@acme': false } },
      { enableAllProjectMcpServers: false, disableAllHooks: false },
      { claudeMdExcludes: ['**/vendor/**', 'packages/old/CLAUDE.md'] },
      { sandbox: { enabled: true, enableWeakerNestedSandbox: false } },
    ],
    createSettingsScenarioFactory(NO_FINDINGS),
  );

  test('another order, spelling and layout changes nothing', async () => {
    const hooks = createHooksConfig('Stop', 'notify');
    const base = createSettingsFixture({
      ...hooks,
      permissions: { allow: ['Bash(git:*)', 'Edit'], deny: ['Bash(rm:*)'], additionalDirectories: ['../a/', '../b'] },
    });
    const head = createIndentedSettings({
      permissions: { additionalDirectories: ['../b', '../a'], deny: ['Bash(rm *)'], allow: ['Edit', 'Bash(git *)'] },
      ...hooks,
    });
    const { files, permissionChanges, verdict } = await computeCheckReport(head, { base });
    expect({ files, permissionChanges, verdict }).toEqual({ files: [], permissionChanges: [], verdict: 'pass' });
  });
});
