// Tells the application from tooling. A grant's inputs stop at the application.
import { getDirname, isWithinDirectory } from '../core/text/paths.ts';
import type { Input } from '../hosts/capability.ts';
import { SCRIPT_NAME } from '../shell/assessment.ts';

const TOOLING_DIRECTORY = /(?:^|\/)(?:\.[^/]+|scripts?|tools?|tooling|bin|hack|ci|tasks|skills|hooks)\//;
const APPLICATION_DIRECTORY =
  /(?:^|\/)(?:src|source|lib|apps?|packages|server|backend|frontend|cmd|internal|pkg|tests?)\//;
const APPLICATION_ENTRY_POINT = /(?:^|\/)(?:server|index|main|app|cli|manage|[wa]sgi|__main__|__init__)\.\w+$/;

/** Whether `path` is in a conventional source or test directory. */
export const isInSourceDirectory = (path: string): boolean => APPLICATION_DIRECTORY.test(path) && !isToolingPath(path);

/** Below `src`, a directory such as `hooks` or `tools` belongs to the application. */
const isToolingPath = (path: string): boolean => TOOLING_DIRECTORY.test(path.replace(/(?<=^|\/)src\/.*/s, ''));

const isModule = ({ path, part, isShell }: Input): boolean =>
  !part && isShell !== true && (SCRIPT_NAME.test(path) || /\.(?:go|json)$/.test(path));

/**
 * Whether `input` is application code. `parent` is the input that runs or imports it. A script that the grant itself
 * names has no parent, and is never application code. `ownerDirectory` is the grant's skill or plugin.
 */
export function isApplicationCode(
  input: Input,
  parent: Input | undefined,
  ownerDirectory: string | undefined,
): boolean {
  const { path } = input;
  if (!parent || !isModule(input) || (ownerDirectory && isWithinDirectory(path, ownerDirectory))) return false;
  if (isToolingPath(path)) return false;
  if (APPLICATION_DIRECTORY.test(path) || APPLICATION_ENTRY_POINT.test(path)) return true;
  if (!isModule(parent)) return false;
  const parentDirectory = getDirname(parent.path);
  return parentDirectory === '' ? getDirname(path) !== '' : !isWithinDirectory(path, parentDirectory);
}

/** Returns a `project-code` glob for `path`, or undefined if `path` does not look like application code. */
export function findProjectCodeGlob(path: string): string | undefined {
  if (isToolingPath(path) || !path.includes('/')) return undefined;
  const match = APPLICATION_DIRECTORY.exec(path);
  return `${path.slice(0, match ? match.index + match[0].length : path.indexOf('/') + 1)}**`;
}
