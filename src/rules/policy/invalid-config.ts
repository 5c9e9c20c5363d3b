import { createConfigFile } from '../examples.ts';
import type { PolicyRule } from '../rule.ts';

export const invalidConfig: PolicyRule = {
  id: 'invalid-config',
  group: 'policy',
  scope: 'policy',
  severity: 'error',
  summary: 'The config file has an error.',
  rationale:
    'The invalid entry does not apply, and the others do. An error that the base already has is only a warning. If the file on the base cannot be read at all, every change to a reviewed file blocks until a pull request fixes it.',
  remediation: 'Correct the line that the message names.',
  examples: () => ({ bad: createConfigFile('portabilty: error'), good: createConfigFile('portability: error') }),
  check: ({ path, text = '', configErrors }) =>
    configErrors.map((configError) => ({ ...configError, sourceFile: { path, text } })),
};
