// A git tree object, and conversions from its REST and GraphQL representations.
import { sumValues } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { computeObjectId, createGitEntry, type SnapshotEntry } from '../../snapshot/snapshot.ts';

export interface GitTreeEntry extends SnapshotEntry {
  name: string;
  /** In octal, as git stores it. */
  mode: string;
  id: string;
}

export type GitTree = readonly GitTreeEntry[];

export interface RestEntry {
  path: string;
  mode: string;
  sha: string;
  size?: number;
}

export interface GraphqlTree {
  oid: string;
  entries: { name: string; mode: number; oid: string; size: number }[] | null;
}

export const GRAPHQL_TREE_FIELDS = '{ oid ... on Tree { entries { name mode oid size } } }';

const DIRECTORY_MODE = '40000';

export const isDirectoryEntry = ({ mode }: GitTreeEntry): boolean => mode === DIRECTORY_MODE;

function createTreeEntry(name: string, mode: string, id: string, size: number | undefined): GitTreeEntry {
  const { kind, executable } = createGitEntry(mode, id);
  return { kind, executable, id, size, name, mode };
}

export const fromRestEntry = ({ path, mode, sha, size }: RestEntry): GitTreeEntry =>
  createTreeEntry(getBasename(path), mode === `0${DIRECTORY_MODE}` ? DIRECTORY_MODE : mode, sha, size);

export const fromGraphqlTree = ({ entries }: GraphqlTree): GitTree =>
  (entries ?? []).map(({ name, mode, oid, size }) => createTreeEntry(name, mode.toString(8), oid, size));

function computeTreeId(tree: GitTree, referenceId: string): string {
  const formatEntryHeader = ({ mode, name }: GitTreeEntry): string => `${mode} ${name}\0`;
  const bytes = Buffer.alloc(
    sumValues(tree, (entry) => Buffer.byteLength(formatEntryHeader(entry)) + referenceId.length / 2),
  );
  let offset = 0;
  for (const entry of tree) {
    offset += bytes.write(formatEntryHeader(entry), offset);
    offset += bytes.write(entry.id, offset, 'hex');
  }
  return computeObjectId('tree', bytes, referenceId);
}

const getSortKey = (entry: GitTreeEntry): Buffer =>
  Buffer.from(isDirectoryEntry(entry) ? `${entry.name}/` : entry.name);

const sortInGitOrder = (tree: GitTree): GitTree => tree.toSorted((a, b) => getSortKey(a).compare(getSortKey(b)));

/** Returns whether `tree` hashes to `id`. GitHub lists entries in git's order, but does not guarantee it. */
export const isCompleteTree = (tree: GitTree, id: string): boolean =>
  computeTreeId(tree, id) === id || computeTreeId(sortInGitOrder(tree), id) === id;

export function listEntryPaths(path: string, tree: GitTree): string[] {
  // Distinct names that are not valid UTF-8 can decode to the same string, and one file would then hide the other.
  const seenNames = new Set<string>();
  return tree.map(({ name }) => {
    if (seenNames.has(name)) {
      throw new RunError(`GitHub lists two files as ${quoteText(joinPath(path, name))}. Rename one of them.`);
    }
    seenNames.add(name);
    return joinPath(path, name);
  });
}
