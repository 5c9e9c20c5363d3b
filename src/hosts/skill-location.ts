// Checks whether a host searches the path of a skill.
import { memoizeInSession } from '../core/cache.ts';
import { getBasename, getDirname } from '../core/text/paths.ts';
import { formatCount, formatList, quoteText } from '../core/text/strings.ts';
import type { LoadError, SkillPath, SkillSearchConfig } from './skill-loader.ts';

const createLocationError = (reason: string): LoadError => ({ cause: 'place', reason });

/** Every host requires exactly the name `SKILL.md` (file-lower-case). */
export const checkFileName = (paths: readonly SkillPath[]): LoadError | undefined =>
  paths.some(({ path }) => getBasename(path) === 'SKILL.md')
    ? undefined
    : { cause: 'file-name', reason: 'the file is not named `SKILL.md`' };

/**
 * Returns the directories between `directory` and the file at `path`. `directory` also matches in a subproject, since
 * the host may start there.
 */
function findIntermediateDirectories(directory: string, path: string): string[] | undefined {
  if (!path.includes(directory)) return undefined;
  const index = `/${path}`.lastIndexOf(`/${directory}/`);
  if (index < 0) return undefined;
  const directories = getDirname(path).slice(index + directory.length + 1);
  return directories === '' ? [] : directories.split('/');
}

function checkPath(
  search: SkillSearchConfig,
  { isSymlink, isNested }: SkillPath,
  intermediateDirectories: string[],
): LoadError | undefined {
  if (intermediateDirectories.length > search.maxDepth) {
    return createLocationError(
      `the skill is more than ${formatCount(search.maxDepth, 'level')} deep in the skills directory`,
    );
  }
  if (!search.searchesHiddenDirectories && intermediateDirectories.some((name) => name.startsWith('.'))) {
    return createLocationError('the skill is in a hidden directory');
  }
  if (!search.loadsNestedSkills && isNested) return createLocationError('the skill is inside another skill');
  return isSymlink && !search.followsFileSymlinks
    ? { cause: 'linked-file', reason: '`SKILL.md` is a symbolic link' }
    : undefined;
}

/** Returns the reason that the host does not read a command file, or undefined if it reads it. */
export function checkCommandLocation(
  { commandDirectory }: SkillSearchConfig,
  paths: readonly SkillPath[],
): LoadError | undefined {
  if (commandDirectory === undefined) return createLocationError("it does not read Claude Code's command files");
  const isInCommandDirectory = paths.some(
    ({ path }) => findIntermediateDirectories(commandDirectory, path)?.length === 0,
  );
  return isInCommandDirectory
    ? undefined
    : createLocationError(`the file is not directly in ${quoteText(commandDirectory)}`);
}

const createNotFoundError = memoizeInSession(({ directories }: SkillSearchConfig): LoadError => {
  const names = directories.map((directory) => quoteText(directory));
  return createLocationError(`the skill is not in ${formatList(names, names.length, 'or')}`);
});

/** Returns the reason that the host finds the skill at none of `paths`, or undefined if it finds it. */
export function checkSkillLocation(search: SkillSearchConfig, paths: readonly SkillPath[]): LoadError | undefined {
  let lastError: LoadError | undefined;
  for (const skillPath of paths) {
    for (const directory of search.directories) {
      const intermediateDirectories = findIntermediateDirectories(directory, skillPath.path);
      if (!intermediateDirectories) continue;
      lastError = checkFileName([skillPath]) ?? checkPath(search, skillPath, intermediateDirectories);
      if (!lastError) return undefined;
    }
  }
  return lastError ?? createNotFoundError(search);
}
