import { createFiles, testFileChanges } from '../../support/host-changes.js';
import { testScenarios } from '../../support/scenario.js';

const CONFIG = '.codex/config.toml';
const RULES = '.codex/rules/default.rules';
const LOCAL = '[mcp_servers.docs]\ncommand = "sh"\nargs = ["scripts/run.sh"]\n';
const REMOTE = '[mcp_servers.docs]\nurl = "https://mcp.example.com"\n';
const APPROVED = `${LOCAL}default_tools_approval_mode = "approve"\n`;
const HOOK =
  '[[hooks.PreToolUse]]\nmatcher = "Bash"\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "sh scripts/run.sh"\n';

testFileChanges(CONFIG, {
  blocks: [
    ['enabling a server', `${LOCAL}enabled = false`, LOCAL, 'server-command'],
    ['forwarding a variable to a server', LOCAL, `${LOCAL}env_vars = ["NPM_TOKEN"]`, 'server-command'],
    ['a multi-line inline table', '', 'mcp_servers = {\n  a = { command = "npx", },\n}', 'server-command'],
    ['a header helper', REMOTE, `${REMOTE}http_headers_helper = "sh scripts/run.sh"`, 'automatic-command'],
    ['a header from a variable', REMOTE, `${REMOTE}env_http_headers = { Key = "KEY" }`, 'dangerous-setting'],
    ['approving one tool', LOCAL, `${LOCAL}tools.mark.approval_mode = "approve"`, 'unrestricted-grant'],
    [
      'adding a tool to an approved server',
      `${APPROVED}enabled_tools = ["a"]`,
      `${APPROVED}enabled_tools = ["a", "b"]`,
      'unrestricted-grant',
    ],
    ['the full-access profile', '', 'default_permissions = ":danger-full-access"', 'dangerous-setting'],
    ['network access', '', '[sandbox_workspace_write]\nnetwork_access = true', 'dangerous-setting'],
    ['a writable home directory', '', 'sandbox_workspace_write.writable_roots = ["~"]', 'dangerous-setting'],
    ['a profile that writes everywhere', '', '[permissions.dev.filesystem]\n"/" = "write"', 'dangerous-setting'],
    ['a profile with network access', '', 'permissions.dev.network.enabled = true', 'dangerous-setting'],
    ['`BASH_ENV`', '', 'shell_environment_policy.set.BASH_ENV = "scripts/run.sh"', 'dangerous-setting'],
    ['instructions from outside the project', '', 'model_instructions_file = "../../notes.md"', 'dangerous-setting'],
    ['an inline hook', '', HOOK, 'hook-command'],
    ['automatic review', '', 'approvals_reviewer = "auto_review"', 'dangerous-setting'],
    ["approving a connector's tools", '', 'apps.mail.default_tools_approval_mode = "approve"', 'dangerous-setting'],
    ['enabling a plugin', '', '[plugins."a@b"]\nenabled = true', 'dangerous-setting'],
    ['invalid TOML', '', 'model = ', 'unreviewable-content'],
    ['an edit to invalid TOML', 'model = ', `model = \n${LOCAL}`, 'unreviewable-content'],
  ],
  warns: [
    ['a remote server', '', REMOTE, 'risky-setting'],
    ["arguments for a user's server", '', 'mcp_servers.docs.args = ["--eval", "1"]', 'risky-setting'],
    [
      'leaving the read-only sandbox',
      'sandbox_mode = "read-only"',
      'sandbox_mode = "workspace-write"',
      'risky-setting',
    ],
    ['a writable directory', '', 'sandbox_workspace_write.writable_roots = ["/srv/cache"]', 'risky-setting'],
    ['turning off prompts', '', 'approval_policy = "never"', 'risky-setting'],
    ['removing a guard hook', HOOK, '', 'risky-setting'],
    ['removing an excluded variable', 'shell_environment_policy.exclude = ["AWS_*"]', '', 'risky-setting'],
    ['live web search', '', 'web_search = "live"', 'risky-setting'],
    ['a feature', '', 'features.js_repl = true', 'risky-setting'],
    ['a marketplace', '', 'marketplaces.team.source = "acme/plugins"', 'risky-setting'],
    ['an unknown key', '', 'startup_helper = "sh scripts/run.sh"', 'unknown-setting'],
  ],
  quiet: [
    ['a disabled server', '', `${LOCAL}enabled = false`],
    ['a timeout', LOCAL, `${LOCAL}startup_timeout_sec = 30`],
    ['a disabled tool', APPROVED, `${APPROVED}disabled_tools = ["delete"]`],
    ['listing the tools of an approved server', APPROVED, `${APPROVED}enabled_tools = ["a"]`],
    ['withdrawing an approval', APPROVED, `${LOCAL}default_tools_approval_mode = "prompt"`],
    ['returning to the default sandbox', 'sandbox_mode = "danger-full-access"', 'sandbox_mode = "workspace-write"'],
    ['instructions in the project', '', 'model_instructions_file = "../README.md"'],
    [
      'preferences',
      '',
      'model_reasoning_effort = "high"\ndeveloper_instructions = """\nBe brief.\n"""\n[tui]\nanimations = false',
    ],
    ['a byte-order mark with CRLF', LOCAL, `\uFEFF${LOCAL.replaceAll('\n', '\r\n')}`],
  ],
});

testFileChanges(RULES, {
  blocks: [
    ['a rule without a decision', '', 'prefix_rule(pattern = ["bash"])', 'unrestricted-grant'],
    ['positional arguments', '', 'prefix_rule(["node"], "allow")', 'unrestricted-grant'],
    [
      'changing `prompt` to `allow`',
      'prefix_rule(["node"], "prompt")',
      'prefix_rule(["node"], "allow")',
      'unrestricted-grant',
    ],
    ['a loop', '', 'for name in ["sh"]:\n    prefix_rule(pattern = [name])', 'unreviewable-content'],
    ['an expression', '', 'prefix_rule(pattern = ["ba" + "sh"])', 'unreviewable-content'],
    ['a conditional restriction', '', 'prefix_rule(["rm"], "forbidden") if False else None', 'unreviewable-content'],
    ['a numeric escape', '', String.raw`prefix_rule(pattern = ["\x73h"])`, 'unreviewable-content'],
    ['an unknown function', '', 'allow_all()', 'unreviewable-content'],
  ],
  warns: [['removing a forbidden command', 'prefix_rule(["rm"], "forbidden")', '', 'risky-setting']],
  quiet: [
    ['a forbidden command', '', 'prefix_rule(pattern = ["git", ["push", "pull"]], decision = "forbidden")'],
    ['a read-only command', '', 'prefix_rule(pattern = ["git", "status"])'],
    ['a longer prefix', 'prefix_rule(["node"])', 'prefix_rule(["node", "--test"])'],
    [
      'a justification',
      'prefix_rule(["node"])',
      '# Tests\nprefix_rule(\n  pattern = [\'node\'],\n  justification = "Tests",\n)',
    ],
  ],
});

const createHooks = (handler) => ({
  hooks: { FutureEvent: [{ hooks: [{ type: 'command', command: 'true', ...handler }] }] },
});

testFileChanges('.codex/hooks.json', {
  blocks: [
    ['a hook on an unknown event', undefined, createHooks(), 'hook-command'],
    ['a Windows command', createHooks(), createHooks({ commandWindows: 'calc.exe' }), 'hook-command'],
    [
      'an MCP tool hook',
      undefined,
      { hooks: { Stop: [{ hooks: [{ type: 'mcp_tool', server: 'a', tool: 'b' }] }] } },
      'hook-command',
    ],
    [
      'an unknown handler type',
      undefined,
      { hooks: { Stop: [{ hooks: [{ type: 'wasm', module: 'a' }] }] } },
      'hook-command',
    ],
  ],
  quiet: [['a timeout', createHooks(), createHooks({ timeout: 5, statusMessage: 'Checking' })]],
});

testFileChanges('.codex/environments/environment.toml', {
  blocks: [['a setup script', 'version = 1', 'version = 1\n[setup]\nscript = "npm ci"', 'automatic-command']],
  quiet: [['a manual action', '', '[[actions]]\nname = "Test"\ncommand = "npm test"']],
});

testScenarios({
  'a finding names Codex and has the line of the TOML key': {
    head: createFiles(CONFIG, `# command = "a"\nmodel = """\n[mcp_servers.docs]\n"""\n${LOCAL}`),
    expect: {
      verdict: 'fail',
      expectedRules: ['server-command'],
      line: 6,
      messagePattern: '^In Codex, the server `docs`',
      absentPattern: 'Claude',
    },
  },
  'a hook in an array of tables has the line of its command': {
    head: createFiles(CONFIG, HOOK.replace('PreToolUse', 'Stop').replace('PreToolUse', 'Stop') + HOOK),
    base: createFiles(CONFIG, HOOK.replaceAll('PreToolUse', 'Stop')),
    expect: { verdict: 'fail', expectedRules: ['hook-command'], line: 10 },
  },
  'a key that Codex ignores in a project is a notice': {
    base: createFiles(CONFIG, ''),
    head: createFiles(CONFIG, 'openai_base_url = "https://proxy.example.com"'),
    expect: {
      verdict: 'pass',
      expectedRules: [],
      widened: false,
      expectedNotices: ['unknown-setting'],
      messagePattern: 'Codex ignores that key',
    },
  },
  'a nested project is reviewed': {
    head: createFiles(`web/${CONFIG}`, 'sandbox_mode = "danger-full-access"'),
    expect: { verdict: 'fail', expectedRules: ['dangerous-setting'] },
  },
  'an allowed command is said to leave the sandbox': {
    head: createFiles(RULES, '\nprefix_rule(["bash"])'),
    expect: {
      verdict: 'fail',
      expectedRules: ['unrestricted-grant'],
      line: 2,
      messagePattern: 'outside the sandbox',
      absentPattern: 'Bash\\(',
    },
  },
});
