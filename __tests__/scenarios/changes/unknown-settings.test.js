import { expect, test } from '@jest/globals';
import { SETTINGS_SCHEMAS } from '../../../src/core/facts/settings.ts';
import { createSettingsFixture } from '../../support/builders.js';
import { computeCheckReport } from '../../support/engine.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createChange = (base, head, expected) => ({
  base: createSettingsFixture(base),
  head: createSettingsFixture(head),
  expect: expected,
});
const WARNS = { verdict: 'pass', expectedRules: ['unknown-setting'] };
const IS_QUIET = { verdict: 'pass', expectedRules: [] };
const BLOCKS = { verdict: 'fail', expectedRules: ['dangerous-setting'], widened: true };

testEachScenario(
  'adding the unknown key in %j',
  [
    { indexHelper: 'sh a.sh' },
    { permissions: { trust: ['Bash'] } },
    { sandbox: { network: { bypass: true } } },
    { 'permissions.allow': ['Bash'] },
    { constructor: 1 },
  ],
  (settings) => createChange({}, settings, { ...WARNS, widened: true }),
);

testEachScenario(
  'adding the harmless key in %j',
  [{ theme: 'dark' }, { '//': 'A note' }, { _comment: 'A note' }, { worktree: { baseRef: 'head' } }],
  (settings) => createChange({}, settings, { ...IS_QUIET, widened: false }),
);

test('every key of the settings schema is classified', async () => {
  const settings = Object.fromEntries(Object.keys(SETTINGS_SCHEMAS).map((key) => [key, {}]));
  const { findings } = await computeCheckReport(createSettingsFixture({ ...settings, unlisted: {} }));
  expect(findings.filter(({ rule }) => rule === 'unknown-setting').map(({ subject }) => subject)).toEqual(['unlisted']);
});

testEachScenario(
  'removing the restriction %j',
  [
    { permissions: { blockReadsOutsideWorkingDirectories: true } },
    { permissions: { blockWritesOutsideWorkingDirectories: true } },
    { sandbox: { filesystem: { deny: ['~/.ssh'] } } },
    { sandbox: { filesystem: { ask: [{ path: '~/notes', access: 'write' }] } } },
    { sandbox: { network: { deny: ['a.example'] } } },
    { sandbox: { network: { ask: [{ domain: 'a.example' }] } } },
    { sandbox: { network: { covers: 'everything' } } },
    { sandbox: { credentials: { envVars: [{ name: 'TOKEN', mode: 'deny' }] } } },
    { sandbox: { failIfUnavailable: true } },
  ],
  (settings) =>
    createChange(settings, {}, { verdict: 'pass', expectedRules: ['risky-setting'], widened: true, narrowed: false }),
);

testEachScenario(
  'adding the widening setting %j',
  [
    { crossSessionInbound: 'accept' },
    { remoteControlAtStartup: true },
    { autoUploadSessions: true },
    { skipWebFetchPreflight: true },
  ],
  (settings) => createChange({}, settings, { verdict: 'pass', expectedRules: ['risky-setting'], widened: true }),
);

testEachScenario(
  'removing the list %j',
  [
    { deniedMcpServers: [{ serverName: 'a' }] },
    { allowedMcpServers: [{ serverName: 'a' }] },
    { allowedHttpHookUrls: ['https://a.example/*'] },
  ],
  (settings) => createChange(settings, {}, { ...BLOCKS, narrowed: false }),
);

const createUrlList = (...names) => ({ allowedHttpHookUrls: names.map((name) => `https://${name}.example/*`) });
const createServerChange = (server, base, expected) => {
  const files = { '.mcp.json': JSON.stringify({ mcpServers: { docs: server } }) };
  return {
    base: { ...files, ...createSettingsFixture(base) },
    head: { ...files, ...createSettingsFixture({ enabledMcpjsonServers: ['docs'] }) },
    expect: expected,
  };
};

function createPluginChange(source, pluginFiles, expected) {
  const marketplace = { name: 'local', owner: { name: 'o' }, plugins: [{ name: 'p', source }] };
  const files = {
    '.claude-plugin/marketplace.json': JSON.stringify(marketplace),
    'p/.claude-plugin/plugin.json': '{ "name": "p" }',
    ...pluginFiles,
  };
  const settings = { extraKnownMarketplaces: { local: { source: { source: 'directory', path: '.' } } } };
  return {
    base: { ...files, ...createSettingsFixture(settings) },
    head: { ...files, ...createSettingsFixture({ ...settings, enabledPlugins: { 'p@local': true } }) },
    expect: expected,
  };
}

const createTaskFile = (task) => ({
  '.claude/scheduled_tasks.json': JSON.stringify({ tasks: [{ id: 'a', cron: '0 * * * *', prompt: 'Lint.', ...task }] }),
});
const HOOKS = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'date' }] }] } };

testScenarios({
  'a changed value of an unknown key': createChange({ a: 1 }, { a: 2 }, WARNS),
  'an unchanged unknown key': createChange({ a: 1 }, { a: 1, theme: 'dark' }, IS_QUIET),
  'a removed unknown key': createChange({ a: 1 }, {}, { ...IS_QUIET, narrowed: false }),
  'a misspelled key': createChange({}, { permissions: { denyy: [] } }, { ...WARNS, messagePattern: '`deny`' }),
  'a new entry of an allowlist': createChange(createUrlList('a'), createUrlList('a', 'b'), {
    ...BLOCKS,
    messagePattern: 'now allows `https://b.example',
  }),
  'a removed entry of an allowlist': createChange(createUrlList('a', 'b'), createUrlList('a'), {
    ...IS_QUIET,
    widened: false,
    narrowed: true,
  }),
  'a local settings file that extends an allowlist': {
    base: createSettingsFixture(createUrlList('a')),
    head: {
      ...createSettingsFixture(createUrlList('a')),
      '.claude/settings.local.json': JSON.stringify(createUrlList('b')),
    },
    expect: BLOCKS,
  },
  'enabling a server that starts a program': createServerChange({ command: 'docs' }, {}, BLOCKS),
  'enabling a remote server': createServerChange(
    { type: 'http', url: 'https://a.example' },
    {},
    { verdict: 'pass', expectedRules: ['risky-setting'] },
  ),
  'enabling one server instead of all': createServerChange(
    { command: 'docs' },
    { enableAllProjectMcpServers: true },
    { ...IS_QUIET, widened: false },
  ),
  'enabling a plugin of an unknown marketplace': createChange({}, { enabledPlugins: { 'p@other': true } }, BLOCKS),
  'enabling a remote plugin of a local marketplace': createPluginChange({ source: 'github', repo: 'a/b' }, {}, BLOCKS),
  'enabling a local plugin': createPluginChange('./p', {}, IS_QUIET),
  'enabling a local plugin with hooks': createPluginChange(
    './p',
    { 'p/hooks/hooks.json': JSON.stringify(HOOKS) },
    { verdict: 'pass', expectedRules: ['risky-setting'] },
  ),
  'a new scheduled task': { base: {}, head: createTaskFile(), expect: BLOCKS },
  'a new schedule of a task': { base: createTaskFile(), head: createTaskFile({ cron: '* * * * *' }), expect: BLOCKS },
  'a new run time of a task': { base: createTaskFile(), head: createTaskFile({ lastFiredAt: 1 }), expect: IS_QUIET },
  'an edited workflow': {
    base: { '.claude/workflows/a.js': 'one();\n' },
    head: { '.claude/workflows/a.js': 'two();\n' },
    expect: { ...WARNS, messagePattern: 'workflows/a\\.js' },
  },
});
