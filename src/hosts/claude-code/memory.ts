// Resolves the imports of a memory file.
import { posix } from 'node:path';
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates, removeDuplicatesBy } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { getDirname, isAbsoluteOrHomePath, joinPath } from '../../core/text/paths.ts';
import type { Attachment } from '../../parsers/body.ts';
import { DocumentLimits } from '../../parsers/document.ts';
import { findMemoryImports } from '../../parsers/memory-imports.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { ReviewedFile } from '../revision.ts';

/** The maximum length of an import chain (memory-import-depth). */
export const MAX_IMPORT_DEPTH = 4;

export interface MemoryImport extends Attachment {
  /** The path relative to the repository root, or the raw target of an unresolved symlink. */
  target: string;
  /** The real path, if the file exists in the repository. */
  file: string | undefined;
  /** The target is outside the project, so Claude Code prompts before loading it (memory-import-outside). */
  outside: boolean;
}

/** Claude Code imports only text files, which it detects by extension (memory-import-syntax). */
const NON_TEXT_EXTENSION = /\.(?:pem|p12|png|jpe?g|gif|webp|pdf|zip)$/i;

const parseImportMentions = memoizeInSession((bytes: Buffer) =>
  bytes.includes('@') ? removeDuplicatesBy(findMemoryImports(bytes.toString()), ({ path }) => path) : [],
);

function resolveImport(mention: Attachment, directory: string, tree: Tree): MemoryImport {
  if (isAbsoluteOrHomePath(mention.path)) return { ...mention, target: mention.path, file: undefined, outside: true };
  const path = posix.normalize(joinPath(directory, mention.path));
  const resolution = tree.resolvePath(path);
  const target = tree.findSymlinkTarget(resolution.path ?? '') ?? path;
  return {
    ...mention,
    target,
    file: resolution.kind === 'file' ? resolution.path : undefined,
    outside: resolution.kind === 'outside',
  };
}

/**
 * Import paths are relative to the importing file. For a symlinked file, both its real directory and its load path's
 * directory are tried.
 */
export function resolveMemoryImports(
  { bytes, path, loadPaths }: ReviewedFile,
  tree: Tree,
  limits = new DocumentLimits(),
): MemoryImport[] {
  const directories = removeDuplicates([path, loadPaths[0].path].map(getDirname));
  return limits
    .truncateItems(parseImportMentions(bytes), 'imports', LIMITS.filesPerSkill)
    .filter((mention) => !NON_TEXT_EXTENSION.test(mention.path))
    .flatMap((mention) => directories.map((directory) => resolveImport(mention, directory, tree)));
}
