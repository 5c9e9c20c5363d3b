// Derives from the hosts' file specs the directories whose subdirectories a host reads regardless of their names.
import { HOSTS } from '../registry.ts';
import { compilePatterns } from './patterns.ts';

const SEARCHED_DIRECTORY = compilePatterns([
  // A plugin's skills, and published skills.
  'skills',
  ...Object.values(HOSTS)
    .flatMap(({ files }) => files)
    .flatMap(({ kind, patterns }) =>
      patterns.flatMap((pattern) => {
        if (kind === 'skill') return pattern;
        const [directory = ''] = pattern.split('/**/', 1);
        const isRecursive = directory !== pattern || kind === 'command';
        return isRecursive ? [directory, `${directory}/**/*`] : [];
      }),
    ),
]);

/** Whether a host may load a file from any subdirectory of `directory`, even one named `node_modules`. */
export const isSearchedDirectory = (directory: string): boolean => SEARCHED_DIRECTORY.test(directory);
