import { quoteText } from '../../core/text/strings.ts';
import { createSkillExample, createSkillWithName, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { getTargetHostName } from './target-host.ts';

/** Such as `.Claude/Skills`, or a plugin's `Skills`. */
const HOST_DIRECTORIES = /(?<=^|\/)(?:\.[a-z]+\/)?(?:skills?|commands)(?=\/)/gi;
const SKILL_FILE = /(?<=^|\/)skill\.md$/i;

export const misnamedFile: SkillRule = {
  id: 'misnamed-file',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  violatesStandard: true,
  summary: 'The file or a directory above it is in the wrong case, as in `skill.md`.',
  rationale:
    'On Linux the host does not load it. On a case-insensitive file system it may, so its grants are still graded.',
  remediation: 'Rename it with `git mv`, which also works where the file system ignores case.',
  examples: () => ({ bad: createSkillWithName('notes', `${EXAMPLE_DIRECTORY}/skill.md`), good: createSkillExample() }),
  *check({ skill }) {
    const { placement, path, kind } = skill.loadPath;
    if (placement !== 'misnamed' && placement !== 'miscased') return;
    const normalizedPath = path
      .replace(HOST_DIRECTORIES, (directories) => directories.toLowerCase())
      .replace(/\.md$/i, '.md');
    const expectedPath = kind === 'skill' ? normalizedPath.replace(SKILL_FILE, 'SKILL.md') : normalizedPath;
    yield {
      subject: placement,
      message: `${getTargetHostName(skill.loadPath)} does not load ${quoteText(path)} on a case-sensitive file system.`,
      help:
        expectedPath === path
          ? "Spell the symlink's target as the repository does."
          : `Rename it to ${quoteText(expectedPath)} with \`git mv\`.`,
    };
  },
};
