import { expect, test } from '@jest/globals';
import { createConfigFixture, createEditScenario, createGrantFixture } from '../../support/builders.js';
import { computeCheckReport } from '../../support/engine.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const formatJson = (value) => `${JSON.stringify(value, null, 2)}\n`;
const MANIFEST = '.claude-plugin/plugin.json';
const BUNDLED = '.claude/skills/p/';
const PUBLISHED = 'plugins/p/';

/** `root` ends in a slash, unless it is the repository's. */
const createPluginFixture = (root, fields = {}, files = {}) =>
  Object.fromEntries(
    Object.entries({ [MANIFEST]: formatJson({ name: 'p', ...fields }), ...files }).map(([name, file]) => [
      root + name,
      file,
    ]),
  );
const createPublishedPlugin = (fields, files) => createPluginFixture(PUBLISHED, fields, files);
const createMarketplaceFixture = (plugins, fields) => ({
  '.claude-plugin/marketplace.json': formatJson({ name: 'm', owner: { name: 'Example' }, ...fields, plugins }),
});

const createHookEvents = (command) => ({ SessionStart: [{ hooks: [{ type: 'command', command }] }] });
const formatHooksFile = (command = 'make') => formatJson({ hooks: createHookEvents(command) });
const SERVERS = { a: { command: 'serve' } };
const MONITORS = [{ name: 'watch', command: 'watch-logs', description: 'Logs.' }];
const BASH_GRANT_TEXT = '---\ndescription: D\nallowed-tools: Bash\n---\nGo.\n';
const EMPTY = { 'README.md': 'A project.\n' };

const STARTS = [
  ['hooks', 'hook-command', {}, { 'hooks/hooks.json': formatHooksFile() }],
  ['moved hooks', 'hook-command', { hooks: './x/h.json' }, { 'x/h.json': formatHooksFile() }],
  ['inline hooks', 'hook-command', { hooks: createHookEvents('make') }],
  [
    'a list of hooks',
    'hook-command',
    { hooks: ['./h.json', createHookEvents('make')] },
    { 'h.json': '{ "hooks": {} }' },
  ],
  ['a module', 'dangerous-setting', {}, { 'hooks/hooks.json': formatJson({ modules: ['./m.ts'] }) }],
  ['a server', 'server-command', {}, { '.mcp.json': formatJson({ mcpServers: SERVERS }) }],
  ['a server with no wrapper', 'server-command', {}, { '.mcp.json': formatJson(SERVERS) }],
  [
    'a server that is also named',
    'server-command',
    { mcpServers: './.mcp.json' },
    { '.mcp.json': formatJson(SERVERS) },
  ],
  ['an inline server', 'server-command', { mcpServers: SERVERS }],
  ['a server in an archive', 'dangerous-setting', { mcpServers: './a.mcpb' }, { 'a.mcpb': 'archive' }],
  [
    'a language server',
    'server-command',
    {},
    { '.lsp.json': formatJson({ a: { ...SERVERS.a, extensionToLanguage: { '.a': 'a' } } }) },
  ],
  ['a monitor', 'automatic-command', {}, { 'monitors/monitors.json': formatJson(MONITORS) }],
  ['an inline monitor', 'automatic-command', { experimental: { monitors: MONITORS } }],
  ['a program named like a read-only one', 'dangerous-setting', {}, { 'bin/tree': '#!/bin/sh\n' }],
];

test.each(STARTS.flatMap((row) => [BUNDLED, PUBLISHED, ''].map((root) => [root, ...row, {}].slice(0, 5))))(
  'the plugin at "%s" is blocked once for %s',
  async (root, _, rule, fields, files) => {
    const { findings } = await computeCheckReport(createPluginFixture(root, fields, files));
    expect(findings).toMatchObject([{ rule: root === BUNDLED ? 'bundled-plugin' : rule, blocking: true }]);
  },
);

testEachScenario(
  'a grant is found with %j',
  [
    [{}, 'commands/a/b.md'],
    [{}, 'commands/B.MD'],
    [{}, 'skills/a/SKILL.md', 'spec-name'],
    [{}, 'skills/SKILL.md', 'spec-name'],
    [{}, 'SKILL.md', 'spec-name'],
    [{ skills: './x' }, 'x/a/SKILL.md', 'spec-name'],
    [{ skills: ['./x/a/'] }, 'x/a/SKILL.md', 'spec-name'],
    [{ skills: '.' }, 'a/SKILL.md', 'spec-name'],
    [{ commands: './x' }, 'x/a/b.md'],
    [{ commands: './x\\a.md' }, 'x/a.md', 'missing-component'],
    [{ commands: ['./x.md'] }, 'commands/replaced.md', 'missing-component', 'misplaced-file'],
    [{ commands: { a: { source: './x.md' } } }, 'x.md'],
    [{ commands: { a: { source: './x' } } }, 'x/SKILL.md'],
    [{ commands: { a: { content: BASH_GRANT_TEXT } } }, 'README.md'],
  ],
  ([fields, path, ...otherRules]) => ({
    head: createPublishedPlugin(fields, { [path]: BASH_GRANT_TEXT }),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', ...otherRules], skillCount: 1 },
  }),
);

testEachScenario(
  'the host drops the manifest %j',
  [
    '{"name":"p",}',
    '{}',
    '{"name":"a b"}',
    '{"name":"p","version":1}',
    '{"name":"p","commands":"x"}',
    '{"name":"p","agents":"./a"}',
  ],
  (text) => ({ head: { [PUBLISHED + MANIFEST]: text }, expect: { verdict: 'fail', expectedRules: ['file-ignored'] } }),
);

const createInlineCommands = (a, b, fields) =>
  createPublishedPlugin({
    commands: { a: { content: 'Go.', allowedTools: a }, b: { content: 'Stop.', allowedTools: b } },
    ...fields,
  });
const createGrantedCommand = (allowedTools) =>
  createPublishedPlugin({ commands: { a: { source: './a.md', allowedTools } } }, { 'a.md': '!`make`\n' });
const createRemoteMarketplace = (source) =>
  createMarketplaceFixture([{ name: 'p', source: { source: 'github', repo: 'a/b', ...source } }]);

testScenarios({
  'a new version and description': {
    base: { ...createInlineCommands(['Bash'], []), [`${PUBLISHED}SKILL.md`]: formatSkillText('', undefined, 'p') },
    head: {
      ...createInlineCommands(['Bash'], [], { version: '2.0.0', description: 'D' }),
      [`${PUBLISHED}SKILL.md`]: formatSkillText('', undefined, 'p'),
    },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0, widened: false },
  },
  'an inline command gains what another already has': {
    base: createInlineCommands(['Bash'], ['Read']),
    head: createInlineCommands(['Bash'], ['Read', 'Bash']),
    expect: {
      verdict: 'fail',
      expectedRules: ['unrestricted-grant'],
      skillCount: 1,
      name: 'p:b',
      change: 'modified',
      line: 14,
      widened: true,
    },
  },
  'an inline command injects one': {
    head: createPublishedPlugin({
      commands: { a: { description: 'D --- E', content: 'One.\n!`make`', allowedTools: ['Bash(make)'] } },
    }),
    expect: {
      verdict: 'fail',
      expectedRules: ['automatic-command'],
      line: 6,
      commands: [{ command: 'make', allowed: true }],
    },
  },
  'the manifest grants to a file that does not change': {
    base: createGrantedCommand(['Read']),
    head: createGrantedCommand(['Read, Bash']),
    expect: {
      verdict: 'fail',
      expectedRules: ['unrestricted-grant', 'automatic-command'],
      line: 7,
      commands: [{ command: 'make', allowed: true }],
    },
  },
  'excluding that file does not hide the grant': {
    head: { ...createGrantedCommand(['Bash']), ...createConfigFixture('exclude: [plugins/p/a.md]') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'automatic-command'] },
  },
  'naming the manifest selects that file': {
    head: createGrantedCommand(['Bash']),
    options: { paths: [PUBLISHED + MANIFEST] },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'automatic-command'] },
  },
  '--fix leaves an inline command alone': {
    head: createPublishedPlugin({
      commands: { a: { content: '---\ndescription: A: b\nargument-hint: [a]\n---\nGo.' } },
    }),
    fix: true,
    expect: {
      verdict: 'pass',
      expectedRules: [],
      skillCount: 1,
      preservedText: ['"---\\ndescription: A: b\\nargument-hint: [a]\\n---\\nGo."'],
    },
  },
  "an example in a skill's directory": {
    head: { 'skills/s/SKILL.md': formatSkillText(), 'skills/s/assets/hooks/hooks.json': formatHooksFile() },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'hooks without their wrapper': {
    head: createPublishedPlugin({}, { 'hooks/hooks.json': formatJson(createHookEvents('make')) }),
    expect: { verdict: 'fail', expectedRules: ['file-ignored', 'hook-command'] },
  },
  'a guard hook is removed': {
    base: createPublishedPlugin({ hooks: { PreToolUse: createHookEvents('./guard.sh').SessionStart } }),
    head: createPublishedPlugin(),
    expect: { verdict: 'pass', expectedRules: ['risky-setting'], widened: true },
  },
  "a marketplace does not excuse the project's .mcp.json": {
    head: { ...createMarketplaceFixture([]), '.mcp.json': formatJson(SERVERS) },
    expect: { verdict: 'fail', expectedRules: ['file-ignored', 'server-command'] },
  },
  'hooks without a manifest': {
    head: { 'p/hooks/hooks.json': formatHooksFile() },
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
  'hooks without a manifest, after a comment is added': {
    base: { 'p/hooks/hooks.json': formatHooksFile() },
    head: { 'p/hooks/hooks.json': `// Checks\n${formatHooksFile()}` },
    expect: { verdict: 'fail', expectedRules: ['file-ignored'] },
  },
  'hooks that a fixed manifest turns on': {
    base: createPublishedPlugin({ version: 1 }, { 'hooks/hooks.json': formatHooksFile() }),
    head: createPublishedPlugin({ version: '1' }, { 'hooks/hooks.json': formatHooksFile() }),
    expect: { verdict: 'fail', expectedRules: ['hook-command'], messagePattern: 'this change activates it' },
  },
  "another tool's hooks.json": {
    head: { 'deploy/hooks/hooks.json': '[ // a comment\n]' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  "a hook's script changes": {
    ...createEditScenario(
      `${PUBLISHED}a.sh`,
      createPublishedPlugin({ hooks: createHookEvents('sh "${CLAUDE_PLUGIN_ROOT}/a.sh"') }),
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a module changes': {
    ...createEditScenario(
      `${PUBLISHED}m.ts`,
      createPublishedPlugin({}, { 'hooks/hooks.json': formatJson({ modules: ['../m.ts'] }) }),
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a program named like a read-only one changes': {
    ...createEditScenario(`${PUBLISHED}bin/tree`, createPublishedPlugin()),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a skill injects such a program': {
    base: createPluginFixture(BUNDLED, {}, { 'bin/tree': '#!/bin/sh\n' }),
    head: createPluginFixture(
      BUNDLED,
      {},
      { 'bin/tree': '#!/bin/sh\n', 'SKILL.md': formatSkillText('', '!`tree`\n', 'p') },
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-command', 'upload-rejected'] },
  },
  'a grant loads a skill by the name of its plugin': {
    base: createPublishedPlugin({ name: 'q' }, { 'skills/a/SKILL.md': BASH_GRANT_TEXT }),
    head: {
      ...createPublishedPlugin({ name: 'q' }, { 'skills/a/SKILL.md': BASH_GRANT_TEXT }),
      ...createGrantFixture('Skill(q:a)'),
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'a program with a name of its own': {
    base: createPublishedPlugin(),
    head: createPublishedPlugin({}, { 'bin/notes': '#!/bin/sh\n' }),
    expect: { verdict: 'pass', expectedRules: [], widened: true },
  },
  'an agent takes over the conversation': {
    head: createPublishedPlugin({}, { 'settings.json': formatJson({ agent: 'a', permissions: { allow: ['Bash'] } }) }),
    expect: { verdict: 'pass', expectedRules: ['risky-setting'] },
  },
  'a published plugin is linked into .claude/skills': {
    base: createPublishedPlugin({ hooks: createHookEvents('make') }),
    head: {
      ...createPublishedPlugin({ hooks: createHookEvents('make') }),
      '.claude/skills/p': { symlink: '../../plugins/p' },
    },
    expect: { verdict: 'fail', expectedRules: ['bundled-plugin'], widened: true },
  },
  'one of its hooks is removed': {
    base: createPluginFixture(BUNDLED, { hooks: [createHookEvents('make'), createHookEvents('make test')] }),
    head: createPluginFixture(BUNDLED, { hooks: [createHookEvents('make test')] }),
    expect: { verdict: 'pass', expectedRules: [], narrowed: true },
  },
  'an entry names a directory that has no manifest': {
    head: { ...createMarketplaceFixture([{ name: 'p', source: './lib' }]), 'lib/commands/a.md': BASH_GRANT_TEXT },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], name: 'p:a' },
  },
  'an entry counts from pluginRoot': {
    head: {
      ...createMarketplaceFixture([{ name: 'p', source: 'q' }], { metadata: { pluginRoot: './lib' } }),
      'lib/q/commands/a.md': BASH_GRANT_TEXT,
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'an entry moves its skills': {
    head: {
      ...createMarketplaceFixture([{ name: 'p', source: './', strict: false, skills: ['./x/a'] }]),
      'x/a/SKILL.md': BASH_GRANT_TEXT,
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'spec-name'] },
  },
  "the script of an entry's own hook changes": {
    ...createEditScenario(
      'lib/a.sh',
      createMarketplaceFixture([{ name: 'p', source: './lib', hooks: createHookEvents('${CLAUDE_PLUGIN_ROOT}/a.sh') }]),
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'an entry names a submodule': {
    head: { ...createMarketplaceFixture([{ name: 'p', source: './lib' }]), lib: { submodule: 'a'.repeat(40) } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
  'a remote plugin is added': {
    base: EMPTY,
    head: createRemoteMarketplace(),
    expect: { verdict: 'pass', expectedRules: ['risky-setting'], widened: true },
  },
  'a new commit of a remote plugin': {
    base: createRemoteMarketplace({ sha: 'a' }),
    head: createRemoteMarketplace({ sha: 'b' }),
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a new owner of a remote plugin': {
    base: createRemoteMarketplace(),
    head: createRemoteMarketplace({ repo: 'c/b' }),
    expect: { verdict: 'pass', expectedRules: ['risky-setting', 'source-changed'] },
  },
});

testEachScenario(
  'an ignore entry for bundled-plugin at %j',
  ['.claude/skills/p/**', '.claude/skills/p/SKILL.md', '.claude/skills/p/hooks/hooks.json'],
  (path) => ({
    head: {
      ...createPluginFixture(
        BUNDLED,
        {},
        { 'SKILL.md': formatSkillText('', undefined, 'p'), 'hooks/hooks.json': formatHooksFile() },
      ),
      ...createConfigFixture(
        `ignore: [{ rule: bundled-plugin, path: "${path}", subject: hooks/hooks.json, reason: Reviewed }]`,
      ),
    },
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  }),
);

test('a plugin in .claude/skills is listed under its own name', async () => {
  const { skills, files } = await computeCheckReport(
    createPluginFixture(
      BUNDLED,
      { name: 'q' },
      {
        'skills/k/SKILL.md': '---\nname: named\ndescription: Desc k\n---\n',
        'commands/sub/d.md': '---\ndescription: Desc d\n---\n',
        'agents/sub/b.md': '---\nname: b\ndescription: Desc b\n---\n',
      },
    ),
  );
  // plugin-in-skills-folder, plugin-other-name
  expect([...skills, ...files].flatMap(({ listing }) => listing ?? [])).toEqual([
    '- q:sub:d: Desc d',
    '- q:k (q:named): Desc k',
    '- q:sub:b: Desc b (Tools: All tools)',
  ]);
});

test("the capabilities of inline commands are on the manifest's lines", async () => {
  const { skills } = await computeCheckReport(createInlineCommands(['Bash'], ['Write']));
  expect(skills.map(({ name, capabilities: [{ line }] }) => [name, line])).toEqual([
    ['p:a', 7],
    ['p:b', 13],
  ]);
});
