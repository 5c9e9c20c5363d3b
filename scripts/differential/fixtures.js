// Valid files that together use every field. Each fixture is `{ file, value, pinned? }`; `pinned` is not mutated.
const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const URL = 'https://example.com/notes';
const COMMIT = 'a'.repeat(40);

export const MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE = '.claude-plugin/marketplace.json';

const createMarkdown = (name) =>
  `---\nname: ${name}\ndescription: Handles the ${name} step of a release.\n---\nDo it.\n`;
const COMMAND_HOOK = { type: 'command', command: 'echo done' };
const LANGUAGE_SERVER = { command: 'gopls', extensionToLanguage: { '.go': 'go' } };
const MONITOR = { name: 'status', command: 'echo up', description: 'The status.', when: 'always' };
const OPTION = { type: 'string', title: 'Tone', description: 'The tone.' };

/** The files that the fixtures reference, relative to a plugin. */
export const SUPPORTING_FILES = {
  'guides/draft/SKILL.md': createMarkdown('draft'),
  'extra/tag.md': createMarkdown('tag'),
  'extra/auditor.md': createMarkdown('auditor'),
  'extra/style.md': createMarkdown('style'),
  'extra/theme.json': '{}',
  'extra/flow.js': '',
  'config/hooks.json': JSON.stringify({ hooks: { Stop: [{ hooks: [COMMAND_HOOK] }] } }),
  'config/servers.json': JSON.stringify({ mcpServers: { docs: { type: 'http', url: URL } } }),
  'config/languages.json': JSON.stringify({ go: LANGUAGE_SERVER }),
  'config/monitors.json': JSON.stringify([MONITOR]),
};

const METADATA = {
  displayName: 'Notes',
  version: '1.0.0',
  description: 'Release notes.',
  author: { name: 'Example Team', email: 'team@example.com', url: URL },
  homepage: URL,
  repository: URL,
  license: 'MIT',
  keywords: ['release'],
  metadata: {},
  defaultEnabled: true,
};

const COMPONENT_PATHS = {
  skills: ['./guides'],
  commands: ['./extra/tag.md'],
  agents: ['./extra/auditor.md'],
  outputStyles: ['./extra/style.md'],
};

const createManifest = (value) => ({ file: MANIFEST, value, pinned: { name: 'notes' } });
const createHooks = (event, handler) => ({
  file: 'hooks/hooks.json',
  value: { hooks: { [event]: [{ matcher: 'Bash', hooks: [handler] }] } },
});
const createServer = (server) => ({ file: '.mcp.json', value: { mcpServers: { docs: server } } });
const createEntry = (value) => ({ file: 'entry', value, pinned: { name: 'notes', source: './notes' } });

export const FIXTURES = {
  identity: createManifest({ $schema: URL, name: 'notes', ...METADATA, icon: './extra/theme.json' }),
  paths: createManifest({
    ...COMPONENT_PATHS,
    workflows: ['./extra/flow.js'],
    hooks: ['./config/hooks.json'],
    mcpServers: ['./config/servers.json'],
    lspServers: ['./config/languages.json'],
    experimental: { themes: ['./extra/theme.json'], monitors: './config/monitors.json', evals: './extra' },
  }),
  requirements: createManifest({
    dependencies: ['tags', { name: 'changelog', marketplace: 'tools', version: '^1.0.0' }],
    optionalDependencies: ['links'],
    engines: { 'claude-code': '>=2.0.0' },
    settings: { agent: 'auditor' },
  }),
  commands: createManifest({
    commands: {
      tag: {
        source: './extra/tag.md',
        description: 'Tags.',
        argumentHint: '[tag]',
        model: 'haiku',
        allowedTools: ['Read'],
      },
      about: { content: 'Explain the plugin.' },
    },
  }),
  options: createManifest({
    userConfig: {
      tone: { ...OPTION, options: ['warm', 'formal'], default: 'warm' },
      size: {
        ...OPTION,
        type: 'number',
        required: true,
        multiple: false,
        sensitive: false,
        min: 1,
        max: 9,
        default: 2,
      },
    },
  }),
  inline: createManifest({
    hooks: { Stop: [{ hooks: [COMMAND_HOOK] }], PreToolUse: [{ matcher: 'Bash', hooks: [COMMAND_HOOK] }] },
    mcpServers: { docs: { command: 'docs-server', args: ['--quiet'] } },
    channels: [{ server: 'docs', displayName: 'Docs', userConfig: { tone: OPTION } }],
    lspServers: { go: LANGUAGE_SERVER },
    experimental: { monitors: [MONITOR] },
  }),
  guard: createHooks('PreToolUse', {
    type: 'command',
    command: 'echo',
    args: [ROOT],
    if: 'Bash(git *)',
    timeout: 10,
    statusMessage: 'Checking',
    once: false,
    async: false,
    asyncRewake: false,
    shell: 'bash',
  }),
  'http-hook': createHooks('PostToolUse', { type: 'http', url: URL, headers: { A: 'b' }, allowedEnvVars: ['A'] }),
  'prompt-hook': createHooks('PreToolUse', { type: 'prompt', prompt: 'Safe?', model: 'haiku', continueOnBlock: true }),
  'agent-hook': createHooks('PermissionRequest', { type: 'agent', prompt: 'Safe?', model: 'haiku' }),
  'tool-hook': createHooks('PostToolUse', { type: 'mcp_tool', server: 'docs', tool: 'ping', input: { a: 1 } }),
  'hooks-file': { file: 'hooks/hooks.json', value: { description: 'Hooks.' }, pinned: { hooks: {} } },
  'local-server': createServer({
    type: 'stdio',
    command: 'docs',
    args: ['-q'],
    env: { A: 'b' },
    timeout: 5000,
    alwaysLoad: true,
  }),
  'remote-server': createServer({
    type: 'http',
    url: URL,
    headers: { A: 'b' },
    headersHelper: 'echo {}',
    oauth: { clientId: 'notes', callbackPort: 8080, authServerMetadataUrl: URL, scopes: 'read' },
  }),
  'language-server': {
    file: '.lsp.json',
    value: {
      go: {
        ...LANGUAGE_SERVER,
        args: ['serve'],
        transport: 'stdio',
        env: { A: 'b' },
        initializationOptions: {},
        settings: {},
        workspaceFolder: '.',
        startupTimeout: 1000,
        shutdownTimeout: 1000,
        restartOnCrash: true,
        maxRestarts: 1,
        diagnostics: true,
      },
    },
  },
  monitors: { file: 'monitors/monitors.json', value: [MONITOR] },
  agent: {
    file: 'agents/auditor.md',
    value: {
      name: 'auditor',
      description: 'Audits a change.',
      tools: ['Read'],
      disallowedTools: 'Bash',
      model: 'haiku',
      effort: 'low',
      maxTurns: 5,
      memory: 'project',
      background: true,
      isolation: 'worktree',
      color: 'blue',
    },
  },
  marketplace: {
    file: MARKETPLACE,
    value: {
      $schema: URL,
      name: 'tools',
      version: '1.0.0',
      description: 'Team plugins.',
      owner: METADATA.author,
      metadata: { pluginRoot: './plugins', version: '1.0.0', description: 'Team plugins.' },
      forceRemoveDeletedPlugins: true,
      allowCrossMarketplaceDependenciesOn: ['other'],
      renames: { old: null },
      plugins: [],
    },
  },
  entry: createEntry({ name: 'notes', source: './notes', ...METADATA, category: 'docs', tags: ['docs'], strict: true }),
  'entry-components': createEntry({
    ...COMPONENT_PATHS,
    hooks: { Stop: [{ hooks: [COMMAND_HOOK] }] },
    dependencies: ['tags@other'],
    relevance: { topic: 'Notes', signals: { cli: ['git'] } },
  }),
  'github-source': createEntry({ source: { source: 'github', repo: 'example/notes', ref: 'main', sha: COMMIT } }),
  'url-source': createEntry({ source: { source: 'url', url: `${URL}.git`, ref: 'main', sha: COMMIT } }),
  'subdirectory-source': createEntry({ source: { source: 'git-subdir', url: 'example/notes', path: 'tools/notes' } }),
  'npm-source': createEntry({ source: { source: 'npm', package: '@example/notes', version: '^1.0.0', registry: URL } }),
  'archive-source': createEntry({
    source: { source: 'archive', url: `${URL}.zip`, sha256: 'a'.repeat(64) },
    headers: { A: 'b' },
  }),
  'command-source': createEntry({ source: { source: 'command', command: 'echo', timeout: 60, mode: 'copy' } }),
};
