import { createSkillFixture } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'a project without skills': { head: { 'README.md': 'A project.\n' }, expect: { verdict: 'pass', expectedRules: [] } },
  'a package of a monorepo': {
    head: { 'apps/web/.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'a skill of a plugin': {
    head: {
      'plugins/p/skills/s/SKILL.md': formatSkillText(),
      'plugins/p/.claude-plugin/plugin.json': JSON.stringify({ name: 'p' }),
    },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1, loaded: false },
  },
  'a SKILL.md in the docs': {
    head: { 'docs/x/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'a command file in a namespace': {
    head: { '.claude/commands/a/ship.md': '---\nallowed-tools: Bash\n---\nShip.\n' },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'skill.md in lower case': {
    head: { '.claude/skills/s/skill.md': formatSkillText() },
    expect: { verdict: 'fail', expectedRules: ['misnamed-file'] },
  },
  'a misnamed file is still reviewed': {
    head: { '.claude/skills/s/Skill.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['misnamed-file', 'unrestricted-grant'], loaded: false },
  },
  'a skill in a misnamed directory is reviewed': {
    head: { '.Claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'misnamed-file'], loaded: false },
  },
  'a skill one directory too deep': {
    head: { '.claude/skills/group/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'] },
  },
  'a skill without a directory': {
    head: { '.claude/skills/x.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'] },
  },
  'a skill in a reserved directory': {
    head: { '.claude/skills/Synced/SKILL.md': formatSkillText('', undefined, 'synced') },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill', 'spec-name'] },
  },
  'a README among the skills': {
    head: { '.claude/skills/README.md': '# Skills\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an example inside a skill': {
    head: { ...createSkillFixture(), '.claude/skills/s/examples/a/SKILL.md': formatSkillText('', undefined, 'a') },
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  },
  'a file one byte over the limit': {
    head: { [SKILL]: formatSkillText().padEnd(1_000_001, 'x') },
    expect: { verdict: 'fail', expectedRules: ['file-too-large'] },
  },
  'a file at the limit': {
    head: { [SKILL]: formatSkillText().padEnd(1_000_000, 'x') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a skill in Git LFS': {
    head: { [SKILL]: `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12\n` },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
  'an image in Git LFS': {
    head: {
      ...createSkillFixture(),
      '.claude/skills/s/logo.png': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12\n`,
    },
    expect: { verdict: 'pass', expectedRules: [] },
  },
});

testEachScenario(
  '%j is reviewed, though not loaded',
  ['.agents/skills/s/SKILL.md', '.github/skills/s/SKILL.md', 'skills/s/SKILL.md'],
  (path) => ({
    head: { [path]: formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], loaded: false },
  }),
);
