// Identifies the content that each explicit plugin version stands for. Claude Code updates an installed plugin only
// when its version changes.
import { joinPath } from '../../../core/text/paths.ts';
import { parseWordList } from '../../../core/text/strings.ts';
import type { Tree } from '../../../snapshot/tree.ts';
import type { Release } from '../../host.ts';
import type { ReviewedFile, Revision } from '../../revision.ts';
import {
  findManifestData,
  listComponentPaths,
  listResolvedDeclarations,
  type ResolvedDeclaration,
} from './declarations.ts';

const DEFAULT_COMPONENTS = parseWordList(
  'SKILL.md skills commands agents hooks output-styles workflows monitors bin scripts .mcp.json .lsp.json',
);
/** In the repository root, these usually belong to the project rather than to the plugin. */
const PROJECT_PATHS = new Set(parseWordList('bin scripts workflows'));
/** Files that do not change what the plugin does. */
const AUXILIARY_NAME = /^(?:(?:README|CHANGELOG|LICENSE)(?:[.-].*)?|tests?|__tests__|evals?)$/;
/** The configuration of a tool that raises versions at release time. */
const RELEASE_TOOL =
  /^\.?(?:release-please|releaserc|release\.config|release-it|changeset$|version-bump|bumpversion|tagpr)/;

function listContentIds(path: string, tree: Tree): string[] {
  const id = tree.findObjectId(path);
  if (id !== undefined) return [`${path} ${id}`];
  return tree
    .listChildren(path)
    .filter((name) => !AUXILIARY_NAME.test(name))
    .flatMap((name) => listContentIds(joinPath(path, name), tree));
}

function computeContentDigest({ data, directory, jsonPath }: ResolvedDeclaration, tree: Tree): string {
  const declaredPaths = listComponentPaths(data).map(({ rawPath }) => rawPath);
  // Several entries can share the marketplace's directory, each with its own components.
  const isSubset = jsonPath.length > 0 && declaredPaths.length > 0 && /^\.\/?$/.test(String(data.source));
  const defaultPaths = DEFAULT_COMPONENTS.filter((name) => !isSubset && (directory !== '' || !PROJECT_PATHS.has(name)));
  const ids = [...defaultPaths, ...declaredPaths].flatMap((path) => {
    const resolution = tree.resolvePath(joinPath(directory, path));
    const isContent = resolution.kind === 'file' || (resolution.kind === 'directory' && resolution.path !== '');
    return isContent ? listContentIds(resolution.path, tree) : [];
  });
  // Loaded lazily, since most command-line runs hash nothing.
  return process.getBuiltinModule('node:crypto').hash('sha1', [...new Set(ids)].sort().join('\n'));
}

/** Returns the versions that `file` determines. It is empty unless `file` is a manifest or a marketplace. */
export function listReleases(file: ReviewedFile, revision: Revision): Release[] {
  const [{ part, placement }] = file.loadPaths;
  // A plugin in `.claude/skills` loads in place.
  if (part !== 'marketplace' && (part !== 'manifest' || placement === 'loaded')) return [];
  if (revision.tree.listChildren('').some((name) => RELEASE_TOOL.test(name))) return [];
  return listResolvedDeclarations(file, revision).flatMap((declaration) => {
    const {
      name,
      data: { version },
      jsonPath,
      directory,
    } = declaration;
    const isOverridden = part === 'marketplace' && findManifestData(revision, directory)?.version !== undefined;
    if (typeof version !== 'string' || isOverridden) return [];
    return {
      name,
      version,
      jsonPath: [...jsonPath, 'version'],
      contentDigest: computeContentDigest(declaration, revision.tree),
    };
  });
}
