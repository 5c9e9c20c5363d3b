import { getDirname } from '../core/text/paths.ts';
import type { FileContent, Snapshot } from '../snapshot/snapshot.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { RuleIdentity } from './config.ts';
import type { ParsedConfig } from './parse.ts';

const MAX_CONFIG_BYTES = 1_000_000;

export interface ConfigFile extends ParsedConfig {
  text: string;
}

export async function parseConfigContent(content: FileContent, rules: readonly RuleIdentity[]): Promise<ConfigFile> {
  const { parseConfig, createUnreadableConfig } = await import('./parse.ts');
  if (typeof content === 'string') {
    const message = content === 'too-large' ? 'The file is too large.' : 'The file cannot be read.';
    return { text: '', ...createUnreadableConfig(message, 'Make it a small, regular YAML file in this repository.') };
  }
  const text = content.toString();
  const ruleIds = rules.map(({ id }) => id);
  return { text, ...parseConfig(text, ruleIds) };
}

/**
 * Reads the config file at `path`. Calls `loadTree` only if `path` traverses a symlink, so the read is usually batched
 * with the symlink reads.
 */
export async function readConfig(
  snapshot: Snapshot,
  path: string,
  loadTree: (snapshot: Snapshot) => Promise<Tree>,
): Promise<FileContent | undefined> {
  let realPath = snapshot.entries.get(path)?.kind === 'file' ? path : undefined;
  for (let ancestor = path; realPath === undefined && ancestor; ancestor = getDirname(ancestor)) {
    if (snapshot.entries.get(ancestor)?.kind !== 'symlink') continue;
    const resolvedPath = (await loadTree(snapshot)).resolvePath(path);
    if (resolvedPath.kind !== 'file') return resolvedPath.kind === 'missing' ? undefined : 'unreadable';
    realPath = resolvedPath.path;
  }
  let result: FileContent | undefined;
  if (realPath !== undefined) await snapshot.read([realPath], MAX_CONFIG_BYTES, (_, content) => (result = content));
  return result;
}
