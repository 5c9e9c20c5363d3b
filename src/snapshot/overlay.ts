// Snapshots for a long-lived session, such as an editor's.
import { computeBlobId, type FileContent, type Snapshot, type SnapshotEntry } from './snapshot.ts';

/** A snapshot whose files can be replaced in memory. It reads each other file from `source` at most once. */
export class OverlaySnapshot implements Snapshot {
  readonly entries: Map<string, SnapshotEntry>;
  /** Defined only if `source` is a `CheckoutSnapshot`. */
  declare readonly isCheckout?: true;
  /** Every path that was passed to `read`. */
  readonly requestedPaths = new Set<string>();
  /** May be replaced by a snapshot with the same files. Call `setContent` for each file that differs. */
  source: Snapshot;
  private readonly contents = new Map<string, Buffer>();

  constructor(source: Snapshot, overlayContents: ReadonlyMap<string, Buffer>) {
    this.source = source;
    this.entries = new Map(source.entries);
    if ('isCheckout' in source) this.isCheckout = true;
    for (const [path, bytes] of overlayContents) this.setContent(path, bytes);
  }

  /** Replaces or adds the file at `path`. If `bytes` is undefined, reverts to the current content of `source`. */
  setContent(path: string, bytes: Buffer | undefined): void {
    const sourceEntry = this.source.entries.get(path);
    if (bytes) {
      this.contents.set(path, bytes);
      this.entries.set(path, { kind: 'file', executable: sourceEntry?.executable ?? false, id: computeBlobId(bytes) });
      return;
    }
    this.contents.delete(path);
    // Omit the object id, since the file may have changed after `source` listed it.
    if (sourceEntry) this.entries.set(path, { kind: sourceEntry.kind, executable: sourceEntry.executable });
    else this.entries.delete(path);
  }

  read(paths: readonly string[], maxBytes: number, visit: (path: string, content: FileContent) => void): Promise<void> {
    const unreadPaths: string[] = [];
    for (const path of paths) {
      this.requestedPaths.add(path);
      const bytes = this.contents.get(path);
      if (bytes) visit(path, bytes.length > maxBytes ? 'too-large' : bytes);
      else unreadPaths.push(path);
    }
    return this.source.read(unreadPaths, maxBytes, (path, content) => {
      if (typeof content !== 'string') this.contents.set(path, content);
      visit(path, content);
    });
  }
}
