// Readers for the plugin manifests, components and marketplaces of Codex, Copilot and Cursor.
import { isRecord } from '../../core/collections.ts';
import { parseJsonc } from '../../parsers/json/jsonc.ts';
import { findRepositoryPath } from '../discovery/references.ts';
import type { FileReader } from '../host.ts';
import type { ExtractionResult } from '../capability.ts';
import { extractKeys, type KeyContext, type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';
import { createSourceCapability, EXTERNAL_PLUGIN_EFFECT } from './key-specs.ts';
import { createLowRiskEffect } from './setting-capability.ts';
import { createKeySpec } from './translated-grants.ts';
import { createServerFileKeys, createServersSpec } from './translated-servers.ts';
import { listPathItems, listStrings } from './values.ts';

const WHEN_ENABLED = 'wherever the plugin is enabled';
const SERVER_DIALECT = { when: WHEN_ENABLED };

/** Returns the spec of a component that is a path, an inline value with or without `wrapperKey`, or a list of those. */
const createInlineSpec = (wrapperKey: string, spec: KeySpec): KeySpec =>
  createKeySpec((context): ExtractionResult => {
    const results = context.limits
      .truncateItems(listPathItems(context.value, context.path), 'components')
      .map(({ value, path }) =>
        extractKeys({ [isRecord(value) && isRecord(value[wrapperKey]) ? wrapperKey : '']: spec }, context, path),
      );
    return {
      capabilities: results.flatMap(({ capabilities }) => capabilities),
      restrictions: results.flatMap(({ restrictions }) => restrictions),
    };
  });

function isLocalSource(source: unknown): boolean {
  const paths = listStrings(isRecord(source) ? (source.repo ?? source.url ?? source.path) : source);
  return (
    paths.length > 0 &&
    !(isRecord(source) && 'repo' in source) &&
    paths.every((path) => !path.includes(':') && findRepositoryPath('', path) !== undefined)
  );
}

function extractMarketplaceEntries(componentKeys: KeyTable, context: KeyContext): ExtractionResult['capabilities'] {
  return context.limits
    .truncateItems(listPathItems(context.value, context.path), 'plugins')
    .flatMap(({ value: entry, path }) => {
      if (!isRecord(entry)) return [];
      const { capabilities } = extractKeys(componentKeys, context, path);
      // A plugin in this repository is reviewed through its own manifest.
      if (isLocalSource(entry.source)) return capabilities;
      const isInstalled = isRecord(entry.policy) && entry.policy.installation === 'INSTALLED_BY_DEFAULT';
      const effect = isInstalled
        ? EXTERNAL_PLUGIN_EFFECT
        : createLowRiskEffect('offers a plugin from outside the repository');
      const source = createSourceCapability(
        { ...context, path: ['plugins', ...listStrings(entry.name)], value: entry.source },
        effect,
      );
      return [
        { ...source, key: `${source.key} ${String(isInstalled)}`, span: context.document.getSpan([...path, 'source']) },
        ...capabilities,
      ];
    });
}

/** Returns the readers of the parts that `createPluginSpecs` declares, and of `marketplace`. */
export function createPluginReaders(hooksSpec: KeySpec): Record<string, FileReader> {
  const componentKeys = {
    hooks: createInlineSpec('hooks', hooksSpec),
    mcpServers: createInlineSpec('mcpServers', createServersSpec(SERVER_DIALECT)),
    lspServers: createInlineSpec('lspServers', createServersSpec(SERVER_DIALECT)),
  };
  const descriptiveKeys = markHarmless(`
    $schema name displayName version description author publisher homepage repository license keywords category tags logo
    interface skills commands agents rules apps variables minClientVersions`);
  return {
    'plugin-manifest': { format: parseJsonc, keys: { ...componentKeys, ...descriptiveKeys }, reportsUnknownKeys: true },
    'plugin-hooks': { format: parseJsonc, keys: { '': componentKeys.hooks } },
    'plugin-servers': { format: parseJsonc, keys: createServerFileKeys(['mcpServers', 'mcp_servers'], SERVER_DIALECT) },
    marketplace: {
      format: parseJsonc,
      keys: { plugins: { capabilities: (context) => extractMarketplaceEntries(componentKeys, context) } },
    },
  };
}
