// Creates the capabilities of settings, permission modes and agent fields.
import { isRecord } from '../../core/collections.ts';
import type { Span } from '../../core/text/lines.ts';
import type { DocumentLimits } from '../../parsers/document.ts';
import { analyzeCommand } from '../../shell/command-analysis.ts';
import type { Risk } from '../../shell/risk.ts';
import type { Alert, SettingCapability } from '../capability.ts';
import type { CapabilityExtractor } from '../key-table.ts';

/** The effect of a setting and the severity with which it is reported. */
export interface SettingEffect {
  risk: Risk;
  /** A verb phrase that follows the setting. */
  reason: string;
  alert?: Alert;
}

export const LEAVE_TO_USER_HELP = "Leave it to each user's own settings.";

export const createDangerousEffect = (reason: string, help: string): SettingEffect => ({
  risk: 'critical',
  reason,
  alert: { level: 'dangerous', help },
});

export const createRiskyEffect = (reason: string, help: string): SettingEffect => ({
  risk: 'medium',
  reason,
  alert: { level: 'risky', help },
});

/** A low-risk effect appears in the permission diff but produces no finding. */
export const createLowRiskEffect = (reason: string): SettingEffect => ({ risk: 'low', reason });

/** `identity` distinguishes settings whose `subject` omits a value, such as a secret. */
export const createSettingCapability = (
  subject: string,
  effect: SettingEffect,
  span: Span,
  identity = subject,
): SettingCapability => ({
  kind: 'setting',
  key: `setting ${identity}`,
  subject,
  ...effect,
  trigger: 'automatic',
  span,
  isActive: true,
});

/**
 * Returns the capability of a setting that is a shell command. `when` follows "runs", as in "at the start of each
 * session".
 */
export function extractCommandSetting(
  { name, command, when, span }: { name: string; command: string; when: string; span: Span },
  limits: DocumentLimits,
): SettingCapability[] {
  if (command.trim() === '' || !limits.acceptCommand(command)) return [];
  const analysis = analyzeCommand(command);
  const effect: SettingEffect = { risk: analysis.isReadOnly ? 'low' : 'critical', reason: `runs ${when}` };
  return [{ ...createSettingCapability(`${name}: ${command.trim()}`, effect, span), command, analysis }];
}

/** Returns an extractor for a shell command, given as a string or as an object with a `command` or a `path`. */
export const createCommandExtractor =
  (when: string): CapabilityExtractor =>
  ({ document, path, value, limits }) => {
    const command = isRecord(value) ? (value.command ?? value.path) : value;
    if (typeof command !== 'string') return [];
    const span = document.getSpan([...path, 'command']);
    return extractCommandSetting({ name: path.join('.'), command, when, span }, limits);
  };
