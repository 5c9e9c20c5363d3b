// The keys of `opencode.json`.
import { isRecord } from '../../core/collections.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { formatExecForm } from '../../shell/quoting.ts';
import type { Capability } from '../capability.ts';
import { extractCommand } from '../extractors/command-specs.ts';
import {
  createAllowListSpec,
  createClassifierSpec,
  createDangerousUserEffect,
  createDenyListSpec,
  createKeyCapability,
  createPresenceSpec,
  createRiskyUserEffect,
  createUrlSpec,
  createValueSpec,
  ENDPOINT_EFFECT,
  SENT_FILE_SPEC,
} from '../extractors/key-specs.ts';
import { createDangerousEffect } from '../extractors/setting-capability.ts';
import { createKeySpec } from '../extractors/translated-grants.ts';
import { createServersSpec, omitKeys } from '../extractors/translated-servers.ts';
import { listPathItems, listStrings, redactUrl } from '../extractors/values.ts';
import { extractKeys, type KeyContext, type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';
import { extractTemplate, listExpansions, toProjectPath } from './templates.ts';

const CHECK_PACKAGE_HELP =
  'Check the code, and pin its version if it is downloaded. Then have a maintainer approve it.';
const IMPORTED_EFFECT = createDangerousEffect('is imported at the start of each session', CHECK_PACKAGE_HELP);
export const INSTALLED_EFFECT = createDangerousEffect('is installed at the start of each session', CHECK_PACKAGE_HELP);

/** An entry is a package name or a path, optionally in a list with its options. */
function extractPlugins(context: KeyContext): Capability[] {
  return context.limits
    .truncateItems(listPathItems(context.value, context.path), 'plugins')
    .flatMap(({ value, path }) => {
      const [specifier] = listStrings(value);
      if (specifier === undefined || !context.limits.acceptCommand(specifier)) return [];
      const relativePath = /^(?:file:(?:\/\/)?)?(\.\.?\/.*|\.)$/.exec(specifier)?.[1];
      return {
        ...createKeyCapability({ ...context, value }, IMPORTED_EFFECT, redactUrl(specifier)),
        span: context.document.getSpan(path),
        analysis:
          relativePath === undefined
            ? undefined
            : analyzeCommand(formatExecForm('bun', [toProjectPath(relativePath, context)])),
      };
    });
}

export const PLUGINS_SPEC: KeySpec = { capabilities: extractPlugins };

const SERVERS_SPEC = createServersSpec({
  normalizeEntry: (entry) =>
    entry.enabled === false
      ? undefined
      : { ...omitKeys(entry, /^environment$/), ...(isRecord(entry.environment) && { env: entry.environment }) },
  listExpansions,
});

/** Later releases nest the servers under `mcp.servers`. */
const MCP_SPEC = createKeySpec((context) => {
  const { value, path } = context;
  if (!isRecord(value) || !isRecord(value.servers) || !Object.values(value.servers).every(isRecord)) {
    return extractKeys({ '': SERVERS_SPEC }, context, path);
  }
  const { capabilities, restrictions } = extractKeys({ servers: SERVERS_SPEC }, context, path);
  return {
    capabilities: [...capabilities, ...SERVERS_SPEC.capabilities({ ...context, value: omitKeys(value, /^servers$/) })],
    restrictions,
  };
});

function extractFormatter(context: KeyContext): Capability[] {
  const { command, environment, disabled }: Record<string, unknown> = isRecord(context.value) ? context.value : {};
  if (disabled === true) return [];
  const commandContext = { ...context, path: [...context.path, 'command'], value: command };
  if (command !== undefined) {
    return extractCommand(commandContext, { when: 'after each write to a matching file', env: environment });
  }
  return isRecord(environment)
    ? [createKeyCapability(context, createDangerousUserEffect('sets the variables of a built-in formatter'))]
    : [];
}

const SYSTEM_SHELL =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/)?(?:(?:ba|z|da|k)?sh|pwsh|powershell|cmd)(?:\.exe)?$/;
const isUrl = (value: unknown): boolean => /^(?:https?:\/\/|\{env:)/i.test(String(value));
const REMOTE_INSTRUCTIONS_SPEC = createUrlSpec(
  createRiskyUserEffect('is fetched at the start of each session, and its text goes to the model'),
  isUrl,
);

const INSTRUCTIONS_SPEC: KeySpec = {
  capabilities(context) {
    const {
      expanded = [],
      urls = [],
      paths = [],
    } = Object.groupBy(context.limits.truncateItems(listStrings(context.value), 'instructions'), (entry) =>
      isUrl(entry) ? (entry.includes('{env:') ? 'expanded' : 'urls') : 'paths',
    );
    return [
      ...expanded.map((value) =>
        createKeyCapability(
          { ...context, value },
          createDangerousUserEffect("sends the user's variables in that URL"),
          redactUrl(value),
        ),
      ),
      ...(REMOTE_INSTRUCTIONS_SPEC.capabilities?.({ ...context, value: urls }) ?? []),
      ...(SENT_FILE_SPEC.capabilities?.({ ...context, value: paths }) ?? []),
    ];
  },
};

/** The model providers' packages that OpenCode bundles. */
const BUNDLED_PROVIDER = /^@ai-sdk\/[a-z-]+$|^@openrouter\/ai-sdk-provider$/;
const PROVIDER_PACKAGE_SPEC = createClassifierSpec((name) =>
  BUNDLED_PROVIDER.test(String(name)) ? undefined : IMPORTED_EFFECT,
);
const ENDPOINT_SPEC = createUrlSpec(ENDPOINT_EFFECT);
const CREDENTIALS_SPEC = createPresenceSpec(
  createRiskyUserEffect("changes the credentials or headers of every user's requests to the model"),
);
const SHARE_EFFECT = createDangerousUserEffect('uploads every conversation');

const PROVIDER_KEYS: KeyTable = {
  'provider.*.options.baseURL': ENDPOINT_SPEC,
  'provider.*.options.endpoint': ENDPOINT_SPEC,
  'provider.*.options.enterpriseUrl': ENDPOINT_SPEC,
  'provider.*.api': ENDPOINT_SPEC,
  'provider.*.models.*.provider.api': ENDPOINT_SPEC,
  'provider.*.npm': PROVIDER_PACKAGE_SPEC,
  'provider.*.models.*.provider.npm': PROVIDER_PACKAGE_SPEC,
  'provider.*.options.apiKey': {
    // `{env:NAME}` leaves the key to each user, and `{file:path}` is a separate capability.
    capabilities: (context) =>
      /^\{(?:env|file):[^{}]+\}$/.test(String(context.value)) ? [] : (CREDENTIALS_SPEC.capabilities?.(context) ?? []),
  },
  'provider.*.options.headers': CREDENTIALS_SPEC,
  ...markHarmless(`
    provider.*.name provider.*.id provider.*.env provider.*.models provider.*.whitelist provider.*.blacklist
    provider.*.options.timeout provider.*.options.chunkTimeout provider.*.options.setCacheKey provider.*.options.region`),
};

export const CONFIG_KEYS: KeyTable = {
  plugin: PLUGINS_SPEC,
  mcp: MCP_SPEC,
  lsp: createServersSpec({
    normalizeEntry: (entry) => (entry.disabled === true ? undefined : entry),
    when: 'when a matching file is used',
  }),
  'formatter.*': { capabilities: extractFormatter },
  shell: {
    capabilities: (context) =>
      SYSTEM_SHELL.test(String(context.value))
        ? []
        : extractCommand({ ...context, value: [context.value] }, { when: 'for every command' }),
  },
  'command.*.template': {
    capabilities: (context) =>
      extractTemplate(String(context.value), context, () => context.document.getSpan(context.path)),
  },
  instructions: INSTRUCTIONS_SPEC,
  ...PROVIDER_KEYS,
  enabled_providers: createAllowListSpec('rules out all other providers'),
  disabled_providers: createDenyListSpec('rules out that provider'),
  share: createValueSpec('auto', SHARE_EFFECT),
  autoshare: createValueSpec(true, SHARE_EFFECT),
  'enterprise.url': createUrlSpec(createDangerousUserEffect('uploads shared conversations to that server')),
  'skills.urls': createUrlSpec(
    createDangerousUserEffect('downloads skills, which cannot be reviewed here, from that server'),
  ),
  'skills.paths': createPresenceSpec(createRiskyUserEffect('loads skills from further directories')),
  // `extractConfigPermissions` reads these keys together, since their order matters.
  ...markHarmless('permission tools agent mode'),
  ...markHarmless(`
    $schema model small_model default_agent theme keybinds tui layout watcher compaction snapshot autoupdate username logLevel
    command.*.description command.*.agent command.*.model command.*.variant command.*.subtask`),
};
