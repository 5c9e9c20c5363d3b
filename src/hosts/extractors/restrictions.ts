// Creates restrictions. Removing a `medium`-risk restriction produces a warning, and a `critical` one an error.
import { GUARD_EVENTS } from '../../core/facts/settings.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Grant } from '../../grants/grant.ts';
import type { Risk } from '../../shell/risk.ts';
import { type Capability, getDeclaredCapabilities, type HookCapability, type Restriction } from '../capability.ts';
import type { RestrictionExtractor } from '../key-table.ts';
import { listSettingValues } from './setting-values.ts';

export const createRuleRestriction = (action: 'deny' | 'ask', grant: Grant): Restriction => ({
  kind: 'grant',
  key: `${action} ${grant.key}`,
  subject: grant.rule,
  risk: 'medium',
  removedMessage: action === 'deny' ? 'is no longer denied' : 'no longer always asks first',
  addedMessage: action === 'deny' ? 'is now denied' : 'now always asks first',
  grant,
  ...(action === 'ask' && { isAskRule: true }),
});

const createGuardRestriction = ({ key, subject, hook }: HookCapability): Restriction => ({
  kind: 'hook',
  key,
  subject,
  risk: 'medium',
  removedMessage: `no longer checks calls on ${quoteText(hook.event)}`,
  addedMessage: `now checks calls on ${quoteText(hook.event)}`,
});

/** Returns a restriction for each hook in `capabilities` that can block a call. */
export const listGuardRestrictions = (capabilities: readonly Capability[], guardEvents = GUARD_EVENTS): Restriction[] =>
  getDeclaredCapabilities({ capabilities }, 'hook')
    .filter(({ hook }) => guardEvents.has(hook.event))
    .map(createGuardRestriction);

/** `description` is a verb phrase that follows `subject`. */
export const createSettingRestriction = (subject: string, description: string, risk: Risk): Restriction => ({
  kind: 'setting',
  key: `setting ${subject}`,
  subject,
  risk,
  removedMessage: `no longer ${description}`,
  addedMessage: `now ${description}`,
});

/** Returns an extractor for a setting that restricts if its value is `expected`. */
export const restrictValue =
  (expected: unknown, description: string, risk: Risk = 'medium'): RestrictionExtractor =>
  (context) =>
    listSettingValues(context)
      .filter(({ value }) => value === expected)
      .map(({ subject }) => createSettingRestriction(subject, description, risk));

/** Returns an extractor for a list in which every entry is a restriction. */
export const restrictEntries =
  (description: string, risk: Risk = 'medium'): RestrictionExtractor =>
  (context) =>
    listSettingValues(context).map(({ subject }) => createSettingRestriction(subject, description, risk));
