import { createSettingsFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { createAlertDiagnostics } from './diagnostics.ts';

export const unknownSetting: FileRule = {
  id: 'unknown-setting',
  group: 'permissions',
  scope: 'file',
  severity: 'warning',
  resolution: 'review',
  securitySeverity: 5,
  summary: 'A settings key, or code that the host may load, is unknown to skillvet and so is not reviewed.',
  rationale:
    'Hosts add keys in most releases, and some of them run commands or widen permissions. A misspelled restriction has no effect.',
  remediation: "Check the spelling, and what the host's documentation says about it.",
  examples: () => ({
    bad: createSettingsFile({ indexHelper: 'sh tools/index.sh' }),
    good: createSettingsFile({ theme: 'dark' }),
  }),
  *check({ artifact }) {
    yield* createAlertDiagnostics(artifact, 'unknown');
    for (const diagnostic of createAlertDiagnostics(artifact, 'ignored')) yield { ...diagnostic, severity: 'notice' };
  },
};
