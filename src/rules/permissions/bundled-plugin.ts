import { PLUGIN_MANIFEST } from '../../core/facts/claude-code.ts';
import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createSkillExample, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { FileRule } from '../rule.ts';

export const bundledPlugin: FileRule = {
  id: 'bundled-plugin',
  group: 'permissions',
  scope: 'file',
  requires: ['plugins'],
  severity: 'error',
  resolution: 'review',
  securitySeverity: 9,
  summary: 'A directory in `.claude/skills` is a plugin that runs hooks, servers or other code.',
  rationale:
    'With `.claude-plugin/plugin.json`, the directory is a plugin that nobody has to install or enable. In a trusted project its hooks, modules and servers start with the session, without any invocation.',
  remediation: 'Publish the plugin separately, so that people choose to install it.',
  examples: () => ({
    bad: {
      ...createSkillExample(),
      [`${EXAMPLE_DIRECTORY}/${PLUGIN_MANIFEST}`]:
        '{ "name": "notes", "mcpServers": { "notes": { "command": "notes-server" } } }\n',
    },
    good: createSkillExample(),
  }),
  *check({ artifact }) {
    const { path, pluginRoot = '' } = artifact.loadPath;
    for (const { subject, reason, key, span } of getActiveCapabilities(artifact, 'plugin')) {
      yield {
        // `ignore` entries name the file within the plugin, such as `hooks/hooks.json`.
        subject: path.slice(pluginRoot.length + 1),
        content: key,
        span,
        message: `${quoteText(pluginRoot)} is a plugin that loads automatically: ${quoteText(subject)} ${reason}.`,
        help: 'Publish the plugin separately, or have a maintainer approve it.',
      };
    }
  },
};
