// Extracts the sources that a reviewed file declares: a skill's `gh skill` metadata, plugins and marketplaces.
import { isRecord } from '../../core/collections.ts';
import { listObjectEntries } from '../../hosts/extractors/values.ts';
import { createFileContext } from '../../hosts/formats.ts';
import { getFileSpec } from '../../hosts/registry.ts';
import { getDisplayName, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import { getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import { getJsonValue, type JsonPath, type StructuredDocument } from '../../parsers/json/document.ts';
import {
  createGitOrigin,
  createPackageOrigin,
  createPathOrigin,
  type Origin,
  type Source,
  type SourceEntry,
  toOptionalText,
} from './source.ts';

/** Claude Code reserves this name, and adds the marketplace by default. */
const OFFICIAL_MARKETPLACE = 'claude-plugins-official';
const REMOTE_ADDRESS = /^[a-z+]+:\/\/|^[\w.-]+@[\w.-]+:/i;
const PACKAGE_SPECIFIER = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:@(.+))?$/;
const LOCAL_SOURCE_TYPES = new Set<unknown>(['directory', 'file', 'local']);

function listSkillMetadataSources(file: ReviewedFile): Source[] {
  const header = parseHeader(file.bytes);
  const { metadata } = header.data;
  const address = isRecord(metadata) ? toOptionalText(metadata['github-repo']) : undefined;
  if (!isRecord(metadata) || address === undefined) return [];
  const origin = createGitOrigin(address, metadata['github-ref']);
  return [
    {
      kind: 'skill',
      name: getDisplayName(file),
      origin: { ...origin, pin: toOptionalText(metadata['github-pinned']) ?? origin.pin },
      getSpan: () => getValueSpan(header, 'metadata'),
      sourceFile: { path: file.path, text: file.bytes.toString() },
      declaringFile: file,
      skill: { file, loadPath: file.loadPaths[0] },
    },
  ];
}

/** Returns the origin of a plugin's or marketplace's `source`. Its type selects the address, as it does for the host. */
function getPluginOrigin(source: unknown): Origin {
  if (typeof source === 'string') {
    return REMOTE_ADDRESS.test(source) ? createGitOrigin(source, undefined) : createPathOrigin(source);
  }
  const fields = isRecord(source) ? source : {};
  const type = toOptionalText(fields.source) ?? 'unknown';
  if (type === 'settings') return createPathOrigin('.');
  if (LOCAL_SOURCE_TYPES.has(type)) return createPathOrigin(toOptionalText(fields.path) ?? '.');
  if (type === 'npm' || type === 'pip') {
    return createPackageOrigin(type, toOptionalText(fields.package) ?? '', fields.version, fields.registry);
  }
  const address = type === 'command' ? undefined : toOptionalText(type === 'github' ? fields.repo : fields.url);
  if (address === undefined) return { name: `${type}:` };
  const origin = createGitOrigin(address, fields.ref, fields.sha);
  return { ...origin, pin: origin.pin ?? toOptionalText(fields.sha256) };
}

/** Returns the entries of the `plugins` list of the marketplace at `marketplacePath`. */
function listMarketplacePlugins(document: StructuredDocument, marketplacePath: JsonPath): SourceEntry[] {
  const plugins = getJsonValue(document, [...marketplacePath, 'plugins']);
  return (Array.isArray(plugins) ? plugins : []).flatMap((plugin: unknown, index) => {
    if (!isRecord(plugin) || plugin.source === undefined) return [];
    const getSpan = () => document.getSpan([...marketplacePath, 'plugins', index, 'source']);
    return { kind: 'plugin', name: toOptionalText(plugin.name) ?? '', origin: getPluginOrigin(plugin.source), getSpan };
  });
}

function listSettingsMarketplaces(document: StructuredDocument): SourceEntry[] {
  const { data, getSpan } = document;
  const createEntry = (key: string, name: string, origin: Origin): SourceEntry => ({
    kind: 'marketplace',
    name,
    origin,
    getSpan: () => getSpan([key, name, 'source']),
  });
  return [
    ...['extraKnownMarketplaces', 'additionalMarketplaces'].flatMap((key) =>
      listObjectEntries(data[key]).flatMap(([name]) => [
        createEntry(key, name, getPluginOrigin(getJsonValue(document, [key, name, 'source']))),
        ...listMarketplacePlugins(document, [key, name, 'source']),
      ]),
    ),
    // Codex has the address and its type as sibling keys.
    ...listObjectEntries(data.marketplaces).flatMap(([name, entry]) => {
      if (!isRecord(entry) || typeof entry.source !== 'string') return [];
      const { source, source_type: type, ref } = entry;
      return createEntry(
        'marketplaces',
        name,
        type === 'local' ? createPathOrigin(source) : createGitOrigin(source, ref),
      );
    }),
  ];
}

/** Returns the enabled plugins whose marketplace is not among `marketplaces`, so that each user's own applies. */
function listEnabledPlugins({ data, getSpan }: StructuredDocument, marketplaces: SourceEntry[]): SourceEntry[] {
  const declaredNames = new Set(marketplaces.filter(({ kind }) => kind === 'marketplace').map(({ name }) => name));
  return ['enabledPlugins', 'plugins'].flatMap((key) =>
    listObjectEntries(data[key]).flatMap(([name, value]) => {
      const marketplace = name.slice(name.lastIndexOf('@') + 1);
      const isEnabled = isRecord(value) ? value.enabled !== false : Boolean(value);
      if (!isEnabled || !name.includes('@') || declaredNames.has(marketplace)) return [];
      const prefix = marketplace === OFFICIAL_MARKETPLACE ? 'anthropics/' : 'marketplace:';
      const origin = { name: prefix + marketplace.toLowerCase() };
      return { kind: 'plugin', name, origin, getSpan: () => getSpan([key, name]) };
    }),
  );
}

/** Returns OpenCode's `plugin` entries. Each is a path or an npm package, alone or in a pair with its options. */
const listPackagePlugins = ({ data: { plugin }, getSpan }: StructuredDocument): SourceEntry[] =>
  (Array.isArray(plugin) ? plugin : []).flatMap((entry: unknown, index) => {
    const specifier = toOptionalText([entry].flat()[0]);
    if (specifier === undefined) return [];
    const [, packageName, version] = PACKAGE_SPECIFIER.exec(specifier) ?? [];
    const origin = packageName ? createPackageOrigin('npm', packageName, version) : getSpecifierOrigin(specifier);
    return { kind: 'plugin', name: packageName ?? specifier, origin, getSpan: () => getSpan(['plugin', index]) };
  });

const getSpecifierOrigin = (specifier: string): Origin =>
  /^[./~]/.test(specifier) ? createPathOrigin(specifier) : createGitOrigin(specifier, undefined);

export function listDeclaredSources(file: ReviewedFile, revision: Revision): Source[] {
  const [loadPath] = file.loadPaths;
  if (loadPath.kind === 'skill') return listSkillMetadataSources(file);
  if (loadPath.kind !== 'settings' && loadPath.kind !== 'plugin') return [];
  const { document } = createFileContext(file, revision, getFileSpec(loadPath).format);
  const marketplaces = loadPath.kind === 'settings' ? listSettingsMarketplaces(document) : [];
  const entries =
    loadPath.kind === 'settings'
      ? [...marketplaces, ...listEnabledPlugins(document, marketplaces), ...listPackagePlugins(document)]
      : listMarketplacePlugins(document, []);
  return entries.map((entry) => ({
    ...entry,
    sourceFile: { path: file.path, text: document.text },
    declaringFile: file,
  }));
}
