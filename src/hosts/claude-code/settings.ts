import { isRecord } from '../../core/collections.ts';
import { LISTING } from '../../core/facts/claude-code.ts';
import { EDITING_PROGRAMS } from '../../core/facts/settings.ts';
import type { Grant } from '../../grants/grant.ts';
import { parseSettingsRule } from '../../grants/settings-rule.ts';
import { DocumentLimits } from '../../parsers/document.ts';
import { getJsonValue, type StructuredDocument, parseJson } from '../../parsers/json/document.ts';
import { listRules } from '../extractors/values.ts';
import { findSettingsError, isFullyValidated } from './settings-validation.ts';

export interface ListingSettings {
  budgetFraction: number;
  maxDescription: number;
  bundledSkills: boolean;
  overrides: Readonly<Record<string, unknown>>;
}

export const DEFAULT_LISTING_SETTINGS: ListingSettings = {
  budgetFraction: LISTING.budgetFraction,
  maxDescription: LISTING.maxDescription,
  bundledSkills: true,
  overrides: {},
};

/** The values of a project's `.claude/settings.json` that affect its skills. */
export interface Settings extends ListingSettings {
  allow: readonly Grant[];
  /** The commands that the permission mode or the sandbox approves, expressed as grants. */
  autoApproved: readonly Grant[];
  /** The `deny` and `ask` rules. Both prevent automatic approval. */
  deny: readonly Grant[];
  shellDisabled: boolean;
  hooksDisabled: boolean;
  disabledServers: readonly unknown[];
  env: Readonly<Record<string, unknown>>;
  /** The agent that runs every session. */
  agent: unknown;
  /**
   * True if every key was validated, so that the restrictions are guaranteed to apply. One invalid key makes Claude
   * Code ignore the file.
   */
  isValidated: boolean;
}

const getPositiveNumber = (value: unknown, fallback: number): number =>
  typeof value === 'number' && value > 0 ? value : fallback;

function listAutoApprovedGrants(document: StructuredDocument): Grant[] {
  // settings-sandbox-auto-allow
  if (getJsonValue(document, ['sandbox', 'autoAllowBashIfSandboxed']) === true) return [parseSettingsRule('Bash')];
  const acceptsEdits = getJsonValue(document, ['permissions', 'defaultMode']) === 'acceptEdits';
  return acceptsEdits ? EDITING_PROGRAMS.map((program) => parseSettingsRule(`Bash(${program} *)`)) : [];
}

function readSettings(document: StructuredDocument): Settings {
  const { data } = document;
  const listGrants = (listName: 'allow' | 'deny' | 'ask'): Grant[] =>
    listRules(getJsonValue(document, ['permissions', listName]), listName, new DocumentLimits()).map(({ rule }) =>
      parseSettingsRule(rule),
    );
  return {
    allow: listGrants('allow'),
    autoApproved: listAutoApprovedGrants(document),
    deny: [...listGrants('deny'), ...listGrants('ask')],
    shellDisabled: data.disableSkillShellExecution === true,
    hooksDisabled: data.disableAllHooks === true,
    disabledServers: [data.disabledMcpjsonServers ?? []].flat(),
    env: isRecord(data.env) ? data.env : {},
    agent: data.agent,
    isValidated: isFullyValidated(document),
    budgetFraction: getPositiveNumber(data.skillListingBudgetFraction, LISTING.budgetFraction),
    maxDescription: getPositiveNumber(data.skillListingMaxDescChars, LISTING.maxDescription),
    bundledSkills: data.disableBundledSkills !== true,
    overrides: isRecord(data.skillOverrides) ? data.skillOverrides : {},
  };
}

const NO_RESTRICTIONS = {
  deny: [],
  shellDisabled: false,
  hooksDisabled: false,
  disabledServers: [],
  isValidated: false,
};

/**
 * Drops the restrictions of a file that Claude Code ignores. Its grants are retained, in case the validation is wrong.
 */
function readEffectiveSettings(document: StructuredDocument): Settings {
  const settings = readSettings(document);
  if (!findSettingsError(document)) return settings;
  return { ...settings, ...DEFAULT_LISTING_SETTINGS, ...NO_RESTRICTIONS };
}

/**
 * Merges both settings files: rule lists are concatenated, and the local file overrides other keys
 * (settings-local-merges). Returns undefined if neither exists.
 */
export function parseProjectSettings(
  sharedBytes: Buffer | undefined,
  localBytes: Buffer | undefined,
): Settings | undefined {
  const [shared, local] = [sharedBytes, localBytes].map((bytes) => bytes && parseJson(bytes));
  if (!shared || !local) {
    const document = shared ?? local;
    return document && readEffectiveSettings(document);
  }
  const [sharedSettings, localSettings] = [readEffectiveSettings(shared), readEffectiveSettings(local)];
  const validDocuments = [shared, local].filter((document) => !findSettingsError(document));
  const data = Object.fromEntries(validDocuments.flatMap((document) => Object.entries(document.data)));
  return {
    ...readSettings({ ...local, data }),
    allow: [...sharedSettings.allow, ...localSettings.allow],
    autoApproved: [...sharedSettings.autoApproved, ...localSettings.autoApproved],
    deny: [...sharedSettings.deny, ...localSettings.deny],
    disabledServers: [...sharedSettings.disabledServers, ...localSettings.disabledServers],
    env: { ...sharedSettings.env, ...localSettings.env },
    overrides: { ...sharedSettings.overrides, ...localSettings.overrides },
    isValidated: sharedSettings.isValidated && localSettings.isValidated,
  };
}
