// How Codex reads each of its files.
import { parseJsonc } from '../../parsers/json/jsonc.ts';
import { parseToml } from '../../parsers/toml.ts';
import { createCommandSpec } from '../extractors/command-specs.ts';
import { createPluginReaders } from '../extractors/plugin-readers.ts';
import { HOOKS_SPEC } from './hooks.ts';
import type { FileReader } from '../host.ts';
import { type KeyTable, markHarmless } from '../key-table.ts';
import { CONFIG_KEYS } from './config-keys.ts';
import { RULES_READER } from './rules.ts';

const SETUP_SCRIPT = createCommandSpec('in each new worktree');
const CLEANUP_SCRIPT = createCommandSpec('when a worktree is removed');

/** `actions` run only when the user selects them. A `*` is a platform name. */
const ENVIRONMENT_KEYS: KeyTable = {
  'setup.script': SETUP_SCRIPT,
  'setup.*.script': SETUP_SCRIPT,
  'cleanup.script': CLEANUP_SCRIPT,
  'cleanup.*.script': CLEANUP_SCRIPT,
  ...markHarmless('version name actions'),
};

export const READERS: Record<string, FileReader> = {
  config: { format: parseToml, keys: CONFIG_KEYS, reportsUnknownKeys: true },
  hooks: {
    format: parseJsonc,
    keys: { hooks: HOOKS_SPEC, ...markHarmless('$schema description') },
    reportsUnknownKeys: true,
  },
  rules: RULES_READER,
  environment: { format: parseToml, keys: ENVIRONMENT_KEYS, reportsUnknownKeys: true },
  ...createPluginReaders(HOOKS_SPEC),
};
