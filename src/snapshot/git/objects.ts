import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { FileContent, Snapshot, SnapshotEntry } from '../snapshot.ts';
import { runGit } from './process.ts';

/** Splits the output of `git cat-file --batch` into objects. Does not buffer objects larger than `maxBytes`. */
function createObjectSplitter(maxBytes: number, emitObject: (content: FileContent) => void): (chunk: Buffer) => void {
  let header = '';
  let size = 0;
  let remainingBytes = 0;
  let slices: Buffer[] = [];
  return (chunk) => {
    for (let offset = 0; offset < chunk.length;) {
      if (remainingBytes > 0) {
        const slice = chunk.subarray(offset, offset + remainingBytes);
        if (size <= maxBytes) slices.push(slice);
        offset += slice.length;
        remainingBytes -= slice.length;
        if (remainingBytes === 0) emitObject(size <= maxBytes ? Buffer.concat(slices, size) : 'too-large');
        continue;
      }
      const headerEnd = chunk.indexOf('\n', offset);
      header += chunk.toString('latin1', offset, headerEnd < 0 ? undefined : headerEnd);
      if (headerEnd < 0) return;
      size = Number(header.split(' ')[2]);
      if (Number.isNaN(size)) emitObject('unreadable');
      else remainingBytes = size + 1;
      [header, slices, offset] = ['', [], headerEnd + 1];
    }
  };
}

/** Reads `entries` from git's object store. */
export const createObjectSnapshot = (root: string, entries: ReadonlyMap<string, SnapshotEntry>): Snapshot => ({
  entries,
  async read(paths, maxBytes, visit) {
    if (paths.length === 0) return;
    let nextIndex = 0;
    let missingPath: string | undefined;
    const onOutput = createObjectSplitter(maxBytes, (content) => {
      const path = paths[nextIndex++] ?? '';
      if (content === 'unreadable') missingPath ??= path;
      else visit(path, content);
    });
    const input = paths.map((path) => `${entries.get(path)?.id ?? ''}\n`).join('');
    await runGit(root, ['cat-file', '--batch', '--buffer'], { input, onOutput }).catch((error: unknown) => {
      missingPath ??= paths[nextIndex];
      if (missingPath === undefined) throw error;
    });
    if (missingPath !== undefined) {
      throw new RunError(
        `This clone lacks the content of ${quoteText(missingPath)}. In a partial clone, fetch it with \`git fetch --refetch --no-filter\`.`,
      );
    }
  },
});
