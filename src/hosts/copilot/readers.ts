// How GitHub Copilot reads each of its files. Its command line ignores a JSON file that has a comment.
import { isRecord } from '../../core/collections.ts';
import { parseMarkdownFrontmatter, parseYamlDocument } from '../../parsers/yaml-document.ts';
import { createProgramReader } from '../extractors/code-files.ts';
import { createCommandListSpec, extractCommand } from '../extractors/command-specs.ts';
import {
  createDenyListSpec,
  createHookSwitchSpec,
  createValueSpec,
  EXTERNAL_PLUGIN_EFFECT,
  markIgnored,
  MARKETPLACE_SPEC,
} from '../extractors/key-specs.ts';
import { createPluginReaders } from '../extractors/plugin-readers.ts';
import { LEAVE_TO_USER_HELP } from '../extractors/setting-capability.ts';
import { HOOKS_SPEC } from './hooks.ts';
import { createServerFileKeys, createServersSpec, type ServerDialect } from '../extractors/translated-servers.ts';
import { listObjectEntries } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import { type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';
import { SETUP_STEPS_KEYS } from './setup-steps.ts';
import { VSCODE_READERS } from './vscode.ts';

const HOOK_KEYS: KeyTable = { hooks: HOOKS_SPEC, disableAllHooks: createHookSwitchSpec(true) };

const SETTINGS_KEYS: KeyTable = {
  ...HOOK_KEYS,
  'enabledPlugins.*': createValueSpec(true, EXTERNAL_PLUGIN_EFFECT),
  'extraKnownMarketplaces.*': MARKETPLACE_SPEC,
  deniedUrls: createDenyListSpec('denies that URL'),
  disabledMcpServers: createDenyListSpec('keeps that server from starting', 'critical'),
  ...markIgnored(
    'allowedUrls sandbox permissions',
    'has no effect, because Copilot ignores that key in a repository',
    LEAVE_TO_USER_HELP,
  ),
  ...markHarmless(`
    $schema model effortLevel contextTier companyAnnouncements includeCoAuthoredBy mergeStrategy respectGitignore disabledSkills`),
};

const LANGUAGE_SERVER_DIALECT: ServerDialect = {
  normalizeEntry(entry) {
    const script = entry.bash ?? entry.powershell;
    return entry.command === undefined && typeof script === 'string'
      ? { ...entry, command: 'sh', args: ['-c', script] }
      : entry;
  },
  when: 'when a matching file is used',
};

const WHEN_APP_SCRIPT = "in the desktop app, with the user's GitHub tokens";

/** `scripts` is a list, or in the legacy format a map from trigger names to commands. */
const APP_SCRIPTS_SPEC: KeySpec = {
  capabilities: (context) =>
    isRecord(context.value)
      ? context.limits
          .truncateItems(listObjectEntries(context.value), 'scripts')
          .flatMap(([name, value]) =>
            extractCommand({ ...context, path: [...context.path, name], value }, { when: WHEN_APP_SCRIPT }),
          )
      : (createCommandListSpec(WHEN_APP_SCRIPT).capabilities?.(context) ?? []),
};

export const READERS: Record<string, FileReader> = {
  hooks: { format: 'json', keys: HOOK_KEYS },
  settings: { format: 'json', keys: SETTINGS_KEYS, reportsUnknownKeys: true },
  servers: { format: 'json', keys: createServerFileKeys(['mcpServers', 'servers']) },
  'language-servers': { format: 'json', keys: createServerFileKeys(['lspServers'], LANGUAGE_SERVER_DIALECT) },
  agent: {
    format: parseMarkdownFrontmatter,
    keys: { 'mcp-servers': createServersSpec({ when: 'with the agent' }), hooks: HOOKS_SPEC },
  },
  extension: createProgramReader('node', 'is an extension, which runs as a Node.js program in each session'),
  'setup-steps': { format: parseYamlDocument, keys: SETUP_STEPS_KEYS },
  app: { format: parseYamlDocument, keys: { scripts: APP_SCRIPTS_SPEC } },
  ...VSCODE_READERS,
  ...createPluginReaders(HOOKS_SPEC),
};
