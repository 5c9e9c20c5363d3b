// How Gemini CLI reads each of its files.
import { parseJsonc, parseJsonWithComments } from '../../parsers/json/jsonc.ts';
import { parseToml } from '../../parsers/toml.ts';
import { parseMarkdownFrontmatter } from '../../parsers/yaml-document.ts';
import { createOpaqueReader } from '../extractors/code-files.ts';
import {
  createDangerousUserEffect,
  createKeyCapability,
  createPresenceSpec,
  createRiskyUserEffect,
  createUrlSpec,
  SENT_FILE_SPEC,
} from '../extractors/key-specs.ts';
import { createLowRiskEffect } from '../extractors/setting-capability.ts';
import { createKeySpec, createRuleListSpec } from '../extractors/translated-grants.ts';
import { HOOKS_SPEC } from './hooks.ts';
import { createServersSpec } from '../extractors/translated-servers.ts';
import { listPathItems, listStrings } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import { type CapabilityExtractor, extractKeys, type KeyTable, markHarmless } from '../key-table.ts';
import { ENV_READER, PROJECT_ENV_READER } from './env.ts';
import { extractPolicyRules, parseToolRule } from './rules.ts';
import { SERVERS_SPEC, SETTINGS_KEYS } from './settings-keys.ts';

const AGENT_SERVERS_SPEC = createServersSpec({ when: 'with the agent' });
const AGENT_KEYS: KeyTable = {
  mcpServers: AGENT_SERVERS_SPEC,
  mcp_servers: AGENT_SERVERS_SPEC,
  agent_card_url: createUrlSpec(createRiskyUserEffect('delegates tasks to that server')),
  agent_card_json: createPresenceSpec(createRiskyUserEffect('delegates tasks to the server that it names')),
  auth: createPresenceSpec(
    createDangerousUserEffect("can send the user's credentials, or a command's output, to the agent's server"),
  ),
};

/** The frontmatter is one agent, or a list of remote agents. */
const extractAgents: CapabilityExtractor = (context) =>
  context.limits
    .truncateItems(listPathItems(context.value, []), 'agents')
    .flatMap(({ path }) => extractKeys(AGENT_KEYS, context, path).capabilities);

const INJECTED_COMMAND = /!\{([^{}]*)/g;
const PROMPTED_COMMAND_EFFECT = createLowRiskEffect(
  'runs when the command is invoked, once the user or a rule allows it',
);

const extractPromptCommands: CapabilityExtractor = (context) =>
  context.limits
    .truncateItems([...listStrings(context.value).join('\n').matchAll(INJECTED_COMMAND)], 'commands')
    .map(([, command = '']) =>
      createKeyCapability({ ...context, value: command }, PROMPTED_COMMAND_EFFECT, command.trim()),
    );

const EXTENSION_KEYS: KeyTable = {
  mcpServers: SERVERS_SPEC,
  excludeTools: createRuleListSpec('deny', parseToolRule),
  contextFileName: SENT_FILE_SPEC,
  migratedTo: createUrlSpec(createDangerousUserEffect('makes every installation update from that repository')),
  ...markHarmless('$schema name version description author license homepage repository keywords settings themes plan'),
};

export const READERS: Record<string, FileReader> = {
  settings: { format: parseJsonWithComments, keys: SETTINGS_KEYS, reportsUnknownKeys: true },
  policy: {
    format: parseToml,
    keys: {
      rule: createKeySpec(extractPolicyRules),
      safety_checker: createPresenceSpec(createRiskyUserEffect('changes how calls are checked')),
    },
  },
  env: ENV_READER,
  'project-env': PROJECT_ENV_READER,
  command: { format: parseToml, keys: { prompt: { capabilities: extractPromptCommands } } },
  sandbox: createOpaqueReader('defines the sandbox, and so what runs in it and what it can access'),
  agent: { format: parseMarkdownFrontmatter, keys: { '': { capabilities: extractAgents } } },
  extension: { format: parseJsonc, keys: EXTENSION_KEYS, reportsUnknownKeys: true },
  'plugin-hooks': {
    format: parseJsonc,
    keys: { hooks: HOOKS_SPEC, ...markHarmless('$schema description') },
    reportsUnknownKeys: true,
  },
};
