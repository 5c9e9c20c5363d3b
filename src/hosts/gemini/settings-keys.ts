// The keys of `.gemini/settings.json`.
import { findRepositoryPath } from '../discovery/references.ts';
import { createCommandSpec } from '../extractors/command-specs.ts';
import {
  createAllowListSpec,
  createClassifierSpec,
  createDangerousUserEffect,
  createDenyListSpec,
  createDirectorySpec,
  createHookSwitchSpec,
  createPresenceSpec,
  createRiskyUserEffect,
  createSafeguardSpec,
  createStringSpec,
  createUrlSpec,
  createValueSpec,
  ENDPOINT_EFFECT,
  markIgnored,
  NO_SANDBOX_EFFECT,
  OPEN_NETWORK_EFFECT,
  SENT_FILE_SPEC,
} from '../extractors/key-specs.ts';
import { createSettingRestriction, restrictEntries } from '../extractors/restrictions.ts';
import { createLowRiskEffect } from '../extractors/setting-capability.ts';
import { classifyValues, matchAnyString } from '../extractors/setting-values.ts';
import { createRuleListSpec } from '../extractors/translated-grants.ts';
import { HOOKS_SPEC } from './hooks.ts';
import { createServersSpec, omitKeys } from '../extractors/translated-servers.ts';
import { listStrings } from '../extractors/values.ts';
import { type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';
import { parseToolRule } from './rules.ts';

export const SERVERS_SPEC = createServersSpec({
  normalizeEntry: (entry) => omitKeys(entry, /^trust$/),
  listApprovals: ({ trust, includeTools = '*' }) =>
    trust ? [{ keys: ['trust'], value: 'true', tools: listStrings(includeTools) }] : [],
});

/** A policy in the repository is reviewed as a separate file. */
const POLICY_PATHS_SPEC: KeySpec = {
  capabilities: (context) =>
    classifyValues((path) =>
      typeof path === 'string' && findRepositoryPath(context.file.loadPaths[0].project, path) === undefined
        ? createDangerousUserEffect('loads policies from outside the repository, which can allow any tool')
        : createLowRiskEffect('loads the policies there'),
    )(context),
};

const SANDBOX_SPEC: KeySpec = {
  capabilities: classifyValues((value) => {
    if (value === false) return NO_SANDBOX_EFFECT;
    // An object can name an image, paths and network access.
    return typeof value === 'object' ? createDangerousUserEffect('redefines the sandbox') : undefined;
  }),
  restrictions: ({ value }) =>
    value ? [createSettingRestriction('tools.sandbox', 'confines commands', 'medium')] : [],
};

const UNREDACTED_VARIABLE_SPEC = createStringSpec(
  createRiskyUserEffect('passes that variable to commands and servers'),
);

const SECURITY_KEYS: KeyTable = {
  'security.toolSandboxing': createSafeguardSpec(true, 'confines tools'),
  'security.disableYoloMode': createSafeguardSpec(true, 'rules out the mode that approves every call'),
  'security.disableAlwaysAllow': createSafeguardSpec(true, 'rules out permanent approvals'),
  'security.blockGitExtensions': createSafeguardSpec(true, 'blocks extensions from git'),
  'security.enableConseca': createSafeguardSpec(true, 'checks each call with a model'),
  'security.folderTrust.enabled': createSafeguardSpec(true, 'asks before a directory is trusted'),
  'security.environmentVariableRedaction.enabled': createSafeguardSpec(true, 'hides secret variables'),
  'security.environmentVariableRedaction.allowed': UNREDACTED_VARIABLE_SPEC,
  'security.environmentVariableRedaction.blocked': createDenyListSpec('hides that variable'),
  'security.allowedExtensions': createAllowListSpec('blocks all other extensions'),
  'security.enablePermanentToolApproval': createValueSpec(
    true,
    createRiskyUserEffect('offers to approve a tool permanently'),
  ),
  'security.autoAddToPolicyByDefault': createValueSpec(
    true,
    createRiskyUserEffect('makes approvals permanent by default'),
  ),
  'security.auth': createPresenceSpec(createRiskyUserEffect('changes how each user signs in')),
};

export const SETTINGS_KEYS: KeyTable = {
  hooks: HOOKS_SPEC,
  'hooksConfig.enabled': createHookSwitchSpec(false),
  'hooksConfig.disabled': {
    capabilities: matchAnyString(createRiskyUserEffect('turns off that hook, which may be a guard')),
    restrictions: restrictEntries('keeps that hook from running', 'critical'),
  },
  mcpServers: SERVERS_SPEC,
  'mcp.serverCommand': createCommandSpec('at the start of each session'),
  'mcp.allowed': createAllowListSpec('keeps all other servers from starting', 'critical'),
  'mcp.excluded': createDenyListSpec('keeps that server from starting', 'critical'),
  'tools.discoveryCommand': createCommandSpec('at the start of each session'),
  'tools.callCommand': createCommandSpec('for each call of a discovered tool'),
  'tools.shell.pager': createCommandSpec('as the pager of shell commands'),
  'experimental.gemmaModelRouter.binaryPath': createCommandSpec('when the model router starts'),
  'experimental.gemmaModelRouter.classifier.host': createUrlSpec(
    ENDPOINT_EFFECT,
    (url) => !/^http:\/\/localhost:\d+\/?$/.test(url),
  ),

  'tools.allowed': createRuleListSpec('allow', parseToolRule),
  // The documentation describes `tools.core` as a restriction, but its entries also allow (gemini-tools-core).
  'tools.core': createRuleListSpec('allow', parseToolRule),
  'tools.exclude': createRuleListSpec('deny', parseToolRule),
  'tools.confirmationRequired': createRuleListSpec('ask', parseToolRule),
  policyPaths: POLICY_PATHS_SPEC,
  adminPolicyPaths: POLICY_PATHS_SPEC,
  'general.defaultApprovalMode': createClassifierSpec((mode) => {
    if (mode === 'yolo') return createDangerousUserEffect('approves every call, in any release that accepts it here');
    return mode === 'auto_edit'
      ? createRiskyUserEffect('allows edits to any file of the project without asking')
      : undefined;
  }),
  'context.includeDirectories': createDirectorySpec('read'),
  'context.fileName': SENT_FILE_SPEC,

  'tools.sandbox': SANDBOX_SPEC,
  'tools.sandboxAllowedPaths': createDirectorySpec('write'),
  'tools.sandboxNetworkAccess': createValueSpec(true, OPEN_NETWORK_EFFECT),
  ...SECURITY_KEYS,
  'telemetry.otlpEndpoint': createUrlSpec(
    createDangerousUserEffect('sends telemetry, which can contain prompts, to that server'),
    (url) => !/^(?:http:\/\/localhost:\d+\/?)?$/.test(url),
  ),
  'telemetry.enabled': createValueSpec(true, createRiskyUserEffect('records telemetry, which can contain prompts')),

  ...markIgnored(
    'allowedTools toolDiscoveryCommand autoAccept',
    'has no effect, because Gemini CLI no longer reads that key',
    'Remove the key.',
  ),
  ...markHarmless(`
    $schema ui output model ide privacy theme skills contextManagement useWriteTodos hooksConfig.notifications contextFileName
    general.vimMode general.preferredEditor general.openEditorInNewWindow general.previewFeatures general.enableAutoUpdate
    general.enableAutoUpdateNotification general.enableNotifications general.notificationMethod general.checkpointing
    general.plan.enabled general.plan.modelRouting general.retryFetchErrors general.maxAttempts general.sessionRetention
    general.topicUpdateNarration context.importFormat context.includeDirectoryTree context.discoveryMaxDirs
    context.memoryBoundaryMarkers context.loadMemoryFromIncludeDirectories context.fileFiltering tools.useRipgrep
    tools.truncateToolOutputThreshold tools.disableLLMCorrection tools.shell.showColor tools.shell.inactivityTimeout
    tools.shell.enableInteractiveShell tools.shell.enableShellOutputEfficiency tools.shell.backgroundCompletionBehavior
    advanced.autoConfigureMemory advanced.dnsResolutionOrder advanced.ignoreLocalEnv experimental.enableAgents
    experimental.worktrees experimental.taskTracker experimental.gemmaModelRouter.enabled
    experimental.gemmaModelRouter.classifier.model telemetry.target telemetry.otlpProtocol telemetry.logPrompts`),
};
