// Tests paths and files that fail after a skill is installed in another directory or uploaded.
import { describe } from '@jest/globals';
import { createSkillFixture } from '../support/builders.js';
import { formatSkillText } from '../support/project.js';
import { testEachScenario, testScenarios } from '../support/scenario.js';

const FIXED_PATH_REPORTED = { verdict: 'pass', expectedRules: ['fixed-path'], portable: false };
const FIXED_PATH_ABSENT = { verdict: 'pass', expectedRules: [] };
const createPublishedSkill = (body) => ({
  'skills/s/SKILL.md': formatSkillText('', body),
  'tools/index.md': 'Tools.\n',
});

describe('fixed-path', () => {
  testEachScenario(
    '%j is reported as a fixed path',
    [
      'Run `node /Users/ada/src/cli.js`.',
      'cd /home/ada/work',
      'Open C:\\Users\\ada\\notes.md',
      'python ~/.claude/skills/s/scripts/run.py',
      'bash "$HOME/.codex/skills/s/run.sh"',
      'python .agents/skills/s/run.py',
    ],
    (body) => ({ head: createSkillFixture('', `${body}\n`), expect: FIXED_PATH_REPORTED }),
  );
  testEachScenario(
    '%j is not reported as a fixed path',
    [
      'python .claude/skills/s/run.py',
      'Save it in ~/.claude/skills/other/notes.md',
      'Install it as ~/.claude/skills/s/SKILL.md',
      'Read ~/.config/tool.toml',
      'As in /Users/<name>/src, /home/user/src or /Users/yourname/src',
      'The checkout is in /home/runner/work',
      'Use an absolute path, e.g. /Users/ada/src',
      'See src/home/screens/a.ts and https://example.com/home/ada/page',
      'Run ${CLAUDE_SKILL_DIR}/run.txt, or else ~/.claude/skills/s/run.txt',
    ],
    (body) => ({ head: createSkillFixture('', `${body}\n`), expect: FIXED_PATH_ABSENT }),
  );
  testScenarios({
    'a published skill that references a project directory': {
      head: createPublishedSkill('python .claude/skills/s/run.py\n'),
      expect: FIXED_PATH_REPORTED,
    },
    'a link to a file outside a published skill': {
      head: createPublishedSkill('See [tools](../../tools/index.md#a).\n'),
      expect: FIXED_PATH_REPORTED,
    },
    'an external link in a code block': {
      head: createPublishedSkill('```\n[tools](../../tools/index.md)\n```\n'),
      expect: FIXED_PATH_ABSENT,
    },
    'a link to a missing file reports only broken-link': {
      head: createPublishedSkill('See [a](../../a.md).\n'),
      expect: { verdict: 'pass', expectedRules: ['broken-link'] },
    },
    'a link to a file outside a project skill': {
      head: { ...createSkillFixture('', 'See [tools](../../../tools/index.md).\n'), 'tools/index.md': 'Tools.\n' },
      expect: FIXED_PATH_ABSENT,
    },
    'a link within a plugin': {
      head: {
        ...createPublishedSkill('See [tools](../../tools/index.md).\n'),
        '.claude-plugin/plugin.json': '{"name":"p"}',
      },
      expect: FIXED_PATH_ABSENT,
    },
  });
});

describe('upload-rejected', () => {
  const REPORTED = {
    verdict: 'pass',
    expectedRules: ['upload-rejected'],
    messagePattern: 'Users report .* not been measured',
  };
  const createSkillWithFileCount = (fileCount) => ({
    ...createPublishedSkill(),
    ...Object.fromEntries(Array.from({ length: fileCount - 1 }, (_, index) => [`skills/s/data/${index}.txt`, 'a\n'])),
  });
  testScenarios({
    '200 files': { head: createSkillWithFileCount(200), expect: { verdict: 'pass', expectedRules: [] } },
    '201 files': { head: createSkillWithFileCount(201), expect: REPORTED },
    'a second SKILL.md': {
      head: { ...createPublishedSkill(), 'skills/s/template/SKILL.md': formatSkillText() },
      expect: REPORTED,
    },
    'a plugin manifest': {
      head: { ...createPublishedSkill(), 'skills/s/.claude-plugin/plugin.json': '{"name":"s"}' },
      expect: REPORTED,
    },
  });
});
