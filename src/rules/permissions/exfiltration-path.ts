import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities, type GrantCapability } from '../../hosts/capability.ts';
import { createSkillWithGrants } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { COVERED_BY_UNRESTRICTED_GRANT } from './grant-diagnostics.ts';

const canReadOutsideProject = ({ grant: { scope }, effect }: GrantCapability): boolean =>
  effect === 'credentials' || (scope.kind === 'paths' && scope.access === 'read' && scope.paths.anchor !== 'project');

const canContactAnyHost = ({ risk, effect }: GrantCapability): boolean =>
  risk === 'high' && (effect === 'fetch' || effect === 'send');

export const exfiltrationPath: FileRule = {
  id: 'exfiltration-path',
  group: 'permissions',
  scope: 'file',
  requires: ['grants'],
  severity: 'warning',
  securitySeverity: 7,
  summary: 'One file allows both reading outside the project and contacting any server.',
  rationale:
    'A prompt injection in a web page or file can then make Claude send your keys to an attacker, without asking at any step.',
  remediation: 'Remove the `Read` grant, since reading inside the project needs none, or name the allowed domains.',
  examples: () => ({
    bad: createSkillWithGrants('Read WebFetch'),
    good: createSkillWithGrants('WebFetch(domain:example.com)'),
  }),
  *check({ artifact }) {
    const grants = getActiveCapabilities(artifact, 'grant');
    const sender = grants.find(canContactAnyHost);
    if (!sender) return;
    const attachment = getActiveCapabilities(artifact, 'attachment').find(({ outside }) => outside);
    const reader = grants.find(canReadOutsideProject)?.grant.rule ?? attachment?.subject;
    if (reader === undefined) return;
    yield {
      subject: 'read and send',
      span: sender.span,
      ...COVERED_BY_UNRESTRICTED_GRANT,
      message: `${quoteText(reader)} reads outside the project and ${quoteText(sender.grant.rule)} can contact any server, so Claude can send your files anywhere without asking.`,
      help: `Remove ${quoteText(reader)}, or limit ${quoteText(sender.grant.rule)} to the servers that are needed.`,
    };
  },
};
