import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { sumValues } from '../core/collections.ts';
import { formatCount } from '../core/text/strings.ts';
import { computeFixedFiles } from '../engine/check.ts';
import type { FixedFile } from '../engine/lint/fix-file.ts';
import type { CheckOptions } from '../engine/load-repository.ts';
import { escapeLogLine } from '../reporters/escape.ts';
import { createDiskSnapshot } from '../snapshot/disk.ts';
import { listWorkTree } from '../snapshot/git/work-tree.ts';
import type { CliArguments } from './arguments.ts';
import { replaceFiles } from './replace-file.ts';

/** Excludes line endings and tabs, so that `git apply` accepts the diff. Other control characters are escaped. */
const ESCAPABLE_TEXT = /[^\t\r\n]+|\r(?!\n)/g;

const formatPatch = ({ path, before, after }: FixedFile): string =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, before.toString(), after.toString(), undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  }).replace(ESCAPABLE_TEXT, escapeLogLine);

/**
 * With a base, `options.head` has the files as git stores them, possibly without unstaged edits, so the fixes are
 * recomputed for the bytes on disk.
 */
async function computeDiskFixes(root: string, options: CheckOptions): Promise<FixedFile[]> {
  const files = await computeFixedFiles(options);
  if (!options.base || files.length === 0) return files;
  const paths = new Set(files.map(({ path }) => path));
  const head = createDiskSnapshot(root, (await listWorkTree(root)).entries);
  return (await computeFixedFiles({ ...options, head, scope: 'all', paths: [...paths] })).filter(({ path }) =>
    paths.has(path),
  );
}

/** Writes the safe fixes to the working tree, never to the index. With `dryRun`, returns their diff instead. */
export async function applyFixes(
  root: string,
  options: CheckOptions,
  { dryRun, staged }: Partial<Pick<CliArguments, 'dryRun' | 'staged'>> = {},
): Promise<{ summary: string; diff: string }> {
  const files = await computeDiskFixes(root, options);
  const fixCount = sumValues(files, (file) => file.fixCount);
  const counts = `${formatCount(fixCount, 'fix', 'fixes')} in ${formatCount(files.length, 'file')}`;
  if (dryRun) return { summary: `Would apply ${counts}.`, diff: files.map(formatPatch).join('') };
  await replaceFiles(files.map(({ path, after }) => ({ file: `${root}/${path}`, bytes: after })));
  const stagingHint = staged && files.length > 0 ? ' The fixes are not staged: review them, then run `git add`.' : '';
  return { summary: `Applied ${counts}.${stagingHint}`, diff: '' };
}
