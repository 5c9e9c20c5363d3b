import { quoteText } from '../../core/text/strings.ts';
import { coversGrant, doGrantsOverlap } from '../../grants/coverage.ts';
import { parseGrant } from '../../grants/grant.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createConfigFile, createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const POLICY = 'permissions:\n  deny: ["Bash(gh pr merge *)"]';

export const deniedGrant: FileRule = {
  id: 'denied-grant',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'error',
  securitySeverity: 8,
  summary: 'A grant overlaps an entry of `permissions.deny`.',
  rationale:
    'The policy denies this. A grant overlaps an entry if it allows anything that the entry matches, in any notation.',
  remediation: 'Narrow the grant, or exclude the denied part with `disallowed-tools`.',
  examples: () => ({
    bad: { ...createConfigFile(POLICY), ...createSkillWithGrants('Bash(gh pr *)') },
    good: { ...createConfigFile(POLICY), ...createSkillWithGrants('Bash(gh pr view *)') },
  }),
  *check({ artifact }, { deny }) {
    if (deny.length === 0) return;
    const denials = deny.map(parseGrant).filter(
      (denial) =>
        !coversGrant(
          artifact.restrictions.flatMap(({ grant, exceptions = [] }) =>
            grant && exceptions.length === 0 ? grant : [],
          ),
          denial,
        ),
    );
    for (const { grant, span, help } of getActiveCapabilities(artifact, 'grant')) {
      const matchingDenial = denials.find((denial) => doGrantsOverlap(grant, denial));
      if (!matchingDenial) continue;
      yield {
        subject: grant.rule,
        grant,
        span,
        message: `${quoteText(grant.rule)} ${matchingDenial.rule === grant.rule ? 'is denied' : `allows some of ${quoteText(matchingDenial.rule)}, which is denied`} by the policy.`,
        help: coversGrant([matchingDenial], grant)
          ? 'Remove the grant.'
          : (help ?? `Narrow the grant, or add ${quoteText(matchingDenial.rule)} to \`disallowed-tools\`.`),
      };
    }
  },
};
