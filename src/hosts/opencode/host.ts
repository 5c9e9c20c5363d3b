// The files that OpenCode reads. It does not ask whether the directory is trusted.
import { createSettingsSpec, createSkillSpec } from '../file-specs.ts';
import type { Host } from '../host.ts';

const listConfigPatterns = (name: string): string[] =>
  ['', '.opencode/'].flatMap((directory) => [`${directory}${name}.json`, `${directory}${name}.jsonc`]);

/** OpenCode reads each directory under its singular and its plural name. */
const listDirectoryPatterns = (names: string[], files: string[]): string[] =>
  names.flatMap((name) => files.flatMap((file) => [`.opencode/${name}/${file}`, `.opencode/${name}s/${file}`]));

export const opencode: Host = {
  id: 'opencode',
  name: 'OpenCode',
  files: [
    createSkillSpec('opencode'),
    createSettingsSpec('config', ...listConfigPatterns('opencode')),
    { ...createSettingsSpec('tui', ...listConfigPatterns('tui')), contentPattern: /"plugin"|\\u|\{(?:env|file):/ },
    createSettingsSpec('package', '.opencode/package.json'),
    createSettingsSpec('module', ...listDirectoryPatterns(['plugin', 'tool'], ['*.js', '*.ts'])),
    { ...createSettingsSpec('command', ...listDirectoryPatterns(['command'], ['**/*.md'])), contentPattern: /!`|@/ },
    { kind: 'agent', part: 'agent', patterns: listDirectoryPatterns(['agent', 'mode'], ['**/*.md']) },
  ],
  importReaders: async () => (await import('./readers.ts')).READERS,
};
