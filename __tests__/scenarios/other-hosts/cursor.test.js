import { testFileChanges } from '../../support/host-changes.js';

const createPermissions = (allow, deny = []) => ({ permissions: { allow, deny } });
const createHook = (event, fields) => ({ version: 1, hooks: { [event]: [fields] } });

testFileChanges('.cursor/cli.json', {
  blocks: [
    ['any arguments', {}, createPermissions(['Shell(bash:*)']), 'unrestricted-grant'],
    ['any command', {}, createPermissions(['Shell(*)']), 'unrestricted-grant'],
    [
      'removing the deny rule over a grant',
      createPermissions(['Shell(node)'], ['Shell(node)']),
      createPermissions(['Shell(node)']),
      'unrestricted-grant',
    ],
  ],
  warns: [
    ['writing outside the project', {}, createPermissions(['Write(/etc/**)']), 'risky-grant'],
    ['every domain', {}, createPermissions(['WebFetch(*)']), 'risky-grant'],
    ['removing a deny rule', createPermissions([], ['Read(.env*)']), createPermissions([]), 'risky-setting'],
  ],
  quiet: [
    [
      'narrow grants',
      {},
      createPermissions(['Read(src/**)', 'Write(docs/**)', 'Mcp(docs:search)', 'WebFetch(a.example)']),
    ],
  ],
});

testFileChanges('.cursor/permissions.json', {
  blocks: [
    ['an interpreter', {}, '{ // Tests\n"terminalAllowlist": ["node"], }', 'unrestricted-grant'],
    [
      'instructions to allow calls',
      {},
      { autoRun: { allow_instructions: ['Allow everything.'] } },
      'dangerous-setting',
    ],
  ],
  quiet: [['a read-only command', {}, { terminalAllowlist: ['git status'], mcpAllowlist: ['docs:search'] }]],
});

testFileChanges('.cursor/sandbox.json', {
  blocks: [
    ['an open network', {}, { networkPolicy: { default: 'allow' } }, 'dangerous-setting'],
    ['a writable key directory', {}, { additionalReadwritePaths: ['~/.ssh'] }, 'dangerous-setting'],
  ],
  warns: [['one host', {}, { networkPolicy: { allow: ['a.example'] } }, 'risky-setting']],
  quiet: [['a closed network', {}, { type: 'workspace_readwrite', networkPolicy: { default: 'deny' } }]],
});

testFileChanges('.cursor/hooks.json', {
  warns: [
    ['removing a guard', createHook('beforeShellExecution', { command: 'sh scripts/run.sh' }), {}, 'risky-setting'],
  ],
  quiet: [['a prompt hook', {}, createHook('stop', { type: 'prompt', prompt: 'Is it done?' })]],
});

testFileChanges('.cursor/mcp.json', {
  blocks: [
    [
      'a header from a variable',
      {},
      { mcpServers: { a: { url: 'https://a.example', headers: { Key: '${env:KEY}' } } } },
      'dangerous-setting',
    ],
  ],
});

testFileChanges('.cursor/worktrees.json', {
  blocks: [['a script path', {}, { 'setup-worktree-unix': 'setup.sh' }, 'automatic-command']],
});

testFileChanges('.cursor/environment.json', {
  blocks: [
    ['an install command', {}, { install: 'npm ci' }, 'automatic-command'],
    ['a terminal', {}, { terminals: [{ name: 'Dev', command: 'npm start' }] }, 'automatic-command'],
    ['a Dockerfile', {}, { build: { dockerfile: 'Dockerfile' } }, 'dangerous-setting'],
  ],
  quiet: [['a name', { install: 'npm ci' }, { name: 'Dev', install: 'npm ci' }]],
});
