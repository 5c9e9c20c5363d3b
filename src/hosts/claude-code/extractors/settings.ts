// Describes `.claude/settings.json` and `settings.local.json`.
import { memoizeInSession } from '../../../core/cache.ts';
import type { DocumentLimits } from '../../../parsers/document.ts';
import { stringifyValue } from '../../../parsers/frontmatter/yaml.ts';
import { toCanonicalJson } from '../../../parsers/json/canonical.ts';
import { getJsonValue, parseJson, type StructuredDocument } from '../../../parsers/json/document.ts';
import type { SettingCapability } from '../../capability.ts';
import { extractCopilotOnlyHooks } from '../../copilot/hooks.ts';
import {
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
} from '../../extractors/setting-capability.ts';
import type { FileSpec } from '../../host.ts';
import { listIneffectiveRestrictions } from '../diagnostics/restrictions.ts';
import { findSettingsError, listUnverifiedValues, TOLERANT_SETTINGS } from '../settings-validation.ts';
import { SETTINGS_KEYS } from './settings-keys.ts';

const MAY_INVALIDATE_REASON = 'may make Claude Code ignore the entire file, with its restrictions';
const UNKNOWN_VALUE_EFFECT = createRiskyEffect(
  `is not a known value, and ${MAY_INVALIDATE_REASON}`,
  'Check the spelling, or remove the key.',
);

/** One value that Claude Code rejects disables every restriction in the file (settings-word-tui-zzz). */
function extractUnverifiedValues(document: StructuredDocument, limits: DocumentLimits): SettingCapability[] {
  return limits.truncateItems(listUnverifiedValues(document), 'unknown values').map(({ path, isUnknownWord }) => {
    const [name, value] = [path.join('.'), getJsonValue(document, path)];
    const [subject, effect] = isUnknownWord
      ? [`${name}: ${stringifyValue(value)}`, UNKNOWN_VALUE_EFFECT]
      : [name, createLowRiskEffect(MAY_INVALIDATE_REASON)];
    return createSettingCapability(subject, effect, document.getSpan(path), toCanonicalJson(['doubt', name, value]));
  });
}

const hasUnknownWord = memoizeInSession((bytes: Buffer) =>
  listUnverifiedValues(parseJson(bytes)).some(({ isUnknownWord }) => isUnknownWord),
);

export const SETTINGS_FILE: FileSpec = {
  kind: 'settings',
  patterns: ['.claude/settings.json', '.claude/settings.local.json'],
  format: 'json',
  keys: SETTINGS_KEYS,
  reportsUnknownKeys: true,
  extract(context, { capabilities, restrictions }) {
    const { document, limits } = context;
    const { automatic = [], model = [] } = Object.groupBy(capabilities, ({ trigger }) => trigger);
    const unverifiedValues = restrictions.length > 0 ? extractUnverifiedValues(document, limits) : [];
    return {
      capabilities: [...automatic, ...extractCopilotOnlyHooks(context, automatic), ...unverifiedValues, ...model],
    };
  },
  validate: ({ document }) => findSettingsError(document),
  findSchema: () => TOLERANT_SETTINGS,
  diagnose: listIneffectiveRestrictions,
  mayBeSkipped: ({ bytes }) => hasUnknownWord(bytes),
};
