import { createSettingsFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { checkRemovedRestrictions, createAlertDiagnostics } from './diagnostics.ts';

export const riskySetting: FileRule = {
  id: 'risky-setting',
  group: 'permissions',
  scope: 'file',
  severity: 'warning',
  resolution: 'review',
  securitySeverity: 5,
  summary:
    'A setting accepts edits, opens further directories, enables a local plugin that has hooks or servers, adds a marketplace or remote server, or loosens the sandbox; or a deny rule, ask rule or guard hook is removed.',
  rationale:
    'Each is often intended, and each lets more happen without asking. A deny or ask rule overrides every grant, so removing one widens every skill.',
  remediation: 'Check that it is intended, and keep it as narrow as the task allows.',
  examples: () => ({
    bad: createSettingsFile({ permissions: { defaultMode: 'acceptEdits' } }),
    good: createSettingsFile({ permissions: { allow: ['Edit(docs/**)'] } }),
  }),
  check: ({ artifact }) => createAlertDiagnostics(artifact, 'risky'),
  checkChange: (change) => checkRemovedRestrictions(change, 'medium'),
};
