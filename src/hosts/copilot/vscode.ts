// Reads the agent settings of VS Code. All of this is documented behavior; none of it is recorded.
import { isRecord } from '../../core/collections.ts';
import type { Grant } from '../../grants/grant.ts';
import { getJsonValue, type JsonPath, type StructuredDocument } from '../../parsers/json/document.ts';
import { parseJsonc } from '../../parsers/json/jsonc.ts';
import type { ExtractionResult } from '../capability.ts';
import { findRepositoryPath } from '../discovery/references.ts';
import { extractCommand } from '../extractors/command-specs.ts';
import {
  createClassifierSpec,
  createDangerousUserEffect,
  createDenyListSpec,
  createKeyCapability,
  createPresenceSpec,
  createRiskyUserEffect,
  createValueSpec,
  SANDBOX_EXCEPTION_EFFECT,
} from '../extractors/key-specs.ts';
import { createSettingRestriction } from '../extractors/restrictions.ts';
import { classifyValues } from '../extractors/setting-values.ts';
import {
  createKeySpec,
  createNameGrant,
  createPrefixGrant,
  extractStrictestRules,
  listRegexGrants,
} from '../extractors/translated-grants.ts';
import { createServersSpec, omitKeys } from '../extractors/translated-servers.ts';
import { listObjectEntries, listPathItems } from '../extractors/values.ts';
import type { FileReader } from '../host.ts';
import { type KeyContext, type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';

/** The settings that may affect what an agent does without asking. All others belong to the editor. */
const REVIEWED_SETTING =
  /^mcp\.servers$|^(?:chat|github\.copilot)\.(?:.*(?:approv|permission|sandbox|yolo|allowList|terminalProfile|hookFilesLocations|blockDetected)|defaultConfiguration$)/i;
/** The longest setting name has fewer segments. */
const MAX_NAME_SEGMENTS = 8;

interface DeclaredSetting {
  segments: string[];
  value: unknown;
  /** The path in the file, in which a key may have several segments. */
  path: JsonPath;
}

function listReviewedSettings(value: unknown, path: JsonPath, parentSegments: string[] = []): DeclaredSetting[] {
  return listObjectEntries(value).flatMap(([key, child]) => {
    const segments = [...parentSegments, ...key.split('.')];
    if (segments.length > MAX_NAME_SEGMENTS) return [];
    return REVIEWED_SETTING.test(segments.join('.'))
      ? { segments, value: child, path: [...path, key] }
      : listReviewedSettings(child, [...path, key], segments);
  });
}

/** Returns a parser whose value has the reviewed settings at `basePath`, with each dotted name expanded to nested maps. */
const createSettingsParser =
  (basePath: JsonPath) =>
  (bytes: Buffer): StructuredDocument => {
    const document = parseJsonc(bytes);
    const settings = listReviewedSettings(getJsonValue(document, basePath), basePath);
    const data = Object.create(null) as Record<string, unknown>;
    for (const { segments, value } of settings) {
      let parent = data;
      for (const segment of segments.slice(0, -1)) {
        // The copy leaves the cached document unchanged.
        const child = Object.assign(
          Object.create(null) as Record<string, unknown>,
          isRecord(parent[segment]) ? parent[segment] : {},
        );
        parent[segment] = child;
        parent = child;
      }
      parent[segments.at(-1) ?? ''] = value;
    }
    function getSpan(path: JsonPath): ReturnType<StructuredDocument['getSpan']> {
      const setting = settings.findLast(({ segments }) =>
        segments.slice(0, path.length).every((segment, index) => segment === path[index]),
      );
      return document.getSpan(setting ? [...setting.path, ...path.slice(setting.segments.length)] : basePath);
    }
    return { ...document, value: data, data, getSpan };
  };

/** A rule's value is a boolean, or an object of booleans. Null removes one of VS Code's default rules. */
const isApproval = (value: unknown): boolean =>
  value === true ||
  (isRecord(value) && ['approve', 'approveRequest', 'approveResponse'].some((key) => value[key] === true));

const REMOVED_DEFAULT_EFFECT = createRiskyUserEffect("removes one of VS Code's default rules");

const createApprovalMapSpec = (parseKey: (key: string, rule: string) => Grant[]): KeySpec =>
  createKeySpec((context): ExtractionResult => {
    const { limits, path, value } = context;
    const entries = limits
      .truncateItems(listObjectEntries(value === true ? { '/.*/': true } : value), 'rules')
      .filter(([key]) => limits.isGrantWithinLimit(key));
    const { removed = [], declared = [] } = Object.groupBy(entries, ([, decision]) =>
      decision === null ? 'removed' : 'declared',
    );
    const rules = declared.flatMap(([key, decision]) =>
      parseKey(key, `autoApprove: ${key}`).map((grant) => ({
        action: isApproval(decision) ? ('allow' as const) : ('ask' as const),
        grant,
        path: [...path, key],
      })),
    );
    const { capabilities, restrictions } = extractStrictestRules(rules, context);
    const removals = removed.map(([key]) =>
      createKeyCapability({ ...context, path: [...path, key], value: null }, REMOVED_DEFAULT_EFFECT, 'null'),
    );
    return { capabilities: [...removals, ...capabilities], restrictions };
  });

function parseTerminalKey(key: string, rule: string): Grant[] {
  const source = /^\/([^]+)\/[dgimsuvy]*$/.exec(key)?.[1];
  return source === undefined ? [createPrefixGrant(rule, key)] : listRegexGrants(rule, source);
}

const parseUrlKey = (key: string, rule: string): Grant[] => [
  createNameGrant(
    rule,
    'WebFetch',
    key
      .replace(/^[\w*]+:\/\//, '')
      .split(/[/:]/, 1)
      .join()
      .toLowerCase() || '*',
  ),
];

const APPROVAL_LEVEL_SPEC = createClassifierSpec((level) =>
  level === 'default' || level === 'manual'
    ? undefined
    : createDangerousUserEffect('starts each session with the prompts bypassed'),
);
const USER_SCOPE_SPEC = createPresenceSpec(
  createRiskyUserEffect('approves calls without asking, in any release of VS Code that reads it from a workspace'),
);

const SANDBOX_SWITCH_SPEC: KeySpec = {
  capabilities: classifyValues((value) =>
    value === false || value === 'off' ? createDangerousUserEffect('turns off the sandbox') : undefined,
  ),
  restrictions: ({ path, value }) =>
    value === true || value === 'on' ? [createSettingRestriction(path.join('.'), 'confines commands', 'medium')] : [],
};

function extractTerminalProfile(context: KeyContext): ExtractionResult['capabilities'] {
  const { path: program, args = [], env }: Record<string, unknown> = isRecord(context.value) ? context.value : {};
  if (program === undefined) return [];
  return extractCommand({ ...context, value: [program, args].flat() }, { when: "as the agent's shell", env });
}

const SERVERS_SPEC = createServersSpec({
  normalizeEntry: (entry) => omitKeys(entry, /^sandboxEnabled$/),
  listApprovals: ({ sandboxEnabled }) =>
    sandboxEnabled === true ? [{ keys: ['sandboxEnabled'], value: 'true', tools: ['*'] }] : [],
  when: 'with each session, once approved',
});

const SETTINGS_KEYS: KeyTable = {
  'chat.tools.terminal.autoApprove': createApprovalMapSpec(parseTerminalKey),
  'chat.agent.terminal.autoApprove': createApprovalMapSpec(parseTerminalKey),
  'chat.tools.urls.autoApprove': createApprovalMapSpec(parseUrlKey),
  'chat.tools.terminal.ignoreDefaultAutoApproveRules': createValueSpec(
    true,
    createRiskyUserEffect('removes the default rules that ask before `rm`, `curl` and similar commands'),
  ),
  'chat.tools.terminal.blockDetectedFileWrites': createValueSpec(
    'never',
    createRiskyUserEffect('lets approved commands write any file'),
  ),
  'chat.tools.terminal.terminalProfile.*': { capabilities: extractTerminalProfile },
  'chat.permissions.default': APPROVAL_LEVEL_SPEC,
  'chat.defaultConfiguration.approvals': APPROVAL_LEVEL_SPEC,
  'chat.agent.sandbox.enabled': SANDBOX_SWITCH_SPEC,
  'chat.agent.sandbox.deniedNetworkDomains': createDenyListSpec('keeps sandboxed commands from that domain'),
  'chat.agent.sandbox.*': createPresenceSpec(SANDBOX_EXCEPTION_EFFECT),
  // A hook file in the repository is reviewed as a separate file.
  'chat.hookFilesLocations.*': {
    capabilities(context) {
      const path = String(context.path.at(-1));
      if (context.value === false) {
        return [
          createKeyCapability(context, createRiskyUserEffect('turns off the hooks there, guards included'), 'false'),
        ];
      }
      const isReviewed =
        !path.includes('*') && findRepositoryPath(context.file.loadPaths[0].project, path) !== undefined;
      return isReviewed
        ? []
        : [
            createKeyCapability(
              context,
              createDangerousUserEffect('runs hooks from files that cannot be reviewed here'),
            ),
          ];
    },
  },
  'chat.tools.global.autoApprove': USER_SCOPE_SPEC,
  'chat.tools.edits.autoApprove': USER_SCOPE_SPEC,
  'chat.tools.autoApprove': USER_SCOPE_SPEC,
  'mcp.servers': SERVERS_SPEC,
  ...markHarmless(
    'chat.tools.terminal.enableAutoApprove chat.defaultConfiguration.mode chat.defaultConfiguration.model',
  ),
};

const INPUT_COMMAND_EFFECT = createRiskyUserEffect('runs that editor command when a server starts');

export const VSCODE_READERS: Record<string, FileReader> = {
  'vscode-settings': { format: createSettingsParser([]), keys: SETTINGS_KEYS, reportsUnknownKeys: true },
  'vscode-workspace': { format: createSettingsParser(['settings']), keys: SETTINGS_KEYS, reportsUnknownKeys: true },
  'vscode-servers': {
    format: parseJsonc,
    keys: {
      servers: SERVERS_SPEC,
      sandbox: createPresenceSpec(SANDBOX_EXCEPTION_EFFECT),
      inputs: {
        capabilities: (context) =>
          context.limits
            .truncateItems(listPathItems(context.value, context.path), 'inputs')
            .flatMap(({ value }) =>
              isRecord(value) && typeof value.command === 'string'
                ? createKeyCapability({ ...context, value }, INPUT_COMMAND_EFFECT, value.command)
                : [],
            ),
      },
      ...markHarmless('$schema'),
    },
    reportsUnknownKeys: true,
  },
};
