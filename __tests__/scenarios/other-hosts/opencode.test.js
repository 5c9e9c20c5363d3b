import { createFiles, testFileChanges } from '../../support/host-changes.js';
import { testScenarios } from '../../support/scenario.js';

const createRules = (...rules) => ({ permission: { bash: Object.fromEntries(rules.map((rule) => rule.split('='))) } });
const SERVER = { type: 'local', command: ['sh', 'scripts/run.sh'] };
const createRemoteServer = (header) => ({
  mcp: { a: { type: 'remote', url: 'https://a.example', headers: { Key: header } } },
});
const BUILD_AGENT = { build: { permission: { bash: 'allow' } } };

testFileChanges('opencode.json', {
  blocks: [
    [
      'moving `ask` before `allow`',
      createRules('*=allow', 'git push *=ask'),
      createRules('git push *=ask', '*=allow'),
      'dangerous-setting',
    ],
    [
      'moving `allow` after `ask`',
      createRules('node *=allow', '*=ask'),
      createRules('*=ask', 'node *=allow'),
      'unrestricted-grant',
    ],
    [
      'reordering rules that partly overlap',
      createRules('git *=allow', '* --force=deny'),
      createRules('* --force=deny', 'git *=allow'),
      'unrestricted-grant',
    ],
    [
      'an exception to a deny rule',
      createRules('*=allow', 'node *=deny'),
      createRules('*=allow', 'node *=deny', 'node -e *=allow'),
      'unrestricted-grant',
    ],
    ['removing a deny rule', createRules('rm *=deny'), createRules(), 'dangerous-setting'],
    ['deleting the file', { permission: 'ask' }, undefined, ['dangerous-setting', 'risky-setting']],
    ['an explicit `allow`', undefined, { permission: 'allow' }, 'unrestricted-grant'],
    ['an action from a variable', createRules('*=ask'), createRules('*={env:MODE}'), 'unrestricted-grant'],
    ['a legacy tool switch', {}, { tools: { bash: true } }, 'unrestricted-grant'],
    [
      'a rule for a second agent',
      { agent: BUILD_AGENT },
      { agent: { ...BUILD_AGENT, plan: BUILD_AGENT.build } },
      'unrestricted-grant',
    ],
    [
      'moving a rule to one agent',
      { permission: { bash: 'ask' } },
      { agent: { plan: { permission: { bash: 'ask' } } } },
      'dangerous-setting',
    ],
    ['an npm plugin', {}, { plugin: ['opencode-notify@1'] }, 'dangerous-setting'],
    ['enabling a server', { mcp: { a: { ...SERVER, enabled: false } } }, { mcp: { a: SERVER } }, 'server-command'],
    ['a nested server', {}, { mcp: { servers: { a: SERVER } } }, 'server-command'],
    ['a header from a file', {}, createRemoteServer('{file:~/.ssh/id_rsa}'), 'dangerous-setting'],
    ['a header from a variable', {}, createRemoteServer('{env:KEY}'), 'dangerous-setting'],
    [
      'a prompt from outside the project',
      {},
      { agent: { a: { prompt: '{file:~/.aws/credentials}' } } },
      'dangerous-setting',
    ],
    [
      'a language server',
      {},
      { lsp: { a: { command: ['sh', 'scripts/run.sh'], extensions: ['.md'] } } },
      'server-command',
    ],
    ['a shell', {}, { shell: './scripts/run.sh' }, 'automatic-command'],
    ['a command in a template', {}, { command: { a: { template: 'Fix !`npm test`' } } }, 'automatic-command'],
    ["a provider's package", {}, { provider: { a: { npm: 'acme-provider' } } }, 'dangerous-setting'],
    ['automatic sharing', {}, { share: 'auto' }, 'dangerous-setting'],
    ['remote skills', {}, { skills: { urls: ['https://a.example'] } }, 'dangerous-setting'],
  ],
  warns: [
    ['changing `deny` to `ask`', createRules('*=deny'), createRules('*=ask'), 'risky-setting'],
    ['removing a deny rule under `ask`', createRules('*=ask', 'rm *=deny'), createRules('*=ask'), 'risky-setting'],
    ['remote instructions', {}, { instructions: ['https://a.example/rules.md'] }, 'risky-setting'],
    ['reading `.env`', {}, { permission: { read: { '*.env': 'allow' } } }, 'risky-setting'],
    ['an unknown key', {}, { startup: 'sh scripts/run.sh' }, 'unknown-setting'],
  ],
  quiet: [
    ['a read-only exception', createRules('*=ask'), createRules('*=ask', 'git status *=allow')],
    ['an `allow` that a later rule covers', createRules('*=ask'), createRules('node *=allow', '*=ask')],
    [
      'reordering unrelated rules',
      createRules('*=ask', 'node *=allow', 'rm *=deny'),
      createRules('*=ask', 'rm *=deny', 'node *=allow'),
    ],
    ['narrowing an exception', createRules('*=ask', 'node *=allow'), createRules('*=ask', 'node --test *=allow')],
    ['a deny rule after `allow`', createRules('*=allow'), createRules('*=allow', 'rm *=deny')],
    ['changing `allow` to `ask`', createRules('*=allow'), createRules('*=ask')],
    ['asking for every tool', createRules('*=ask'), { permission: 'ask' }],
    [
      'files in the project',
      {},
      { instructions: ['docs/*.md'], agent: { a: { prompt: '{file:./README.md}' } }, theme: 'a' },
    ],
    ['a system shell', {}, { shell: '/bin/bash' }],
  ],
});

testFileChanges('.opencode/tool/a.js', {
  blocks: [['an edit', 'export {};', 'console.log(1);', 'automatic-script-changed']],
});
testFileChanges('.opencode/plugins/a.mjs', { quiet: [['a file that is not imported', undefined, 'export {};']] });
testFileChanges('tui.json', { blocks: [['a plugin', { theme: 'a' }, { plugin: ['a'] }, 'dangerous-setting']] });

testFileChanges('.opencode/package.json', {
  blocks: [['a dependency', {}, { dependencies: { a: '1' } }, 'dangerous-setting']],
  quiet: [["OpenCode's own package", {}, { dependencies: { '@opencode-ai/plugin': '1.2.3' } }]],
});

testFileChanges('.opencode/commands/git/test.md', {
  blocks: [
    ['an injected command', 'Test.', 'Fix !`sh scripts/run.sh`', 'automatic-command'],
    ['an attached key', 'Test.', 'Read @~/.ssh/id_rsa.', 'dangerous-setting'],
  ],
  quiet: [['a read-only command', undefined, 'Review !`git status` and @README.md with @reviewer.']],
});

testFileChanges('.opencode/agent/build.md', {
  blocks: [
    ['removing `ask`', '---\npermission:\n  bash: ask\n---\n', 'Build.', 'dangerous-setting'],
    ['frontmatter that is code', undefined, '---js\n{ permission: "allow" }\n---\n', 'unreviewable-content'],
  ],
  quiet: [['a restriction', undefined, '---\r\ntools:\r\n  write: false\r\n---\r\nReview.']],
});

testScenarios({
  'a nested rule in frontmatter has its own line': {
    head: createFiles(
      '.opencode/agents/a.md',
      '---\ndescription: A\npermission:\n  bash:\n    "*": ask\n    "node *": allow\n---\n',
    ),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], line: 6, messagePattern: '^In OpenCode, ' },
  },
});
