// The set of paths that a Read or Edit rule matches. Rules use .gitignore syntax.
import { coversWildcard, hasWildcardOverlap, type Wildcard } from '../core/text/wildcard.ts';

export interface PathSet {
  anchor: 'project' | 'home' | 'root';
  /** `**` matches any number of directories. The set includes every descendant of a match. */
  segments: readonly string[];
}

export const ALL_PATHS: PathSet = { anchor: 'root', segments: [] };
export const ALL_PROJECT_PATHS: PathSet = { anchor: 'project', segments: [] };

export function parsePathSet(pattern: string): PathSet {
  const text = pattern.replace(/^\/\$\{CLAUDE_PROJECT_DIR\}/, '').replace(/^\.\//, '');
  const anchor = text.startsWith('//') ? 'root' : /^~(?:\/|$)/.test(text) ? 'home' : 'project';
  const segments = text
    .slice(anchor === 'home' ? 1 : 0)
    .split('/')
    .filter(
      (segment, index, allSegments) =>
        segment !== '' && segment !== '.' && !(segment === '**' && allSegments[index - 1] === '**'),
    );
  if (anchor === 'project' && !text.slice(0, -1).includes('/')) segments.unshift('**');
  while (segments.at(-1) === '**' || segments.at(-1) === '*') segments.pop();
  return { anchor, segments };
}

/** Returns the set for one file or directory. `path` is relative to the project root. */
export const createProjectPathSet = (path: string): PathSet => ({ anchor: 'project', segments: path.split('/') });

/** Widens `?` and `[…]` to `*`. */
const widenToWildcard = (segment: string): Wildcard => segment.split(/[*?]|\[[^[\]]*\]/);

const coversSegment = (wide: string, narrow: string | undefined): boolean =>
  narrow !== undefined &&
  narrow !== '**' &&
  (wide === narrow || coversWildcard(wide.split('*'), widenToWildcard(narrow)));

export function coversPaths(wide: PathSet, narrow: PathSet): boolean {
  if (wide.anchor !== narrow.anchor) return wide.anchor === 'root' && wide.segments.length === 0;
  let cursor = { wideIndex: 0, narrowIndex: 0 };
  /** The position after the most recent `**`. On a mismatch, that `**` consumes one more segment. */
  let backtrackCursor: typeof cursor | undefined;
  while (cursor.wideIndex < wide.segments.length) {
    const segment = wide.segments[cursor.wideIndex] ?? '';
    if (segment === '**') {
      backtrackCursor = { wideIndex: cursor.wideIndex + 1, narrowIndex: cursor.narrowIndex };
      cursor = backtrackCursor;
    } else if (coversSegment(segment, narrow.segments[cursor.narrowIndex])) {
      cursor = { wideIndex: cursor.wideIndex + 1, narrowIndex: cursor.narrowIndex + 1 };
    } else if (backtrackCursor && backtrackCursor.narrowIndex + 1 < narrow.segments.length) {
      backtrackCursor = { wideIndex: backtrackCursor.wideIndex, narrowIndex: backtrackCursor.narrowIndex + 1 };
      cursor = backtrackCursor;
    } else {
      return false;
    }
  }
  return true;
}

export function doPathsOverlap(a: PathSet, b: PathSet): boolean {
  if (a.anchor !== b.anchor) {
    return [a, b].some(({ anchor, segments }) => anchor === 'root' && (segments[0] ?? '**') === '**');
  }
  const doSegmentsOverlap = (segmentA = '*', segmentB = '*'): boolean =>
    hasWildcardOverlap(widenToWildcard(segmentA), widenToWildcard(segmentB));
  for (let index = 0; index < Math.min(a.segments.length, b.segments.length); index++) {
    if (a.segments[index] === '**' || b.segments[index] === '**') {
      // `*.md` and `.env` match files, and a file has no descendants.
      const names = [a.segments.at(-1), b.segments.at(-1)];
      return !names.every(isFileName) || doSegmentsOverlap(...names);
    }
    if (!doSegmentsOverlap(a.segments[index], b.segments[index])) return false;
  }
  return true;
}

/**
 * Returns a literal prefix and suffix of `paths`. If two sets overlap, one prefix starts with
 * the other, and one suffix ends with the other.
 */
export function getPathAffixes({ anchor, segments }: PathSet): [prefix: string, suffix: string] {
  const name = segments.at(-1) ?? '';
  // A shorter set includes the descendants of its last segment, which is a file name only if it contains a dot.
  const hasSuffix =
    anchor !== 'root' &&
    isFileName(name) &&
    segments.slice(0, -1).every((segment) => segment === '**' || !/[.*?[]/.test(segment));
  return [segments.join('/').split(/[*?[]/, 1)[0] ?? '', hasSuffix ? (widenToWildcard(name).at(-1) ?? '') : ''];
}

const isFileName = (name = ''): boolean => /\.[\w*]+$/.test(name) && !isDotDirectory(name);

const isDotDirectory = (name = ''): boolean => /^\.(?:git|github|claude|ssh|aws|config|vscode|gnupg|kube)$/.test(name);
