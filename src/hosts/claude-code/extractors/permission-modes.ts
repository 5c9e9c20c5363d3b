// The effects of the permission modes of a settings file or an agent.
import { createDangerousEffect, createRiskyEffect, type SettingEffect } from '../../extractors/setting-capability.ts';

const EXPLICIT_GRANT_HELP = 'Remove it, and allow the commands and directories that are needed by name.';

const ACCEPT_EDITS_EFFECT = createRiskyEffect(
  'lets Claude edit any file of the project without asking',
  'Allow the directories that are needed, as in `Edit(docs/**)`.',
);
/**
 * The measured release ignores this mode (settings-mode-bypassPermissions), but the documentation supports it. Modes
 * without an effect here allow no more than the default.
 */
const BYPASS_PERMISSIONS_EFFECT = createDangerousEffect(
  'approves every call, in any release of Claude Code that supports it here',
  EXPLICIT_GRANT_HELP,
);

export const SETTINGS_MODE_EFFECTS = new Map<unknown, SettingEffect>([
  ['acceptEdits', ACCEPT_EDITS_EFFECT],
  ['bypassPermissions', BYPASS_PERMISSIONS_EFFECT],
]);

export const AGENT_MODE_EFFECTS = new Map<unknown, SettingEffect>([
  ...SETTINGS_MODE_EFFECTS,
  // agent-mode-auto
  [
    'auto',
    createDangerousEffect("leaves the approval of the agent's calls to an automatic check", EXPLICIT_GRANT_HELP),
  ],
]);
