import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities, getDeclaredCapabilities } from '../../hosts/capability.ts';
import { substituteArguments } from '../../parsers/arguments.ts';
import { getArgumentNames } from '../../parsers/frontmatter/fields.ts';
import { createSkillWithGrants } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const BODY = '!`gh issue view $ARGUMENTS`\n';

export const argumentInjection: SkillRule = {
  id: 'argument-injection',
  group: 'permissions',
  scope: 'skill',
  requires: ['grants', 'commands'],
  severity: 'warning',
  securitySeverity: 7,
  summary: "An injected command contains the skill's arguments, and a grant allows any command.",
  rationale:
    'Claude Code inserts arguments without quoting them, before it checks the command. With a narrow grant, the argument `1; curl …` aborts the skill. With an unrestricted grant, it runs.',
  remediation: 'Narrow the grant to the command itself. Quotes do not help, since an argument can close them.',
  examples: () => ({
    bad: createSkillWithGrants('Bash', BODY),
    good: createSkillWithGrants('Bash(gh issue view *)', BODY),
  }),
  *check({ skill, document }) {
    const unrestrictedGrant = getDeclaredCapabilities(skill, 'grant').find(
      ({ grant, risk }) => grant.tool === 'Bash' && risk === 'critical',
    );
    if (!unrestrictedGrant) return;
    for (const { subject: command, identity, span } of getActiveCapabilities(skill, 'command')) {
      if (substituteArguments(command, getArgumentNames(document), 'argument') === command) continue;
      yield {
        subject: identity,
        span,
        message: `Arguments are inserted into ${quoteText(command)} without quoting, so they can add any command that ${quoteText(unrestrictedGrant.subject)} allows.`,
        help: 'Narrow the grant to this command. Claude Code then rejects anything that an argument adds.',
      };
    }
  },
};
