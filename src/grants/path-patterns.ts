// Parses the pattern inside `Read(…)` and `Edit(…)`.
import { quoteText } from '../core/text/strings.ts';
import { ALL_PATHS, ALL_PROJECT_PATHS, parsePathSet, type PathSet } from './path-set.ts';
import { createInvalidGrant, type GrantScope, type ParsedScope } from './scope.ts';

const ABSOLUTE_WITH_ONE_SLASH = /^\/(?:Users|home|tmp|etc|var|opt|usr|private)\//;

/**
 * `isBare`: the tool has no parentheses. `Edit` allows paths outside the project, and `Edit(*)` does not
 * (tools-edit-outside-*).
 */
export function parsePathPattern(tool: string, pattern: string | undefined, isBare: boolean): ParsedScope {
  const access = tool === 'Read' ? 'read' : 'write';
  const createPathScope = (paths: PathSet): GrantScope => ({ kind: 'paths', access, paths });
  if (pattern === undefined) {
    if (tool === 'NotebookEdit') return { scope: createPathScope(parsePathSet('//**/*.ipynb')) };
    return { scope: createPathScope(isBare ? ALL_PATHS : ALL_PROJECT_PATHS) };
  }
  if (tool !== 'Read' && tool !== 'Edit') {
    return createInvalidGrant(
      'is ignored: only `Edit` takes a path',
      `Write ${quoteText(`Edit(${pattern})`)}, which covers new files too.`,
    );
  }
  const paths = parsePathSet(pattern);
  const isInProject = paths.anchor === 'project';
  if (isInProject && paths.segments.includes('..')) {
    return createInvalidGrant(
      'matches nothing, because `..` cannot leave the project',
      'Start the path with `//` or `~/`.',
    );
  }
  // tools-files-absolute-one-slash
  if (ABSOLUTE_WITH_ONE_SLASH.test(pattern)) {
    const reason = 'is relative to the project, not to the root of the file system';
    return createInvalidGrant(reason, 'Start an absolute path with two slashes.', createPathScope(paths));
  }
  // tools-files-project-dir
  if (access === 'write' && pattern.startsWith('${CLAUDE_')) {
    const reason =
      'matches nothing: the variable expands to an absolute path, which is then read as relative to the project';
    return createInvalidGrant(reason, 'Write the path relative to the project.');
  }
  if (access === 'write' && isInProject && paths.segments.includes('.claude')) {
    return createInvalidGrant(
      'has no effect: Claude Code always asks before it writes into `.claude`',
      'Keep such files in another directory.',
    );
  }
  return { scope: createPathScope(paths) };
}
