import { createSettingsFile } from '../examples.ts';
import type { HostRule } from '../rule.ts';

export const ineffectiveRestriction: HostRule = {
  id: 'ineffective-restriction',
  group: 'loading',
  scope: 'host',
  severity: 'warning',
  summary: 'A deny or ask rule does not match the calls that it names.',
  rationale:
    'The call succeeds although the settings appear to forbid it. Only `Read` and `Edit` take a path, `:*` works only at the end of a pattern, and neither variables nor braces are expanded. A rule next to its working form is not reported.',
  remediation: 'Write the rule as the finding suggests.',
  examples: () => ({
    bad: createSettingsFile({ permissions: { deny: ['Write(yarn.lock)'] } }),
    good: createSettingsFile({ permissions: { deny: ['Edit(yarn.lock)'] } }),
  }),
};
