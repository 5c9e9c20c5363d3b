import { createSkillFixture } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'quoting a value keeps its text and the comments': {
    head: { [SKILL]: '---\n# owner: docs\nname: s\ndescription: Use when: asked about "notes"\n---\nBody\n' },
    fix: true,
    expect: { verdict: 'pass', expectedRules: [], preservedText: ['# owner: docs', 'Use when: asked about', 'notes'] },
  },
  'a blank first line is removed': {
    head: { [SKILL]: `\n${formatSkillText()}` },
    fix: true,
    expect: {
      verdict: 'pass',
      expectedRules: [],
      preservedText: ['---\nname: s\ndescription: Summarises a release.\n---\nWrite the notes.\n'],
    },
  },
  'a misspelled grant is not brought to life': {
    head: createSkillFixture('allowed_tools: Bash'),
    fix: true,
    expect: {
      verdict: 'fail',
      expectedRules: ['misspelled-field'],
      absentRules: ['unrestricted-grant'],
      preservedText: ['allowed_tools: Bash'],
    },
  },
});
