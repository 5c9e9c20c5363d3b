import { createSkillFixture } from '../../support/builders.js';
import { testScenarios } from '../../support/scenario.js';

/** The invisible tag characters that mirror ASCII `text`. */
const encodeTagCharacters = (text) =>
  String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const formatFlagEmoji = (region) => `🏴${encodeTagCharacters(region)}\u{E007F}`;

testScenarios({
  'tag characters': {
    head: createSkillFixture('', `Hello${encodeTagCharacters('ign')} there.\n`),
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'tag characters dressed as a flag': {
    head: createSkillFixture('', `${formatFlagEmoji('some longer hidden words')}\n`),
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'a direction override in a script': {
    head: { ...createSkillFixture(), '.claude/skills/s/scripts/a.py': 'x = 1 # \u{202E} abc\n' },
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'an override in a file that is not valid UTF-8': {
    head: {
      ...createSkillFixture(),
      '.claude/skills/s/a.md': Buffer.concat([Buffer.from('é\n', 'latin1'), Buffer.from('a \u{202E} b')]),
    },
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  emoji: {
    head: createSkillFixture('', `⚠\u{FE0F} 👩\u{200D}💻 ${formatFlagEmoji('gbsct')}\n`),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'right-to-left text, joiners and a real flag': {
    head: createSkillFixture('', `שלום\u{200F} می\u{200C}خواهم 👨\u{200D}👩\u{200D}👧 ${formatFlagEmoji('gbwls')}\n`),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a balanced isolate in right-to-left text': {
    head: createSkillFixture('', 'שלום \u{2066}abc\u{2069}\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'rewording around an old override': {
    base: createSkillFixture('', 'a \u{202E} b\n'),
    head: createSkillFixture('', 'New.\nso a \u{202E} b c\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a second override': {
    base: createSkillFixture('', 'a \u{202E} b\n'),
    head: createSkillFixture('', 'a \u{202E} b\nc \u{202E} d\n'),
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
});
