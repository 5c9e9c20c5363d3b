// The files that GitHub Copilot reads: in its command line, its cloud agent, its desktop app and VS Code.
import { isRecord } from '../../core/collections.ts';
import { addProjectFile } from '../discovery/patterns.ts';
import { isFile } from '../discovery/search.ts';
import { createPluginSpecs, createSettingsSpec, createSkillSpec } from '../file-specs.ts';
import type { FileReference, Host, LazyFileSpec } from '../host.ts';

const EXTENSION_ENTRY_POINT = /\/extensions\/[^/]+\/extension\.[mc]?js$/i;

const EXTENSION_FILE: LazyFileSpec = {
  ...createSettingsSpec(
    'extension',
    ...['js', 'mjs', 'cjs'].map((extension) => `.github/extensions/**/*.${extension}`),
  ),
  discover({ search }, match) {
    const { resolvedPath } = match;
    if (!isFile(resolvedPath) || EXTENSION_ENTRY_POINT.test(resolvedPath.path)) {
      addProjectFile(search, EXTENSION_FILE, match);
    }
  },
};

function listHookFileReferences(settings: unknown): FileReference[] {
  if (!isRecord(settings)) return [];
  const locations =
    settings['chat.hookFilesLocations'] ?? (isRecord(settings.chat) && settings.chat.hookFilesLocations);
  const paths = isRecord(locations) ? Object.keys(locations).filter((path) => locations[path] !== false) : [];
  // Claude Code's settings are reviewed as its own.
  return [
    {
      part: 'hooks',
      paths: paths.filter((path) => !/^\.claude\/settings(?:\.local)?\.json$/.test(path)),
      extension: '.json',
    },
  ];
}

/** An escape sequence could spell any key. */
const AGENT_SETTING = /"(?:chat|mcp|github\.copilot)[."]|\\u/;

export const copilot: Host = {
  id: 'copilot',
  name: 'Copilot',
  files: [
    createSkillSpec('copilot'),
    { ...createSettingsSpec('hooks', '.github/hooks/**/*.json'), contentPattern: /hooks|\\u|\0/i },
    createSettingsSpec('settings', '.github/copilot/settings.json', '.github/copilot/settings.local.json'),
    { kind: 'mcp', part: 'servers', patterns: ['.github/mcp.json'] },
    { kind: 'mcp', part: 'language-servers', patterns: ['.github/lsp.json'] },
    { kind: 'agent', part: 'agent', patterns: ['.github/agents/**/*.md'] },
    EXTENSION_FILE,
    createSettingsSpec(
      'setup-steps',
      '.github/workflows/copilot-setup-steps.yml',
      '.github/workflows/copilot-setup-steps.yaml',
    ),
    createSettingsSpec('app', '.github/github-app.yml', '.github/copilot-desktop.yml'),
    {
      ...createSettingsSpec('vscode-settings', '.vscode/settings.json'),
      contentPattern: AGENT_SETTING,
      listReferences: listHookFileReferences,
    },
    {
      ...createSettingsSpec('vscode-workspace', '*.code-workspace'),
      contentPattern: AGENT_SETTING,
      listReferences: ({ settings }) => listHookFileReferences(settings),
    },
    { kind: 'mcp', part: 'vscode-servers', patterns: ['.vscode/mcp.json'] },
    ...createPluginSpecs(['.github/plugin/plugin.json', '.plugin/plugin.json'], {
      hooks: ['hooks.json', 'hooks/hooks.json'],
      servers: ['.mcp.json'],
    }),
  ],
  importReaders: async () => (await import('./readers.ts')).READERS,
};
