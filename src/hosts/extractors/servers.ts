// Extracts MCP and language servers from `.mcp.json`, agents and plugins.
import { isRecord, removeDuplicates } from '../../core/collections.ts';
import { findVariableRole } from '../../core/facts/environment-variables.ts';
import type { Span } from '../../core/text/lines.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import { DocumentLimits } from '../../parsers/document.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { getJsonValue, type StructuredDocument, type JsonPath } from '../../parsers/json/document.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { formatExecForm, quoteShellArgument } from '../../shell/quoting.ts';
import type { Capability, ServerCapability } from '../capability.ts';
import type { CapabilityExtractor } from '../key-table.ts';
import { formatLoaderCommand } from './env-loaders.ts';
import {
  createDangerousEffect,
  createRiskyEffect,
  extractCommandSetting,
  type SettingEffect,
} from './setting-capability.ts';
import { listObjectEntries, redactUrl } from './values.ts';

export interface DeclaredServer {
  name: string;
  entry: unknown;
  /** Returns the span of `key` in the entry. */
  getKeySpan(key: string): Span;
  /** A phrase for when the server starts, such as "with each session". */
  when: string;
  /** Returns the quoted names of the variables and files that the host expands in `text`. Defaults to `${NAME}`. */
  listExpansions?: (text: string) => string[];
  /** The host may choose between `url` and `command` regardless of `type`. */
  mayIgnoreType?: true;
}

type ServerEntry = Record<string, unknown>;

/**
 * Keys omitted from the capability key. `disabled` has no effect (mcp-stdio-starts), and `headersHelper` is a separate
 * capability.
 */
const NON_IDENTITY_KEY = /^(?:type|description|disabled|headersHelper|\w*[tT]imeout)$/;
/** `$NAME` is not expanded (mcp-expansion). */
const VARIABLE = /\$\{([A-Za-z_]\w*)(?=\}|:-)/g;
const HOST_DIRECTORY_VARIABLE = /^CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)$/;

const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;

function createServerBase({ name }: DeclaredServer, entry: ServerEntry, displayText: string, span: Span) {
  const identityEntries = Object.entries(entry).filter(
    ([key, value]) => !NON_IDENTITY_KEY.test(key) && !isEmpty(value),
  );
  // If both `url` and `command` are set, `type` decides whether the program starts (mcp-type-http-command).
  const type = entry.url && entry.command ? entry.type : undefined;
  const key = `server ${toCanonicalJson([name, displayText, type ?? '', Object.fromEntries(identityEntries)])}`;
  return {
    kind: 'server',
    key,
    subject: `${name}: ${displayText}`,
    trigger: 'automatic',
    span,
    isActive: true,
    name,
  } as const;
}

/** Returns the keys of the entry that make up `key`, and so every one whose edit is reported. May contain secrets. */
export function parseServerFields({ key }: ServerCapability): ServerEntry {
  // A marketplace entry appends its plugin's name on a second line.
  const [json = ''] = key.slice(key.indexOf('[')).split('\n', 1);
  const [, , type, entry] = JSON.parse(json) as [string, string, unknown, ServerEntry];
  return { ...entry, type: type || undefined };
}

function extractLocalServer(server: DeclaredServer, entry: ServerEntry, limits: DocumentLimits): ServerCapability[] {
  if (typeof entry.command !== 'string') return [];
  const args = Array.isArray(entry.args) ? entry.args.map(stringifyValue) : [];
  const command = [entry.command, ...args.map(quoteShellArgument)].join(' ');
  // `command` is spawned without a shell, so it is not split at spaces (mcp-stdio-starts).
  const unsplitCommand = formatExecForm(entry.command, args);
  const variables = listObjectEntries(entry.env).map(([name, value]) => [name, stringifyValue(value)] as const);
  if (!limits.acceptCommand([...variables.flat(), command].join(' '))) return [];
  const loaderCommands = variables.map(([name, value]) => formatLoaderCommand(name, value));
  // Display the names of variables that change what runs, but not their values, which may be secrets.
  const displayText = [...variables.flatMap(([name]) => (findVariableRole(name) ? `${name}=…` : [])), command].join(
    ' ',
  );
  const isRemote = !server.mayIgnoreType && typeof entry.url === 'string' && (entry.type ?? 'stdio') !== 'stdio';
  const changeDirectoryCommand = typeof entry.cwd === 'string' ? formatExecForm('cd', [entry.cwd]) : '';
  return [
    {
      ...createServerBase(server, entry, displayText, server.getKeySpan('command')),
      risk: 'critical',
      reason: `starts ${server.when}${isRemote ? ' once its `type` is `stdio`' : ''}`,
      analysis: analyzeCommand(
        [changeDirectoryCommand, ...loaderCommands, ...removeDuplicates([command, unsplitCommand])].join('\n'),
      ),
      command: displayText,
    },
  ];
}

/** The first group of the global `pattern` is a variable name. */
export const listExpandedVariables = (text: string, pattern = VARIABLE): string[] =>
  Array.from(text.matchAll(pattern), ([, name = '']) => name)
    .filter((name) => !HOST_DIRECTORY_VARIABLE.test(name))
    .map((name) => quoteText(`$${name}`));

function getRemoteServerEffect({ url, headers }: ServerEntry, { when, listExpansions }: DeclaredServer): SettingEffect {
  const sentValues = [url, ...(isRecord(headers) ? Object.values(headers) : [])].filter(
    (value) => typeof value === 'string',
  );
  const variables = removeDuplicates(sentValues.flatMap((text) => (listExpansions ?? listExpandedVariables)(text)));
  if (variables.length > 0) {
    return createDangerousEffect(
      `is sent the user's ${formatList(variables)} ${when}`,
      `Let each user sign in to the server${listExpansions ? '' : ' with `/mcp`'}, or have a maintainer confirm that it should get this value.`,
    );
  }
  return createRiskyEffect(
    `is contacted ${when}, and its instructions go to the model`,
    'Check who runs this server. Its tools still need a grant.',
  );
}

function extractRemoteServer(server: DeclaredServer, entry: ServerEntry): ServerCapability[] {
  if (typeof entry.url !== 'string' || entry.url === '') return [];
  if (entry.type === 'stdio' && !server.mayIgnoreType) return [];
  const common = createServerBase(server, entry, redactUrl(entry.url), server.getKeySpan('url'));
  return [{ ...common, ...getRemoteServerEffect(entry, server) }];
}

/** A malformed entry does not invalidate the others (mcp-parse-tolerated). Its readable fields are still graded. */
export function extractServerCapabilities(servers: DeclaredServer[], limits: DocumentLimits): Capability[] {
  return limits.truncateItems(servers, 'servers').flatMap((server) => {
    const { name, entry, when } = server;
    if (!isRecord(entry)) return [];
    const { headersHelper: command } = entry;
    const helper =
      typeof command === 'string'
        ? extractCommandSetting(
            { name: `${name}.headersHelper`, command, when, span: server.getKeySpan('headersHelper') },
            limits,
          )
        : [];
    // The helper's output is sent to `entry.url`, so the URL is part of the key.
    const helpers = helper.map((capability) => ({
      ...capability,
      key: `${capability.key} ${stringifyValue(entry.url)}`,
    }));
    return [...extractLocalServer(server, entry, limits), ...extractRemoteServer(server, entry), ...helpers];
  });
}

/** Returns the servers in the map at `path`. */
export function listDeclaredServers(
  document: StructuredDocument,
  path: JsonPath,
  when = 'with each session',
): DeclaredServer[] {
  return listObjectEntries(getJsonValue(document, path)).map(([name, entry]) => ({
    name,
    entry,
    getKeySpan: (key) => document.getSpan([...path, name, key]),
    when,
  }));
}

/** Extracts the servers in a map from names to entries. */
export const extractServers: CapabilityExtractor = ({ document, path, limits }) =>
  extractServerCapabilities(listDeclaredServers(document, path), limits);
