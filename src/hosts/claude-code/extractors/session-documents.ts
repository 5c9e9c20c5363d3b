// Reads the other JSON files that Claude Code loads together with a settings file.
import { memoizeInSession } from '../../../core/cache.ts';
import { isWithinDirectory } from '../../../core/text/paths.ts';
import { parseJson, type StructuredDocument } from '../../../parsers/json/document.ts';
import { isLoadedByClaudeCode, type LoadPath } from '../../discovered-file.ts';
import type { FileContext } from '../../key-table.ts';
import type { Revision } from '../../revision.ts';

export const parseCachedJson = memoizeInSession((bytes: Buffer) => parseJson(bytes));

const groupFilesByKind = memoizeInSession(({ files }: Revision) =>
  Map.groupBy(files, ({ loadPaths: [{ kind, part }] }) => part ?? kind),
);

/**
 * Returns the documents of `kind` in the project of `file`. A session also loads the `.mcp.json` of each parent
 * directory (settings-nested-from-inside).
 */
export function listSessionDocuments({ file, revision }: FileContext, kind: 'settings' | 'mcp'): StructuredDocument[] {
  const isInSession = (loadPath: LoadPath): boolean =>
    isLoadedByClaudeCode(loadPath) &&
    file.loadPaths.some(({ project }) =>
      kind === 'mcp' ? isWithinDirectory(project, loadPath.project) : project === loadPath.project,
    );
  return (groupFilesByKind(revision).get(kind) ?? [])
    .filter(({ loadPaths }) => loadPaths.some(isInSession))
    .map(({ bytes }) => parseCachedJson(bytes));
}
