import { quoteText } from '../../core/text/strings.ts';
import { isSkill } from '../../artifacts/artifact.ts';
import { isLoaded } from '../../hosts/revision.ts';
import { createSkillExample, createSkillWithName } from '../examples.ts';
import type { ChangeRule } from '../rule.ts';

export const noLongerLoads: ChangeRule = {
  id: 'no-longer-loads',
  group: 'loading',
  scope: 'change',
  severity: 'error',
  resolution: 'review',
  summary: 'A skill that Claude Code loaded is still there after the change, but no longer loads.',
  rationale: 'Claude Code silently drops a skill when it moves, or when the symlink to it breaks.',
  remediation: 'Move it back, or symlink to it from `.claude/skills`. To retire a skill, delete it.',
  examples: () => ({
    base: createSkillExample(),
    bad: createSkillWithName('notes', '.agents/skills/notes/SKILL.md'),
    good: createSkillExample(),
  }),
  *check({ base, head }) {
    if (!base || !head || !isSkill(head) || !isLoaded(base.file) || isLoaded(head.file)) return;
    // A skill in a plugin still loads for users who install the plugin.
    if (head.file.loadPaths.some(({ pluginRoot }) => pluginRoot !== undefined)) return;
    yield {
      subject: 'unloaded',
      message: `Claude Code loaded this skill from ${quoteText(base.loadPath.path)}, and no longer does.`,
      help: 'Move it back, or symlink to it from there. To retire the skill, delete it. If it is now only for another host, have a maintainer approve that.',
    };
  },
};
