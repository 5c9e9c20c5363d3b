// Relates absolute paths on disk to the root-relative paths of a snapshot.
import path from 'node:path';

export const toRelativePath = (root: string, file: string): string =>
  path.relative(root, file).replaceAll(path.sep, '/');

export function isInsideDirectory(directory: string, file: string): boolean {
  const relative = toRelativePath(directory, file);
  return !/^\.\.(?:\/|$)/.test(relative) && !path.isAbsolute(relative);
}
