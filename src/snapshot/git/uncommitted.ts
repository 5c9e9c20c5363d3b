// A work tree as git would commit it, so that line endings and encodings do not affect a comparison with a commit.
import { LIMITS } from '../../core/limits.ts';
import { isAttributesFile } from '../checkout.ts';
import { computeBlobId, type Snapshot } from '../snapshot.ts';
import { createObjectSnapshot } from './objects.ts';
import { runGit } from './process.ts';
import { createWorkTreeSnapshot, listWorkTree, type WorkTree } from './work-tree.ts';

const LINE_BREAK = /[\n\r]/;
/** Encodings that `git add` may convert to UTF-8, in addition to normalizing line endings. */
const ENCODINGS = ['utf-16le', 'utf-16be'];

/**
 * Assigns each edited file the id that `git add` would. If git fails, as for an unreadable file, the ids are unchanged.
 */
async function hashEditedFiles({ root, entries, edited, settings }: WorkTree): Promise<void> {
  const paths = [...edited].filter((path) => {
    const { kind, size = Infinity } = entries.get(path) ?? {};
    return kind === 'file' && size <= LIMITS.fileBytes && !LINE_BREAK.test(path);
  });
  if (paths.length === 0) return;
  const options = { input: paths.map((path) => `./${path}\n`).join(''), settings: settings.filterOverrides };
  const result = await runGit(root, ['hash-object', '--stdin-paths'], options).catch(() => undefined);
  const ids = result?.stdout.split('\n') ?? [];
  paths.forEach((path, index) => {
    const id = ids[index];
    if (id) entries.set(path, { kind: 'file', executable: entries.get(path)?.executable ?? false, id });
  });
}

function* generateCandidateBlobs(fileBytes: Buffer): Generator<Buffer> {
  for (const encoding of [undefined, ...ENCODINGS]) {
    const bytes = encoding === undefined ? fileBytes : Buffer.from(new TextDecoder(encoding).decode(fileBytes));
    yield bytes;
    yield Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  }
}

/** Returns the candidate that hashes to `id`, which avoids reimplementing git's conversion rules. */
function findMatchingBlob(fileBytes: Buffer, id: string | undefined): Buffer | undefined {
  for (const blob of generateCandidateBlobs(fileBytes)) if (computeBlobId(blob, id) === id) return blob;
  return undefined;
}

export async function createNormalizedWorkTreeSnapshot(root: string): Promise<Snapshot> {
  const workTree = await listWorkTree(root);
  const { entries, edited, settings } = workTree;
  const diskFiles = createWorkTreeSnapshot(workTree);
  if (!settings.mayConvert && ![...entries.keys()].some(isAttributesFile)) return diskFiles;

  await hashEditedFiles(workTree);
  return {
    entries,
    async read(paths, maxBytes, visit) {
      const objectStorePaths: string[] = [];
      await diskFiles.read(paths, maxBytes, (path, content) => {
        const entry = entries.get(path);
        const blob = typeof content === 'string' ? undefined : findMatchingBlob(content, entry?.id);
        if (blob) visit(path, blob);
        else if (!edited.has(path)) objectStorePaths.push(path);
        else visit(path, typeof content === 'string' ? content : 'unreadable');
      });
      await createObjectSnapshot(root, entries).read(objectStorePaths, maxBytes, visit);
    },
  };
}
