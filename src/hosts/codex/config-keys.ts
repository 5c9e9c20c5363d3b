// The keys of `.codex/config.toml`. Codex runs commands inside its sandbox without a prompt.
import { isRecord } from '../../core/collections.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { ExtractionResult } from '../capability.ts';
import { extractEnv } from '../extractors/env.ts';
import {
  classifyDirectory,
  createAllowListSpec,
  createClassifierSpec,
  createDangerousUserEffect,
  createDenyListSpec,
  createDirectorySpec,
  createKeyCapability,
  createPresenceSpec,
  createRiskyUserEffect,
  createSafeguardSpec,
  createValueSpec,
  EXTERNAL_PLUGIN_EFFECT,
  markIgnored,
  MARKETPLACE_SPEC,
  NO_SANDBOX_EFFECT,
  OPEN_NETWORK_EFFECT,
  SANDBOX_EXCEPTION_EFFECT,
  SENT_FILE_SPEC,
} from '../extractors/key-specs.ts';
import { createSettingRestriction, restrictValue } from '../extractors/restrictions.ts';
import { LEAVE_TO_USER_HELP, type SettingEffect } from '../extractors/setting-capability.ts';
import { classifyValues, matchValue } from '../extractors/setting-values.ts';
import { createKeySpec } from '../extractors/translated-grants.ts';
import { HOOKS_SPEC } from './hooks.ts';
import { createServersSpec, omitKeys, type ServerDialect } from '../extractors/translated-servers.ts';
import { listObjectEntries, listStrings } from '../extractors/values.ts';
import { type KeyContext, type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';

/** Codex expands nothing in a URL or header. `normalizeEntry` marks each variable that it sends with this prefix. */
const VARIABLE_PREFIX = '\0';

const SERVER_DIALECT: ServerDialect = {
  normalizeEntry(entry) {
    if (entry.enabled === false) return undefined;
    const variables = [
      entry.bearer_token_env_var,
      ...listObjectEntries(entry.env_http_headers).map(([, name]) => name),
    ];
    return {
      ...omitKeys(entry, /^(?:default_tools_approval_mode|http_headers_helper)$/),
      headers: Object.fromEntries(listStrings(variables).map((name) => [name, VARIABLE_PREFIX + name])),
      ...(entry.http_headers_helper !== undefined && {
        headersHelper: listStrings(entry.http_headers_helper).join(' '),
      }),
    };
  },
  listExpansions: (text) => (text.startsWith(VARIABLE_PREFIX) ? [quoteText(`$${text.slice(1)}`)] : []),
  listApprovals: ({ default_tools_approval_mode: defaultMode, enabled_tools: enabledTools = '*', tools }) => [
    ...(defaultMode === 'approve'
      ? [{ keys: ['default_tools_approval_mode'], value: 'approve', tools: listStrings(enabledTools) }]
      : []),
    ...listObjectEntries(tools)
      .filter(([, options]) => isRecord(options) && options.approval_mode === 'approve')
      .map(([tool]) => ({ keys: ['tools', tool, 'approval_mode'], value: 'approve', tools: [tool] })),
  ],
};

/** A profile maps each path to an access mode, or to a map of relative paths. */
function extractFilesystemAccess(context: KeyContext, parentPath?: string): ExtractionResult {
  const result: ExtractionResult = { capabilities: [], restrictions: [] };
  for (const [name, access] of context.limits.truncateItems(listObjectEntries(context.value), 'paths')) {
    const entryContext = { ...context, path: [...context.path, name], value: access };
    const directory = parentPath === undefined ? name : `${parentPath}/${name}`.replace(/\/\.$/, '');
    const effect = (access === 'read' || access === 'write') && classifyDirectory(directory, access);
    if (isRecord(access) && parentPath === undefined) {
      const { capabilities, restrictions } = extractFilesystemAccess(entryContext, name);
      result.capabilities.push(...capabilities);
      result.restrictions.push(...restrictions);
    } else if (access === 'deny' || access === 'none') {
      result.restrictions.push(
        createSettingRestriction(entryContext.path.join('.'), 'hides that path from commands', 'medium'),
      );
    } else if (effect && access === 'write') {
      // The default sandbox can already read every path.
      result.capabilities.push(createKeyCapability(entryContext, effect, access));
    }
  }
  return result;
}

const CUSTOM_PROFILE_EFFECT = createRiskyUserEffect('replaces the sandbox with that profile');

function classifyProfile(name: unknown): SettingEffect | undefined {
  if (name === ':danger-full-access') return NO_SANDBOX_EFFECT;
  return name === ':workspace' || name === ':read-only' ? undefined : CUSTOM_PROFILE_EFFECT;
}

const PROFILE_NAME_SPEC: KeySpec = {
  capabilities: classifyValues(classifyProfile),
  restrictions: restrictValue(':read-only', 'keeps commands from writing files'),
};

const SANDBOX_KEYS: KeyTable = {
  sandbox_mode: {
    capabilities: matchValue('danger-full-access', NO_SANDBOX_EFFECT),
    restrictions: restrictValue('read-only', 'keeps commands from writing files'),
  },
  'sandbox_workspace_write.network_access': createValueSpec(true, OPEN_NETWORK_EFFECT),
  'sandbox_workspace_write.writable_roots': createDirectorySpec('write'),
  default_permissions: PROFILE_NAME_SPEC,
  'permissions.*.extends': PROFILE_NAME_SPEC,
  'permissions.*.filesystem': createKeySpec(extractFilesystemAccess),
  'permissions.*.workspace_roots': createPresenceSpec(SANDBOX_EXCEPTION_EFFECT),
  'permissions.*.network.enabled': createValueSpec(true, OPEN_NETWORK_EFFECT),
  'permissions.*.network.domains.*': {
    capabilities: matchValue('allow', SANDBOX_EXCEPTION_EFFECT),
    restrictions: restrictValue('deny', 'keeps commands from that domain'),
  },
  ...markHarmless(`
    sandbox_workspace_write.exclude_tmpdir_env_var sandbox_workspace_write.exclude_slash_tmp permissions.*.description`),
};

const AUTOMATIC_REVIEW_EFFECT = createDangerousUserEffect(
  'lets a model answer the prompts, also for commands outside the sandbox',
);
const CONNECTOR_APPROVAL_SPEC = createValueSpec(
  'approve',
  createDangerousUserEffect("calls that connector's tools without asking"),
);
const CONNECTOR_TOOLS_SPEC = createValueSpec(true, createRiskyUserEffect("offers that connector's riskier tools"));
const REVIEWER_SPEC = createClassifierSpec((reviewer) => (reviewer === 'user' ? undefined : AUTOMATIC_REVIEW_EFFECT));

const APPROVAL_KEYS: KeyTable = {
  approval_policy: {
    capabilities: matchValue(
      'never',
      createRiskyUserEffect('turns off every prompt, so that only the sandbox limits commands'),
    ),
    restrictions: restrictValue('untrusted', 'asks before each command that is not known to be safe'),
  },
  approvals_reviewer: REVIEWER_SPEC,
  'auto_review.policy': createPresenceSpec(createDangerousUserEffect('instructs the model that answers the prompts')),
  'apps.*.approvals_reviewer': REVIEWER_SPEC,
  'apps.*.default_tools_approval_mode': CONNECTOR_APPROVAL_SPEC,
  'apps.*.tools.*.approval_mode': CONNECTOR_APPROVAL_SPEC,
  'apps.*.destructive_enabled': CONNECTOR_TOOLS_SPEC,
  'apps.*.open_world_enabled': CONNECTOR_TOOLS_SPEC,
  ...markHarmless('apps.*.enabled apps.*.default_tools_enabled apps.*.tools.*.enabled'),
};

const ENVIRONMENT_KEYS: KeyTable = {
  'shell_environment_policy.set': { capabilities: extractEnv },
  'shell_environment_policy.inherit': {
    capabilities: matchValue('all', createRiskyUserEffect("passes all of the user's variables to commands")),
    restrictions: ({ value }) =>
      value === 'all'
        ? []
        : [
            {
              ...createSettingRestriction(
                'shell_environment_policy.inherit',
                'limits the variables of commands',
                'medium',
              ),
              allowedEntries: value === 'none' ? [] : listStrings(value),
            },
          ],
  },
  'shell_environment_policy.ignore_default_excludes': createSafeguardSpec(false, 'hides keys and tokens from commands'),
  'shell_environment_policy.exclude': createDenyListSpec('hides that variable from commands'),
  'shell_environment_policy.include_only': createAllowListSpec('hides all other variables from commands'),
};

const FEATURE_EFFECT = createRiskyUserEffect('turns on that feature for every user');
const HOOKS_FEATURE_SPEC = createValueSpec(
  false,
  createRiskyUserEffect("turns off each user's own hooks, guards included"),
);

export const CONFIG_KEYS: KeyTable = {
  mcp_servers: createServersSpec(SERVER_DIALECT),
  hooks: HOOKS_SPEC,
  ...SANDBOX_KEYS,
  ...APPROVAL_KEYS,
  ...ENVIRONMENT_KEYS,
  model_instructions_file: SENT_FILE_SPEC,
  experimental_instructions_file: SENT_FILE_SPEC,
  experimental_compact_prompt_file: SENT_FILE_SPEC,
  project_doc_fallback_filenames: SENT_FILE_SPEC,
  web_search: createValueSpec('live', createRiskyUserEffect('lets the model fetch live web pages')),
  'plugins.*': {
    capabilities: (context) =>
      isRecord(context.value) && context.value.enabled === false
        ? []
        : [createKeyCapability(context, EXTERNAL_PLUGIN_EFFECT)],
  },
  'marketplaces.*': MARKETPLACE_SPEC,
  'features.hooks': HOOKS_FEATURE_SPEC,
  'features.codex_hooks': HOOKS_FEATURE_SPEC,
  'features.*': createPresenceSpec(FEATURE_EFFECT),
  ...markIgnored(
    `notify model_provider model_providers openai_base_url chatgpt_base_url profile profiles otel
    experimental_realtime_ws_base_url experimental_realtime_webrtc_call_base_url features.respect_system_proxy`,
    'has no effect, because Codex ignores that key in a project',
    LEAVE_TO_USER_HELP,
  ),
  // An agent's configuration can only narrow a subagent.
  ...markHarmless(`
    $schema model review_model model_reasoning_effort model_reasoning_summary model_supports_reasoning_summaries
    plan_mode_reasoning_effort model_verbosity model_context_window model_auto_compact_token_limit service_tier personality
    project_doc_max_bytes project_root_markers tool_output_token_limit background_terminal_max_timeout tui file_opener
    instructions developer_instructions compact_prompt hide_agent_reasoning show_raw_agent_reasoning history notice
    check_for_update_on_startup disable_paste_burst suppress_unstable_features_warning agents skills tools.view_image`),
};
