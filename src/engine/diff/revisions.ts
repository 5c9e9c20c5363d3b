import { isDeepStrictEqual } from 'node:util';
import { collectAncestorDirectories } from '../../core/text/paths.ts';
import type { Revision } from '../../hosts/revision.ts';
import type { Snapshot, SnapshotEntry } from '../../snapshot/snapshot.ts';
import type { Tree } from '../../snapshot/tree.ts';

/** The differences between the trees of two revisions. */
export interface TreeDiff {
  /** The added, edited and removed paths. */
  paths: ReadonlySet<string>;
  /** The ancestor directories of `paths`. */
  directories: ReadonlySet<string>;
  /** True if `paths` includes a symlink or submodule, which can change how any path resolves. */
  hasSymlinkChanges: boolean;
  /** True if both revisions have the same paths and file modes, and differ only in content. */
  hasOnlyEdits: boolean;
}

/** Returns the added, edited and removed paths. */
export function listChangedPaths({ entries: baseEntries }: Snapshot, { entries: headEntries }: Snapshot): Set<string> {
  const paths = new Set<string>();
  headEntries.forEach((entry, path) => {
    const baseEntry = baseEntries.get(path);
    if (baseEntry?.kind !== entry.kind || baseEntry.executable !== entry.executable || baseEntry.id !== entry.id) {
      paths.add(path);
    }
  });
  for (const path of baseEntries.keys()) if (!headEntries.has(path)) paths.add(path);
  return paths;
}

export function diffTrees(base: Tree, head: Tree): TreeDiff {
  const [baseEntries, headEntries] = [base.snapshot.entries, head.snapshot.entries];
  const paths = listChangedPaths(base.snapshot, head.snapshot);
  const isSymlinkOrSubmodule = (entry: SnapshotEntry | undefined): boolean =>
    entry !== undefined && entry.kind !== 'file';
  const hasSymlinkChanges = [...paths].some(
    (path) => isSymlinkOrSubmodule(baseEntries.get(path)) || isSymlinkOrSubmodule(headEntries.get(path)),
  );
  const isContentEdit = (path: string): boolean =>
    baseEntries.has(path) && baseEntries.get(path)?.executable === headEntries.get(path)?.executable;
  return {
    paths,
    directories: collectAncestorDirectories(paths),
    hasSymlinkChanges,
    hasOnlyEdits: !hasSymlinkChanges && [...paths].every(isContentEdit),
  };
}

/** The revisions of a comparison. */
export interface RevisionPair {
  head: Revision;
  mergeBase: Revision;
  /** The latest revision of the base branch. */
  tip: Revision;
}

export const haveSameSettings = ({ mergeBase, head }: RevisionPair): boolean =>
  isDeepStrictEqual(mergeBase.settings, head.settings);
