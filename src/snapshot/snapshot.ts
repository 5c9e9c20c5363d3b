export interface SnapshotEntry {
  kind: 'file' | 'symlink' | 'submodule';
  executable: boolean;
  /** Git's object id. Equal ids mean equal content. Absent only if no revisions are compared. */
  readonly id?: string | undefined;
  /** In bytes, if the listing provides it. Avoids fetching a file that is too large. */
  readonly size?: number | undefined;
}

/** A file's bytes, a symlink's target, or the reason why it was not read. */
export type FileContent = Buffer | 'too-large' | 'unreadable';

/** One revision of a repository. An implementation throws a RunError rather than return a partial listing or read. */
export interface Snapshot {
  /** Every file, symlink and submodule, keyed by root-relative path with forward slashes. Excludes directories. */
  readonly entries: ReadonlyMap<string, SnapshotEntry>;
  /** Calls `visit` once for each path, in any order. Never follows a symlink. */
  read(paths: readonly string[], maxBytes: number, visit: (path: string, content: FileContent) => void): Promise<void>;
  /** Defined if `entries` is derived from another snapshot's. Derives the entry of the existing file `path` again. */
  refreshEntry?(path: string): void;
}

const KIND_BY_MODE: Partial<Record<string, SnapshotEntry['kind']>> = { '120000': 'symlink', '160000': 'submodule' };

export const createGitEntry = (mode: string, id: string): SnapshotEntry => ({
  kind: KIND_BY_MODE[mode] ?? 'file',
  executable: mode === '100755',
  id,
});

/** Computes git's object id for `bytes`. The length of `sampleId` selects SHA-1 or SHA-256. */
export const computeObjectId = (type: 'blob' | 'tree', bytes: Buffer, sampleId = ''): string =>
  // Loaded lazily, since most command-line runs hash nothing.
  process
    .getBuiltinModule('node:crypto')
    .createHash(sampleId.length === 64 ? 'sha256' : 'sha1')
    .update(`${type} ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');

export const computeBlobId = (bytes: Buffer, sampleId?: string): string => computeObjectId('blob', bytes, sampleId);
