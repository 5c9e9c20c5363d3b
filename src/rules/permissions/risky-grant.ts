import { createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { checkGrantsWithRisk } from './grant-diagnostics.ts';

export const riskyGrant: FileRule = {
  id: 'risky-grant',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'warning',
  securitySeverity: 7,
  fixable: true,
  summary:
    'A grant can delete data, publish, contact any server, read credentials, write outside the project, or load any skill.',
  rationale:
    'People expect to be asked before these actions, and prompt injection attacks need them. If the file also has an unrestricted grant, such a grant is listed only as a permission change.',
  remediation: 'Limit the grant to a path, a domain or an exact command, or remove it so that Claude asks first.',
  examples: () => ({
    bad: createSkillWithGrants('WebFetch'),
    good: createSkillWithGrants('WebFetch(domain:example.com)'),
  }),
  check: (input) => checkGrantsWithRisk(input, 'high'),
};
