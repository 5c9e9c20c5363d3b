import { createConfigFixture, createGrantFixture } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const DENY_CONFIG = createConfigFixture('permissions:\n  deny: ["Bash(git push *)", WebFetch, "Read(~/.ssh/**)"]');

testScenarios({
  'a grant wider than the denial': {
    head: {
      ...createConfigFixture('permissions:\n  deny: ["Bash(gh pr merge *)"]'),
      ...createGrantFixture('Bash(gh pr:*)'),
    },
    expect: { verdict: 'fail', expectedRules: ['denied-grant', 'risky-grant'] },
  },
  'Write reaches a denied path': {
    head: { ...createConfigFixture('permissions: { deny: ["Edit(.github/**)"] }'), ...createGrantFixture('Write') },
    expect: { verdict: 'fail', expectedRules: ['denied-grant', 'risky-grant'] },
  },
  'a tool of a denied server': {
    head: {
      ...createConfigFixture('permissions: { deny: [mcp__github] }'),
      ...createGrantFixture('mcp__github__merge'),
    },
    expect: { verdict: 'fail', expectedRules: ['denied-grant'] },
  },
  'a denied command behind a wrapper': {
    head: {
      ...createConfigFixture('permissions: { deny: ["Bash(git push *)"] }'),
      ...createGrantFixture('Bash(timeout 5 git push *)'),
    },
    expect: { verdict: 'fail', expectedRules: ['denied-grant', 'risky-grant'] },
  },
});

testEachScenario(
  '%j overlaps the deny list',
  [
    ['Bash(git push origin main)', 'risky-grant'],
    ['WebFetch(domain:a.com)'],
    ['Bash(git p*)', 'risky-grant'],
    ['Read'],
    ['Monitor', 'unrestricted-grant'],
  ],
  ([grants, ...otherRules]) => ({
    head: { ...DENY_CONFIG, ...createGrantFixture(grants) },
    expect: { verdict: 'fail', expectedRules: ['denied-grant', ...otherRules] },
  }),
);

testEachScenario('%j is not denied', ['Bash(git pull *)', 'Bash(git pushx)', 'Read(src/**)'], (grants) => ({
  head: { ...DENY_CONFIG, ...createGrantFixture(grants) },
  expect: { verdict: 'pass', expectedRules: [] },
}));
