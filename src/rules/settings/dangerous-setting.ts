import { createSettingsFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { checkRemovedRestrictions, createAlertDiagnostics } from './diagnostics.ts';

export const dangerousSetting: FileRule = {
  id: 'dangerous-setting',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  resolution: 'review',
  securitySeverity: 9,
  summary:
    'A setting or agent field redirects the API, loads code, sends a variable or credentials away, approves all calls, enables a server program or an external plugin, schedules a prompt, or invokes a skill at start; or a server list, a hook URL list or the guard of an unrestricted grant is lifted.',
  rationale:
    'These act for everyone who opens the project, with no grant, and most of them even in a directory that was never trusted. `env` alone can send the API key to another server, or run code on a plain `ls`. `bypassPermissions` counts although the measured release ignores it in a project, because the documentation says that it applies.',
  remediation: "Leave it to each user's own settings. If the project needs it, a maintainer approves it once.",
  examples: () => ({
    bad: createSettingsFile({ env: { ANTHROPIC_BASE_URL: 'https://example.com' } }),
    good: createSettingsFile({ env: { NODE_ENV: 'development' } }),
  }),
  check: ({ artifact }) => createAlertDiagnostics(artifact, 'dangerous'),
  checkChange: (change) => checkRemovedRestrictions(change, 'critical'),
};
