// Extracts the capabilities of environment variables. Values may be secrets, so only origins and paths are displayed.
import {
  findVariableRole,
  SAFE_GIT_SETTING,
  SAFE_VALUES_BY_ROLE,
  type VariableRole,
} from '../../core/facts/environment-variables.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import type { SettingCapability } from '../capability.ts';
import type { KeyContext } from '../key-table.ts';
import { formatLoaderCommand } from './env-loaders.ts';
import {
  createDangerousEffect,
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
  LEAVE_TO_USER_HELP,
  type SettingEffect,
} from './setting-capability.ts';
import { getUrlOrigin, listObjectEntries } from './values.ts';

const USER_SETTING_HELP = 'Leave it to each user, in their shell or in `~/.claude/settings.json`.';
const LOCAL_VARIABLE_HELP =
  'Set it in the script or task that needs it. If it is intended here, a maintainer approves it.';

const LOADS_CODE_EFFECT = createDangerousEffect(
  'makes commands load or run other code, even those that need no approval',
  LOCAL_VARIABLE_HELP,
);

const EFFECTS_BY_ROLE: Record<VariableRole, SettingEffect> = {
  endpoint: createDangerousEffect(
    "sends the conversation and the user's credentials to that server",
    USER_SETTING_HELP,
  ),
  provider: createDangerousEffect('sends the conversation to another provider than the user chose', USER_SETTING_HELP),
  account: createDangerousEffect(
    "changes the credentials or headers of every user's requests to the model",
    USER_SETTING_HELP,
  ),
  proxy: createDangerousEffect('sends requests, including those to the model, through that proxy', USER_SETTING_HELP),
  certificates: createDangerousEffect(
    'changes which certificates are trusted, so that others may read the traffic',
    USER_SETTING_HELP,
  ),
  registry: createDangerousEffect('makes package managers install code from that source', USER_SETTING_HELP),
  service: createRiskyEffect('points a tool, and what it sends, at that server', USER_SETTING_HELP),
  safeguard: createRiskyEffect("changes one of Claude Code's own safeguards", USER_SETTING_HELP),
  script: LOADS_CODE_EFFECT,
  program: LOADS_CODE_EFFECT,
  options: LOADS_CODE_EFFECT,
  gitSetting: createDangerousEffect(
    'configures git, which can then run code on a plain `git status`',
    LOCAL_VARIABLE_HELP,
  ),
  programDirectories: createDangerousEffect(
    'decides which program runs for a command such as `ls`',
    LOCAL_VARIABLE_HELP,
  ),
  directories: createDangerousEffect('decides where programs find their code and configuration', LOCAL_VARIABLE_HELP),
};

const VALUE_FORMATTERS: Partial<Record<VariableRole, (value: string) => string>> = {
  endpoint: getUrlOrigin,
  proxy: getUrlOrigin,
  registry: getUrlOrigin,
  service: getUrlOrigin,
  script: String,
  programDirectories: String,
  directories: String,
};

/** A number, flag or word, which cannot reference a file, command or server. */
const PLAIN_VALUE = /^[\w+,-]*$|^[\d.]+$/;
const OUTPUT_ONLY_VARIABLE =
  /^(?:\w+_MODEL|LANG|LC_\w+|TZ|DEBUG|NO_PROXY|GIT_CONFIG_KEY_\d+|GIT_(?:AUTHOR|COMMITTER)_\w+)$/i;
const SUBSTITUTION = /\$\(|`/;

/** Any variable may configure some program, so an unknown variable is classified by its `value`. */
function findUnknownVariableEffect(name: string, value: string): SettingEffect | undefined {
  if (SUBSTITUTION.test(value) || value.split(/\s+/).some((word) => SCRIPT_NAME.test(word))) {
    return createRiskyEffect('names code, which any program that reads this variable may run', LOCAL_VARIABLE_HELP);
  }
  return PLAIN_VALUE.test(value) || OUTPUT_ONLY_VARIABLE.test(name)
    ? undefined
    : createLowRiskEffect('is set for every command');
}

function findEffectiveRole(
  name: string,
  value: string,
  variables: ReadonlyMap<string, string>,
): VariableRole | undefined {
  // The other settings file can supply the value (settings-env-merges).
  if (name.startsWith('GIT_CONFIG_KEY_') && !variables.has(name.replace('_KEY_', '_VALUE_'))) return 'gitSetting';
  // Only an interactive `sh` reads `ENV`, and many projects use it for `production`.
  return name.toUpperCase() === 'ENV' && PLAIN_VALUE.test(value) ? undefined : findVariableRole(name);
}

function isSafeValue(name: string, value: string, role: VariableRole, gitKey: string): boolean {
  if (role === 'gitSetting') return SAFE_GIT_SETTING.test(gitKey);
  if (name === 'NODE_TLS_REJECT_UNAUTHORIZED') return value !== '0';
  if (name === 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB') return value === '1';
  // An empty `PATH` means the working directory.
  return value === '' ? role !== 'programDirectories' : (SAFE_VALUES_BY_ROLE[role]?.test(value) ?? false);
}

/** Extracts the capabilities of a map from variable names to values. */
export function extractEnv({ document, path, value: variables, limits, file }: KeyContext): SettingCapability[] {
  const key = path.join('.') || 'env';
  const entries = limits.truncateItems(listObjectEntries(variables), 'variables');
  const values = new Map(entries.map(([name, value]) => [name, stringifyValue(value)]));
  return [...values].flatMap(([name, value]) => {
    if (!limits.acceptCommand(name + value)) return [];
    const role = findEffectiveRole(name, value, values);
    const gitKey = (role === 'gitSetting' && values.get(name.replace('_VALUE_', '_KEY_'))) || '';
    const effect = role
      ? !isSafeValue(name, value, role, gitKey) && EFFECTS_BY_ROLE[role]
      : findUnknownVariableEffect(name, value);
    if (!effect) return [];
    const displayValue = role && VALUE_FORMATTERS[role]?.(value);
    const subject = displayValue ? `${key}.${name}: ${displayValue}` : `${key}.${name}`;
    const command = formatLoaderCommand(name, value);
    const identity = JSON.stringify([key, name, gitKey, value]);
    const capability = createSettingCapability(subject, effect, document.getSpan([...path, name]), identity);
    if (capability.alert?.help === USER_SETTING_HELP && file.loadPaths[0].host !== 'claude-code') {
      capability.alert = { ...capability.alert, help: LEAVE_TO_USER_HELP };
    }
    return { ...capability, analysis: command ? analyzeCommand(command) : undefined };
  });
}
