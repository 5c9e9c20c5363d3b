// Pairs each head file with its base file, detecting renames.
import { removeDuplicates, sumValues } from '../../core/collections.ts';
import { foldPath, joinPath } from '../../core/text/paths.ts';
import { getFileRole } from '../../hosts/discovered-file.ts';
import { getDisplayName, isLoaded, isSkillFile, type ReviewedFile, type Revision } from '../../hosts/revision.ts';
import type { Tree } from '../../snapshot/tree.ts';

/** At least one of `base` and `head` is defined. */
export interface Pair<T> {
  base: T | undefined;
  head: T | undefined;
}

/** Git's default rename similarity threshold. */
const MIN_SIMILARITY = 0.5;
/** A line that occurs in more files than this is not used to find rename candidates. */
const MAX_FILES_PER_LINE = 50;

const countLineOccurrences = (file: ReviewedFile): Map<string, number> =>
  new Map(
    Array.from(
      Map.groupBy(file.bytes.toString().split('\n'), (line) => line.trim()),
      ([line, group]) => [line, group.length],
    ),
  );

/** Pairs `removed` with `added` files by their fraction of common text, most similar first. */
function pairBySimilarity(
  removed: readonly ReviewedFile[],
  listUnpairedHeadFiles: readonly ReviewedFile[],
): [ReviewedFile, ReviewedFile][] {
  const measureFile = (file: ReviewedFile) => {
    const counts = countLineOccurrences(file);
    return { file, counts, size: sumValues([...counts], ([line, count]) => (line.length + 1) * count) };
  };
  const baseEntries = removed.map(measureFile);
  const entriesByLine = Map.groupBy(
    baseEntries.flatMap((baseEntry) => [...baseEntry.counts.keys()].map((line) => ({ line, baseEntry }))),
    ({ line }) => line,
  );
  const candidates = listUnpairedHeadFiles.map(measureFile).flatMap(({ file, counts, size }) => {
    const relatedEntries = removeDuplicates(
      [...counts.keys()].flatMap((line) => {
        const group = entriesByLine.get(line) ?? [];
        return group.length > MAX_FILES_PER_LINE ? [] : group.map(({ baseEntry }) => baseEntry);
      }),
    );
    return relatedEntries.slice(0, 4 * MAX_FILES_PER_LINE).map((baseEntry) => {
      const commonSize = sumValues(
        [...counts],
        ([line, count]) => (line.length + 1) * Math.min(count, baseEntry.counts.get(line) ?? 0),
      );
      return { base: baseEntry.file, head: file, score: commonSize / Math.max(size, baseEntry.size) };
    });
  });
  return candidates
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .sort((a, b) => b.score - a.score)
    .map(({ base, head }) => [base, head]);
}

function pairSameRoleFiles(base: Pick<Revision, 'files' | 'tree'>, head: typeof base): Pair<ReviewedFile>[] {
  const baseByHead = new Map<ReviewedFile, ReviewedFile>();
  const unpaired = new Set(base.files);
  const addPair = (baseFile: ReviewedFile | undefined, headFile: ReviewedFile): void => {
    if (baseFile && !baseByHead.has(headFile) && unpaired.delete(baseFile)) baseByHead.set(headFile, baseFile);
  };
  const listUnpairedHeadFiles = (): ReviewedFile[] => head.files.filter((file) => !baseByHead.has(file));
  const pairByKey = (getKey: (file: ReviewedFile, tree: Tree) => string | undefined): void => {
    const baseFilesByKey = Map.groupBy(unpaired, (file) => getKey(file, base.tree));
    baseFilesByKey.delete(undefined);
    if (baseFilesByKey.size > 0) {
      for (const file of listUnpairedHeadFiles()) addPair(baseFilesByKey.get(getKey(file, head.tree))?.pop(), file);
    }
  };

  pairByKey(({ path }) => path);
  pairByKey(({ loadPaths }) => foldPath(loadPaths[0].path));
  pairByKey((file, tree) => `${getDisplayName(file)}/${tree.findObjectId(file.path) ?? file.path}`);
  pairByKey(({ path }, tree) => tree.findObjectId(path));
  // A command file converted to a skill, or a skill converted to a symlink, keeps its command name.
  pairByKey((file) => (isSkillFile(file) ? joinPath(file.loadPaths[0].project, file.loadPaths[0].name) : undefined));
  if (unpaired.size > 0) {
    const isRead = ({ readError }: ReviewedFile): boolean => readError === undefined;
    for (const [baseFile, headFile] of pairBySimilarity(
      [...unpaired].filter(isRead),
      listUnpairedHeadFiles().filter(isRead),
    )) {
      addPair(baseFile, headFile);
    }
  }
  // The name of such a file does not affect its meaning: `opencode.json` and `opencode.jsonc`.
  pairByKey(({ loadPaths: [{ kind, part, project }] }) => (kind === 'settings' && part ? project : undefined));
  return [
    ...head.files.map((file) => ({ base: baseByHead.get(file), head: file })),
    ...[...unpaired].map((file) => ({ base: file, head: undefined })),
  ];
}

/** Returns `file` without the load paths in `paths`. If it has no others, it takes those of an unloaded `head`. */
function omitLoadPaths(file: ReviewedFile, paths: ReadonlySet<string>, head: ReviewedFile): ReviewedFile {
  const [loadPath, ...otherLoadPaths] = file.loadPaths.filter(({ path }) => !paths.has(path));
  if (loadPath) return { ...file, loadPaths: [loadPath, ...otherLoadPaths] };
  return isLoaded(head) ? file : { ...file, loadPaths: head.loadPaths };
}

/**
 * Pairs a skill that replaces a symlink with the symlink's target, which may still exist. The target's own pair
 * loses the replaced load paths at its base, because the skill still loads from them.
 */
function pairSymlinkCopies(pairs: Pair<ReviewedFile>[], mergeBase: Revision): Pair<ReviewedFile>[] {
  const targetsByLoadPath = new Map(
    mergeBase.files
      .filter(isSkillFile)
      .flatMap((file) =>
        file.loadPaths.filter(({ path }) => path !== file.path).map(({ path }) => [path, file] as const),
      ),
  );
  const findTarget = ({ base, head }: Pair<ReviewedFile>): ReviewedFile | undefined => {
    if (!head || !isSkillFile(head) || base?.path === head.path) return undefined;
    const target = targetsByLoadPath.get(head.loadPaths[0].path);
    return target === base ? undefined : target;
  };
  const copies = pairs.filter(findTarget);
  const targets = new Set(copies.map(findTarget));
  const replacedPaths = new Set(copies.flatMap(({ head }) => head?.loadPaths.map(({ path }) => path) ?? []));
  return pairs.flatMap((pair): Pair<ReviewedFile>[] => {
    const { base, head } = pair;
    const target = findTarget(pair);
    if (target) return [{ base: target, head }, ...(base && !targets.has(base) ? [{ base, head: undefined }] : [])];
    if (!base || !targets.has(base)) return [pair];
    return head ? [{ base: omitLoadPaths(base, replacedPaths, head), head }] : [];
  });
}

/** Pairs the files of `base` and `head`. Only files with the same role can be paired. */
export function pairFiles(base: Revision, head: Revision): Pair<ReviewedFile>[] {
  const [baseByRole, headByRole] = [Map.groupBy(base.files, getFileRole), Map.groupBy(head.files, getFileRole)];
  const pairs = removeDuplicates([...headByRole.keys(), ...baseByRole.keys()]).flatMap((role) =>
    pairSameRoleFiles(
      { tree: base.tree, files: baseByRole.get(role) ?? [] },
      { tree: head.tree, files: headByRole.get(role) ?? [] },
    ),
  );
  return pairSymlinkCopies(pairs, base);
}

export function getChangeKind({ base, head }: Pair<{ path: string }>): 'added' | 'removed' | 'modified' | 'renamed' {
  if (!base || !head) return head ? 'added' : 'removed';
  return base.path === head.path ? 'modified' : 'renamed';
}
