// Loads commits and the index as snapshots. Requires no work tree.
import { memoize } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';
import { createGitEntry, type Snapshot, type SnapshotEntry } from '../snapshot.ts';
import { createObjectSnapshot } from './objects.ts';
import { runGit, runGitSync } from './process.ts';
import { findCommitId, requireCommit, resolveCommitRange } from './refs.ts';

const ABSENT_MODE = '000000';
const UNMERGED_STATUS = 'U';
const RAW_DIFF_OPTIONS = ['-r', '-z', '--no-renames', '--ignore-submodules=none'];

type Entries = Map<string, SnapshotEntry>;
type BaseSnapshots = Record<'mergeBase' | 'tip', Snapshot>;

async function listCommitEntries(root: string, commit: string): Promise<Entries> {
  const { stdout } = await runGit(root, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  const entries: Entries = new Map();
  for (const row of stdout.split('\0').slice(0, -1)) {
    const tabIndex = row.indexOf('\t');
    const path = row.slice(tabIndex + 1);
    // Names that are not UTF-8 can decode to the same string, and one file would then hide the other.
    if (entries.has(path)) throw new RunError(`git lists two files as ${quoteText(path)}. Rename one of them.`);
    entries.set(path, createGitEntry(row.slice(0, 6), row.slice(row.indexOf(' ', 7) + 1, tabIndex)));
  }
  return entries;
}

/**
 * Applies the raw diff that `git <args>` prints to a copy of `referenceListing`, which is several times faster than a
 * full listing.
 */
async function listEntriesFromDiff(root: string, args: string[], referenceListing: Promise<Entries>): Promise<Entries> {
  const [{ stdout }, referenceEntries] = await Promise.all([runGit(root, args), referenceListing]);
  const entries = new Map(referenceEntries);
  const fields = stdout.split('\0');
  for (let index = 1; index < fields.length; index += 2) {
    const [, mode = '', , id = '', status] = fields[index - 1]?.split(' ') ?? [];
    const path = fields[index] ?? '';
    if (status === UNMERGED_STATUS) {
      throw new RunError(`${quoteText(path)} has a merge conflict. Resolve it, then run \`git add\`.`);
    }
    if (mode === ABSENT_MODE) entries.delete(path);
    else entries.set(path, createGitEntry(mode, id));
  }
  return entries;
}

/** Creates a memoized loader for `referenceCommit` and commits that differ little from it. */
function createCommitLoader(root: string, referenceCommit: string): (commit: string) => Promise<Snapshot> {
  const referenceListing = listCommitEntries(root, referenceCommit);
  return memoize(async (commit: string) =>
    createObjectSnapshot(
      root,
      await (commit === referenceCommit
        ? referenceListing
        : listEntriesFromDiff(root, ['diff-tree', ...RAW_DIFF_OPTIONS, referenceCommit, commit], referenceListing)),
    ),
  );
}

/** Loads the tip of `ref` and its merge base with the checked-out commit. */
export async function loadBaseSnapshots(root: string, ref: string): Promise<BaseSnapshots> {
  const ids = resolveCommitRange(root, ref, undefined);
  const loadCommit = createCommitLoader(root, ids.tip);
  const [mergeBase, tip] = await Promise.all([loadCommit(ids.mergeBase), loadCommit(ids.tip)]);
  return { mergeBase, tip };
}

export async function loadCommitSnapshots(
  root: string,
  headRef: string,
  baseRef: string | undefined,
): Promise<{ head: Snapshot; base?: BaseSnapshots }> {
  if (baseRef === undefined) {
    return { head: createObjectSnapshot(root, await listCommitEntries(root, requireCommit(root, '--head', headRef))) };
  }
  const ids = resolveCommitRange(root, baseRef, headRef);
  const loadCommit = createCommitLoader(root, ids.head);
  const [head, mergeBase, tip] = await Promise.all([
    loadCommit(ids.head),
    loadCommit(ids.mergeBase),
    loadCommit(ids.tip),
  ]);
  return { head, base: { mergeBase, tip } };
}

/**
 * Loads the index as the head, and `baseRef` (by default HEAD) as the base. Before the first commit, every staged file
 * is new, and the index supplies the config.
 */
export async function loadStagedSnapshots(
  root: string,
  baseRef: string | undefined,
): Promise<{ head: Snapshot; base: BaseSnapshots }> {
  const headCommit = findCommitId(root, 'HEAD');
  const committedTree = headCommit ?? runGitSync(root, ['hash-object', '-t', 'tree', '--stdin']) ?? '';
  const committedListing = listCommitEntries(root, committedTree);
  // A commit omits the placeholder entries that `git add --intent-to-add` creates.
  const args = ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF_OPTIONS, committedTree, '--'];
  const head = createObjectSnapshot(root, await listEntriesFromDiff(root, args, committedListing));
  if (baseRef !== undefined && (headCommit !== undefined || baseRef !== 'HEAD')) {
    return { head, base: await loadBaseSnapshots(root, baseRef) };
  }
  const mergeBase = createObjectSnapshot(root, await committedListing);
  return { head, base: { mergeBase, tip: headCommit === undefined ? head : mergeBase } };
}
