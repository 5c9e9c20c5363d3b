import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createSkillExample } from '../examples.ts';
import type { FileRule } from '../rule.ts';

export const outsideAttachment: FileRule = {
  id: 'outside-attachment',
  group: 'permissions',
  scope: 'file',
  requires: ['attachments'],
  severity: 'error',
  securitySeverity: 8,
  summary: 'An `@path` attaches credentials, or a file from outside the project.',
  rationale:
    "The host sends an `@path` to the model with no grant and no prompt, also from code blocks and comments. The path is relative to the project's root, not to the skill, and also finds a file that git ignores, such as `.env`.",
  remediation: 'Attach only files of the project. To mention a path, put a backtick right before the `@`.',
  examples: () => ({
    bad: createSkillExample('', 'Sign in with @~/.netrc first.\n'),
    good: createSkillExample('', 'Sign in first.\n'),
  }),
  *check({ artifact }) {
    for (const { path, span, outside, secret } of getActiveCapabilities(artifact, 'attachment')) {
      if (!outside && !secret) continue;
      yield {
        subject: path,
        span,
        message: `${quoteText(`@${path}`)} ${outside ? 'is outside the project' : 'usually contains credentials'}, and Claude Code sends that file to the model without asking.`,
        help: `If this is only a mention, put a backtick right before the \`@\`.${outside ? " Otherwise note that the path is relative to the project's root." : ''}`,
      };
    }
  },
};
