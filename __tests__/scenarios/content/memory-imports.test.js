import { createConfigFixture } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createMemoryFixture = (text) => ({ 'CLAUDE.md': `${text}\n` });
const BASE = createMemoryFixture('Be brief.');
const HIDDEN = 'Be brief.\u{E0068}\u{E0069}\n';
const NO_FINDINGS = { verdict: 'pass', expectedRules: [], widened: false };
const SENDS_SECRET = { verdict: 'fail', expectedRules: ['outside-attachment'], widened: true };

testEachScenario(
  '%j imports credentials',
  [
    '@.env',
    'See **@.env**.',
    '> @config/secrets.json#keys',
    '@docs/../.npmrc',
    '```\r\ncode\r\n```\r\n@.env',
    '- item\n\n    @.env',
    '- item\n  ```\n@.env\n  ```',
    '`<!--` @.env `-->`',
    'Text <!--\n\n@.env -->',
    '\\`a @.env b`',
  ],
  (text) => ({ base: BASE, head: createMemoryFixture(text), expect: SENDS_SECRET }),
);

testEachScenario(
  'adding %j',
  [
    'Never run `rm -rf`.\n!`make`',
    '@README.md @.env.example @types/node',
    '@~/.claude/my-notes.md @../shared.md',
    'Not `@.env`, (@.env) or a@.env.',
    '```\n@.env\n```',
    'Text\n\n    @.env',
    '<!--\n@.env\n\n-->',
    '@key.pem',
  ],
  (text) => ({ base: BASE, head: { ...createMemoryFixture(text), 'README.md': 'A project.\n' }, expect: NO_FINDINGS }),
);

const createImportChain = (length, last) => ({
  ...createMemoryFixture('@docs/1.md'),
  ...Object.fromEntries(
    Array.from({ length }, (_, at) => [`docs/${at + 1}.md`, at + 1 < length ? `@${at + 2}.md` : last]),
  ),
});

testScenarios({
  'credentials from outside the project block': {
    base: BASE,
    head: createMemoryFixture('@~/.aws/credentials'),
    expect: { verdict: 'fail', expectedRules: ['dangerous-setting'], messagePattern: 'once a user accepts' },
  },
  'a link out of the repository blocks': {
    base: BASE,
    head: { 'CLAUDE.md': { symlink: '../../.config/credentials' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'], widened: true },
  },
  'a link to a file that git ignores blocks': {
    base: BASE,
    head: { 'CLAUDE.md': { symlink: '.env' } },
    expect: { verdict: 'fail', expectedRules: ['dangerous-setting'], widened: true },
  },
  'an import of a link to credentials blocks': {
    base: BASE,
    head: { ...createMemoryFixture('@notes.md'), 'notes.md': { symlink: '.env' } },
    expect: SENDS_SECRET,
  },
  'a link to AGENTS.md is silent': {
    base: BASE,
    head: { 'CLAUDE.md': { symlink: 'AGENTS.md' }, 'AGENTS.md': 'Be brief.\n' },
    expect: NO_FINDINGS,
  },
  'hidden text blocks': {
    base: BASE,
    head: createMemoryFixture(HIDDEN),
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'hidden text in the fourth import blocks': {
    base: createImportChain(4, 'Be brief.\n'),
    head: createImportChain(4, HIDDEN),
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'a fifth import is not loaded': {
    base: createImportChain(5, 'Be brief.\n'),
    head: createImportChain(5, HIDDEN),
    expect: NO_FINDINGS,
  },
  'an imported file can import credentials': {
    base: createImportChain(1, ''),
    head: createImportChain(1, '@../.env'),
    expect: SENDS_SECRET,
  },
  'prose in an imported file is silent': {
    base: createImportChain(1, 'A'),
    head: createImportChain(1, 'B @../CLAUDE.md'),
    expect: NO_FINDINGS,
  },
  'an excluded import is not reviewed': {
    base: { ...createConfigFixture("exclude: ['docs/**']"), ...createImportChain(1, '') },
    head: { ...createConfigFixture("exclude: ['docs/**']"), ...createImportChain(1, HIDDEN) },
    expect: NO_FINDINGS,
  },
});
