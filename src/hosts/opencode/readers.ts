// How OpenCode reads each of its files.
import { parseJsonc } from '../../parsers/json/jsonc.ts';
import { parseMarkdownFrontmatter } from '../../parsers/yaml-document.ts';
import { createProgramReader } from '../extractors/code-files.ts';
import { createCommandSpec } from '../extractors/command-specs.ts';
import { createKeyCapability } from '../extractors/key-specs.ts';
import { redactUrl } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import type { KeySpec, KeyTable } from '../key-table.ts';
import { CONFIG_KEYS, INSTALLED_EFFECT, PLUGINS_SPEC } from './config-keys.ts';
import { extractAgentPermissions, extractConfigPermissions } from './permissions.ts';
import { extractFileReferences, extractTemplate } from './templates.ts';

/** OpenCode adds its own SDK to the file. */
const isOwnPackage = (name: unknown, version: string): boolean =>
  name === '@opencode-ai/plugin' && /^[~^]?\d[\w.-]*$|^latest$/.test(version);

const DEPENDENCY_SPEC: KeySpec = {
  capabilities(context) {
    const version = String(context.value);
    return isOwnPackage(context.path.at(-1), version)
      ? []
      : [createKeyCapability(context, INSTALLED_EFFECT, redactUrl(version))];
  },
};

const PACKAGE_KEYS: KeyTable = Object.fromEntries([
  ...['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'overrides'].map(
    (key) => [`${key}.*`, DEPENDENCY_SPEC] as const,
  ),
  ...['preinstall', 'install', 'postinstall', 'prepare'].map(
    (name) => [`scripts.${name}`, createCommandSpec('when the packages are installed')] as const,
  ),
]);

export const READERS: Record<string, FileReader> = {
  config: {
    format: parseJsonc,
    keys: CONFIG_KEYS,
    reportsUnknownKeys: true,
    extract(context, declared) {
      const { capabilities, restrictions } = extractConfigPermissions(context);
      return {
        capabilities: [...declared.capabilities, ...extractFileReferences(context), ...capabilities],
        restrictions: [...declared.restrictions, ...restrictions],
      };
    },
  },
  tui: { format: parseJsonc, keys: { plugin: PLUGINS_SPEC, '': { capabilities: extractFileReferences } } },
  package: { format: parseJsonc, keys: PACKAGE_KEYS },
  module: createProgramReader('bun', 'is imported at the start of each session'),
  command: {
    format: 'text',
    extract: (context) => ({
      capabilities: extractTemplate(context.document.text, context, ({ index, 0: text }) => ({
        start: index,
        end: index + text.length,
      })),
    }),
  },
  agent: { format: parseMarkdownFrontmatter, extract: extractAgentPermissions },
};
