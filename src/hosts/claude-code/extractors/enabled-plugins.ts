// Extracts the plugins that a settings file enables. The effect depends on whether the repository contains the plugin.
import { isRecord } from '../../../core/collections.ts';
import { MARKETPLACE_FILE } from '../../../core/facts/claude-code.ts';
import { isAbsoluteOrHomePath, joinPath } from '../../../core/text/paths.ts';
import { getJsonValue, type JsonPath } from '../../../parsers/json/document.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
  type SettingEffect,
} from '../../extractors/setting-capability.ts';
import { listObjectEntries } from '../../extractors/values.ts';
import { type CapabilityExtractor, extractKeys, type FileContext } from '../../key-table.ts';
import type { ReviewedFile } from '../../revision.ts';
import { findEntryDirectory } from '../discovery/plugins.ts';
import { MANIFEST_KEYS } from './plugin/manifest.ts';
import { listSessionDocuments, parseCachedJson } from './session-documents.ts';

const EFFECTS = {
  external: createDangerousEffect(
    'turns on a plugin from outside the repository, whose hooks, servers and grants are not reviewed',
    'Check what the plugin contains and who can change it, then have a maintainer approve it.',
  ),
  automatic: createRiskyEffect(
    'turns on that plugin of this repository, with its hooks, servers or programs',
    'Check that they should run for everyone who opens the project.',
  ),
  passive: createLowRiskEffect('turns on that plugin of this repository, which has no hooks or servers'),
} satisfies Record<string, SettingEffect>;

/** Returns the reviewed file that every declaration of the marketplace `name` refers to. */
function findLocalMarketplace(name: string, context: FileContext): ReviewedFile | undefined {
  const { file, revision } = context;
  const paths = listSessionDocuments(context, 'settings')
    .flatMap((document) =>
      ['extraKnownMarketplaces', 'additionalMarketplaces'].map((key) => getJsonValue(document, [key, name, 'source'])),
    )
    .filter(isRecord)
    .map(({ source, path }) => {
      if (typeof path !== 'string' || isAbsoluteOrHomePath(path)) return null;
      if (source !== 'directory' && source !== 'file') return null;
      const filePath = source === 'file' ? path : `${path}/${MARKETPLACE_FILE}`;
      return revision.tree.resolvePath(joinPath(file.loadPaths[0].project, filePath)).path;
    });
  if (new Set(paths).size !== 1) return undefined;
  return revision.files.find(({ path, loadPaths }) => path === paths[0] && loadPaths[0].part === 'marketplace');
}

/** `id` has the form `plugin@marketplace`. */
function classifyPlugin(id: string, context: FileContext): keyof typeof EFFECTS {
  const { tree, files } = context.revision;
  const separatorIndex = id.lastIndexOf('@');
  const marketplace = findLocalMarketplace(id.slice(separatorIndex + 1), context);
  if (!marketplace) return 'external';
  const document = parseCachedJson(marketplace.bytes);
  const entries: unknown[] = Array.isArray(document.data.plugins) ? document.data.plugins : [];
  const [entry, duplicateEntry] = entries.filter(isRecord).filter(({ name }) => name === id.slice(0, separatorIndex));
  const source = findEntryDirectory(document, entry);
  if (source === undefined || duplicateEntry || isAbsoluteOrHomePath(source)) return 'external';
  const root = tree.resolvePath(joinPath(marketplace.loadPaths[0].project, source));
  if (root.kind !== 'directory') return 'external';

  const components = files.filter(({ loadPaths }) =>
    loadPaths.some(
      ({ kind, pluginRoot }) =>
        (kind === 'plugin' || kind === 'mcp') &&
        pluginRoot !== undefined &&
        tree.resolvePath(pluginRoot).path === root.path,
    ),
  );
  const declaresCapabilities = (file: ReviewedFile, path: JsonPath = []): boolean =>
    extractKeys(MANIFEST_KEYS, { ...context, file, document: parseCachedJson(file.bytes) }, path).capabilities.length >
    0;
  const isAutomatic =
    declaresCapabilities(marketplace, ['plugins', entries.indexOf(entry)]) ||
    components.some((file) => file.loadPaths[0].part !== 'manifest' || declaresCapabilities(file));
  return isAutomatic ? 'automatic' : 'passive';
}

export const extractEnabledPlugins: CapabilityExtractor = (context) =>
  context.limits
    .truncateItems(listObjectEntries(context.value), 'plugins')
    .filter(([, isEnabled]) => isEnabled)
    .map(([id]) => {
      const [subject, category] = [`enabledPlugins: ${id}`, classifyPlugin(id, context)];
      const span = context.document.getSpan([...context.path, id]);
      const identity = category === 'external' ? subject : `${subject} (local)`;
      return createSettingCapability(subject, EFFECTS[category], span, identity);
    });
