import { createGrantFixture, createSkillFixture, formatHookYaml } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

const BASH = formatSkillText('allowed-tools: Bash');
const NEW = { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true };
const OLD = { verdict: 'pass', expectedRules: [], widened: false };

testScenarios({
  'a fixture moves to the root': { base: { [`tests/bad/${SKILL}`]: BASH }, head: { [SKILL]: BASH }, expect: NEW },
  'a fixture is linked into the root': {
    base: { [`tests/bad/${SKILL}`]: BASH },
    head: { [`tests/bad/${SKILL}`]: BASH, '.claude/skills/s': { symlink: '../../tests/bad/.claude/skills/s' } },
    expect: NEW,
  },
  'a fixture moves into a package that exists': {
    base: { [`tests/${SKILL}`]: BASH, 'web/a.js': '' },
    head: { [`web/${SKILL}`]: BASH, 'web/a.js': '' },
    expect: NEW,
  },
  'a package is renamed': { base: { [`web/${SKILL}`]: BASH }, head: { [`site/${SKILL}`]: BASH }, expect: OLD },
  'a skill moves from the root into a package': {
    base: { [SKILL]: BASH },
    head: { [`web/${SKILL}`]: BASH },
    expect: OLD,
  },
  'a command file becomes a skill': {
    base: { '.claude/commands/s.md': '---\nallowed-tools: Bash(git *)\n---\nCommit.\n' },
    head: createGrantFixture('Bash(git *)', 'Commit the work, and say what it contains.\n'),
    expect: OLD,
  },
  'a hook gets a status message and a timeout': {
    base: createSkillFixture(formatHookYaml('./a.sh', 'PreToolUse', 'Edit|Write')),
    head: createSkillFixture(
      `${formatHookYaml('./a.sh', 'PreToolUse', 'Write|Edit')}\n          statusMessage: Checking\n          timeout: 5`,
    ),
    expect: OLD,
  },
  'a hook gets another matcher': {
    base: createSkillFixture(formatHookYaml('./a.sh', 'PreToolUse', 'Edit')),
    head: createSkillFixture(formatHookYaml('./a.sh', 'PreToolUse', 'Bash')),
    expect: { verdict: 'fail', expectedRules: ['hook-command'] },
  },
});

testScenarios({
  'a skill moves too deep': {
    base: createSkillFixture(),
    head: { '.claude/skills/group/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'fail', expectedRules: ['misplaced-skill'] },
  },
  'a new skill that is too deep only warns': {
    base: {},
    head: { '.claude/skills/group/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'] },
  },
  'the link to the skills is deleted': {
    base: { '.agents/skills/s/SKILL.md': formatSkillText(), '.claude/skills': { symlink: '../.agents/skills' } },
    head: { '.agents/skills/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'fail', expectedRules: ['no-longer-loads'] },
  },
  'a skill moves into a plugin': {
    base: createSkillFixture(),
    head: { 'p/skills/s/SKILL.md': formatSkillText(), 'p/.claude-plugin/plugin.json': '{ "name": "p" }' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a skill is deleted': { base: createSkillFixture(), head: {}, expect: { verdict: 'pass', expectedRules: [] } },
});
