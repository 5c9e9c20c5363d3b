// Matches the patterns of the hosts' file specs. A project can be at any depth, since a session can start in any
// directory (settings-nested-from-inside).
import { getDirname } from '../../core/text/paths.ts';
import type { DiscoveryContext, FileSpec, Host, PatternMatch } from '../host.ts';
import { isDirectory, isFile, type ResolvedPath, type TreeSearch } from './search.ts';

/** Captures a pattern's directory, its `**` segment, and the extension after `*`. */
const WILDCARD_PATTERN = /^(.+?)(\/\*\*)?\/\*(\.[\w.]+)$/;

/** Returns the first segment of `pattern`, which is looked up in the path index. */
export const getAnchorName = (pattern: string): string => pattern.split('/', 1).join();

/** Returns a regular expression for the paths that `patterns` match in a project at any depth, ignoring symlinks. */
export function compilePatterns(patterns: readonly string[]): RegExp {
  const toSource = (token: string): string =>
    token === '**/' ? '(?:.*/)?' : token === '*' ? '[^/]*' : RegExp.escape(token);
  return new RegExp(
    `(?:^|/)(?:${patterns.map((pattern) => pattern.replace(/\*\*\/|\*|[^*]+/g, toSource)).join('|')})$`,
  );
}

/** Returns the matches of `pattern`, given a match `anchor` of its first segment. */
export function matchPattern(search: TreeSearch, anchor: ResolvedPath, pattern: string): ResolvedPath[] {
  const [, literalPath = pattern, recursiveSegment, extension] = WILDCARD_PATTERN.exec(pattern) ?? [];
  const relativePath = literalPath.split('/').slice(1).join('/');
  const matches = relativePath === '' ? [anchor] : search.findByRelativePath(anchor, relativePath);
  if (extension === undefined) return matches;
  return matches
    .flatMap((directory) => search.listFilesByExtension(directory, extension, recursiveSegment !== undefined))
    .map((file) => (isFile(file) && !file.path.endsWith(extension) ? { ...file, miscased: true } : file));
}

/** Records `resolvedPath` as a file that `host` loads in `project`. */
export function addProjectFile(
  search: TreeSearch,
  { kind, part }: Pick<FileSpec, 'kind' | 'part'>,
  { host, resolvedPath, project }: PatternMatch,
): void {
  const name = resolvedPath.path;
  search.addFile(resolvedPath, { host, kind, part, placement: 'loaded', name, project, directory: null });
}

export function discoverProjectFiles(context: DiscoveryContext, hosts: readonly Host[]): void {
  const { search, pathIndex } = context;
  const searchedAnchors = new Set<string>();
  const searchedSkillPatterns = new Set<string>();
  for (const { id: host, files } of hosts) {
    for (const spec of files) {
      for (const pattern of spec.patterns) {
        // All hosts share one review of a skill.
        if (searchedSkillPatterns.has(pattern)) continue;
        if (spec.kind === 'skill') searchedSkillPatterns.add(pattern);

        const anchorName = getAnchorName(pattern);
        // Only the first pattern below an unresolved symlink or a submodule reports it.
        const skipsUnresolved = anchorName !== pattern && searchedAnchors.has(anchorName);
        searchedAnchors.add(anchorName);
        for (const anchor of pathIndex.resolvePaths(anchorName)) {
          if (skipsUnresolved && !isDirectory(anchor)) continue;
          for (const resolvedPath of matchPattern(search, anchor, pattern)) {
            const match = { host, resolvedPath, project: getDirname(anchor.path) };
            if (spec.discover) spec.discover(context, match);
            else addProjectFile(search, spec, match);
          }
        }
      }
    }
  }
}
