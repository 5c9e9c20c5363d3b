import { createNamedSkillFixture, createSkillFixture } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'a name of 64 characters is valid': {
    head: createNamedSkillFixture('a'.repeat(64)),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a name that differs from its directory': {
    head: { [SKILL]: formatSkillText('', undefined, 'other') },
    expect: { verdict: 'pass', expectedRules: ['spec-name'] },
  },
  'no name': {
    head: { [SKILL]: '---\ndescription: D\n---\nB\n' },
    expect: { verdict: 'pass', expectedRules: ['spec-name'] },
  },
  'a name and directory that differ only in Unicode normalisation': {
    head: { '.claude/skills/cafe\u{301}/SKILL.md': formatSkillText('', undefined, 'café') },
    expect: { verdict: 'pass', expectedRules: ['host-rejects'] },
  },
  'a name with a reserved word': {
    head: createNamedSkillFixture('claude-helper'),
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  },
  'a command file may have any name': {
    head: { '.claude/commands/x.md': '---\nname: My Command\ndescription: D\n---\nx' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'the name of a built-in command': {
    head: createNamedSkillFixture('review'),
    expect: { verdict: 'pass', expectedRules: ['name-collision'], messagePattern: 'Rename its directory' },
  },
  'a skill and a command file of one name': {
    head: { ...createSkillFixture(), '.claude/commands/s.md': 'Do.\n' },
    expect: { verdict: 'pass', expectedRules: ['name-collision'] },
  },
  'a change that adds such a command file': {
    base: createSkillFixture(),
    head: { ...createSkillFixture(), '.claude/commands/s.md': 'Do\n' },
    expect: { verdict: 'pass', expectedRules: ['name-collision'] },
  },
  'one name in two packages': {
    head: { ...createSkillFixture(), 'pkg/.claude/skills/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a built-in name inside a namespace': {
    head: { '.claude/commands/a/review.md': 'Do.\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a name that is the directory of another skill': {
    head: { ...createNamedSkillFixture('a'), [SKILL]: formatSkillText('', undefined, 'a') },
    expect: { verdict: 'pass', expectedRules: ['name-collision', 'description-collision', 'spec-name'] },
  },
  'the other reserved word': {
    head: createNamedSkillFixture('anthropic-helper'),
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  },
});

testEachScenario(
  'the name %j is valid in the standard',
  ['отчёт', 'リリース', 'रिपोर्ट', 'รายงานนี้', 'تقرير'],
  (name) => ({
    head: createNamedSkillFixture(name),
    expect: { verdict: 'pass', expectedRules: ['host-rejects'] },
  }),
);

testEachScenario('the name %j is invalid', ['Notes', 'a'.repeat(65), 'a--b', 'a-', 'a_b', 'Отчёт'], (name) => ({
  head: createNamedSkillFixture(name),
  expect: { verdict: 'fail', expectedRules: ['invalid-name'] },
}));
