import {
  createConfigFixture,
  createDescriptionFixture,
  createSettingsFixture,
  createSkillFixture,
} from '../../support/builders.js';
import { testScenarios } from '../../support/scenario.js';

const LONG_DESCRIPTION_SKILLS = Object.fromEntries(
  Array.from({ length: 26 }, (_, at) => [
    `.claude/skills/s${at}/SKILL.md`,
    `---\nname: s${at}\ndescription: ${'Does a job. '.repeat(80)}\n---\nBody\n`,
  ]),
);

testScenarios({
  'a body of 500 lines': {
    head: createSkillFixture('', 'Step.\n'.repeat(500)),
    expect: { verdict: 'pass', expectedRules: [], bodyLines: 500 },
  },
  'a body of 501 lines': {
    head: createSkillFixture('', 'Step.\n'.repeat(501)),
    expect: { verdict: 'pass', expectedRules: ['body-too-long'], bodyLines: 501 },
  },
  'a body over max-body-lines': {
    head: { ...createConfigFixture('max-body-lines: 10'), ...createSkillFixture('', 'Step.\n'.repeat(11)) },
    expect: { verdict: 'pass', expectedRules: ['body-too-long'] },
  },
  'a body over max-body': {
    head: {
      ...createConfigFixture('tokens: { max-body: 100 }'),
      ...createSkillFixture('', 'Check each migration against the staging database before you continue.\n'.repeat(30)),
    },
    expect: { verdict: 'fail', expectedRules: ['token-budget'] },
  },
  'a body that compaction cuts': {
    head: createSkillFixture(
      '',
      'Check each migration against the staging database before you continue.\n'.repeat(450),
    ),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['compaction-cut'] },
  },
  'a listing entry that the host truncates': {
    head: createSkillFixture(`when_to_use: ${'Whenever notes are due. '.repeat(70)}`),
    expect: { verdict: 'pass', expectedRules: ['description-truncated', 'non-standard-field'] },
  },
  'the settings truncate it sooner': {
    head: { ...createDescriptionFixture('a'.repeat(300)), ...createSettingsFixture({ skillListingMaxDescChars: 200 }) },
    expect: { verdict: 'pass', expectedRules: ['description-truncated'] },
  },
  'a listing over its budget': {
    head: LONG_DESCRIPTION_SKILLS,
    expect: { verdict: 'pass', expectedRules: ['listing-over-budget', 'description-collision'] },
  },
  'the settings raise the budget': {
    head: { ...LONG_DESCRIPTION_SKILLS, ...createSettingsFixture({ skillListingBudgetFraction: 0.02 }) },
    expect: { verdict: 'pass', expectedRules: ['description-collision'] },
  },
  'a skill that waits for its paths is not listed': {
    head: createSkillFixture('paths: "src/**"'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], listing: null },
  },
  'a skill that the settings disable is not listed': {
    head: { ...createSkillFixture(), ...createSettingsFixture({ skillOverrides: { s: 'off' } }) },
    expect: { verdict: 'pass', expectedRules: [], listing: null },
  },
  'the settings list only the name': {
    head: { ...createSkillFixture(), ...createSettingsFixture({ skillOverrides: { s: 'name-only' } }) },
    expect: { verdict: 'pass', expectedRules: [], listing: '- s' },
  },
});
