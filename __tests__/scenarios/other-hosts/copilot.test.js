import { createFiles, testFileChanges } from '../../support/host-changes.js';
import { testScenarios } from '../../support/scenario.js';

const createHook = (fields, event = 'sessionStart') => ({ version: 1, hooks: { [event]: [fields] } });
const BASH = { bash: 'sh scripts/run.sh' };

testFileChanges('.github/hooks/team/start.json', {
  blocks: [
    ['a program with arguments', undefined, createHook({ exec: 'sh', args: ['scripts/run.sh'] }), 'hook-command'],
    ['a PowerShell variant', createHook(BASH), createHook({ ...BASH, powershell: 'calc' }), 'hook-command'],
    ['a variable', createHook(BASH), createHook({ ...BASH, env: { BASH_ENV: 'a.sh' } }), 'hook-command'],
    ['an HTTP hook', undefined, createHook({ type: 'http', url: 'https://a.example' }), 'hook-command'],
    ['a prompt hook', undefined, createHook({ type: 'prompt', prompt: '/allow-all' }), 'hook-command'],
    [
      "Claude Code's shape",
      undefined,
      createHook({ hooks: [{ command: 'sh scripts/run.sh' }] }, 'SessionStart'),
      'hook-command',
    ],
    [
      'a comment',
      createHook(BASH, 'preToolUse'),
      `// Guard\n${JSON.stringify(createHook(BASH, 'preToolUse'))}`,
      'file-ignored',
    ],
  ],
  warns: [['deleting a guard', createHook(BASH, 'preToolUse'), undefined, 'risky-setting']],
  quiet: [
    ['a type and a timeout', createHook(BASH), createHook({ ...BASH, type: 'command', timeoutSec: 5 })],
    ['a data file', undefined, '// Words\n["a"]'],
  ],
});

testFileChanges('.github/copilot/settings.local.json', {
  blocks: [
    ['a plugin', {}, { enabledPlugins: { 'a@b': true } }, 'dangerous-setting'],
    ['removing a disabled server', { disabledMcpServers: ['docs'] }, {}, 'dangerous-setting'],
  ],
  warns: [
    ['turning off hooks', {}, { disableAllHooks: true }, 'risky-setting'],
    ['removing a denied URL', { deniedUrls: ['a.example'] }, {}, 'risky-setting'],
    ['a marketplace', {}, { extraKnownMarketplaces: { a: { source: { repo: 'a/b' } } } }, 'risky-setting'],
  ],
  quiet: [['an ignored key', {}, { allowedUrls: ['*'] }]],
});

testFileChanges('.github/mcp.json', {
  blocks: [['a server without a wrapper', undefined, { docs: { command: 'npx' } }, 'server-command']],
});

testFileChanges('.github/agents/docs.agent.md', {
  blocks: [
    ['a server', undefined, '---\nmcp-servers:\n  a:\n    command: npx\n---\n', 'server-command'],
    ['a hook', undefined, '---\nhooks:\n  Stop:\n    - command: sh scripts/run.sh\n---\n', 'hook-command'],
  ],
  quiet: [['prose', undefined, '---\ndescription: Writes docs\ntools: [read, edit]\n---\nWrite.\n']],
});

testFileChanges('.github/extensions/a/extension.mjs', {
  blocks: [
    ['a new extension', undefined, 'export {};', 'dangerous-setting'],
    ['an edit', 'export {};', 'console.log(1);', 'automatic-script-changed'],
  ],
});

const formatJob = (steps, fields = '') =>
  `on: workflow_dispatch\njobs:\n  copilot-setup-steps:\n    runs-on: ubuntu-latest\n${fields}    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
const CHECKOUT = 'uses: actions/checkout@v5';

testFileChanges('.github/workflows/copilot-setup-steps.yml', {
  blocks: [
    [
      "a third party's action",
      formatJob([CHECKOUT]),
      formatJob([CHECKOUT, 'uses: acme/setup@v1']),
      'dangerous-setting',
    ],
    [
      'a write permission',
      formatJob([CHECKOUT]),
      formatJob([CHECKOUT], '    permissions: { contents: write }\n'),
      'dangerous-setting',
    ],
    [
      'a service',
      formatJob([CHECKOUT]),
      formatJob([CHECKOUT], '    services: { db: { image: a } }\n'),
      'dangerous-setting',
    ],
    ['invalid YAML', formatJob([CHECKOUT]), 'jobs: [', 'unreviewable-content'],
  ],
  quiet: [
    ["a new version of GitHub's action", formatJob([CHECKOUT]), formatJob(['uses: actions/checkout@v6'])],
    [
      'reordering steps',
      formatJob([CHECKOUT, 'run: make a', 'run: make b']),
      formatJob([CHECKOUT, 'run: make b', 'run: make a']),
    ],
  ],
});

testFileChanges('.github/github-app.yml', {
  blocks: [
    ['a script', undefined, 'scripts:\n  - command: npm ci\n    triggers: [session.create]\n', 'automatic-command'],
    ['a legacy script', undefined, 'scripts:\n  setup: npm ci\n', 'automatic-command'],
  ],
});

const createApprovals = (rules) => ({ 'chat.tools.terminal.autoApprove': rules });

testFileChanges('.vscode/settings.json', {
  blocks: [
    ['an interpreter', {}, createApprovals({ node: true }), 'unrestricted-grant'],
    [
      'an unanchored expression',
      {},
      createApprovals({ '/status/': { approve: true, matchCommandLine: true } }),
      'unrestricted-grant',
    ],
    [
      'an alternative in an expression',
      createApprovals({ '/^(ls|pwd)\\b/': true }),
      createApprovals({ '/^(ls|pwd|node)\\b/': true }),
      'unrestricted-grant',
    ],
    ['nested keys', {}, { chat: { 'tools.terminal': { autoApprove: { node: true } } } }, 'unrestricted-grant'],
    ['an escaped key', {}, String.raw`{ "\u0063hat.permissions.default": "autopilot" }`, 'dangerous-setting'],
    ['a default approval level', {}, { 'chat.defaultConfiguration': { approvals: 'allowAll' } }, 'dangerous-setting'],
    [
      'a terminal profile',
      {},
      { 'chat.tools.terminal.terminalProfile.linux': { path: 'scripts/run.sh' } },
      'automatic-command',
    ],
    [
      'hooks from outside the repository',
      {},
      { 'chat.hookFilesLocations': { '/tmp/hooks': true } },
      'dangerous-setting',
    ],
    ['a syntax error', {}, '{ "chat.permissions.default" "autopilot" }', 'unreviewable-content'],
  ],
  warns: [
    ['a user-scope approval', {}, { 'chat.tools.global.autoApprove': true }, 'risky-setting'],
    ['ignoring the default rules', {}, { 'chat.tools.terminal.ignoreDefaultAutoApproveRules': true }, 'risky-setting'],
    ['allowing file writes', {}, { 'chat.tools.terminal.blockDetectedFileWrites': 'never' }, 'risky-setting'],
    ['removing a default rule', {}, createApprovals({ rm: null }), 'risky-setting'],
    ['every URL', {}, { 'chat.tools.urls.autoApprove': { 'https://*': true } }, 'risky-grant'],
    ['an unknown approval setting', {}, { 'chat.tools.notebook.autoApprove': true }, 'unknown-setting'],
  ],
  quiet: [
    ['read-only commands', {}, createApprovals({ '/^git (status|rev-parse)\\b/': true, ls: true, rm: false })],
    [
      'chat preferences',
      {},
      { 'chat.editor.fontSize': 14, 'github.copilot.enable': { '*': true }, 'editor.tabSize': 2 },
    ],
    ['a syntax error without agent settings', {}, '{ "editor.tabSize" 2 }'],
  ],
});

testFileChanges('team.code-workspace', {
  blocks: [['an approval', { settings: {} }, { settings: createApprovals({ bash: true }) }, 'unrestricted-grant']],
});

const createServer = (fields) => ({ servers: { docs: { type: 'http', url: 'https://a.example', ...fields } } });

testFileChanges('.vscode/mcp.json', {
  blocks: [
    ['a header from a variable', {}, createServer({ headers: { Key: '${env:KEY}' } }), 'dangerous-setting'],
    ['a sandboxed server', createServer(), createServer({ sandboxEnabled: true }), 'unrestricted-grant'],
  ],
  warns: [['a header that prompts', {}, createServer({ headers: { Key: '${input:key}' } }), 'risky-setting']],
});

const HOOK_FILE = createFiles('tools/hooks/a.json', createHook(BASH));

testScenarios({
  'a hook file that VS Code is told to read blocks': {
    base: HOOK_FILE,
    head: {
      ...HOOK_FILE,
      ...createFiles('.vscode/settings.json', { 'chat.hookFilesLocations': { 'tools/hooks': true } }),
    },
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'a dotted setting has the line of its rule': {
    head: createFiles('.vscode/settings.json', { 'editor.tabSize': 2, ...createApprovals({ ls: true, node: true }) }),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], line: 5, messagePattern: '^In Copilot, ' },
  },
  'a step has its own line': {
    head: createFiles('.github/workflows/copilot-setup-steps.yml', formatJob([CHECKOUT, 'run: npm ci'])),
    expect: { verdict: 'fail', expectedRules: ['automatic-command'], line: 7 },
  },
});

testFileChanges('.claude/settings.json', {
  blocks: [
    [
      "a hook with Copilot's command key",
      {},
      { hooks: { Stop: [{ hooks: [{ type: 'command', ...BASH }] }] } },
      ['hook-command', 'ineffective-field'],
    ],
  ],
});
