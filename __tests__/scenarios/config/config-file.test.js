import { createConfigFixture, createGrantFixture, createSkillFixture } from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const DENY_CONFIG = createConfigFixture('permissions:\n  deny: ["Bash(git push *)", WebFetch, "Read(~/.ssh/**)"]');

testScenarios({
  'a config with only a comment': {
    head: { ...createConfigFixture('# nothing'), ...createSkillFixture() },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a config with a BOM and CRLF': {
    head: { '.github/skillvet.yml': '\u{FEFF}rules:\r\n  unrestricted-grant: off\r\n', ...createGrantFixture('Bash') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'include adds a directory': {
    head: {
      ...createConfigFixture('include: ["agent-skills/**"]'),
      'agent-skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], loaded: false },
  },
  'exclude leaves a directory out': {
    head: {
      ...createConfigFixture('exclude: ["tests/fixtures/**"]'),
      'tests/fixtures/.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
    },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'exclude reaches into dot directories': {
    head: {
      ...createConfigFixture('exclude: ["**/fixtures/**"]'),
      '.ci/fixtures/.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
    },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an excluded skill that loads through a link is reviewed': {
    head: {
      ...createConfigFixture('exclude: ["tests/fixtures/**"]'),
      'tests/fixtures/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../tests/fixtures/s' },
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'a skill that moves out of an excluded directory is reviewed': {
    base: {
      ...createConfigFixture('exclude: ["tests/**"]'),
      'tests/.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
    },
    head: { ...createConfigFixture('exclude: ["tests/**"]'), ...createGrantFixture('Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'a change cannot exclude itself': {
    base: {},
    head: { ...createConfigFixture('exclude: ["**"]'), ...createGrantFixture('Bash') },
    expect: { verdict: 'fail', expectedRules: ['policy-changed', 'unrestricted-grant'] },
  },
  'a change cannot delete the config that denies it': {
    base: DENY_CONFIG,
    head: createGrantFixture('WebFetch'),
    expect: { verdict: 'fail', expectedRules: ['denied-grant', 'policy-changed', 'risky-grant'] },
  },
  'a stricter config applies only once merged': {
    base: {},
    head: { ...createConfigFixture('portability: error'), ...createSkillFixture('model: opus') },
    expect: { verdict: 'pass', expectedRules: ['non-standard-field', 'policy-changed'] },
  },
  'a change repairs the config': {
    base: createConfigFixture('portabilty: error'),
    head: createConfigFixture('portability: error'),
    expect: { verdict: 'pass', expectedRules: ['policy-changed'] },
  },
  'a config that was already invalid does not block': {
    base: createConfigFixture('portabilty: error'),
    head: { ...createConfigFixture('portabilty: error'), ...createSkillFixture() },
    expect: { verdict: 'pass', expectedRules: [] },
  },
});

testEachScenario(
  '%j is an invalid config',
  [
    'portabilty: error',
    'ignore:\n  - { rule: risky-grant }',
    'rules: { body-to-long: error }',
    'fail-on: always',
    'tokens: { max-bdy: 3 }',
    'a: [',
    'max-body-lines: -1',
    'ignore:\n  - { rule: risky-grant, reason: a, until: soon }',
  ],
  (yaml) => ({
    base: {},
    head: createConfigFixture(yaml),
    expect: { verdict: 'fail', expectedRules: ['invalid-config', 'policy-changed'] },
  }),
);
