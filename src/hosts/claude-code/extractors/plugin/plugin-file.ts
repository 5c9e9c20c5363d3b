// Describes a plugin's manifest, marketplace, hooks, servers, monitors, settings and programs.
import { posix } from 'node:path';
import { removeDuplicates } from '../../../../core/collections.ts';
import type { JsonComponent } from '../../../../core/facts/claude-code.ts';
import type { Schema } from '../../../../core/facts/schema.ts';
import { getDirname } from '../../../../core/text/paths.ts';
import type { StructuredDocument } from '../../../../parsers/json/document.ts';
import { analyzeCommand } from '../../../../shell/command-analysis.ts';
import { quoteShellArgument } from '../../../../shell/quoting.ts';
import type { Capability } from '../../../capability.ts';
import type { PluginComponent } from '../../../discovered-file.ts';
import { listGuardRestrictions } from '../../../extractors/restrictions.ts';
import { createDangerousEffect, createSettingCapability } from '../../../extractors/setting-capability.ts';
import type { FileSpec } from '../../../host.ts';
import type { FileContext, KeyContext, KeyTable } from '../../../key-table.ts';
import type { ReviewedFile } from '../../../revision.ts';
import { listMissingComponents } from '../../diagnostics/components.ts';
import { listEntryErrors } from '../../diagnostics/entries.ts';
import { listLayoutErrors } from '../../diagnostics/layout.ts';
import { listUnprefixedMatchers } from '../../diagnostics/plugin-tools.ts';
import { listReleases } from '../../diagnostics/releases.ts';
import { HOOKS_FILE } from '../../schemas/hooks.ts';
import { MANIFEST } from '../../schemas/manifest.ts';
import { getMarketplaceSchema } from '../../schemas/marketplace.ts';
import { getPluginServersSchema, LANGUAGE_SERVERS, MONITORS } from '../../schemas/servers.ts';
import { COMPONENT_EXTRACTORS, HOOK_KEYS } from './components.ts';
import { extractMarketplaceEntries, MANIFEST_KEYS } from './manifest.ts';
import { extractProgramCapabilities } from './programs.ts';

const HOOK_MODULE_EFFECT = createDangerousEffect(
  "runs inside Claude Code, where it can start programs and approve calls over the user's own deny rules",
  'Use a command hook, which cannot override a deny rule, or have a maintainer approve the module.',
);

function extractModules({ file, document, value, limits }: KeyContext): Capability[] {
  // Claude Code loads `modules` into its own process (plugin-hook-module, plugin-moved-modules). Each path is relative
  // to the hooks file, which may be a symlink.
  const directories = removeDuplicates([file.path, ...file.loadPaths.map(({ path }) => path)].map(getDirname));
  return limits.truncateItems([value].flat(), 'modules').flatMap((path, index) => {
    if (typeof path !== 'string' || !limits.acceptCommand(path)) return [];
    const command = directories
      .map((directory) => `node ${quoteShellArgument(`./${posix.join(directory, path)}`)}`)
      .join('\n');
    const span = document.getSpan(['modules', index]);
    return {
      ...createSettingCapability(`modules: ${path}`, HOOK_MODULE_EFFECT, span),
      analysis: analyzeCommand(command),
    };
  });
}

/**
 * Converts a critical capability of a plugin in `.claude/skills` to kind `plugin`, which only `bundled-plugin` reports.
 */
function toBundledCapability(capability: Capability): Capability {
  const { key, subject, risk, reason, trigger, span, isActive, analysis } = capability;
  return risk === 'critical'
    ? { kind: 'plugin', key, subject, risk, reason, trigger, span, isActive, analysis }
    : capability;
}

const applyBundling = ({ loadPaths }: ReviewedFile, capabilities: Capability[]): Capability[] =>
  loadPaths[0].placement === 'loaded' ? capabilities.map(toBundledCapability) : capabilities;

/** In an inferred plugin, a file may belong to another tool unless it uses a variable of Claude Code. */
const isForClaudeCode = ({ file, document }: FileContext): boolean =>
  !file.loadPaths[0].isInferred || document.text.includes('CLAUDE_PLUGIN_ROOT');

interface ComponentChecks {
  /** `data` is the file's root object. */
  getSchema?: (data: StructuredDocument['data']) => Schema;
  diagnosers?: readonly NonNullable<FileSpec['diagnose']>[];
}

const createComponentSpec = (
  part: PluginComponent,
  keys: KeyTable,
  { getSchema, diagnosers = [] }: ComponentChecks,
): FileSpec => ({
  kind: 'plugin',
  part,
  patterns: [],
  format: 'json',
  keys,
  extract: ({ file, revision }, { capabilities }) => ({
    listReleases: () => listReleases(file, revision),
    capabilities: applyBundling(file, capabilities),
    restrictions: listGuardRestrictions(capabilities),
  }),
  validate({ file, document }, { capabilities }) {
    if (file.readError || document.limitError) return undefined;
    if (!file.loadPaths[0].isInferred) return document.error;
    // Any project may have a `hooks.json` for another tool.
    return capabilities.some(({ kind }) => kind === 'hook') ? document.error : undefined;
  },
  findSchema: (context) => (isForClaudeCode(context) ? getSchema?.(context.document.data) : undefined),
  diagnose: (context) => diagnosers.flatMap((diagnose) => diagnose(context)),
});

/** Returns the spec of a file whose root value is the component. */
const createRootValueSpec = (part: JsonComponent, checks: ComponentChecks = {}): FileSpec =>
  createComponentSpec(part, { '': { capabilities: COMPONENT_EXTRACTORS[part] } }, checks);

export const PLUGIN_FILES: readonly FileSpec[] = [
  createComponentSpec('manifest', MANIFEST_KEYS, {
    getSchema: () => MANIFEST,
    diagnosers: [listMissingComponents, listLayoutErrors, listUnprefixedMatchers],
  }),
  createComponentSpec(
    'marketplace',
    { plugins: { capabilities: extractMarketplaceEntries } },
    { getSchema: getMarketplaceSchema, diagnosers: [listMissingComponents, listLayoutErrors, listEntryErrors] },
  ),
  createComponentSpec(
    'hooks',
    { modules: { capabilities: extractModules }, ...HOOK_KEYS },
    { getSchema: () => HOOKS_FILE, diagnosers: [listUnprefixedMatchers] },
  ),
  createRootValueSpec('mcp', { getSchema: getPluginServersSchema }),
  createRootValueSpec('lsp', { getSchema: () => LANGUAGE_SERVERS }),
  createRootValueSpec('monitors', { getSchema: () => MONITORS }),
  // Any project may have a `settings.json`, so an invalid one is not reported.
  { ...createRootValueSpec('settings'), validate: () => undefined },
  {
    kind: 'plugin',
    part: 'program',
    patterns: [],
    format: 'text',
    extract: ({ file, revision }) => ({
      capabilities: applyBundling(file, extractProgramCapabilities(file, revision)),
    }),
  },
];
