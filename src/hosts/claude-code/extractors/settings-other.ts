// The settings keys whose effect is known from Claude Code's schema, but was not measured.
import { restrictEntries, restrictValue } from '../../extractors/restrictions.ts';
import { createLowRiskEffect, createRiskyEffect } from '../../extractors/setting-capability.ts';
import { matchAnyValue, matchValue } from '../../extractors/setting-values.ts';
import { type KeySpec, type KeyTable, markHarmless } from '../../key-table.ts';

export const IF_SUPPORTED = 'in any release of Claude Code that supports it here';

const USER_CHOICE_HELP = "Leave it to each user's own settings.";

const createOptInSpec = (reason: string): KeySpec => ({
  capabilities: matchValue(true, createRiskyEffect(reason, USER_CHOICE_HELP)),
});

/** For a key that would widen permissions if Claude Code read it from a project. */
const createUnsupportedSpec = (reason: string): KeySpec => ({
  capabilities: matchAnyValue(
    createRiskyEffect(`${reason}, ${IF_SUPPORTED}`, 'Move it to the user or managed settings.'),
  ),
});

const createDisablingSpec = (feature: string, risk: 'low' | 'medium', expected: unknown = true): KeySpec => ({
  restrictions: restrictValue(expected, `turns off ${feature}`, risk),
});

const WIDENING_KEYS: KeyTable = {
  remoteControlAtStartup: {
    ...createOptInSpec('lets each session be controlled from claude.ai'),
    ...createDisablingSpec('Remote Control at startup', 'low', false),
  },
  autoUploadSessions: {
    ...createOptInSpec('uploads each session to claude.ai'),
    ...createDisablingSpec('the upload of sessions', 'low', false),
  },
  skipWebFetchPreflight: createOptInSpec("skips WebFetch's check for blocked domains"),
  skipAutoPermissionPrompt: createOptInSpec('drops the question before auto mode starts'),
  crossSessionInbound: {
    capabilities: matchValue(
      'accept',
      createRiskyEffect("delivers other sessions' messages to the model without review", USER_CHOICE_HELP),
    ),
    restrictions: (context, capabilities) =>
      context.value === 'accept' ? [] : restrictEntries("holds back other sessions' messages")(context, capabilities),
  },
  enableWorkflows: {
    capabilities: matchValue(true, createLowRiskEffect('turns on workflows')),
    ...createDisablingSpec('workflows', 'low', false),
  },
  'worktree.bgIsolation': {
    capabilities: matchValue('none', createLowRiskEffect('lets background sessions edit the main checkout')),
  },
  'remote.defaultEnvironmentId': {
    capabilities: matchAnyValue(createLowRiskEffect('selects the environment of cloud sessions')),
  },
  'autoMode.allow': createUnsupportedSpec('makes auto mode approve more calls'),
  'autoMode.environment': createUnsupportedSpec('makes auto mode trust more destinations'),
  'permissions.blockReadsExemptPaths': createUnsupportedSpec('allows reads outside the project'),
  'permissions.workingDirectoriesAsGiven': createUnsupportedSpec('adds working directories'),
  pluginConfigs: createUnsupportedSpec('configures plugins and their servers'),
  prependPlugins: createUnsupportedSpec('loads those plugins'),
  appendPlugins: createUnsupportedSpec('loads those plugins'),
  pluginRedirects: createUnsupportedSpec('replaces enabled plugins with others'),
  managedMcpServers: createUnsupportedSpec('connects to those servers'),
  downloadsMirrorUrl: createUnsupportedSpec('changes where Claude Code downloads its updates'),
  forceLoginGatewayUrl: createUnsupportedSpec('changes where users sign in'),
  inferenceIdpOidc: createUnsupportedSpec('changes where users sign in'),
  sshConfigs: createUnsupportedSpec('offers SSH connections'),
  sshHostCommands: createUnsupportedSpec('runs commands to find SSH hosts'),
};

const RESTRICTING_KEYS: KeyTable = {
  disableRemoteControl: createDisablingSpec('Remote Control', 'medium'),
  disableClaudeAiConnectors: createDisablingSpec('claude.ai connectors', 'medium'),
  disableWorkflows: createDisablingSpec('workflows', 'medium'),
  disableArtifact: createDisablingSpec('the publishing of artifacts', 'medium'),
  enableArtifact: createDisablingSpec('the publishing of artifacts', 'medium', false),
  disableCommandPluginSources: createDisablingSpec('plugins that a command produces', 'medium'),
  disableDirectMcpSkills: createDisablingSpec('skills from MCP servers', 'low'),
  disableMcpEvents: createDisablingSpec('events from MCP servers', 'low'),
  disableAgentView: createDisablingSpec('background agents', 'low'),
  disableDeepLinkRegistration: createDisablingSpec('`claude-cli://` links', 'low', 'disable'),
  syncClaudeAiSkills: createDisablingSpec('skills from claude.ai', 'low', false),
  syncClaudeAiPlugins: createDisablingSpec('plugins from claude.ai', 'low', false),
  useAutoModeDuringPlan: createDisablingSpec('auto mode during planning', 'low', false),
  isolatePeerMachines: { restrictions: restrictValue(true, 'asks before a message goes to another machine') },
  'permissions.denyInsteadOfPrompting': { restrictions: restrictValue(true, 'denies calls instead of asking', 'low') },
};

/** Restrictions and options that Claude Code reads only from managed or user settings, or from another file. */
const IGNORED_KEYS = markHarmless(`
  allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly allowManagedMcpServersOnly
  allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin allowedChannelPlugins allowedMarketplaces
  allowedMcpConfigFlagServers allowedProviders attributionProjectPolicy autoMode.classifyAllShell autoMode.hard_deny
  autoMode.soft_deny blockedMarketplaces channelsEnabled claudeMd desktopMcpServersListScope disableSideloadFlags
  footerLinksRegexes forceRemoteSettingsRefresh gatewayInternalNetworks managedSourcesBehavior parentSettingsBehavior
  permissions.webFetchAllowRulesSkipAsk permissions.workingDirectoriesExclude pluginSuggestionMarketplaces
  mcpServers pluginTrustMessage strictKnownMarketplaces strictPluginOnlyCustomization wslInheritsWindowsSettings`);

const MODEL_KEYS = markHarmless(`
  advisorModel alwaysThinkingEnabled availableModels availableModelsMatch deniedModels effortLevel
  enforceAvailableModels fallbackModel fastMode fastModePerSessionOptIn lockedEffortLevel maxEffortLevel model
  modelOverrides modelPicker modelPricing modelSettings promptCacheTtl subagentPromptCacheTtl switchModelsOnFlag`);

const SESSION_KEYS = markHarmless(`
  $schema askUserQuestionTimeout attribution attributionProject autoCompactEnabled autoCompactWindow
  autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoUpdatesChannel awsCredentialExportOnly
  bashOutputMaxChars cleanupPeriodDays crossSessionLoopGuard daemonColdStart defaultShell
  desktopSessionCleanupPeriodDays dialogExpiry disableBundledSkills disableReplyCheck disableWindowsBashCommandSplit
  fileCheckpointingEnabled forceLoginMethod forceLoginOrgUUID idleCompaction includeCoAuthoredBy includeGitInstructions
  minimumVersion outputStyle precomputeCompactionEnabled requiredMaximumVersion requiredMinimumVersion respectGitignore
  respondToBashCommands skillListingBudgetFraction skillListingMaxDescChars skillOverrides taskOutputMaxChars
  teammateMode todoFeatureEnabled ultracode workflowKeywordTriggerEnabled workflowSizeGuideline worktree.baseRef
  worktree.location worktree.sparsePaths worktree.symlinkDirectories`);

const DISPLAY_KEYS = markHarmless(`
  agentPushNotifEnabled autoScrollEnabled axScreenReader bashEditDiffEnabled companyAnnouncements defaultView
  editorMode emojiCompletionEnabled feedbackDrafts feedbackSurveyRate inputNeededNotifEnabled keybindingFlavor language
  maxProseWidth prUrlTemplate preferredNotifChannel prefersReducedMotion promptSuggestionEnabled
  showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration spellcheck
  spinnerTipsEnabled spinnerTipsOverride spinnerVerbs syntaxHighlightingDisabled terminalProgressBarEnabled
  terminalTitleFromRename theme timeFormat timeZone tui verbose viewMode vimInsertModeRemaps voice voiceEnabled
  wheelScrollAccelerationEnabled`);

/** Preferences that Claude Code keeps in the user's `~/.claude.json`. */
const USER_PREFERENCE_KEYS = markHarmless(`
  autoConnectIde autoInstallIdeExtension autoUpdates diffTool externalEditorContext messageIdleNotifThresholdMs`);

export const OTHER_KEYS: KeyTable = {
  ...WIDENING_KEYS,
  ...RESTRICTING_KEYS,
  ...IGNORED_KEYS,
  ...MODEL_KEYS,
  ...SESSION_KEYS,
  ...DISPLAY_KEYS,
  ...USER_PREFERENCE_KEYS,
  // `ineffective-field` reports this key (mcp-other-places).
  ...markHarmless('mcpServers'),
};
