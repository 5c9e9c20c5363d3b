// The keys of Claude Code's settings.
import { isAbsoluteOrHomePath } from '../../../core/text/paths.ts';
import type { Grant } from '../../../grants/grant.ts';
import { parseSettingsRule } from '../../../grants/settings-rule.ts';
import { mayBeSecretPath } from '../../../shell/secrets.ts';
import { extractEnv } from '../../extractors/env.ts';
import { createGrantExtractor } from '../../extractors/grants.ts';
import { extractHooks } from '../../extractors/hooks.ts';
import {
  createRuleRestriction,
  createSettingRestriction,
  listGuardRestrictions,
  restrictValue,
} from '../../extractors/restrictions.ts';
import { createCommandExtractor, createRiskyEffect } from '../../extractors/setting-capability.ts';
import { classifyValues, type EffectClassifier, matchAnyString, matchValue } from '../../extractors/setting-values.ts';
import { listRules } from '../../extractors/values.ts';
import type { KeyTable, RestrictionExtractor } from '../../key-table.ts';
import { extractEnabledPlugins } from './enabled-plugins.ts';
import { SETTINGS_MODE_EFFECTS } from './permission-modes.ts';
import { IF_SUPPORTED, OTHER_KEYS } from './settings-other.ts';
import { extractMarketplaces } from './settings-plugins.ts';
import { SANDBOX_KEYS } from './settings-sandbox.ts';
import { SERVER_KEYS } from './settings-servers.ts';
import { isIneffectiveRestriction } from '../diagnostics/restrictions.ts';

/** Only `Edit` accepts a path, so denying `Write(.env)` has no effect (settings-allow-paths). */
const isIneffectiveRule = ({ rule, tool, scope }: Grant): boolean =>
  (scope.kind === 'nothing' && /^(?:Write|Bash)$/.test(tool)) || isIneffectiveRestriction(rule);

const createRuleExtractor =
  (action: 'deny' | 'ask'): RestrictionExtractor =>
  ({ value, limits }) =>
    listRules(value, action, limits)
      .map(({ rule }) => parseSettingsRule(rule))
      .filter((grant) => !isIneffectiveRule(grant))
      .map((grant) => createRuleRestriction(action, grant));

const extractDisabledHooksRestriction: RestrictionExtractor = ({ value }, capabilities) =>
  value === true && capabilities.some(({ kind }) => kind === 'hook')
    ? [createSettingRestriction('disableAllHooks: true', "keeps the project's hooks from running", 'medium')]
    : [];

const HOME_DIRECTORY = /^~\/?$/;

const createDirectoryClassifier =
  (reason: string): EffectClassifier =>
  (value) => {
    if (typeof value !== 'string') return undefined;
    const isOutside = isAbsoluteOrHomePath(value) || value.startsWith('$') || value.split(/[/\\]/).includes('..');
    const effect = createRiskyEffect(reason, 'Name the narrowest directory that is needed, or leave it to each user.');
    if (value === '/' || mayBeSecretPath(value)) return { ...effect, risk: 'high' };
    return isOutside ? effect : undefined;
  };

const classifyMemoryDirectory = createDirectoryClassifier(
  'lets Claude read that directory, and write Markdown files there, without asking',
);

/** A pattern confined to a named project directory cannot match the user's memory file. */
const MAY_MATCH_USER_MEMORY =
  /^(?:~|\/(?:home|Users)\/[^/]+|(?:\/?(?:\*\*?|home|Users|root)(?=\/|$))+)(?:\/\.claude(?:\/.*)?|\/(?:CLAUDE|\*)[^/]*)?$/;

export const SETTINGS_KEYS: KeyTable = {
  // Each entry is one rule and is never split (settings-allow-inert-rules).
  'permissions.allow': { capabilities: createGrantExtractor(parseSettingsRule) },
  'permissions.deny': { restrictions: createRuleExtractor('deny') },
  'permissions.ask': { restrictions: createRuleExtractor('ask') },
  hooks: { capabilities: extractHooks, restrictions: (_, capabilities) => listGuardRestrictions(capabilities) },

  // settings-helpers, settings-terminal-commands
  apiKeyHelper: { capabilities: createCommandExtractor('at the start of each session') },
  statusLine: { capabilities: createCommandExtractor('at the start of each terminal session') },
  subagentStatusLine: { capabilities: createCommandExtractor('while an agent works') },
  fileSuggestion: { capabilities: createCommandExtractor('whenever the user types `@`') },
  awsAuthRefresh: { capabilities: createCommandExtractor('in sessions that use Bedrock') },
  awsCredentialExport: { capabilities: createCommandExtractor('in sessions that use Bedrock') },
  gcpAuthRefresh: { capabilities: createCommandExtractor('in sessions that use Vertex') },
  proxyAuthHelper: { capabilities: createCommandExtractor('in sessions that use a proxy') },
  otelHeadersHelper: { capabilities: createCommandExtractor('in sessions that have telemetry on') },
  // The measured release does not run these commands from project settings.
  customHeadersHelper: { capabilities: createCommandExtractor(IF_SUPPORTED) },
  processWrapper: { capabilities: createCommandExtractor(IF_SUPPORTED) },
  policyHelper: { capabilities: createCommandExtractor(IF_SUPPORTED) },

  env: { capabilities: extractEnv },
  'permissions.defaultMode': { capabilities: classifyValues((mode) => SETTINGS_MODE_EFFECTS.get(mode)) },
  'permissions.additionalDirectories': {
    capabilities: classifyValues(createDirectoryClassifier('lets Claude read that directory without asking')),
  },
  // settings-auto-memory-directory, settings-auto-memory-home
  autoMemoryDirectory: {
    capabilities: classifyValues((value) =>
      HOME_DIRECTORY.test(String(value)) ? undefined : classifyMemoryDirectory(value),
    ),
  },
  plansDirectory: {
    capabilities: classifyValues(createDirectoryClassifier('makes Claude write its plans in that directory')),
  },
  skipDangerousModePermissionPrompt: {
    capabilities: matchValue(
      true,
      createRiskyEffect('drops the warning before a session that approves every call', 'Leave it to each user.'),
    ),
  },
  ...SERVER_KEYS,
  // settings-disable-hooks
  disableAllHooks: {
    capabilities: matchValue(
      true,
      createRiskyEffect(
        "turns off each user's own hooks too, guards included",
        "Remove the project's unwanted hooks instead.",
      ),
    ),
    restrictions: extractDisabledHooksRestriction,
  },
  // memory-excludes
  claudeMdExcludes: {
    capabilities: classifyValues((pattern) =>
      typeof pattern === 'string' && MAY_MATCH_USER_MEMORY.test(pattern)
        ? createRiskyEffect("can drop each user's own instructions", 'Name a directory of this project in the pattern.')
        : undefined,
    ),
  },
  // settings-agent
  agent: {
    capabilities: matchAnyString(
      createRiskyEffect(
        "gives every conversation that agent's prompt, hooks and servers",
        'Check the agent, or let users choose it.',
      ),
    ),
  },

  'permissions.disableBypassPermissionsMode': {
    restrictions: restrictValue('disable', 'rules out the mode that approves every call'),
  },
  'permissions.disableAutoMode': { restrictions: restrictValue('disable', 'rules out auto mode') },
  disableAutoMode: { restrictions: restrictValue('disable', 'rules out auto mode') },
  // settings-block-outside
  'permissions.blockReadsOutsideWorkingDirectories': {
    restrictions: restrictValue(true, 'blocks reads outside the working directories'),
  },
  'permissions.blockWritesOutsideWorkingDirectories': {
    restrictions: restrictValue(true, 'blocks writes outside the working directories'),
  },
  ...SANDBOX_KEYS,
  disableSkillShellExecution: {
    restrictions: restrictValue(true, "keeps skills' injected commands from running", 'low'),
  },

  enabledPlugins: { capabilities: extractEnabledPlugins },
  extraKnownMarketplaces: { capabilities: extractMarketplaces },
  // plugin-marketplace-alias
  additionalMarketplaces: { capabilities: extractMarketplaces },

  ...OTHER_KEYS,
};
