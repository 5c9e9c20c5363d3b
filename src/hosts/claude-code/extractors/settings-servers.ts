// The settings keys that approve or limit MCP servers and HTTP hooks.
import { isRecord } from '../../../core/collections.ts';
import { getJsonValue } from '../../../parsers/json/document.ts';
import { createSettingRestriction, restrictEntries } from '../../extractors/restrictions.ts';
import {
  createDangerousEffect,
  createRiskyEffect,
  createSettingCapability,
} from '../../extractors/setting-capability.ts';
import { formatSettingValue, listSettingValues, matchAnyString, matchValue } from '../../extractors/setting-values.ts';
import type { CapabilityExtractor, FileContext, KeyTable, RestrictionExtractor } from '../../key-table.ts';
import { listSessionDocuments } from './session-documents.ts';

const SERVER_EFFECT = createRiskyEffect(
  'starts that server of `.mcp.json` without asking',
  'Check the server, or let each user approve it.',
);
const PROGRAM_SERVER_EFFECT = createDangerousEffect(
  'starts the program of that server in `.mcp.json` without asking',
  'Check the program, then have a maintainer approve it. Or remove the entry, so that each user approves the server.',
);
const ALL_SERVERS_KEY = 'setting enableAllProjectMcpServers: true';

/** `disabledMcpjsonServers` overrides `enabledMcpjsonServers` (mcp-disabled). */
function isProgramServer(name: string, context: FileContext): boolean {
  const settings = context.revision.settings.get(context.file.loadPaths[0].project);
  if (settings?.disabledServers.includes(name)) return false;
  return listSessionDocuments(context, 'mcp').some((document) => {
    const server = getJsonValue(document, ['mcpServers', name]);
    return isRecord(server) && (server.command ?? server.headersHelper) !== undefined;
  });
}

const extractEnabledServers: CapabilityExtractor = (context) =>
  listSettingValues(context).flatMap(({ subject, value: name, path }) => {
    if (typeof name !== 'string' || name === '') return [];
    const span = context.document.getSpan(path);
    const capability = isProgramServer(name, context)
      ? createSettingCapability(subject, PROGRAM_SERVER_EFFECT, span, `${subject} (program)`)
      : createSettingCapability(subject, SERVER_EFFECT, span);
    return { ...capability, impliedBy: ALL_SERVERS_KEY };
  });

/** Returns an extractor for a list outside of which everything is denied. The lists of all settings files add up. */
const restrictToEntries =
  (description: string): RestrictionExtractor =>
  (context) => {
    if (!Array.isArray(context.value)) return [];
    const allowedEntries = listSessionDocuments(context, 'settings')
      .flatMap((document) => getJsonValue(document, context.path) ?? [])
      .map(formatSettingValue);
    return [{ ...createSettingRestriction(context.path.join('.'), description, 'critical'), allowedEntries }];
  };

export const SERVER_KEYS: KeyTable = {
  enableAllProjectMcpServers: {
    capabilities: matchValue(
      true,
      createDangerousEffect(
        'starts every server of `.mcp.json` without asking, including any that is added later',
        'List the required servers in `enabledMcpjsonServers`.',
      ),
    ),
  },
  enabledMcpjsonServers: { capabilities: extractEnabledServers },
  // Removing an entry activates the server, which `server-command` reports.
  disabledMcpjsonServers: { restrictions: restrictEntries('keeps that server from starting') },
  // settings-denied-mcp-servers, settings-allowed-mcp-servers, settings-allowed-http-hook-urls
  deniedMcpServers: { restrictions: restrictEntries('keeps that server from starting', 'critical') },
  allowedMcpServers: { restrictions: restrictToEntries('limits the servers that can start') },
  allowedHttpHookUrls: { restrictions: restrictToEntries('limits the URLs that HTTP hooks can contact') },
  httpHookAllowedEnvVars: {
    capabilities: matchAnyString(createRiskyEffect('lets HTTP hooks send that variable', 'Check which hooks use it.')),
    restrictions: ({ path }) => [
      createSettingRestriction(path.join('.'), 'limits the variables that HTTP hooks can send', 'medium'),
    ],
  },
};
