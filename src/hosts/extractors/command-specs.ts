// Key specs for settings that are commands.
import { isRecord } from '../../core/collections.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import { formatExecForm } from '../../shell/quoting.ts';
import type { Capability } from '../capability.ts';
import type { KeyContext, KeySpec } from '../key-table.ts';
import { formatCommandSetup } from './command-setup.ts';
import { prependPosixVariant } from './hooks.ts';
import { extractCommandSetting } from './setting-capability.ts';
import { listPathItems, listStrings } from './values.ts';

interface CommandOptions {
  /** Follows "runs". */
  when: string;
  /** Replaces the key path in the subject, so that reordering a list changes nothing. */
  name?: string;
  cwd?: unknown;
  env?: unknown;
  /** Further options that affect what runs. */
  options?: unknown;
}

/** Extracts the command at `context.path`: shell code, or a list that is a program with its arguments. */
export function extractCommand(
  context: KeyContext,
  { when, name = context.path.join('.'), cwd, env, options }: CommandOptions,
): Capability[] {
  const { document, path, value, limits } = context;
  const [program = '', ...args] = Array.isArray(value) ? value.map(stringifyValue) : listStrings(value);
  const command = Array.isArray(value) ? formatExecForm(program, args) : program.replaceAll('\r\n', '\n');
  const setup = formatCommandSetup(cwd, env);
  if (!limits.acceptCommand(setup)) return [];
  return extractCommandSetting({ name, command, when, span: document.getSpan(path) }, limits).map((capability) => {
    const analysis = analyzeCommand(setup + prependPosixVariant(command));
    const key = `${capability.key} ${toCanonicalJson([cwd, env, options])}`;
    return { ...capability, key, analysis, risk: analysis.isReadOnly ? 'low' : 'critical' };
  });
}

export const createCommandSpec = (when: string): KeySpec => ({
  capabilities: (context) => extractCommand(context, { when }),
});

/** Returns the spec of a list of commands, each a string or an object with a `command`. */
export const createCommandListSpec = (when: string): KeySpec => ({
  capabilities: (context) =>
    context.limits.truncateItems(listPathItems(context.value, context.path), 'commands').flatMap(({ value, path }) => {
      const { command = value, triggers }: Record<string, unknown> = isRecord(value) ? value : {};
      return extractCommand(
        { ...context, path: [...path, 'command'], value: command },
        { when, name: context.path.join('.'), options: triggers },
      );
    }),
});
