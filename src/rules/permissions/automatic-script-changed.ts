import { type Capability, getDeclaredCapabilities, isExemptReadOnlyCommand } from '../../hosts/capability.ts';
import { createSkillWithHook } from '../examples.ts';
import type { ChangeRule } from '../rule.ts';
import { createScriptDiagnostics } from './changed-scripts.ts';

const SCRIPT = 'tools/stop.sh';

const isAutomatic = ({ trigger }: Capability): boolean => trigger === 'automatic';

export const automaticScriptChanged: ChangeRule = {
  id: 'automatic-script-changed',
  group: 'permissions',
  scope: 'change',
  severity: 'error',
  resolution: 'review',
  securitySeverity: 8,
  summary: 'The change affects a script, task or config that a hook, an injected command, a server or a helper runs.',
  rationale:
    "Such a script runs on every user's machine with no prompt, so editing it is as strong as adding a hook. What it sources, imports or calls counts too, as do package scripts, Makefile targets, `just` recipes, and its other [inputs](inputs.md).",
  remediation: 'Read the script as code that runs unattended, then approve the change.',
  examples: () => ({
    base: { ...createSkillWithHook(`./${SCRIPT}`), [SCRIPT]: 'echo done\n' },
    bad: { ...createSkillWithHook(`./${SCRIPT}`), [SCRIPT]: 'git push\n' },
    good: { ...createSkillWithHook(`./${SCRIPT}`), [SCRIPT]: 'echo done\n' },
  }),
  check({ base, head, addedCapabilities, changedScripts }) {
    // A new command has its own finding, whose approval covers its scripts.
    const reportedKeys = new Set(
      addedCapabilities.filter((capability) => !isExemptReadOnlyCommand(capability)).map(({ key }) => key),
    );
    const baseScripts = new Set(
      (base ? getDeclaredCapabilities(base, 'script') : []).filter(isAutomatic).map(({ subject }) => subject),
    );
    const scripts = changedScripts.filter(
      (script) =>
        isAutomatic(script) &&
        (!reportedKeys.has(script.origin.key) ||
          baseScripts.has(script.subject) ||
          script.unresolvedText !== undefined),
    );
    const help = "Read the change as code that runs on every user's machine, then have a maintainer approve it.";
    return head ? createScriptDiagnostics(scripts, head, { verbPhrase: 'runs automatically', help }) : [];
  },
};
