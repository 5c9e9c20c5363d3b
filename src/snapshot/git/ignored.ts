// A work tree with the git-ignored files that the host loads.
import fs from 'node:fs';
import { relative, sep } from 'node:path';
import { isAbsoluteOrHomePath } from '../../core/text/paths.ts';
import type { Snapshot } from '../snapshot.ts';
import { runGit, runGitSync } from './process.ts';
import { createWorkTreeSnapshot, listWorkTree, updateEntryFromDisk, type WorkTree } from './work-tree.ts';

const LOCAL_SETTINGS = '.claude/settings.local.json';
const CLAUDE_DIRECTORY_PATTERNS = [
  'skills',
  'skills/*',
  'skills/*/SKILL.md',
  'commands',
  'commands/**',
  'agents',
  'agents/**',
  'settings.json',
];
const HOST_LOADED_PATTERNS = ['.claude', '.mcp.json', ...CLAUDE_DIRECTORY_PATTERNS.map((path) => `**/.claude/${path}`)];
const CLAUDE_DIRECTORY = /(?:^|\/)\.claude(?:\/|$)/;
/** Keeps the command line within the system's length limit. */
const MAX_SYMLINK_TARGETS = 1000;

export const isLocalSettings = (path: string): boolean =>
  path === LOCAL_SETTINGS || path.endsWith(`/${LOCAL_SETTINGS}`);

/** Lists the git-ignored files that symlinks in `.claude` resolve to. */
async function listSymlinkTargetFiles({ root, entries }: WorkTree): Promise<string[]> {
  const targets: string[] = [];
  entries.forEach(({ kind }, path) => {
    if (kind !== 'symlink' || !CLAUDE_DIRECTORY.test(path) || !fs.existsSync(`${root}/${path}`)) return;
    const target = relative(root, fs.realpathSync(`${root}/${path}`)).replaceAll(sep, '/');
    if (target !== '' && !target.startsWith('..') && !isAbsoluteOrHomePath(target)) targets.push(`:(literal)${target}`);
  });
  if (targets.length === 0) return [];
  const args = ['ls-files', '-z', '--others', '--exclude=__pycache__', '--', ...targets.slice(0, MAX_SYMLINK_TARGETS)];
  return (await runGit(root, args)).stdout.split('\0').slice(0, -1);
}

/** Listing an ignored `.claude` directory also includes these files. */
function listIgnoredLocalSettings({ root, untracked }: WorkTree): string[] {
  const paths = [...untracked].filter(isLocalSettings);
  if (paths.length === 0) return [];
  const ignored = runGitSync(root, ['check-ignore', '-z', '--stdin'], paths.join('\0'));
  return ignored?.split('\0') ?? [];
}

/** With `localSettings`, includes a git-ignored `settings.local.json`. */
export async function createHostVisibleSnapshot(
  root: string,
  { localSettings }: { localSettings: boolean },
): Promise<Snapshot> {
  const workTree = await listWorkTree(
    root,
    localSettings ? [...HOST_LOADED_PATTERNS, `**/${LOCAL_SETTINGS}`] : HOST_LOADED_PATTERNS,
  );
  for (const path of await listSymlinkTargetFiles(workTree)) updateEntryFromDisk(workTree, path);
  for (const path of localSettings ? [] : listIgnoredLocalSettings(workTree)) workTree.entries.delete(path);
  return createWorkTreeSnapshot(workTree);
}
