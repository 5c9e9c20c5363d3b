// A file that a memory file imports is also sent to the model, so it is reviewed as a memory file.
import { removeDuplicatesBy } from '../core/collections.ts';
import { LIMITS } from '../core/limits.ts';
import { compareText } from '../core/text/strings.ts';
import type { DiscoveredFile } from '../hosts/discovered-file.ts';
import { MAX_IMPORT_DEPTH, resolveMemoryImports } from '../hosts/claude-code/memory.ts';
import { getArtifactKind, type Revision } from '../hosts/revision.ts';
import { readDistinctFiles } from '../snapshot/tree.ts';
import { createReviewedFile } from './load.ts';

/** Returns the imported files that are not yet among the revision's `files`. */
function listUnloadedImports({ files, tree }: Revision): DiscoveredFile[] {
  const memoryFiles = files.filter((file) => getArtifactKind(file) === 'memory');
  const loadedPaths = new Set(memoryFiles.map(({ path }) => path));
  const importedFiles = memoryFiles.flatMap((importer) =>
    resolveMemoryImports(importer, tree).flatMap(({ file: path }): DiscoveredFile[] =>
      path === undefined || loadedPaths.has(path)
        ? []
        : [{ path, loadPaths: [{ ...importer.loadPaths[0], path, name: path }], unresolvedEntry: undefined }],
    ),
  );
  return removeDuplicatesBy(importedFiles, ({ path }) => path);
}

/**
 * Adds imported files to `revisions`, up to `remainingDepth` levels. Each level takes one batched read for all
 * revisions.
 */
export async function loadMemoryImports(
  revisions: Revision[],
  shouldLoad: (discoveredFile: DiscoveredFile) => boolean,
  remainingDepth = MAX_IMPORT_DEPTH,
): Promise<Revision[]> {
  const requests = revisions.map((revision) => ({
    revision,
    discoveredFiles: remainingDepth > 0 ? listUnloadedImports(revision).filter(shouldLoad) : [],
  }));
  if (requests.every(({ discoveredFiles }) => discoveredFiles.length === 0)) return revisions;
  const getContent = await readDistinctFiles(
    requests.map(({ revision, discoveredFiles }) => [revision.tree, discoveredFiles.map(({ path }) => path)]),
    LIMITS.fileBytes,
    (_, content) => content,
  );
  const extendedRevisions = requests.map(({ revision, discoveredFiles }) => {
    const imported = discoveredFiles.map((discoveredFile) =>
      createReviewedFile(discoveredFile, getContent(revision.tree, discoveredFile.path)),
    );
    return { ...revision, files: [...revision.files, ...imported].sort((a, b) => compareText(a.path, b.path)) };
  });
  return loadMemoryImports(extendedRevisions, shouldLoad, remainingDepth - 1);
}
