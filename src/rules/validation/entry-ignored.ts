import type { ExampleFiles, HostRule } from '../rule.ts';
import { createPluginExample } from './examples.ts';

function createMarketplaceExample(source: string): ExampleFiles {
  const marketplace = { name: 'tools', owner: { name: 'Example' }, plugins: [{ name: 'notes', source }] };
  return { '.claude-plugin/marketplace.json': `${JSON.stringify(marketplace, null, 2)}\n`, ...createPluginExample() };
}

export const entryIgnored: HostRule = {
  id: 'entry-ignored',
  group: 'loading',
  scope: 'host',
  severity: 'error',
  summary: 'Claude Code drops a marketplace entry or an MCP server.',
  rationale:
    "The rest of the file loads, so the loss is easy to miss. One field of the wrong type is enough, as are a `url` without `type`, a `source` without `./`, and components in a `strict: false` entry next to the plugin's own manifest.",
  remediation: 'Fix the field that the finding names.',
  examples: () => ({ bad: createMarketplaceExample('notes'), good: createMarketplaceExample('./notes') }),
};
