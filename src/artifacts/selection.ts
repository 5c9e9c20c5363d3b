import { PLUGIN_MANIFEST } from '../core/facts/claude-code.ts';
import { getDirname, joinPath } from '../core/text/paths.ts';
import type { DiscoveredFile } from '../hosts/discovered-file.ts';
import type { Tree } from '../snapshot/tree.ts';
import { listSkillDirectory } from './skill-directory.ts';

/**
 * Selects skills by path. A path selects a skill if it is the skill's directory, an ancestor, one of its files or its
 * plugin's manifest.
 */
export class PathSelection {
  private readonly paths: ReadonlySet<string>;
  private readonly matchedPaths = new Set<string>();

  constructor(paths: readonly string[]) {
    this.paths = new Set(paths);
  }

  private listMatchingPaths(path: string): string[] {
    const matches = this.paths.has(path) ? [path] : [];
    return path === '' ? matches : [...matches, ...this.listMatchingPaths(getDirname(path))];
  }

  /**
   * True if a selected path contains `skillFile`, even outside a skills directory. The root path matches only a
   * top-level SKILL.md.
   */
  includesSkillFile(skillFile: string): boolean {
    return this.listMatchingPaths(skillFile).some((path) => path !== '' || getDirname(skillFile) === '');
  }

  selectFile(discoveredFile: DiscoveredFile, tree: Tree): boolean {
    const { path, loadPaths } = discoveredFile;
    const directory = listSkillDirectory(tree, discoveredFile);
    const relatedPaths = [
      path,
      ...directory.files.values(),
      ...loadPaths.flatMap((loadPath) => [
        loadPath.path,
        ...(loadPath.pluginRoot === undefined ? [] : [joinPath(loadPath.pluginRoot, PLUGIN_MANIFEST)]),
        ...[...directory.files.keys()].map((name) => joinPath(getDirname(loadPath.path), name)),
      ]),
    ];
    return this.selectPaths(relatedPaths);
  }

  /** True if a selected path is one of `relatedPaths` or an ancestor of one. */
  selectPaths(relatedPaths: readonly string[]): boolean {
    const matches = relatedPaths.flatMap((relatedPath) => this.listMatchingPaths(relatedPath));
    for (const matchedPath of matches) this.matchedPaths.add(matchedPath);
    return matches.length > 0;
  }

  listUnmatchedPaths(): string[] {
    return [...this.paths].filter((path) => !this.matchedPaths.has(path));
  }
}
