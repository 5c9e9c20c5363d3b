// The schema of Claude Code's settings. For most keys, one value of the wrong type makes Claude Code ignore the file.
import { parseWordList, parseWordSet } from '../text/strings.ts';
import { assignSchemaToKeys, createEnumSchema, type Schema, STRING_LIST } from './schema.ts';

const createOpenEnumSchema = (knownValues: string): Schema => ({ words: parseWordList(knownValues) });

/** A value that matches `schema` is valid. The effect of any other value was not measured. */
const acceptIfValid = (schema: Schema): Schema => ({ either: ['unchecked', schema] });

const STRINGS: Schema = { either: ['string', STRING_LIST] };
const SANDBOX_RULES = acceptIfValid({
  list: { either: [{ fields: { domain: STRINGS, path: STRINGS, access: createEnumSchema('write') } }, 'string'] },
});
const CREDENTIAL_RULES = acceptIfValid({
  list: { fields: { path: 'string', name: 'string', mode: createEnumSchema('deny mask') }, required: ['mode'] },
});

const PERMISSIONS_SCHEMA: Schema = {
  fields: {
    // An invalid rule is skipped without invalidating the file (settings-parse-tolerated).
    ...assignSchemaToKeys({ list: 'any' }, 'allow deny ask'),
    additionalDirectories: STRING_LIST,
    ...assignSchemaToKeys(
      acceptIfValid('boolean'),
      'blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories denyInsteadOfPrompting',
    ),
    defaultMode: createEnumSchema('default manual acceptEdits plan dontAsk auto bypassPermissions'),
    ...assignSchemaToKeys(createEnumSchema('disable'), 'disableBypassPermissionsMode disableAutoMode'),
  },
};

const SANDBOX_SCHEMA: Schema = {
  fields: {
    ...assignSchemaToKeys(
      'boolean',
      'enabled autoAllowBashIfSandboxed allowUnsandboxedCommands enableWeakerNestedSandbox',
    ),
    excludedCommands: STRING_LIST,
    failIfUnavailable: acceptIfValid('boolean'),
    credentials: acceptIfValid({
      fields: { preset: createEnumSchema('standard none'), ...assignSchemaToKeys(CREDENTIAL_RULES, 'files envVars') },
    }),
    filesystem: {
      fields: {
        ...assignSchemaToKeys(STRING_LIST, 'allowWrite allowRead denyWrite denyRead'),
        ...assignSchemaToKeys(SANDBOX_RULES, 'deny ask'),
      },
    },
    network: {
      fields: {
        ...assignSchemaToKeys(STRING_LIST, 'allowedDomains deniedDomains allowUnixSockets'),
        ...assignSchemaToKeys('boolean', 'allowLocalBinding allowAllUnixSockets'),
        ...assignSchemaToKeys(SANDBOX_RULES, 'deny ask'),
        covers: acceptIfValid(createEnumSchema('commands everything')),
      },
    },
  },
};

const COMMAND_SCHEMA: Schema = {
  fields: { type: createEnumSchema('command'), command: 'string', padding: 'number' },
  required: ['type', 'command'],
};

/**
 * Any other key is unknown to Claude Code, or is skipped when invalid without invalidating the file (settings-shape-*).
 */
export const SETTINGS_SCHEMAS: Readonly<Record<string, Schema>> = {
  ...assignSchemaToKeys(
    'boolean',
    `agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
    allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
    alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
    autoScrollEnabled autoUploadSessions axScreenReader bashEditDiffEnabled channelsEnabled disableAgentView
    disableAllHooks disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableDirectMcpSkills disableMcpEvents disableRemoteControl disableReplyCheck disableSideloadFlags
    disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows emojiCompletionEnabled
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode fastModePerSessionOptIn
    fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled prefersReducedMotion
    promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
    switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled
    terminalTitleFromRename todoFeatureEnabled useAutoModeDuringPlan verbose voiceEnabled
    wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`,
  ),
  ...assignSchemaToKeys(
    'string',
    `$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh awsCredentialExport
    claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language minimumVersion model otelHeadersHelper
    outputStyle plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion
    requiredMinimumVersion timeFormat timeZone`,
  ),
  ...assignSchemaToKeys(
    STRING_LIST,
    `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
    enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars`,
  ),
  ...assignSchemaToKeys('count', 'cleanupPeriodDays skillListingMaxDescChars'),
  ...assignSchemaToKeys('number', 'desktopSessionCleanupPeriodDays feedbackSurveyRate'),
  ...assignSchemaToKeys(COMMAND_SCHEMA, 'statusLine fileSuggestion'),
  ...assignSchemaToKeys({ fields: {} }, 'autoMode pluginConfigs remote'),
  spinnerVerbs: { fields: { mode: createOpenEnumSchema('append replace'), verbs: STRING_LIST }, required: ['mode'] },
  voice: { fields: { enabled: 'boolean' } },
  worktree: {
    fields: {
      ...assignSchemaToKeys(STRING_LIST, 'symlinkDirectories sparsePaths'),
      baseRef: createOpenEnumSchema('head fresh'),
    },
  },
  permissions: PERMISSIONS_SCHEMA,
  sandbox: SANDBOX_SCHEMA,
  env: { map: 'any' },
  enabledPlugins: { map: { either: ['boolean', STRING_LIST] } },
  modelOverrides: { map: 'string' },
  skillOverrides: { map: createEnumSchema('on off name-only user-invocable-only') },
  skillListingBudgetFraction: 'fraction',
  attribution: { either: [{ fields: assignSchemaToKeys('string', 'commit pr') }, 'boolean'] },
  forceLoginOrgUUID: { either: ['string', STRING_LIST] },
  ...assignSchemaToKeys(createEnumSchema('disable'), 'disableAutoMode disableDeepLinkRegistration'),
  autoUpdatesChannel: createOpenEnumSchema('latest stable rc'),
  daemonColdStart: createOpenEnumSchema('ask transient'),
  defaultShell: createOpenEnumSchema('bash powershell'),
  defaultView: createOpenEnumSchema('chat transcript'),
  feedbackDrafts: createOpenEnumSchema('notify quiet off'),
  ...assignSchemaToKeys(createOpenEnumSchema('first-wins merge'), 'managedSourcesBehavior parentSettingsBehavior'),
  tui: createOpenEnumSchema('default fullscreen'),
  workflowSizeGuideline: createOpenEnumSchema('small medium large unrestricted'),
  ...assignSchemaToKeys(
    { list: 'unchecked' },
    `allowedChannelPlugins allowedMarketplaces blockedMarketplaces pluginSuggestionMarketplaces
    sshConfigs strictKnownMarketplaces`,
  ),
};

/** Hook events that can block a tool call or an injected command. */
export const GUARD_EVENTS = parseWordSet('PreToolUse PermissionRequest PreSkillShellCommand');

/** `acceptEdits` approves these programs, also in an injected command (settings-mode-runs-injected tried `touch`). */
export const EDITING_PROGRAMS = parseWordList('touch mkdir rm rmdir mv cp sed');
