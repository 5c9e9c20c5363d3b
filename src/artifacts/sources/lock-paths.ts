import { memoizeInSession } from '../../core/cache.ts';
import { getBasename } from '../../core/text/paths.ts';
import type { Tree } from '../../snapshot/tree.ts';

/** In descending priority, for a skill that several of them name. */
export const LOCK_FILE_NAMES = ['skills-lock.json', 'apm.lock.yaml', 'agents.lock', 'agents.toml'] as const;
export type LockFileName = (typeof LOCK_FILE_NAMES)[number];

const INSTALLED_PACKAGE = /(?:^|\/)(?:node|apm)_modules\//;

const getLockPriority = (path: string): number => LOCK_FILE_NAMES.indexOf(getBasename(path) as LockFileName);

export const isLockPath = (path: string): boolean =>
  LOCK_FILE_NAMES.some((name) => path.endsWith(name)) && getLockPriority(path) >= 0 && !INSTALLED_PACKAGE.test(path);

/** Returns the lock files of `tree` at any depth, in descending priority. Reads no file. */
export const listLockPaths = memoizeInSession((tree: Tree): string[] =>
  [...tree.snapshot.entries.keys()].filter(isLockPath).sort((a, b) => getLockPriority(a) - getLockPriority(b)),
);
