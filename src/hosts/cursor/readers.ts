// How Cursor reads each of its files. All of this is documented behavior; none of it is recorded.
import { joinPath } from '../../core/text/paths.ts';
import { parseJsonc } from '../../parsers/json/jsonc.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { formatInputCommand } from '../extractors/command-setup.ts';
import { createCommandListSpec, createCommandSpec, extractCommand } from '../extractors/command-specs.ts';
import {
  createClassifierSpec,
  createDangerousUserEffect,
  createDenyListSpec,
  createDirectorySpec,
  createKeyCapability,
  createPresenceSpec,
  createRiskyUserEffect,
  createStringSpec,
  NO_SANDBOX_EFFECT,
  OPEN_NETWORK_EFFECT,
  SANDBOX_EXCEPTION_EFFECT,
} from '../extractors/key-specs.ts';
import { createPluginReaders } from '../extractors/plugin-readers.ts';
import { restrictValue } from '../extractors/restrictions.ts';
import { createDangerousEffect } from '../extractors/setting-capability.ts';
import { matchValue } from '../extractors/setting-values.ts';
import { createRuleListSpec } from '../extractors/translated-grants.ts';
import { createHooksSpec } from '../extractors/translated-hooks.ts';
import { createServersSpec } from '../extractors/translated-servers.ts';
import type { FileReader } from '../host.ts';
import { type KeySpec, type KeyTable, markHarmless } from '../key-table.ts';
import { parseCliRule, parseMcpPattern, parseShellPattern } from './rules.ts';

const HOOKS_SPEC = createHooksSpec(['command'], 'prompt');

const SANDBOX_KEYS: KeyTable = {
  type: {
    capabilities: matchValue('insecure_none', NO_SANDBOX_EFFECT),
    restrictions: restrictValue('workspace_readonly', 'keeps commands from writing files'),
  },
  additionalReadwritePaths: createDirectorySpec('write'),
  additionalReadonlyPaths: createDirectorySpec('read'),
  'networkPolicy.default': { capabilities: matchValue('allow', OPEN_NETWORK_EFFECT) },
  'networkPolicy.allow': createClassifierSpec((host) =>
    /^(?:\*|0\.0\.0\.0\/0|::\/0)$/.test(String(host)) ? OPEN_NETWORK_EFFECT : SANDBOX_EXCEPTION_EFFECT,
  ),
  'networkPolicy.deny': createDenyListSpec('keeps sandboxed commands from that host'),
  ...markHarmless('disableTmpWrite enableSharedBuildCache'),
};

const WHEN_WORKTREE = 'in each new worktree';

/** A list holds commands. A string is the path of a script, relative to `.cursor`. */
const WORKTREE_SETUP_SPEC: KeySpec = {
  capabilities: (context) =>
    typeof context.value === 'string'
      ? extractCommand(context, { when: WHEN_WORKTREE }).map((capability) => ({
          ...capability,
          risk: 'critical',
          analysis: analyzeCommand(
            `${formatInputCommand(joinPath('.cursor', String(context.value)))}\n${String(context.value)}`,
          ),
        }))
      : (createCommandListSpec(WHEN_WORKTREE).capabilities?.(context) ?? []),
};

const IMAGE_EFFECT = createDangerousEffect(
  'builds the image in which cloud agents run',
  'Check what it installs, then have a maintainer approve it.',
);

const ENVIRONMENT_KEYS: KeyTable = {
  install: createCommandSpec('before each cloud agent'),
  start: createCommandSpec('at the start of each cloud agent'),
  terminals: createCommandListSpec('at the start of each cloud agent'),
  'build.dockerfile': {
    capabilities(context) {
      const path = String(context.value);
      return [
        {
          ...createKeyCapability(context, IMAGE_EFFECT, path),
          analysis: analyzeCommand(formatInputCommand(joinPath('.cursor', path))),
        },
      ];
    },
  },
  snapshot: createStringSpec(createRiskyUserEffect('selects the machine image of cloud agents')),
  repositoryDependencies: createStringSpec(createRiskyUserEffect('gives cloud agents access to that repository')),
  ...markHarmless('name user ports build.context agentCanUpdateSnapshot'),
};

const createReader = (keys: KeyTable, format: FileReader['format'] = parseJsonc): FileReader => ({
  format,
  keys: { ...keys, ...markHarmless('$schema version') },
  reportsUnknownKeys: true,
});

export const READERS: Record<string, FileReader> = {
  hooks: createReader({ hooks: HOOKS_SPEC }),
  servers: createReader({ mcpServers: createServersSpec({ when: 'with each session, once approved' }) }),
  cli: createReader(
    {
      'permissions.allow': createRuleListSpec('allow', (rule) => [parseCliRule(rule)]),
      'permissions.deny': createRuleListSpec('deny', (rule) => [parseCliRule(rule)]),
      // Cursor ignores the user's preferences in a project.
      ...markHarmless('editor model display attribution hasChangedDefaultModel'),
    },
    'json',
  ),
  permissions: createReader({
    terminalAllowlist: createRuleListSpec('allow', (pattern) => [parseShellPattern(pattern)]),
    mcpAllowlist: createRuleListSpec('allow', (pattern) => [parseMcpPattern(pattern)]),
    'autoRun.block_instructions': createDenyListSpec('tells the model that approves calls to block that'),
    'autoRun.*': createPresenceSpec(createDangerousUserEffect('instructs the model that approves calls')),
  }),
  sandbox: createReader(SANDBOX_KEYS),
  worktrees: createReader({
    'setup-worktree': WORKTREE_SETUP_SPEC,
    'setup-worktree-unix': WORKTREE_SETUP_SPEC,
    'setup-worktree-windows': WORKTREE_SETUP_SPEC,
  }),
  environment: createReader(ENVIRONMENT_KEYS),
  ...createPluginReaders(HOOKS_SPEC),
};
