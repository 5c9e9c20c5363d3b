// Extracts the inline capabilities of a manifest or marketplace entry. Its `commands` are reviewed as skills.
import { isRecord } from '../../../../core/collections.ts';
import { type JsonComponent, PLUGIN_COMPONENTS, SERVER_BUNDLE } from '../../../../core/facts/claude-code.ts';
import { joinPath } from '../../../../core/text/paths.ts';
import type { DocumentLimits } from '../../../../parsers/document.ts';
import { getJsonValue, type StructuredDocument, type JsonPath } from '../../../../parsers/json/document.ts';
import type { Capability, SettingCapability } from '../../../capability.ts';
import {
  createDangerousEffect,
  createRiskyEffect,
  createSettingCapability,
  extractCommandSetting,
} from '../../../extractors/setting-capability.ts';
import { redactUrl } from '../../../extractors/values.ts';
import {
  type CapabilityExtractor,
  extractKeys,
  type FileContext,
  type KeyContext,
  type KeyTable,
} from '../../../key-table.ts';
import { COMPONENT_EXTRACTORS } from './components.ts';

const FETCH_COMMAND_PATHS: JsonPath[] = [['headersHelper'], ['source', 'headersHelper'], ['source', 'command']];

/**
 * Returns the commands that run to fetch the marketplace or plugin at `entryPath`. The measured release does not run a
 * project's `headersHelper` (plugin-marketplace-url), but it is still reported.
 */
export function extractFetchCommands(
  document: StructuredDocument,
  entryPath: JsonPath,
  name: string,
  limits: DocumentLimits,
): SettingCapability[] {
  return FETCH_COMMAND_PATHS.flatMap((keys) => {
    const path = [...entryPath, ...keys];
    const command = getJsonValue(document, path);
    if (typeof command !== 'string') return [];
    const key = keys.at(-1) === 'command' ? 'source' : 'headersHelper';
    return extractCommandSetting(
      { name: `${name}.${key}`, command, when: 'when it is installed', span: document.getSpan(path) },
      limits,
    );
  });
}

/** Returns the value at `path`, or each item if it is a list (plugin-hook-list). */
export function listJsonItems(document: StructuredDocument, path: JsonPath): { value: unknown; path: JsonPath }[] {
  const value = getJsonValue(document, path);
  if (value === undefined) return [];
  if (!Array.isArray(value)) return [{ value, path }];
  return value.map((item: unknown, index) => ({ value: item, path: [...path, index] }));
}

const SERVER_BUNDLE_EFFECT = createDangerousEffect(
  'is an archive whose server starts with each session, and which no diff shows',
  "Commit the server's source and declare its `command`, or have a maintainer approve the archive.",
);

/** Returns the content id of the archive at `rawPath`. A plugin that a settings file declares has no local files. */
const getBundleContentId = ({ file, revision: { tree } }: FileContext, rawPath: string): string =>
  file.loadPaths
    .filter(({ kind }) => kind === 'plugin')
    .map(({ pluginRoot = '' }) => tree.findObjectId(tree.resolveFile(joinPath(pluginRoot, rawPath)) ?? ''))
    .join('');

/** Returns an extractor for a manifest key whose items are paths, or inline definitions of the component `part`. */
const createComponentExtractor =
  (part: JsonComponent): CapabilityExtractor =>
  (context) => {
    const { document, limits } = context;
    return limits.truncateItems(listJsonItems(document, context.path), 'parts').flatMap(({ value, path }) => {
      if (typeof value !== 'string') return COMPONENT_EXTRACTORS[part]({ ...context, path, value });
      if (!SERVER_BUNDLE.test(value)) return [];
      const subject = `mcpServers: ${value}`;
      const identity = `${subject} ${getBundleContentId(context, value)}`;
      return createSettingCapability(subject, SERVER_BUNDLE_EFFECT, document.getSpan(path), identity);
    });
  };

/** The keys of a manifest, which a marketplace entry also accepts. */
export const MANIFEST_KEYS: KeyTable = Object.fromEntries(
  PLUGIN_COMPONENTS.flatMap(({ part, keys }) =>
    keys.map((key) => [key.join('.'), { capabilities: createComponentExtractor(part) }]),
  ),
);

const REMOTE_SOURCE_EFFECT = createRiskyEffect(
  'is installed from outside this repository, so its skills, hooks and servers are not reviewed here',
  'Check who controls that source, and pin it to a commit with `sha`.',
);

/** The keys of a `source` that form its address. A changed `ref`, `sha` or `version` is only a version bump. */
const ADDRESS_KEYS = ['url', 'repo', 'package', 'registry', 'path'];

function extractSourceCapabilities(document: StructuredDocument, entryPath: JsonPath, name: string): Capability[] {
  const source = getJsonValue(document, [...entryPath, 'source']);
  if (!isRecord(source) || typeof source.command === 'string') return [];
  const span = document.getSpan([...entryPath, 'source']);
  const address = ADDRESS_KEYS.map((key) => source[key]).filter((value) => typeof value === 'string');
  return [createSettingCapability(`${name}: ${address.map(redactUrl).join(' ')}`, REMOTE_SOURCE_EFFECT, span)];
}

export function extractMarketplaceEntries(context: KeyContext): Capability[] {
  const { document, limits } = context;
  return listJsonItems(document, context.path).flatMap(({ value, path }) => {
    if (!isRecord(value)) return [];
    const name = typeof value.name === 'string' ? value.name : '';
    const entryCapabilities = [
      ...extractKeys(MANIFEST_KEYS, context, path).capabilities,
      ...extractSourceCapabilities(document, path, name),
      ...extractFetchCommands(document, path, name, limits),
    ];
    // Add the plugin name to the key, so that the same capability in another plugin counts as new.
    return entryCapabilities.map((capability) => ({ ...capability, key: `${capability.key}\nin ${name}` }));
  });
}
