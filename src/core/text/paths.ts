// Repository paths: relative, with forward slashes, and '' for the root.

export const joinPath = (directory: string, name: string): string =>
  directory && name ? `${directory}/${name}` : directory || name;

export const getDirname = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const getBasename = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** True if `path` is `directory` or one of its descendants. */
export const isWithinDirectory = (path: string, directory: string): boolean =>
  directory === '' ||
  (path.startsWith(directory) && (path.length === directory.length || path[directory.length] === '/'));

/** True if `path` is absolute on any platform or starts with `~`. */
export const isAbsoluteOrHomePath = (path: string): boolean => /^(?:[/\\]|~|[A-Za-z]:[/\\])/.test(path);

/** Returns every ancestor directory of `paths`, at any depth. */
export function collectAncestorDirectories(paths: Iterable<string>): Set<string> {
  const directories = new Set<string>();
  for (const path of paths) {
    for (let directory = getDirname(path); !directories.has(directory); directory = getDirname(directory)) {
      directories.add(directory);
    }
  }
  return directories;
}

/** Folds `path` as the default file system of macOS does, where `ſ` equals `s` and both forms of `é` are equal. */
export const foldPath = (path: string): string =>
  /[^ -~]/.test(path) ? path.normalize('NFD').toUpperCase().toLowerCase().normalize('NFC') : path.toLowerCase();

const NOT_COMMITTED =
  /(?:^|\/)(?:dist|build|out|target|node_modules|vendor|\.?venv|\.git|\.cache|\.?te?mp)(?:\/|$)|\.local\b/;

/** Whether a build, an installer or the user creates `path`, so that git usually ignores it. */
export const isUsuallyIgnored = (path: string): boolean => NOT_COMMITTED.test(path);
