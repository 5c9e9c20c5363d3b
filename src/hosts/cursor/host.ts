// The files that Cursor reads.
import { createPluginSpec, createPluginSpecs, createSettingsSpec, createSkillSpec } from '../file-specs.ts';
import type { Host } from '../host.ts';

export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  files: [
    createSkillSpec('cursor'),
    ...['hooks', 'cli', 'permissions', 'sandbox', 'worktrees', 'environment'].map((part) =>
      createSettingsSpec(part, `.cursor/${part}.json`),
    ),
    { kind: 'mcp', part: 'servers', patterns: ['.cursor/mcp.json'] },
    ...createPluginSpecs(['.cursor-plugin/plugin.json'], {
      hooks: ['hooks/hooks.json'],
      servers: ['mcp.json', '.mcp.json'],
    }),
    createPluginSpec('marketplace', '.cursor-plugin/marketplace.json'),
  ],
  importReaders: async () => (await import('./readers.ts')).READERS,
};
