import { STANDARD_FIELDS } from '../../core/facts/agent-skills.ts';
import { createSkillExample } from '../examples.ts';
import { formatCrlfNote } from '../loading/crlf-frontmatter.ts';
import { listRepairedYamlErrors } from '../loading/invalid-yaml.ts';
import type { SkillRule } from '../rule.ts';
import { formatRejectingHosts } from './host-messages.ts';

export const fragileYaml: SkillRule = {
  id: 'fragile-yaml',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: "A field beyond the Agent Skills standard's six is not valid YAML.",
  rationale:
    'Claude Code repairs it, but Copilot and often other hosts reject the skill, and one more edit, such as a `>` block, makes Claude Code drop every field.',
  remediation: 'Put the value in double quotes.',
  examples: () => ({
    bad: createSkillExample('argument-hint: [from] [to]'),
    good: createSkillExample('argument-hint: "[from] [to]"'),
  }),
  *check(input) {
    const yamlErrors = listRepairedYamlErrors(input.document).filter(
      ({ key }) => key === undefined || !STANDARD_FIELDS.has(key),
    );
    if (yamlErrors.length === 0) return;
    const hostSummary = formatRejectingHosts(input, ({ cause }) => cause === 'yaml');
    for (const { subject, span, cause, help, edit } of yamlErrors) {
      const message = `Invalid YAML: ${cause}. Claude Code repairs that for now, but one more edit may make it drop every field. ${hostSummary}${formatCrlfNote(input)}`;
      yield { subject, span, message, help, fix: edit };
    }
  },
};
