import { expect, test } from '@jest/globals';
import { HOSTS } from '../../../src/hosts/registry.ts';
import { computeCheckReport } from '../../support/engine.js';
import { COMMON_FILES, createFiles } from '../../support/host-changes.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createGroupedHook = (command, fields) => ({
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command, ...fields }] }] },
});
const createFlatHook = (fields) => ({ hooks: { sessionStart: [fields] } });
const createServer = (script, fields) => ({ docs: { command: 'sh', args: [script], ...fields } });

testEachScenario(
  'editing the script that runs from %j',
  [
    ['.codex/hooks.json', createGroupedHook('sh "$(git rev-parse --show-toplevel)/scripts/run.sh"')],
    [
      '.codex/hooks.json',
      createGroupedHook('true', { commandWindows: 'powershell -File scripts\\run.ps1' }),
      'scripts/run.ps1',
    ],
    ['.codex/config.toml', '[mcp_servers.a]\ncommand = "sh"\nargs = ["run.sh"]\ncwd = "scripts"'],
    ['.codex/environments/environment.toml', 'setup.script = "./scripts/run.sh"'],
    ['web/.codex/hooks.json', createGroupedHook('sh run.sh'), 'web/run.sh'],
    ['.codex-plugin/plugin.json', { hooks: createGroupedHook('sh ${PLUGIN_ROOT}/scripts/run.sh') }],
    ['.gemini/settings.json', createGroupedHook('$GEMINI_PROJECT_DIR/scripts/run.sh')],
    ['.gemini/settings.json', { tools: { discoveryCommand: 'sh scripts/run.sh' } }],
    ['.gemini/.env', 'BASH_ENV=scripts/run.sh'],
    ['a/gemini-extension.json', { mcpServers: createServer('${extensionPath}${/}run.sh') }, 'a/run.sh'],
    ['.github/hooks/a.json', createFlatHook({ bash: './run.sh', cwd: 'scripts' })],
    ['.github/hooks/a.json', createFlatHook({ powershell: './scripts/run.ps1' }), 'scripts/run.ps1'],
    ['.github/agents/a.agent.md', '---\nmcp-servers:\n  a: { command: sh, args: [scripts/run.sh] }\n---\n'],
    ['.github/lsp.json', { lspServers: createServer('scripts/run.sh') }],
    [
      '.github/workflows/copilot-setup-steps.yml',
      'jobs:\n  copilot-setup-steps:\n    steps:\n      - run: sh run.sh\n        working-directory: scripts\n',
    ],
    [
      '.github/workflows/copilot-setup-steps.yml',
      'jobs:\n  copilot-setup-steps:\n    steps:\n      - uses: ./.github/actions/a\n',
      '.github/actions/a/action.yml',
    ],
    ['.vscode/mcp.json', { servers: createServer('${workspaceFolder}/scripts/run.sh') }],
    ['.vscode/mcp.json', { servers: createServer('-c', { envFile: '${workspaceFolder}/a.env' }) }, 'a.env'],
    ['opencode.json', { mcp: { a: { type: 'local', command: ['sh', 'scripts/run.sh'] } } }],
    ['opencode.json', { mcp: { a: { type: 'local', command: ['npx', '{file:name.txt}'] } } }, 'name.txt'],
    ['.opencode/opencode.json', { plugin: ['./lib/a.ts'] }, '.opencode/lib/a.ts'],
    ['.opencode/plugins/a.ts', "import '../../lib/b.ts';", 'lib/b.ts'],
    ['.opencode/commands/a.md', '!`sh scripts/run.sh`'],
    ['.cursor/hooks.json', createFlatHook({ command: './scripts/run.sh' })],
    ['.cursor/mcp.json', { mcpServers: createServer('${workspaceFolder}/scripts/run.sh') }],
    ['.cursor/worktrees.json', { 'setup-worktree': 'setup.sh' }, '.cursor/setup.sh'],
    ['.cursor/environment.json', { build: { dockerfile: 'Dockerfile' } }, '.cursor/Dockerfile'],
  ],
  ([path, content, script = 'scripts/run.sh']) => ({
    base: { ...createFiles(path, content), [script]: '#!/bin/sh\nfirst\n' },
    head: { ...createFiles(path, content), [script]: '#!/bin/sh\nsecond\n' },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'], absentPattern: 'Claude' },
  }),
);

testEachScenario(
  '`permissions.deny` applies to %j',
  [
    ['.codex/rules/a.rules', 'prefix_rule(["gh", "pr"])'],
    ['.gemini/settings.json', { tools: { allowed: ['run_shell_command(gh pr)'] } }],
    ['.vscode/settings.json', { 'chat.tools.terminal.autoApprove': { '/^gh pr (view|merge)/': true } }],
    ['opencode.json', { permission: { bash: { '*': 'ask', 'gh pr *': 'allow' } } }],
    ['.cursor/cli.json', { permissions: { allow: ['Shell(gh:pr *)'] } }],
  ],
  ([path, content]) => ({
    head: { ...createFiles(path, content), '.github/skillvet.yml': 'permissions:\n  deny: ["Bash(gh pr merge *)"]' },
    expect: { verdict: 'fail', expectedRules: ['denied-grant', 'risky-grant'], absentPattern: 'disallowed-tools' },
  }),
);

const PLUGIN_HOOKS = createFiles('a/hooks/hooks.json', createGroupedHook('npm test'));
const listHosts = ({ permissionChanges }) => permissionChanges.map(({ path, host }) => [path, host]);

test.each([
  ['a/gemini-extension.json', 'gemini'],
  ['a/.codex-plugin/plugin.json', 'codex'],
  ['a/.cursor-plugin/plugin.json', 'cursor'],
  ['a/.github/plugin/plugin.json', 'copilot'],
])('the hooks beside %s belong to %s', async (manifest, host) => {
  const report = await computeCheckReport({ ...PLUGIN_HOOKS, [manifest]: '{ "name": "a" }' }, { base: COMMON_FILES });
  expect(listHosts(report)).toEqual([['a/hooks/hooks.json', host]]);
  expect(report.files.map((file) => file.host)).toEqual([host]);
});

test('a hook that two hosts read from one file is reported once', async () => {
  const manifests = { 'a/.claude-plugin/plugin.json': '{ "name": "a" }', 'a/gemini-extension.json': '{ "name": "a" }' };
  const report = await computeCheckReport({ ...PLUGIN_HOOKS, ...manifests }, { base: COMMON_FILES });
  expect(listHosts(report)).toEqual([['a/hooks/hooks.json', 'claude-code']]);
});

const REMOTE_PLUGIN = { name: 'a', source: { source: 'url', url: 'https://a.example/a.git' } };

testScenarios({
  'the hook file that a manifest names is reviewed': {
    head: {
      '.cursor-plugin/plugin.json': '{ "hooks": "./a.json" }',
      ...createFiles('a.json', createFlatHook({ command: 'npm test' })),
    },
    expect: { verdict: 'fail', expectedRules: ['hook-command'], messagePattern: '^In Cursor, ' },
  },
  "a plugin's server file needs no wrapper": {
    head: { 'a/.codex-plugin/plugin.json': '{}', ...createFiles('a/.mcp.json', createServer('a.sh')) },
    expect: { verdict: 'fail', expectedRules: ['server-command'], messagePattern: '^In Codex, ' },
  },
  'a remote plugin that is installed by default blocks': {
    base: createFiles('.agents/plugins/marketplace.json', { plugins: [REMOTE_PLUGIN] }),
    head: createFiles('.agents/plugins/marketplace.json', {
      plugins: [{ ...REMOTE_PLUGIN, policy: { installation: 'INSTALLED_BY_DEFAULT' } }],
    }),
    expect: { verdict: 'fail', expectedRules: ['dangerous-setting'] },
  },
  'a configuration file behind a symlink out of the repository blocks': {
    head: { '.codex/config.toml': { symlink: '../../config.toml' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'], messagePattern: 'Codex' },
  },
});

test.each(Object.values(HOSTS).filter(({ importReaders }) => importReaders))(
  '$name has a reader for each lazy spec',
  async (host) => {
    const parts = host.files.flatMap((spec) => ('format' in spec ? [] : spec.part));
    expect(Object.keys(await host.importReaders())).toEqual(expect.arrayContaining(parts));
    expect(new Set(parts).size).toBe(parts.length);
  },
);
