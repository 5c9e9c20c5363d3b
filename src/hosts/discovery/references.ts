// Discovers the files that a settings file or plugin manifest names, for the specs that have `listReferences`.
import { posix } from 'node:path';
import { removeDuplicates } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { getDirname, isAbsoluteOrHomePath, joinPath } from '../../core/text/paths.ts';
import type { LoadPath } from '../discovered-file.ts';
import type { DiscoveryContext, FileReference, Host, LazyFileSpec, PatternMatch, PluginDiscovery } from '../host.ts';
import { getAnchorName, matchPattern } from './patterns.ts';
import { isDirectory, isFile, type ResolvedPath, type TreeSearch } from './search.ts';

const DIRECTORY_VARIABLE = /^\$\{?(?:\w*PLUGIN_ROOT|extensionPath|workspaceFolder|PWD)\}?(?=\/)/;

/** Returns `rawPath` relative to the repository root, or undefined if it is computed or leaves the repository. */
export function findRepositoryPath(directory: string, rawPath: string): string | undefined {
  const relativePath = rawPath.replaceAll('\\', '/').replace(DIRECTORY_VARIABLE, '.');
  if (isAbsoluteOrHomePath(relativePath) || relativePath.includes('$') || rawPath.length > LIMITS.grantChars) {
    return undefined;
  }
  const path = posix.normalize(joinPath(directory, relativePath)).replace(/\/$/, '');
  if (path.split('/', 1)[0] === '..') return undefined;
  return path === '.' ? '' : path;
}

/** Records a file of the plugin whose root is `match.project`. The file takes effect once the plugin is installed. */
export function addPluginFile(search: TreeSearch, part: string, { host, resolvedPath, project }: PatternMatch): void {
  const name = resolvedPath.path;
  const loadPath = { host, part, name, project, pluginRoot: project, directory: null };
  search.addFile(resolvedPath, { ...loadPath, kind: 'plugin', placement: 'elsewhere' });
}

/** Whether only the file's name, and no manifest, attributes a plugin's file to Claude Code. */
const isAssumedClaudeCodeFile = ({ host, kind, isInferred, project }: LoadPath): boolean =>
  host === 'claude-code' && (kind === 'plugin' ? isInferred === true : kind === 'mcp' && project !== '');

function resolveReference(search: TreeSearch, project: string, { paths, extension }: FileReference): ResolvedPath[] {
  return removeDuplicates([paths].flat())
    .flatMap((rawPath) => (typeof rawPath === 'string' ? (findRepositoryPath(project, rawPath) ?? []) : []))
    .map((path) => search.resolvePath(path))
    .flatMap((resolvedPath) =>
      isDirectory(resolvedPath) && extension ? search.listFilesByExtension(resolvedPath, extension) : resolvedPath,
    );
}

function addReferencedFiles(context: DiscoveryContext, owner: ReferenceOwner, reference: FileReference): void {
  const { search, skills } = context;
  const { host, project, spec } = owner;
  const { part } = reference;
  for (const resolvedPath of resolveReference(search, project, reference)) {
    if (spec.kind !== 'plugin') {
      const name = resolvedPath.path;
      search.addFile(resolvedPath, {
        host,
        kind: 'settings',
        part,
        placement: 'loaded',
        name,
        project,
        directory: null,
      });
    } else if (part !== 'skills') {
      if (resolvedPath.resolution.path !== null) {
        search.removeFile(resolvedPath.resolution.path, isAssumedClaudeCodeFile);
      }
      addPluginFile(search, part, { host, resolvedPath, project });
    } else if (project !== '' && !search.pluginRoots.has(project) && isDirectory(resolvedPath)) {
      // Other searches cover the repository root and the plugins of Claude Code.
      skills.discoverSkills({ host, resolvedPath, project, placement: 'elsewhere', nestedPlacement: 'elsewhere' });
    }
  }
}

interface ReferenceOwner extends PatternMatch {
  spec: LazyFileSpec;
}

export function createReferenceDiscovery(hosts: readonly Host[]): PluginDiscovery {
  const listOwners = ({ search, pathIndex }: DiscoveryContext): ReferenceOwner[] =>
    hosts.flatMap(({ id: host, files }) =>
      files
        .filter((spec): spec is LazyFileSpec => 'listReferences' in spec)
        .flatMap((spec) =>
          spec.patterns.flatMap((pattern) =>
            pathIndex.resolvePaths(getAnchorName(pattern)).flatMap((anchor) =>
              matchPattern(search, anchor, pattern)
                .filter(isFile)
                .map((resolvedPath) => ({ host, spec, resolvedPath, project: getDirname(anchor.path) })),
            ),
          ),
        ),
    );
  return {
    indexedNames: [],
    listManifestPaths: (context) =>
      listOwners(context).flatMap(({ resolvedPath }) => resolvedPath.resolution.path ?? []),
    findPlugins: (context, readManifest) => () => {
      for (const owner of listOwners(context)) {
        const references = owner.spec.listReferences?.(readManifest(owner.resolvedPath)?.data ?? {}) ?? [];
        for (const reference of references) addReferencedFiles(context, owner, reference);
      }
    },
  };
}
