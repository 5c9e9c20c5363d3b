// Loads the snapshots of the revisions that the command-line options select.
import { GitError, RunError } from '../core/errors.ts';
import type { CheckOptions } from '../engine/check.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { CliArguments } from './arguments.ts';
import { importEngine } from './v8-flags.ts';
import type { Workspace } from './workspace.ts';

const PERSONAL_FILES = ['skills', 'commands', 'agents', 'settings.json'].map((name) => `.claude/${name}`);

export type Snapshots = Pick<CheckOptions, 'head' | 'base'>;

/** Returns a snapshot of the files on disk, as the host would discover them. */
async function createWorkingTreeSnapshot(
  { root, kind, paths = [] }: Workspace,
  { command }: CliArguments,
): Promise<Snapshot> {
  if (kind === 'git') {
    const { createHostVisibleSnapshot, isLocalSettings } = await import('../snapshot/git/ignored.ts');
    // A developer's local settings are included only for `permissions` or when named explicitly, so they do not fail a
    // check.
    const localSettings = command === 'permissions' || paths.some(isLocalSettings);
    try {
      return await createHostVisibleSnapshot(root, { localSettings });
    } catch (error) {
      // Without a base, git is only an optimization that skips ignored directories, so fall back to a directory walk.
      if (!(error instanceof GitError)) throw error;
    }
  }
  const { createDirectorySnapshot } = await import('../snapshot/directory.ts');
  const { isSearchedDirectory } = await importEngine(() => import('../hosts/discovery/searched-directories.ts'));
  if (kind === 'home') return createDirectorySnapshot(root, isSearchedDirectory, PERSONAL_FILES);
  return createDirectorySnapshot(
    root,
    isSearchedDirectory,
    kind === 'ancestor' ? paths.map((relativePath) => relativePath.split('/')[0] ?? '') : undefined,
  );
}

export async function loadSnapshots(workspace: Workspace, args: CliArguments): Promise<Snapshots> {
  const { root, kind } = workspace;
  if (args.staged) {
    const { loadStagedSnapshots } = await import('../snapshot/git/commit.ts');
    return loadStagedSnapshots(root, args.base);
  }
  if (args.head !== undefined) {
    return (await import('../snapshot/git/commit.ts')).loadCommitSnapshots(root, args.head, args.base);
  }
  const baseRef = args.base;
  if (baseRef === undefined) return { head: await createWorkingTreeSnapshot(workspace, args) };
  if (kind !== 'git') throw new RunError('--base needs a git repository, and this directory is not in one.');
  const [head, base] = await Promise.all([
    import('../snapshot/git/uncommitted.ts').then(({ createNormalizedWorkTreeSnapshot }) =>
      createNormalizedWorkTreeSnapshot(root),
    ),
    import('../snapshot/git/commit.ts').then(({ loadBaseSnapshots }) => loadBaseSnapshots(root, baseRef)),
  ]);
  return { head, base };
}
