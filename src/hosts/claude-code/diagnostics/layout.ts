// Finds a plugin's files that Claude Code does not load because of their location.
import { memoizeInSession } from '../../../core/cache.ts';
import { removeDuplicatesBy } from '../../../core/collections.ts';
import { PLUGIN_MANIFEST } from '../../../core/facts/claude-code.ts';
import { isWithinDirectory, joinPath } from '../../../core/text/paths.ts';
import { quoteText } from '../../../core/text/strings.ts';
import type { Tree } from '../../../snapshot/tree.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import type { FileContext } from '../../key-table.ts';
import type { Revision } from '../../revision.ts';
import { hasManifest, listComponentPaths, listResolvedDeclarations, type ResolvedDeclaration } from './declarations.ts';

/** For each default location, the paths at which authors put its content by mistake. `key` is its manifest key. */
const MISPLACED_PATHS: readonly { expected: string; key?: string; paths: readonly string[] }[] = [
  { expected: PLUGIN_MANIFEST, paths: ['plugin.json', '.claude-plugin/manifest.json'] },
  {
    expected: 'hooks/hooks.json',
    key: 'hooks',
    paths: ['hooks.json', 'hooks/hook.json', '.claude-plugin/hooks.json', '.claude-plugin/hooks/hooks.json'],
  },
  {
    expected: '.mcp.json',
    key: 'mcpServers',
    paths: ['mcp.json', '.claude-plugin/.mcp.json', '.claude-plugin/mcp.json'],
  },
  { expected: '.lsp.json', key: 'lspServers', paths: ['lsp.json', '.claude-plugin/.lsp.json'] },
  { expected: 'monitors/monitors.json', key: 'monitors', paths: ['monitors.json'] },
  { expected: 'agents', key: 'agents', paths: ['.claude-plugin/agents'] },
  { expected: 'commands', key: 'commands', paths: ['.claude-plugin/commands'] },
  { expected: 'skills', key: 'skills', paths: ['.claude-plugin/skills'] },
];

/** The manifest of another host, which may read `hooks.json` or `mcp.json` in the plugin root. */
const OTHER_MANIFEST = /^(?:\.(?!claude-)\w+-plugin|\.plugin|gemini-extension\.json)$/;

/** Returns the real paths that any manifest or marketplace entry lists, and the manifest keys set for each plugin. */
const getDeclaredComponents = memoizeInSession((revision: Revision) => {
  const declarations = revision.files
    .filter(
      ({ loadPaths: [{ host, part }] }) => host === 'claude-code' && (part === 'manifest' || part === 'marketplace'),
    )
    .flatMap((file) => listResolvedDeclarations(file, revision));
  const paths = declarations.flatMap(({ data, directory }) =>
    listComponentPaths(data).map(({ rawPath }) => revision.tree.resolvePath(joinPath(directory, rawPath)).path),
  );
  return {
    paths: new Set(paths),
    byDirectory: Map.groupBy(declarations, ({ directory }) => directory),
  };
});

function* listMisplacedFiles({ directory }: ResolvedDeclaration, revision: Revision): Generator<HostDiagnostic> {
  const { tree } = revision;
  const declarations = getDeclaredComponents(revision).byDirectory.get(directory) ?? [];
  const findPath = (path: string): string | undefined => {
    const resolution = tree.resolvePath(joinPath(directory, path));
    return resolution.kind === 'file' || resolution.kind === 'directory' ? resolution.path : undefined;
  };
  const isSharedWithOtherHost =
    tree.listChildren(directory).some((name) => OTHER_MANIFEST.test(name)) ||
    (hasManifest(revision, directory) && findPath('plugin.json') !== undefined);
  for (const { expected, key, paths } of MISPLACED_PATHS) {
    if (key !== undefined && declarations.some(({ data }) => key in data)) continue;
    for (const relativePath of paths) {
      const path = findPath(relativePath);
      if (path === undefined || path === findPath(expected)) continue;
      const isInManifestDirectory = relativePath.startsWith('.claude-plugin/');
      if (!isInManifestDirectory && (isSharedWithOtherHost || findPath(expected) !== undefined)) continue;
      yield {
        code: key === 'skills' ? 'misplaced-skill' : 'misplaced-file',
        subject: path,
        ...(tree.resolveFile(path) !== undefined && { sourceFile: { path } }),
        message: `Claude Code does not read ${quoteText(path)}, because it looks for ${quoteText(expected)} in a plugin.`,
        help: `Move it to ${quoteText(joinPath(directory, expected))}.`,
      };
    }
  }
}

/** Returns the real paths of the skills, agents or commands in the default directory named `key`. */
function listDefaultComponents(directory: string, key: string, tree: Tree): string[] {
  const resolution = tree.resolvePath(joinPath(directory, key));
  if (resolution.kind !== 'directory') return [];
  return tree.listChildren(resolution.path).flatMap((name) => {
    const path = joinPath(resolution.path, name);
    const isComponent =
      key === 'skills' ? tree.resolveFile(`${path}/SKILL.md`) !== undefined : /^(?![A-Z_-]+\.md$).*\.md$/.test(name);
    return (isComponent && tree.resolvePath(path).path) || [];
  });
}

/**
 * `agents` and `commands` replace the default directory (plugin-custom-paths). `skills` replaces it only in an entry
 * whose source is the marketplace's own directory (plugin-entry-skills).
 */
function* listUnlistedComponents(declaration: ResolvedDeclaration, context: FileContext): Generator<HostDiagnostic> {
  const { data, directory, jsonPath } = declaration;
  const { document, revision } = context;
  const { paths } = getDeclaredComponents(revision);
  const isEntry = jsonPath.length > 0;
  if (isEntry && hasManifest(revision, directory)) return;
  const replacesSkills = isEntry && (data.source === '.' || data.source === './');
  for (const key of replacesSkills ? ['skills', 'agents', 'commands'] : ['agents', 'commands']) {
    const defaultDirectory = revision.tree.resolvePath(joinPath(directory, key)).path;
    const isListed = listComponentPaths(data).some((component) => component.key === key);
    if (!isListed || paths.has(defaultDirectory)) continue;
    for (const path of listDefaultComponents(directory, key, revision.tree)) {
      if (paths.has(path)) continue;
      const rawPath = isWithinDirectory(path, directory)
        ? `./${path.slice(directory.length).replace(/^\//, '')}`
        : path;
      yield {
        code: key === 'skills' ? 'misplaced-skill' : 'misplaced-file',
        subject: path,
        span: document.getSpan([...jsonPath, key]),
        message: `Claude Code does not load ${quoteText(path)} with this plugin, because ${quoteText(key)} replaces the default directory and does not list it.`,
        help: `Add ${quoteText(rawPath)} to ${quoteText(key)}.`,
      };
    }
  }
}

export function listLayoutErrors(context: FileContext): HostDiagnostic[] {
  const { file, revision } = context;
  const diagnostics = listResolvedDeclarations(file, revision).flatMap((declaration) => {
    // If the plugin has a manifest, that file reports its misplaced files.
    const isReportedByManifest = declaration.jsonPath.length > 0 && hasManifest(revision, declaration.directory);
    return [
      ...(isReportedByManifest ? [] : listMisplacedFiles(declaration, revision)),
      ...listUnlistedComponents(declaration, context),
    ];
  });
  return removeDuplicatesBy(diagnostics, ({ subject }) => subject);
}
