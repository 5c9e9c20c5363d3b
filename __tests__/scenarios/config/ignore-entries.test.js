import { createConfigFixture, createGrantFixture } from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

const TODAY = new Date().toISOString().slice(0, 10);

const createIgnoreConfig = (keys) =>
  createConfigFixture(`ignore:\n  - { rule: unrestricted-grant, reason: Reviewed, ${keys} }`);

testScenarios({
  'an entry on the base applies': {
    base: createIgnoreConfig('path: ".claude/skills/s/**"'),
    head: { ...createIgnoreConfig('path: ".claude/skills/s/**"'), ...createGrantFixture('Bash') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an ignore entry added by the change does not apply': {
    base: {},
    head: { ...createIgnoreConfig('path: ".claude/skills/s/**"'), ...createGrantFixture('Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'policy-changed'] },
  },
  'an entry that has expired': {
    head: { ...createIgnoreConfig('until: 2020-01-01'), ...createGrantFixture('Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'an entry on its last day': {
    head: { ...createIgnoreConfig(`until: ${TODAY}`), ...createGrantFixture('Bash') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an entry that expires later': {
    head: { ...createIgnoreConfig('until: 2099-01-01'), ...createGrantFixture('Bash') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an entry for another subject': {
    head: { ...createIgnoreConfig('subject: Bash'), ...createGrantFixture('Bash(node *)') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'an entry for this subject': {
    head: { ...createIgnoreConfig('subject: "Bash(node *)"'), ...createGrantFixture('Bash(node *)') },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an entry for another path': {
    head: { ...createIgnoreConfig('path: ".claude/skills/dev/**"'), ...createGrantFixture('Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'an entry for the path where a link loads': {
    head: {
      ...createIgnoreConfig('path: ".claude/skills/s/**"'),
      'tests/fixtures/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../tests/fixtures/s' },
    },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an entry for only the target of the link': {
    head: {
      ...createIgnoreConfig('path: "tests/fixtures/**"'),
      'tests/fixtures/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../tests/fixtures/s' },
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
  'an entry for only one of two links': {
    head: {
      ...createIgnoreConfig('path: ".claude/skills/s/**"'),
      'tests/fixtures/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../tests/fixtures/s' },
      '.claude/skills/t': { symlink: '../../tests/fixtures/s' },
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
});
