import fs from 'node:fs';
import { getErrorMessage, RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import type { CheckoutSnapshot } from './checkout.ts';
import type { FileContent, SnapshotEntry } from './snapshot.ts';

// Neither follows a symlink that replaced the file nor blocks on a named pipe.
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

/** Returns undefined if `file` does not exist, including when one of its parent paths is not a directory. */
export function findFileStats(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new RunError(`Cannot read ${quoteText(file, 300)}: ${getErrorMessage(error)}.`);
  }
}

export function readDiskEntry(file: string, kind: SnapshotEntry['kind'] | undefined, maxBytes: number): FileContent {
  let descriptor: number | undefined;
  try {
    // Without symlink support, git checks out a symlink as a regular file that contains the target.
    if (kind === 'symlink' && fs.lstatSync(file).isSymbolicLink()) {
      return Buffer.from(fs.readlinkSync(file).replaceAll(process.platform === 'win32' ? '\\' : '/', '/'));
    }
    descriptor = fs.openSync(file, OPEN_FLAGS);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) return 'unreadable';
    if (stats.size > maxBytes) return 'too-large';
    const bytes = Buffer.allocUnsafe(stats.size);
    return fs.readSync(descriptor, bytes, 0, stats.size, 0) === stats.size ? bytes : 'unreadable';
  } catch {
    return 'unreadable';
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

const OWNER_EXECUTE_BIT = 0o100;

export const hasExecuteBit = (stats: fs.Stats | undefined): boolean => ((stats?.mode ?? 0) & OWNER_EXECUTE_BIT) !== 0;

export const createDiskSnapshot = (root: string, entries: ReadonlyMap<string, SnapshotEntry>): CheckoutSnapshot => ({
  entries,
  isCheckout: true,
  read(paths, maxBytes, visit) {
    for (const path of paths) visit(path, readDiskEntry(`${root}/${path}`, entries.get(path)?.kind, maxBytes));
    return Promise.resolve();
  },
});
