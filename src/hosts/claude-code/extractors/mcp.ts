// Describes a project's `.mcp.json`.
import { isRecord } from '../../../core/collections.ts';
import type { StructuredDocument, ValidationError } from '../../../parsers/json/document.ts';
import { addProjectFile } from '../../discovery/patterns.ts';
import { extractServers } from '../../extractors/servers.ts';
import type { FileSpec } from '../../host.ts';
import type { ReviewedFile } from '../../revision.ts';
import { getPluginServersSchema, MCP_FILE_SCHEMA } from '../schemas/servers.ts';

/** A project's `.mcp.json` requires the `mcpServers` wrapper (mcp-parse-flat). An empty file is not reported. */
function findMissingWrapperError(document: StructuredDocument): ValidationError | undefined {
  const { value = {}, data } = document;
  if (isRecord(data.mcpServers) || (isRecord(value) && Object.keys(value).length === 0)) return undefined;
  return {
    cause: 'it has no `mcpServers` object',
    help: 'Write `{ "mcpServers": { "name": { … } } }`.',
    span: document.getSpan(['mcpServers']),
  };
}

/** A plugin's `.mcp.json` needs no wrapper (plugin-inline). */
const isInPlugin = ({ loadPaths }: ReviewedFile): boolean =>
  loadPaths.some(({ pluginRoot }) => pluginRoot !== undefined);

export const MCP_FILE: FileSpec = {
  kind: 'mcp',
  patterns: ['.mcp.json'],
  discover({ search }, match) {
    // The plugin search adds the `.mcp.json` in a plugin root.
    if (!search.pluginRoots.has(match.project)) addProjectFile(search, MCP_FILE, match);
  },
  format: 'json',
  keys: {
    mcpServers: { capabilities: extractServers },
    '': { capabilities: (context) => ('mcpServers' in context.document.data ? [] : extractServers(context)) },
  },
  validate: ({ document, file }) =>
    document.error ?? (isInPlugin(file) ? undefined : findMissingWrapperError(document)),
  findSchema: ({ document, file }) => (isInPlugin(file) ? getPluginServersSchema(document.data) : MCP_FILE_SCHEMA),
};
