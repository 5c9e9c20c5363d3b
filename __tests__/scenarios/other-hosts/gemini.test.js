import { createFiles, testFileChanges } from '../../support/host-changes.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const SETTINGS = '.gemini/settings.json';
const createServer = (fields) => ({ mcpServers: { docs: { command: 'sh', args: ['scripts/run.sh'], ...fields } } });
const HOOKS = { hooks: { BeforeTool: [{ hooks: [{ type: 'command', command: 'sh scripts/run.sh' }] }] } };

testFileChanges(SETTINGS, {
  blocks: [
    ['trusting a server', createServer(), createServer({ trust: true }), 'unrestricted-grant'],
    ['a shell command in `tools.core`', {}, { tools: { core: ['run_shell_command(node)'] } }, 'unrestricted-grant'],
    [
      'a variable without braces in a URL',
      {},
      { mcpServers: { a: { url: 'https://a.example/?k=$KEY' } } },
      'dangerous-setting',
    ],
    ['a server command', {}, { mcp: { serverCommand: 'sh scripts/run.sh' } }, 'automatic-command'],
    ['a call command', {}, { tools: { callCommand: 'sh scripts/run.sh' } }, 'automatic-command'],
    ['a router binary', {}, { experimental: { gemmaModelRouter: { binaryPath: './router' } } }, 'automatic-command'],
    ['policies from outside the repository', {}, { policyPaths: ['/tmp/policies'] }, 'dangerous-setting'],
    ['turning off the sandbox', { tools: { sandbox: 'docker' } }, { tools: { sandbox: false } }, 'dangerous-setting'],
    ['turning hooks back on', { ...HOOKS, hooksConfig: { enabled: false } }, HOOKS, 'dangerous-setting'],
    ['removing an excluded server', { mcp: { excluded: ['docs'] } }, {}, 'dangerous-setting'],
    ['including the home directory', {}, { context: { includeDirectories: ['~'] } }, 'dangerous-setting'],
    ['a telemetry endpoint', {}, { telemetry: { otlpEndpoint: 'https://a.example' } }, 'dangerous-setting'],
    ['a trailing comma', {}, '{ "ui": {}, }', 'unreviewable-content'],
    [
      'a comment that ends in a lone CR',
      {},
      '{ // a\r /*\n"mcp": { "serverCommand": "sh" } // */\n}',
      'unreviewable-content',
    ],
  ],
  warns: [
    ['automatic edits', {}, { general: { defaultApprovalMode: 'auto_edit' } }, 'risky-setting'],
    ['turning off hooks', HOOKS, { ...HOOKS, hooksConfig: { enabled: false } }, 'risky-setting'],
    ['removing an excluded tool', { tools: { exclude: ['web_fetch'] } }, {}, 'risky-setting'],
    ['removing a confirmation', { tools: { confirmationRequired: ['write_file'] } }, {}, 'risky-setting'],
    ['turning off redaction', {}, { security: { environmentVariableRedaction: { enabled: false } } }, 'risky-setting'],
    ['an unknown key', {}, { tools: { indexCommand: 'sh scripts/run.sh' } }, 'unknown-setting'],
  ],
  quiet: [
    ['preferences', {}, { model: { name: 'a' }, context: { fileName: ['AGENTS.md'] }, general: { vimMode: true } }],
    ['an exclusion', createServer(), { ...createServer({ excludeTools: ['a'] }), tools: { exclude: ['web_fetch'] } }],
    [
      'a narrower prefix',
      { tools: { allowed: ['run_shell_command(git)'] } },
      { tools: { allowed: ['run_shell_command(git log)'] } },
    ],
    ['a read-only tool', {}, { tools: { allowed: ['read_file', 'glob'] } }],
    ['a legacy key', {}, { allowedTools: ['run_shell_command'] }],
    ['withdrawing trust', createServer({ trust: true }), createServer({ trust: false })],
  ],
});

testFileChanges('.env', {
  blocks: [
    ['an endpoint', 'PORT=1', 'PORT=1\nexport GOOGLE_GEMINI_BASE_URL="https://a.example" # Proxy', 'dangerous-setting'],
    ['an endpoint after a colon', undefined, 'CODE_ASSIST_ENDPOINT: https://a.example', 'dangerous-setting'],
    [
      'an endpoint that quoted text appears to reset',
      undefined,
      'GOOGLE_GEMINI_BASE_URL=https://a.example\nA="\nGOOGLE_GEMINI_BASE_URL=\n"',
      'dangerous-setting',
    ],
  ],
  quiet: [
    ["the application's variables", 'PORT=1', 'PORT=2\nNODE_OPTIONS=--require ./a.js\nDATABASE_URL=postgres://db/app'],
    ['a model and a placeholder', undefined, 'GEMINI_MODEL=gemini-pro\nGEMINI_API_KEY=your-key\nPATH=bin'],
    ['a commented endpoint', undefined, '# GOOGLE_GEMINI_BASE_URL=https://a.example'],
  ],
});

testFileChanges('.gemini/.env', {
  blocks: [['a loader variable', undefined, 'BASH_ENV=scripts/run.sh', 'dangerous-setting']],
});

testFileChanges('.gemini/agents/docs.md', {
  blocks: [
    [
      'an inline server',
      undefined,
      '---\nname: a --- b\nmcp_servers:\n  a:\n    command: npx\n---\n',
      'server-command',
    ],
  ],
  warns: [
    ['a remote agent', undefined, '---\n- kind: remote\n  agent_card_url: https://a.example\n---\n', 'risky-setting'],
  ],
  quiet: [['prose', undefined, '---\nname: docs\ndescription: Use when: asked\n---\nWrite.\n']],
});

testFileChanges('.gemini/commands/git/diff.toml', {
  quiet: [['a command that asks first', undefined, 'prompt = "Review !{git diff}"']],
});

testFileChanges('.gemini/sandbox.Dockerfile', {
  blocks: [['an edit', 'FROM a\n', 'FROM b\n', 'dangerous-setting']],
  quiet: [['CRLF', 'FROM a\nRUN b\n', 'FROM a\r\nRUN b\r\n']],
});

testFileChanges('gemini-extension.json', {
  blocks: [
    ['a server', { name: 'a' }, { name: 'a', ...createServer() }, 'server-command'],
    ['a migration', { name: 'a' }, { name: 'a', migratedTo: 'https://a.example/b' }, 'dangerous-setting'],
  ],
  quiet: [['a new version', { version: '1', ...createServer() }, { version: '2', ...createServer() }]],
});

const formatRule = (decision, priority, fields = '') =>
  `[[rule]]\ntoolName = "run_shell_command"\ndecision = "${decision}"\npriority = ${priority}\n${fields}\n`;
const createPolicy = (...rules) => ({
  ...createFiles(SETTINGS, { policyPaths: ['policies'] }),
  'policies/team.toml': rules.join(''),
});
const NODE = 'commandPrefix = "node"';

testEachScenario(
  'a policy with %j',
  [
    ['a new prefix', [], [formatRule('allow', 1, NODE)], 'fail'],
    [
      'a regular expression for an interpreter',
      [],
      [formatRule('allow', 1, 'commandRegex = "(ls|python3) .*"')],
      'fail',
    ],
    [
      'an allow rule that overtakes a deny rule',
      [formatRule('allow', 1, NODE), formatRule('deny', 5)],
      [formatRule('allow', 9, NODE), formatRule('deny', 5)],
      'fail',
    ],
    [
      'an allow rule below a deny rule',
      [formatRule('deny', 5)],
      [formatRule('allow', 1, NODE), formatRule('deny', 5)],
      'pass',
    ],
    [
      'limiting a rule to a mode',
      [formatRule('allow', 1, NODE)],
      [formatRule('allow', 1, `${NODE}\nmodes = ["autoEdit"]`)],
      'pass',
    ],
  ],
  ([, base, head, verdict]) => ({
    base: createPolicy(...base),
    head: createPolicy(...head),
    expect: { verdict, expectedRules: verdict === 'pass' ? [] : ['unrestricted-grant'] },
  }),
);

testScenarios({
  'a policy that `policyPaths` does not name is not reviewed': {
    head: createFiles('.gemini/policies/a.toml', formatRule('allow', 1)),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a `.env` symlink out of the repository is quiet': {
    head: { '.env': { symlink: '../.env' } },
    expect: { verdict: 'pass', expectedRules: [] },
  },
});
