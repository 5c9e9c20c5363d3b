import { createConfigFile, createSkillExample } from '../examples.ts';
import type { PolicyRule } from '../rule.ts';

export const policyChanged: PolicyRule = {
  id: 'policy-changed',
  group: 'policy',
  scope: 'policy',
  severity: 'warning',
  resolution: 'review',
  summary: 'The change edits the config file.',
  rationale:
    "A change is checked against the base's config, so the edit takes effect only once it is merged, and then for every later change.",
  remediation: 'Review it as you would a change to a workflow.',
  examples: () => ({
    base: createSkillExample(),
    bad: { ...createSkillExample(), ...createConfigFile('fail-on: never') },
    good: createSkillExample(),
  }),
  *check({ path, text, isChanged }) {
    if (!isChanged) return;
    yield {
      subject: 'config',
      sourceFile: { path },
      message: `This change ${text === undefined ? 'removes' : 'edits'} skillvet's config. That takes effect once it is merged; until then the base's config applies.`,
      help: 'Check that it does not weaken a rule or hide a skill.',
    };
  },
};
