import { createDescriptionFixture, createSkillFixture, toCrlf } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'a blank line above the frontmatter': {
    head: { [SKILL]: `\n${formatSkillText()}` },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'a title above the frontmatter': {
    head: { [SKILL]: `# Title\n${formatSkillText()}` },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'a title above fields of which most are unknown': {
    head: { [SKILL]: '# Title\n---\nname: s\nauthor: a\ntags: b\n---\n' },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  "a sample of another tool's frontmatter": {
    head: { '.claude/commands/c.md': 'Start each rule like this.\n\n---\nroot: true\nglobs: a\ndescription: b\n---\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a sample that a colon introduces': {
    head: { '.claude/commands/c.md': 'Start each skill with:\n\n---\nname: a\ndescription: b\n---\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a comment above the frontmatter': {
    head: { [SKILL]: `<!-- SPDX: MIT -->\n${formatSkillText()}` },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'a space before the frontmatter': {
    head: { [SKILL]: ` ${formatSkillText()}` },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'no closing line': {
    head: { [SKILL]: '---\nname: s\ndescription: Summarises a release.\n\nBody\n' },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'dots as the closing line': {
    head: { [SKILL]: '---\nname: s\ndescription: D\n...\nBody\n' },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'UTF-16': {
    head: { [SKILL]: Buffer.from(`\uFEFF${formatSkillText()}`, 'utf16le') },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'CR alone as the line end': {
    head: { [SKILL]: formatSkillText().replaceAll('\n', '\r') },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'horizontal rules are not frontmatter': {
    head: { [SKILL]: '# Notes\n\nOne.\n\n---\n\nTwo.\n\n---\n\nThree.\n' },
    expect: { verdict: 'fail', expectedRules: ['missing-description'] },
  },
  'horizontal rules in a command file are not frontmatter': {
    head: { '.claude/commands/x.md': '# T\n\n---\n\nNote: be brief\n\n---\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an example in a code block is not frontmatter': {
    head: { '.claude/commands/x.md': 'Write a skill like:\n\n```yaml\n---\nname: a\ndescription: b\n---\n```\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a plain command file': {
    head: { '.claude/commands/ship.md': '---\nargument-hint: "[tag]"\ndescription: Ships.\n---\nShip $ARGUMENTS.\n' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an empty file': { head: { [SKILL]: '' }, expect: { verdict: 'fail', expectedRules: ['missing-description'] } },
  'a colon that the host repairs': {
    head: createDescriptionFixture('Use when: asked'),
    expect: { verdict: 'fail', expectedRules: ['invalid-yaml'] },
  },
  'an unquoted colon in a CRLF file': {
    head: { [SKILL]: toCrlf('---\nname: s\ndescription: Use when: asked\n---\nBody\n') },
    expect: { verdict: 'fail', expectedRules: ['invalid-yaml'], line: 3 },
  },
  'invalid YAML does not hide a grant': {
    head: createDescriptionFixture('Use when: asked\nallowed-tools: Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'invalid-yaml'] },
  },
  'a full-width colon': {
    head: createDescriptionFixture('使用场景：发布说明'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'YAML that the host cannot repair': {
    head: createDescriptionFixture('"Go" does things'),
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'an argument hint as documented': {
    head: createSkillFixture('argument-hint: [file] [format]'),
    expect: { verdict: 'pass', expectedRules: ['fragile-yaml', 'non-standard-field'] },
  },
  'an argument hint that needs the repair': {
    head: createSkillFixture('argument-hint: [a] <b>'),
    expect: { verdict: 'pass', expectedRules: ['fragile-yaml', 'non-standard-field'] },
  },
  'the repair fails with CRLF': {
    head: { [SKILL]: toCrlf(formatSkillText('argument-hint: [a] <b>')) },
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'the repair breaks a block scalar': {
    head: createDescriptionFixture('>\n  Text\nargument-hint: [a] [b]'),
    expect: { verdict: 'fail', expectedRules: ['frontmatter-ignored'] },
  },
  'three dashes in a value': {
    head: createDescriptionFixture('Before --- after\ndisable-model-invocation: true'),
    expect: { verdict: 'fail', expectedRules: ['frontmatter-cut'] },
  },
  'three dashes in a comment': {
    head: createSkillFixture('# --- tools ---\nallowed-tools: Grep'),
    expect: { verdict: 'fail', expectedRules: ['frontmatter-cut'] },
  },
  'other dashes': {
    head: createDescriptionFixture('Before — after -- later'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'rewording YAML that was already invalid': {
    base: createDescriptionFixture('Use when: a'),
    head: createDescriptionFixture('Use when: a or b'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
});
