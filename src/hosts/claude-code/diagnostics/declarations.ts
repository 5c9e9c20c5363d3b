// Pairs each manifest and marketplace entry with the plugin directory that it describes.
import { memoizeInSession } from '../../../core/cache.ts';
import { isRecord } from '../../../core/collections.ts';
import { PLUGIN_MANIFEST } from '../../../core/facts/claude-code.ts';
import { getDirname, joinPath } from '../../../core/text/paths.ts';
import { getJsonValue, type JsonPath, parseJson } from '../../../parsers/json/document.ts';
import type { PathResolution } from '../../../snapshot/tree.ts';
import type { ReviewedFile, Revision } from '../../revision.ts';

/** A manifest, or a marketplace entry whose `source` is a path. */
export interface Declaration {
  name: string;
  data: Readonly<Record<string, unknown>>;
  /** Empty for a manifest. */
  jsonPath: JsonPath;
  root: PathResolution;
}

export interface ResolvedDeclaration extends Declaration {
  /** The real path of the plugin's directory. */
  directory: string;
}

const indexFilesByPath = memoizeInSession(({ files }: Revision) =>
  Map.groupBy(
    files.filter(({ loadPaths }) => loadPaths[0].part === 'manifest'),
    ({ path }) => path,
  ),
);

export const hasManifest = ({ tree }: Revision, directory: string): boolean =>
  tree.resolveFile(joinPath(directory, PLUGIN_MANIFEST)) !== undefined;

/** Returns the fields of the manifest in the plugin `directory`. */
export function findManifestData(revision: Revision, directory: string): Declaration['data'] | undefined {
  const path = revision.tree.resolveFile(joinPath(directory, PLUGIN_MANIFEST));
  const file = path === undefined ? undefined : indexFilesByPath(revision).get(path)?.[0];
  return file && parseJson(file.bytes).data;
}

/** Returns the path of a valid local `source`, relative to the marketplace. */
function findSourcePath(source: unknown, metadata: unknown): string | undefined {
  if (typeof source !== 'string' || source.split('/').includes('..')) return undefined;
  if (source === '.' || source.startsWith('./')) return source;
  const baseDirectory = isRecord(metadata) ? metadata.pluginRoot : undefined;
  return typeof baseDirectory === 'string' && /^[^/]+$/.test(source) ? `${baseDirectory}/${source}` : undefined;
}

/** `file` is a manifest or a marketplace. */
export function listDeclarations(
  { bytes, loadPaths: [{ path, part }] }: ReviewedFile,
  { tree }: Revision,
): Declaration[] {
  const { data } = parseJson(bytes);
  const directory = getDirname(getDirname(path));
  const getName = ({ name }: Declaration['data']): string => (typeof name === 'string' ? name : 'plugin');
  if (part === 'manifest') return [{ name: getName(data), data, jsonPath: [], root: tree.resolvePath(directory) }];
  return (Array.isArray(data.plugins) ? data.plugins : []).flatMap((entry: unknown, index) => {
    if (!isRecord(entry)) return [];
    const source = findSourcePath(entry.source, data.metadata);
    if (source === undefined) return [];
    const root = tree.resolvePath(joinPath(directory, source));
    return { name: getName(entry), data: entry, jsonPath: ['plugins', index], root };
  });
}

export const listResolvedDeclarations = (file: ReviewedFile, revision: Revision): ResolvedDeclaration[] =>
  listDeclarations(file, revision).flatMap((declaration) =>
    declaration.root.kind === 'directory' ? { ...declaration, directory: declaration.root.path } : [],
  );

/** The keys whose values are paths, with the kind of file that each path must resolve to. */
const PATH_KEYS: readonly { keys: readonly string[]; kind?: 'file' | 'directory' }[] = [
  { keys: ['skills'], kind: 'directory' },
  ...['commands', 'outputStyles', 'workflows', 'themes'].map((key) => ({ keys: [key] })),
  { keys: ['experimental', 'themes'] },
  ...['agents', 'hooks', 'mcpServers', 'lspServers', 'monitors'].map((key) => ({ keys: [key], kind: 'file' as const })),
  { keys: ['experimental', 'monitors'], kind: 'file' },
];

export interface ComponentPath {
  /** The manifest key, such as `skills`. */
  key: string;
  rawPath: string;
  /** Relative to the declaration. */
  jsonPath: JsonPath;
  expectedKind: 'file' | 'directory' | undefined;
}

function listValues(value: unknown, keys: readonly string[]): [value: unknown, path: JsonPath][] {
  if (Array.isArray(value)) return value.map((item: unknown, index) => [item, [...keys, index]]);
  if (keys[0] !== 'commands' || !isRecord(value)) return [[value, keys]];
  return Object.entries(value).map(([name, command]) => [
    isRecord(command) && command.source,
    [...keys, name, 'source'],
  ]);
}

/** Omits a path without `./`, which is a schema violation. */
export const listComponentPaths = (data: Declaration['data']): ComponentPath[] =>
  PATH_KEYS.flatMap(({ keys, kind }) =>
    listValues(getJsonValue({ value: data }, keys), keys).flatMap(([rawPath, jsonPath]) =>
      typeof rawPath === 'string' && /^\.(?:\/|$)/.test(rawPath)
        ? { key: keys.join('.'), rawPath, jsonPath, expectedKind: kind }
        : [],
    ),
  );
