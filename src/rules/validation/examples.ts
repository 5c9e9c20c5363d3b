import { createSkillWithName } from '../examples.ts';
import type { ExampleFiles } from '../rule.ts';

/** Creates a plugin with one skill, in the directory `skills/<skillName>`, and `fields` in its manifest. */
export const createPluginExample = (fields: object = {}, skillName = 'draft'): ExampleFiles => ({
  'notes/.claude-plugin/plugin.json': `${JSON.stringify({ name: 'notes', ...fields }, null, 2)}\n`,
  ...createSkillWithName(skillName, `notes/skills/${skillName}/SKILL.md`),
});
