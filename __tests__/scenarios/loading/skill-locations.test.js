import { createEditScenario, createSkillFixture } from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const BASH_GRANT_TEXT = '---\ndescription: D\nallowed-tools: Bash\n---\nGo.\n';
const BLOCKS = { verdict: 'fail', expectedRules: ['unrestricted-grant'] };

testEachScenario(
  'the grant of a command is reported despite a sibling %j',
  [
    ['a/SKILL.md/keep.txt', 'x'],
    ['a/SKILL.md', { symlink: 'gone' }, 'broken-link'],
    ['a/SKILL.md', formatSkillText()],
    ['a/skill.md', formatSkillText()],
    ['SKILL.md', formatSkillText()],
    ['a/loop', { symlink: '.' }],
  ],
  ([path, file, ...otherRules]) => ({
    head: { [`.claude/commands/${path}`]: file, '.claude/commands/a/y.md': BASH_GRANT_TEXT },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', ...otherRules] },
  }),
);

testEachScenario(
  'the grant of a nested skill is reported despite %j in an ancestor directory',
  [
    ['SKILL.md', formatSkillText()],
    ['a/SKILL.md', formatSkillText(), 'upload-rejected'],
    ['a/SKILL.md', { symlink: 'gone' }, 'broken-link'],
    ['a/SKILL.md/keep.txt', 'x'],
  ],
  ([path, file, ...otherRules]) => ({
    head: { [`.agents/skills/${path}`]: file, '.agents/skills/a/b/SKILL.md': BASH_GRANT_TEXT },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'spec-name', ...otherRules] },
  }),
);

testEachScenario(
  'what lies behind %j cannot be reviewed',
  ['.claude', '.agents', '.codex/skills', '.claude/agents', '.claude/settings.json', 'p/.claude-plugin'],
  (path) => ({
    head: { [path]: { symlink: '/opt/shared' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  }),
);

testScenarios({
  'a skill that is linked into another skill': {
    head: {
      ...createSkillFixture(),
      '.claude/skills/s/more': { symlink: '../../../docs' },
      'docs/t/SKILL.md': BASH_GRANT_TEXT,
    },
    expect: { ...BLOCKS, expectedRules: ['unrestricted-grant', 'upload-rejected'] },
  },
  "a game's skills": {
    head: { 'skills/fire/skill.md': '# Fireball\n', 'skills/ice.md': '# Ice\n' },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'a published skill in the wrong case': {
    head: { 'skills/s/skill.md': formatSkillText() },
    expect: { verdict: 'fail', expectedRules: ['misnamed-file'] },
  },
  "the wrong case in Codex's directory": {
    head: { '.codex/skills/s/skill.md': formatSkillText() },
    expect: { verdict: 'fail', expectedRules: ['misnamed-file'], messagePattern: '^Codex does not load' },
  },
  'too deep for Gemini': {
    head: { '.gemini/skills/group/s/SKILL.md': formatSkillText() },
    expect: {
      verdict: 'pass',
      expectedRules: ['misplaced-skill'],
      messagePattern: 'Gemini CLI does not load.*`.gemini/skills/s/SKILL.md`',
    },
  },
  'not too deep for Codex': {
    head: { '.codex/skills/group/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  "a skill without a directory in another host's": {
    head: { 'web/.agents/skills/s.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'], messagePattern: '`web/.agents/skills/s/SKILL.md`' },
  },
  'notes and a licence among the skills': {
    head: { '.agents/skills/notes.md': 'Notes.\n', '.claude/skills/LICENSE': 'MIT\n' },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'a link that was committed as text': {
    head: { '.github/skills/s': '../../shared/s', 'shared/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'], messagePattern: 'not a symlink' },
  },
  'a skills directory symlink that was committed as text': {
    head: { '.claude/skills': '../shared', 'shared/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'] },
  },
  'a skill at the root gains a grant': {
    base: { 'SKILL.md': formatSkillText() },
    head: { 'SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { ...BLOCKS, name: 's' },
  },
  'reference files belong to a root skill': {
    ...createEditScenario('references/a.md', { 'SKILL.md': formatSkillText() }),
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1 },
  },
  'other files do not belong to a root skill': {
    ...createEditScenario('src/a.sh', { 'SKILL.md': formatSkillText() }),
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'other files do not count towards the limits of a root skill': {
    head: {
      'SKILL.md': formatSkillText(),
      vendor: { submodule: 'a'.repeat(40) },
      ...Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [`src/${index}.txt`, ''])),
    },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1 },
  },
});

testEachScenario(
  '%j links to a file that an install may create',
  ['.claude/settings.json', '.claude/agents/a.md', '.mcp.json', 'p/.claude-plugin/plugin.json'],
  (path) => ({
    head: { [path]: { symlink: 'node_modules/x/file' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  }),
);
