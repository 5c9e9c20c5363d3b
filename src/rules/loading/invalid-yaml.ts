import { STANDARD_FIELDS } from '../../core/facts/agent-skills.ts';
import { isSubjectToStandard } from '../../artifacts/artifact.ts';
import { isForOtherHosts } from '../../artifacts/host-verdicts.ts';
import { findInvalidEntries } from '../../parsers/frontmatter/invalid-entries.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import { createSkillWithDescription } from '../examples.ts';
import { formatRejectingHosts, getPortabilityOverride } from '../portability/host-messages.ts';
import type { SkillRule } from '../rule.ts';
import { formatCrlfNote } from './crlf-frontmatter.ts';

/** Lists the YAML errors that the host repairs or tolerates. */
export const listRepairedYamlErrors = ({ frontmatter }: SkillDocument): ReturnType<typeof findInvalidEntries> =>
  frontmatter.state === 'dropped' ? [] : findInvalidEntries(frontmatter);

export const invalidYaml: SkillRule = {
  id: 'invalid-yaml',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  fixable: true,
  violatesStandard: true,
  summary: 'A standard field is not valid YAML.',
  rationale:
    "Claude Code repairs the field silently, but Copilot rejects the whole skill, and Codex and OpenCode often do. The repair also rewrites other lines, and fails once the block contains a `>` or `|` value. With `portability: off`, only skills in other hosts' directories are reported.",
  remediation: 'Put the value in double quotes.',
  examples: () => ({
    bad: createSkillWithDescription('Use when: a tag is cut.'),
    good: createSkillWithDescription('"Use when: a tag is cut."'),
  }),
  *check(input, config) {
    const { skill, document } = input;
    if (!isSubjectToStandard(skill)) return;
    const yamlErrors = listRepairedYamlErrors(document).filter(
      ({ key }) => key !== undefined && STANDARD_FIELDS.has(key),
    );
    if (yamlErrors.length === 0) return;
    const repairNote = isForOtherHosts(skill) ? '' : ' Claude Code repairs that.';
    const hostSummary = formatRejectingHosts(input, ({ cause }) => cause === 'yaml');
    for (const { subject, span, cause, help, edit } of yamlErrors) {
      const message = `Invalid YAML: ${cause}.${repairNote} ${hostSummary}${formatCrlfNote(input)}`;
      yield { subject, span, message, help, fix: edit, ...getPortabilityOverride(skill, config) };
    }
  },
};
