// The files that Gemini CLI reads.
import { createPluginSpec, createSettingsSpec, createSkillSpec } from '../file-specs.ts';
import type { Host } from '../host.ts';
import { OWN_VARIABLE_PATTERN } from './variable-names.ts';

export const gemini: Host = {
  id: 'gemini',
  name: 'Gemini CLI',
  files: [
    createSkillSpec('gemini', 'too-deep'),
    {
      ...createSettingsSpec('settings', '.gemini/settings.json'),
      listReferences: ({ policyPaths, adminPolicyPaths }) => [
        { part: 'policy', paths: [policyPaths, adminPolicyPaths].flat(), extension: '.toml' },
      ],
    },
    createSettingsSpec('policy'),
    createSettingsSpec('env', '.gemini/.env'),
    { ...createSettingsSpec('project-env', '.env'), contentPattern: new RegExp(OWN_VARIABLE_PATTERN, 'i') },
    { ...createSettingsSpec('command', '.gemini/commands/**/*.toml'), contentPattern: /!\{|\\/ },
    createSettingsSpec('sandbox', '.gemini/sandbox.Dockerfile', '.gemini/sandbox.bashrc', '.gemini/*.sb'),
    { kind: 'agent', part: 'agent', patterns: ['.gemini/agents/*.md'] },
    {
      ...createPluginSpec('extension', 'gemini-extension.json'),
      listReferences: () => [
        { part: 'plugin-hooks', paths: 'hooks/hooks.json' },
        { part: 'skills', paths: 'skills' },
      ],
    },
    createPluginSpec('plugin-hooks'),
  ],
  importReaders: async () => (await import('./readers.ts')).READERS,
};
