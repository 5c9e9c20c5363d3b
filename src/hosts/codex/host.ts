// The files that Codex reads.
import { createPluginSpec, createPluginSpecs, createSettingsSpec, createSkillSpec } from '../file-specs.ts';
import type { Host } from '../host.ts';

export const codex: Host = {
  id: 'codex',
  name: 'Codex',
  files: [
    createSkillSpec('codex'),
    createSettingsSpec('config', '.codex/config.toml'),
    createSettingsSpec('hooks', '.codex/hooks.json'),
    createSettingsSpec('rules', '.codex/rules/*.rules'),
    createSettingsSpec('environment', '.codex/environments/*.toml'),
    ...createPluginSpecs(['.codex-plugin/plugin.json'], { hooks: ['hooks/hooks.json'], servers: ['.mcp.json'] }),
    createPluginSpec('marketplace', '.agents/plugins/marketplace.json'),
  ],
  importReaders: async () => (await import('./readers.ts')).READERS,
};
