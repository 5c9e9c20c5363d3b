// Extracts the MCP and language servers of other hosts, after converting each entry to Claude Code's shape.
import { isRecord } from '../../core/collections.ts';
import { quoteText } from '../../core/text/strings.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import type { Capability, Restriction } from '../capability.ts';
import type { CapabilityExtractor, KeyContext, KeySpec } from '../key-table.ts';
import { formatInputCommand } from './command-setup.ts';
import { createSettingRestriction } from './restrictions.ts';
import { extractServerCapabilities, listExpandedVariables } from './servers.ts';
import { createRiskyEffect, createSettingCapability, LEAVE_TO_USER_HELP } from './setting-capability.ts';
import { createNameGrant, createRuleCapability } from './translated-grants.ts';
import { listObjectEntries, listStrings } from './values.ts';

export type ServerEntry = Record<string, unknown>;

/** A setting that allows a server's tools. `keys` is its path in the entry, and `tools` may contain `*`. */
export interface ToolApproval {
  keys: string[];
  value: string;
  tools: string[];
}

/** How one host's server entries differ from Claude Code's. */
export interface ServerDialect {
  /** Renames keys, and removes those that `listApprovals` handles. Returns undefined for a disabled server. */
  normalizeEntry?: (entry: ServerEntry) => ServerEntry | undefined;
  listApprovals?: (entry: ServerEntry) => ToolApproval[];
  /** See `DeclaredServer`. */
  listExpansions?: (text: string) => string[];
  when?: string;
}

/** Keys that affect neither what starts nor what is sent. A tool that a list includes still needs an approval. */
const COSMETIC_KEY =
  /^(?:enabled|required|tools|(?:in|ex)cludeTools|(?:en|dis)abled_tools|(?:\w+_)?timeout(?:_\w+)?|fileExtensions|extensions|gallery|version|title|note)$/;
/** `$NAME`, `${NAME}`, `${env:NAME}` and `${{ secrets.NAME }}`. `${input:id}` prompts the user. */
const VARIABLE = /\$(?:\{env:|\{\{ *(?:secrets|vars)\.|\{|(?=[A-Za-z_]))(?!input:|workspaceFolder)([A-Za-z_]\w*)/g;
const PATH_SEPARATOR_VARIABLE = /\$\{(?:\/|pathSeparator)\}/g;
const URL_KEYS = ['httpUrl', 'url', 'serverUrl', 'tcp'];

const PARTIAL_ENTRY_EFFECT = createRiskyEffect(
  'changes the server of that name in any other settings file',
  LEAVE_TO_USER_HELP,
);

export const omitKeys = (entry: ServerEntry, pattern: RegExp): ServerEntry =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => !pattern.test(key)));

const normalizeSeparators = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(PATH_SEPARATOR_VARIABLE, '/') : value;

function toSharedShape(entry: ServerEntry): ServerEntry {
  const [command, ...args] = [entry.command, entry.args ?? []].flat().map(normalizeSeparators);
  const url = URL_KEYS.map((key) => entry[key]).find((value) => typeof value === 'string');
  return { ...omitKeys(entry, COSMETIC_KEY), ...(command !== undefined && { command, args }), ...(url && { url }) };
}

/** The variables in `envFile` can make the server load other code, so that file is an input. */
function addEnvFileInput(capability: Capability, { envFile }: ServerEntry): Capability {
  const { analysis } = capability;
  if (!analysis || typeof envFile !== 'string') return capability;
  return { ...capability, analysis: analyzeCommand(`${formatInputCommand(envFile)}\n${analysis.source}`) };
}

function extractApprovals(name: string, approvals: ToolApproval[], context: KeyContext): Capability[] {
  return context.limits.truncateItems(approvals, 'approved tools').flatMap(({ keys, value, tools }) =>
    context.limits.truncateItems(tools, 'approved tools').map((tool) => {
      const path = [...context.path, name, ...keys];
      const rule = `${path.join('.')}: ${value}${tools.length > 1 ? ` (${tool})` : ''}`;
      return {
        ...createRuleCapability({ grant: createNameGrant(rule, 'mcp', `${name}__${tool}`), path }, context),
        // The server was approved on the condition that the host asks before each call.
        risk: 'critical' as const,
        reason: `calls ${tool === '*' ? 'every tool' : `the tool ${quoteText(tool)}`} of the MCP server ${quoteText(name)}`,
        help: 'Remove the key, or have a maintainer confirm that these calls need no prompt.',
      };
    }),
  );
}

function extractServer(name: string, rawEntry: ServerEntry, dialect: ServerDialect, context: KeyContext): Capability[] {
  const { document, path, limits } = context;
  const normalizedEntry = dialect.normalizeEntry ? dialect.normalizeEntry(rawEntry) : rawEntry;
  if (!normalizedEntry) return [];
  const entry = toSharedShape(normalizedEntry);
  const findDeclaredKey = (key: string): string =>
    (key === 'url' ? URL_KEYS : key === 'command' ? [key] : ['http_headers_helper']).find(
      (alias) => alias in rawEntry,
    ) ?? key;
  const server = {
    name,
    entry,
    getKeySpan: (key: string) => document.getSpan([...path, name, findDeclaredKey(key)]),
    mayIgnoreType: true as const,
    when: dialect.when ?? 'with each session',
    listExpansions: dialect.listExpansions ?? ((text: string) => listExpandedVariables(text, VARIABLE)),
  };
  const capabilities = extractServerCapabilities([server], limits).map((capability) =>
    addEnvFileInput(capability, entry),
  );
  if (capabilities.length === 0 && Object.keys(omitKeys(entry, /^(?:type|description|disabled)$/)).length > 0) {
    const subject = [...path, name].join('.');
    capabilities.push(
      createSettingCapability(
        subject,
        PARTIAL_ENTRY_EFFECT,
        document.getSpan([...path, name]),
        toCanonicalJson([subject, entry]),
      ),
    );
  }
  return [...capabilities, ...extractApprovals(name, dialect.listApprovals?.(rawEntry) ?? [], context)];
}

const listEntries = ({ value, limits }: KeyContext): [string, ServerEntry][] =>
  limits
    .truncateItems(listObjectEntries(value), 'servers')
    .flatMap(([name, entry]) => (isRecord(entry) ? [[name, entry]] : []));

/** An excluded tool matters only if the server's other tools need no approval. */
function listExcludedTools(dialect: ServerDialect, context: KeyContext): Restriction[] {
  return listEntries(context).flatMap(([name, entry]) =>
    ['disabled_tools', 'excludeTools'].flatMap((key) =>
      context.limits
        .truncateItems(listStrings(entry[key]), 'excluded tools')
        .map((tool) =>
          createSettingRestriction(
            `${[...context.path, name, key].join('.')}: ${tool}`,
            'hides that tool',
            dialect.listApprovals?.(entry).length ? 'medium' : 'low',
          ),
        ),
    ),
  );
}

/** Returns the spec of a map from server names to entries. */
export const createServersSpec = (dialect: ServerDialect = {}): KeySpec & { capabilities: CapabilityExtractor } => ({
  capabilities: (context) =>
    listEntries(context).flatMap(([name, entry]) => extractServer(name, entry, dialect, context)),
  restrictions: (context) => listExcludedTools(dialect, context),
});

/** Returns the spec of a file whose servers are under one of `wrapperKeys`, or else at the top level. */
export const createServerFileKeys = (wrapperKeys: string[], dialect?: ServerDialect): Record<string, KeySpec> => {
  const spec = createServersSpec(dialect);
  const isWrapped = ({ document }: KeyContext): boolean => wrapperKeys.some((key) => isRecord(document.data[key]));
  return {
    ...Object.fromEntries(wrapperKeys.map((key) => [key, spec])),
    '': { capabilities: (context) => (isWrapped(context) ? [] : spec.capabilities(context)) },
  };
};
