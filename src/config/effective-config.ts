// Merges the repository's settings, flags or Action inputs, and an organisation's policy into one config.
import { type Config, type ConfigOverrides, DEFAULT_CONFIG, type RuleIdentity } from './config.ts';
import { parseConfigContent } from './load.ts';
import type { Settings } from './schema.ts';
import { RunError } from '../core/errors.ts';
import { LineIndex } from '../core/text/lines.ts';

/** The settings that do not come from the config file. */
export interface ExternalSettings {
  /** An organisation's policy, as YAML. */
  policy?: string | undefined;
  overrides?: ConfigOverrides | undefined;
}

/**
 * Parses `policy`. Throws a `RunError` on any error instead of dropping the entry, since no pull request can fix the
 * policy.
 */
async function parsePolicy(policy: string, rules: readonly RuleIdentity[]): Promise<Settings> {
  const { text, settings, configErrors } = await parseConfigContent(Buffer.from(policy), rules);
  const [configError] = configErrors;
  if (!configError) return settings;
  const { line } = new LineIndex(text).getPosition(configError.span.start);
  throw new RunError(
    `The organisation's policy has an error on line ${line}. ${configError.message} ${configError.help}`,
  );
}

export async function resolveEffectiveConfig(
  fileSettings: Settings | undefined,
  { policy, overrides: { portability, failOn } = {} }: ExternalSettings,
  rules: readonly RuleIdentity[],
): Promise<{ config: Config; notes: string[] }> {
  // Most runs have no config file and no policy; skip loading the schema and the glob library.
  if (fileSettings === undefined && policy === undefined) {
    const defaults = DEFAULT_CONFIG;
    return {
      config: { ...defaults, portability: portability ?? defaults.portability, failOn: failOn ?? defaults.failOn },
      notes: [],
    };
  }
  const { toConfig, listPriceNotes } = await import('./resolve.ts');
  const repositorySettings = {
    ...fileSettings,
    portability: portability ?? fileSettings?.portability,
    'fail-on': failOn ?? fileSettings?.['fail-on'],
  };
  if (policy === undefined) return { config: toConfig(repositorySettings), notes: listPriceNotes(repositorySettings) };
  const { applyOrganisationPolicy } = await import('./organisation.ts');
  const { settings, enforced } = applyOrganisationPolicy(await parsePolicy(policy, rules), repositorySettings, rules);
  return { config: { ...toConfig(settings), enforced }, notes: listPriceNotes(settings) };
}
