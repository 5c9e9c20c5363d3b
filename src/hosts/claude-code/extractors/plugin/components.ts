// Extracts the capabilities of a plugin's hooks, servers, monitors and settings, from a separate file or a manifest.
import { isRecord } from '../../../../core/collections.ts';
import type { JsonComponent } from '../../../../core/facts/claude-code.ts';
import type { DocumentLimits } from '../../../../parsers/document.ts';
import { getJsonValue, type StructuredDocument, type JsonPath } from '../../../../parsers/json/document.ts';
import type { Capability } from '../../../capability.ts';
import { extractHooks } from '../../../extractors/hooks.ts';
import { extractServerCapabilities, listDeclaredServers } from '../../../extractors/servers.ts';
import {
  createRiskyEffect,
  createSettingCapability,
  extractCommandSetting,
} from '../../../extractors/setting-capability.ts';
import { type CapabilityExtractor, extractKeys, type KeyTable } from '../../../key-table.ts';

function extractCommandField(
  document: StructuredDocument,
  basePath: JsonPath,
  name: string,
  when: string,
  limits: DocumentLimits,
): Capability[] {
  const path = [...basePath, 'command'];
  const command = getJsonValue(document, path);
  return typeof command === 'string'
    ? extractCommandSetting({ name, command, when, span: document.getSpan(path) }, limits)
    : [];
}

/**
 * Claude Code requires a `hooks` wrapper in a file and rejects one in a manifest. Both forms are graded in either
 * location.
 */
export const HOOK_KEYS: KeyTable = { hooks: { capabilities: extractHooks }, '': { capabilities: extractHooks } };

const extractPluginHooks: CapabilityExtractor = (context) => extractKeys(HOOK_KEYS, context, context.path).capabilities;

/** The wrapper is optional (plugin-inline). */
const createServerExtractor =
  (wrapperKey: string, when?: string): CapabilityExtractor =>
  ({ document, path: basePath, limits }) =>
    extractServerCapabilities(
      [
        ...listDeclaredServers(document, [...basePath, wrapperKey], when),
        ...listDeclaredServers(document, basePath, when),
      ],
      limits,
    );

const extractMcpServers = createServerExtractor('mcpServers');
/** plugin-lsp */
const extractLspServers = createServerExtractor('lspServers', 'when a file of its language is written');

/** Accepts a list of monitors or a single monitor (plugin-terminal-marketplace). */
const extractMonitors: CapabilityExtractor = ({ document, path: basePath, value, limits }) => {
  const paths = Array.isArray(value)
    ? limits.truncateItems(value, 'monitors').map((_, index) => [...basePath, index])
    : [basePath];
  return paths.flatMap((path) =>
    extractCommandField(document, path, 'monitor', 'in the background of each session', limits),
  );
};

/** A plugin's `permissions`, `hooks` and `env` are ignored (plugin-settings). */
const extractSettings: CapabilityExtractor = ({ document, path: basePath, value, limits }) => {
  const agent = isRecord(value) && typeof value.agent === 'string' ? [value.agent] : [];
  const mainAgentEffect = createRiskyEffect(
    "replaces the main conversation's prompt with that agent's",
    'Read the agent as instructions for every session of everyone who enables the plugin.',
  );
  return [
    ...agent.map((name) =>
      createSettingCapability(`agent: ${name}`, mainAgentEffect, document.getSpan([...basePath, 'agent'])),
    ),
    ...extractCommandField(
      document,
      [...basePath, 'subagentStatusLine'],
      'subagentStatusLine',
      'while an agent runs',
      limits,
    ),
  ];
};

export const COMPONENT_EXTRACTORS: Record<JsonComponent, CapabilityExtractor> = {
  hooks: extractPluginHooks,
  mcp: extractMcpServers,
  lsp: extractLspServers,
  monitors: extractMonitors,
  settings: extractSettings,
};
