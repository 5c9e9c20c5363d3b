import { getDirname } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Placement } from '../../hosts/discovered-file.ts';
import { findTextSymlinkTarget } from '../../hosts/discovery/confirm.ts';
import { getStringField } from '../../parsers/frontmatter/fields.ts';
import { createSkillExample, createSkillWithName } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { findSkillsDirectory, getTargetHostName } from './target-host.ts';

const CAUSES: Partial<Record<Placement, string>> = {
  'too-deep': 'it looks only one directory deep',
  loose: 'a skill needs a directory of its own',
  synced: 'it reserves the directory `synced`',
};

const RESERVED_NAME = /^(?:skills|synced)$/i;

export const misplacedSkill: SkillRule = {
  id: 'misplaced-skill',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  summary: 'The file is too deep, has no directory, is in `synced`, or is a symlink saved as text.',
  rationale:
    'Claude Code loads only `.claude/skills/<name>/SKILL.md`, and says nothing about the rest. No host loads a Markdown file that has no directory.',
  remediation: 'Move the skill into a directory directly under the directory of skills.',
  examples: () => ({
    bad: createSkillWithName('notes', '.claude/skills/release/notes/SKILL.md'),
    good: createSkillExample(),
  }),
  *check({ skill, document, revision }) {
    const { placement, path, name } = skill.loadPath;
    const cause = CAUSES[placement];
    if (!cause) return;
    const target = findTextSymlinkTarget(skill.file, revision.tree);
    if (target !== undefined) {
      yield {
        subject: placement,
        message: `This is a text file that contains the path ${quoteText(target)}, not a symlink, so no host loads a skill here.`,
        help: 'Make it a symlink, or copy the skill here. Git on Windows turns symlinks into such files unless `core.symlinks` is on.',
      };
      return;
    }
    const names = [name.slice(name.lastIndexOf(':') + 1), getStringField(document, 'name')];
    const directoryName = names.find((candidate) => candidate && !RESERVED_NAME.test(candidate)) ?? 'my-skill';
    yield {
      subject: placement,
      message: `${getTargetHostName(skill.loadPath)} does not load this file as a skill: ${cause}.`,
      help: `Move it to ${quoteText(`${findSkillsDirectory(skill.loadPath) ?? getDirname(path)}/${directoryName}/SKILL.md`)}.`,
    };
  },
};
