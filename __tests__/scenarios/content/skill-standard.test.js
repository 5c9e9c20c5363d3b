import { createDescriptionFixture, createGrantFixture, createSkillFixture, toCrlf } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'a plain skill is portable': {
    head: createSkillFixture(),
    expect: { verdict: 'pass', expectedRules: [], portable: true },
  },
  'a skill with all six standard fields is portable': {
    head: createSkillFixture(
      'license: MIT\ncompatibility: Needs git\nmetadata:\n  version: "1.0"\nallowed-tools: Bash(git log *)',
    ),
    expect: { verdict: 'pass', expectedRules: [], portable: true },
  },
  'CRLF line ends change nothing': {
    head: { [SKILL]: toCrlf(formatSkillText()) },
    expect: { verdict: 'pass', expectedRules: [], portable: true },
  },
  'a BOM loads, but is not portable': {
    head: { [SKILL]: `\u{FEFF}${formatSkillText()}` },
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'], portable: false },
  },
  'a folded description': {
    head: createDescriptionFixture('>\n  Writes notes.\n  Use often.'),
    expect: { verdict: 'pass', expectedRules: [], portable: true },
  },
  'a Claude Code field is reported': {
    head: createSkillFixture('context: fork'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], portable: false, line: 4 },
  },
  'a Claude Code field fails where portability is required': {
    head: createSkillFixture('argument-hint: "[tag]"'),
    options: { overrides: { portability: 'error' } },
    expect: { verdict: 'fail', expectedRules: ['non-standard-field'] },
  },
  'syntax that only Claude Code expands': {
    head: createSkillFixture('', 'Summarise $ARGUMENTS.\n'),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['claude-only-syntax'] },
  },
  'a description of 1,024 characters, whatever its bytes': {
    head: createDescriptionFixture('é'.repeat(1024)),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a description of 1,025 characters': {
    head: createDescriptionFixture('x'.repeat(1025)),
    expect: { verdict: 'pass', expectedRules: ['spec-description'] },
  },
  'angle brackets in a description': {
    head: createDescriptionFixture('Styles a <Button> element.'),
    expect: { verdict: 'pass', expectedRules: ['upload-rejected'] },
  },
  'nested metadata': {
    head: createSkillFixture('metadata:\n  a:\n    b: c'),
    expect: { verdict: 'pass', expectedRules: ['spec-value'] },
  },
  'a number in metadata': {
    head: createSkillFixture('metadata:\n  version: 1.0'),
    expect: { verdict: 'pass', expectedRules: ['spec-value'] },
  },
  'grants as a list': {
    head: createSkillFixture('allowed-tools:\n  - Grep'),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['grant-format'] },
  },
  'grants with commas between them': {
    head: createGrantFixture('Grep, Glob'),
    expect: { verdict: 'pass', expectedRules: [], expectedNotices: ['grant-format'] },
  },
  'a comma inside a grant': {
    head: createGrantFixture('Bash(echo a,b) Grep'),
    expect: { verdict: 'pass', expectedRules: [], absentRules: ['grant-format'] },
  },
  'an empty compatibility': {
    head: createSkillFixture('compatibility: ""'),
    expect: { verdict: 'pass', expectedRules: ['spec-value'] },
  },
});
