import { isBuiltInCommand } from '../../core/facts/claude-code.ts';
import { quoteText } from '../../core/text/strings.ts';
import { createSkillExample } from '../examples.ts';
import type { ListingRule } from '../rule.ts';

export const nameCollision: ListingRule = {
  id: 'name-collision',
  group: 'loading',
  scope: 'listing',
  severity: 'warning',
  resolution: 'review',
  summary: 'Two skills have the same `/` command, or a skill has the name of a built-in command.',
  rationale:
    '`/name` invokes only one of them. A directory name overrides a `name` field, a skill overrides a command file, and both override a built-in command. Two agents, or two marketplace entries, of one name are also reported.',
  remediation: 'Rename one of them.',
  examples: () => ({
    bad: { ...createSkillExample(), '.claude/commands/notes.md': 'Write notes.\n' },
    good: createSkillExample(),
  }),
  *check({ members }) {
    const nameEntries = [...members.values()].map(({ file, loadPath }) => ({
      file,
      name: loadPath.name,
      isAlias: false,
    }));
    for (const { file, alias } of members.values()) if (alias) nameEntries.push({ file, name: alias, isAlias: true });

    for (const [name, [effectiveEntry, ...shadowedEntries]] of Map.groupBy(nameEntries, (entry) => entry.name)) {
      const command = quoteText(`/${name}`);
      for (const { file } of shadowedEntries) {
        yield {
          subject: name,
          files: [file, effectiveEntry.file],
          field: 'name',
          message: `${command} invokes ${quoteText(effectiveEntry.file.path)}, not ${quoteText(file.path)}.`,
          help: 'Rename one of them.',
        };
      }
      if (!isBuiltInCommand(name)) continue;
      yield {
        subject: `built-in ${name}`,
        files: [effectiveEntry.file],
        field: 'name',
        message: effectiveEntry.isAlias
          ? `${command} invokes Claude Code's built-in command, not this skill.`
          : `This skill replaces Claude Code's built-in ${command}.`,
        help: `${effectiveEntry.isAlias ? 'Choose another `name`' : 'Rename its directory or command file'}, unless that is intended.`,
      };
    }
  },
};
