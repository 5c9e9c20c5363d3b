import { createSkillWithGrants } from '../examples.ts';
import type { ChangeRule, ExampleFiles } from '../rule.ts';
import { startsRunningArguments } from './argument-execution.ts';
import { createScriptDiagnostics } from './changed-scripts.ts';

const SCRIPT = 'tools/notes.sh';
const createSkillWithScriptGrant = (): ExampleFiles => createSkillWithGrants(`Bash(./${SCRIPT} *)`);

export const trustedScriptChanged: ChangeRule = {
  id: 'trusted-script-changed',
  group: 'permissions',
  scope: 'change',
  severity: 'warning',
  resolution: 'review',
  securitySeverity: 6,
  summary: 'The change affects a script, task or config that a grant lets Claude run without asking.',
  rationale:
    'A grant for a script is only as narrow as the script. The finding is an error if the change makes the script run its arguments, because the grant then runs any code.',
  remediation: 'Read the script, and check what its arguments let a caller do.',
  examples: () => ({
    base: { ...createSkillWithScriptGrant(), [SCRIPT]: 'git log\n' },
    bad: { ...createSkillWithScriptGrant(), [SCRIPT]: 'git push\n' },
    good: { ...createSkillWithScriptGrant(), [SCRIPT]: 'git log\n' },
  }),
  *check({ base, head, changedScripts }) {
    if (!head) return;
    const { unrestricted = [], other = [] } = Object.groupBy(
      changedScripts.filter(({ trigger }) => trigger === 'model'),
      (script) => (startsRunningArguments(script, base, head) ? 'unrestricted' : 'other'),
    );
    const verbPhrase = 'lets Claude run without asking';
    const unrestrictedHelp =
      'Make it run fixed commands only, remove the `*` from the grant, or have a maintainer approve it.';
    for (const diagnostic of createScriptDiagnostics(unrestricted, head, { verbPhrase, help: unrestrictedHelp })) {
      const message = `${diagnostic.message} It runs its arguments, so the grant can now run any code.`;
      yield { ...diagnostic, message, severity: 'error' };
    }
    const help = 'Read the change, and check what Claude can now do with this grant.';
    yield* createScriptDiagnostics(other, head, { verbPhrase, help });
  },
};
