import { MAX_SKILL_BYTES } from '../../core/facts/claude-code.ts';
import { formatInteger } from '../../core/text/strings.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const fileTooLarge: SkillRule = {
  id: 'file-too-large',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  violatesStandard: true,
  summary: 'The SKILL.md is over 1,000,000 bytes.',
  rationale: 'The host silently skips such a file.',
  remediation: 'Move most of the content into supporting files.',
  examples: () => ({
    bad: createSkillExample('', 'Check the next change.\n'.repeat(44_000)),
    good: createSkillExample(),
  }),
  *check({ skill, revision }) {
    if (skill.file.readError !== 'too-large' || skill.loadPath.kind !== 'skill') return;
    yield {
      subject: 'size',
      content: revision.tree.findObjectId(skill.path),
      message: `The file is over ${formatInteger(MAX_SKILL_BYTES)} bytes, so Claude Code skips it.`,
      help: 'Move most of the content into supporting files, and link to them.',
    };
  },
};
