// Extracts the marketplaces that a settings file adds.
import { isRecord } from '../../../core/collections.ts';
import { toCanonicalJson } from '../../../parsers/json/canonical.ts';
import { getJsonValue } from '../../../parsers/json/document.ts';
import { createRiskyEffect, createSettingCapability } from '../../extractors/setting-capability.ts';
import { listObjectEntries, redactUrl } from '../../extractors/values.ts';
import { type CapabilityExtractor, extractKeys } from '../../key-table.ts';
import { extractFetchCommands, MANIFEST_KEYS } from './plugin/manifest.ts';

const MARKETPLACE_EFFECT = createRiskyEffect(
  'adds that source of plugins',
  'Check who can change it, and pin it to a `ref` if you can.',
);

function formatMarketplaceSource(entry: unknown): string {
  const source = isRecord(entry) && isRecord(entry.source) ? entry.source : {};
  const address = source.repo ?? source.url ?? source.package ?? source.path;
  const ref = typeof source.ref === 'string' ? `#${source.ref}` : '';
  return typeof address === 'string' ? ` (${redactUrl(address)}${ref})` : '';
}

const listIndexes = (list: unknown): number[] => (Array.isArray(list) ? [...list.keys()] : []);

export const extractMarketplaces: CapabilityExtractor = (context) => {
  const { document, path, value, limits } = context;
  const entries = limits.truncateItems(listObjectEntries(value), 'plugins');
  const marketplaces = entries.map(([name, entry]) =>
    createSettingCapability(
      `${path.join('.')}: ${name}${formatMarketplaceSource(entry)}`,
      MARKETPLACE_EFFECT,
      document.getSpan([...path, name]),
      toCanonicalJson(['marketplace', name, entry]),
    ),
  );
  const commands = entries.flatMap(([name]) => {
    const pluginListPath = [...path, name, 'source', 'plugins'];
    const pluginPaths = limits
      .truncateItems(listIndexes(getJsonValue(document, pluginListPath)), 'plugins')
      .map((index) => [...pluginListPath, index]);
    return [
      ...[[...path, name], ...pluginPaths].flatMap((entryPath) =>
        extractFetchCommands(document, entryPath, name, limits),
      ),
      ...pluginPaths.flatMap((pluginPath) => extractKeys(MANIFEST_KEYS, context, pluginPath).capabilities),
    ];
  });
  return [...marketplaces, ...commands];
};
