// Finds references to a plugin's own MCP tools that lack the prefix which Claude Code gives them.
import { memoizeInSession } from '../../../core/cache.ts';
import { isRecord } from '../../../core/collections.ts';
import { getBasename } from '../../../core/text/paths.ts';
import { quoteText } from '../../../core/text/strings.ts';
import { getJsonValue, type JsonPath, parseJson } from '../../../parsers/json/document.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import { listObjectEntries } from '../../extractors/values.ts';
import type { FileContext } from '../../key-table.ts';
import type { ReviewedFile, Revision } from '../../revision.ts';
import { createJsonFix } from '../../schema/diagnostics.ts';
import { findManifestData } from './declarations.ts';

const indexServerNamesByPlugin = memoizeInSession(({ files }: Revision) => {
  const servers = files.flatMap(({ loadPaths: [{ host, kind, part, pluginRoot }], bytes }) => {
    if (host !== 'claude-code' || pluginRoot === undefined) return [];
    if (part !== 'manifest' && part !== 'mcp' && kind !== 'mcp') return [];
    const { data } = parseJson(bytes);
    const map = part === 'manifest' ? data.mcpServers : (data.mcpServers ?? data);
    return listObjectEntries(map).map(([name]) => ({ pluginRoot, name }));
  });
  return Map.groupBy(servers, ({ pluginRoot }) => pluginRoot);
});

const toToolNamePart = (name: string): string => name.replace(/[^\w-]/g, '_');

/** Returns `text` with the plugin's prefix in the names of its own tools, or undefined if nothing changes. */
export function addPluginToolPrefix(
  text: string,
  { loadPaths: [{ pluginRoot }] }: ReviewedFile,
  revision: Revision,
): string | undefined {
  if (pluginRoot === undefined || !text.includes('mcp__') || text.includes('mcp__plugin_')) return undefined;
  const servers = new Set(
    indexServerNamesByPlugin(revision)
      .get(pluginRoot)
      ?.map(({ name }) => toToolNamePart(name)),
  );
  const { name } = findManifestData(revision, pluginRoot) ?? {};
  const prefix = `mcp__plugin_${toToolNamePart(typeof name === 'string' ? name : getBasename(pluginRoot))}_`;
  const prefixedText = text.replace(/\bmcp__((?:(?!__)[\w-])+)/g, (match, server: string) =>
    servers.has(server) ? prefix + server : match,
  );
  return prefixedText === text ? undefined : prefixedText;
}

export const PLUGIN_PREFIX_CAUSE = "Claude Code adds the plugin's name to the tools of its servers";

/** Checks the matchers in the `hooks` of a manifest or hooks file. */
export function listUnprefixedMatchers({ document, file, revision }: FileContext): HostDiagnostic[] {
  const paths = listObjectEntries(document.data.hooks).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, index): JsonPath[] =>
      isRecord(group) ? [['hooks', event, index, 'matcher']] : [],
    ),
  );
  return paths.flatMap((path) => {
    const matcher = getJsonValue(document, path);
    const value = typeof matcher === 'string' ? addPluginToolPrefix(matcher, file, revision) : undefined;
    if (typeof matcher !== 'string' || value === undefined) return [];
    return {
      code: 'ineffective-field',
      subject: `matcher: ${matcher}`,
      span: document.getSpan(path),
      message: `${quoteText(matcher)} does not match the plugin's own server, because ${PLUGIN_PREFIX_CAUSE}.`,
      help: `Write ${quoteText(value, Infinity)}.`,
      fix: createJsonFix(document, { path, correction: { value } }),
    };
  });
}
