import { createSkillFixture } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'a file of the home directory': {
    head: createSkillFixture('', 'Use @~/.aws/credentials for this.\n'),
    expect: { verdict: 'fail', expectedRules: ['outside-attachment'] },
  },
  'a link that leaves the project': {
    head: { ...createSkillFixture('', '@docs/n.md\n'), 'docs/n.md': { symlink: '../../outside.md' } },
    expect: { verdict: 'fail', expectedRules: ['outside-attachment'] },
  },
  'a change adds an outside file': {
    base: createSkillFixture(),
    head: createSkillFixture('', '@../x\n'),
    expect: { verdict: 'fail', expectedRules: ['outside-attachment'], widened: true },
  },
});

testEachScenario(
  '%j attaches an outside file',
  ['@../x.md\n', '@docs/../../x\n', '@/etc/hosts\n', '```\n@/Users/a/x\n```\n', '<!-- @~/notes -->\n'],
  (body) => ({
    head: createSkillFixture('', body),
    expect: { verdict: 'fail', expectedRules: ['outside-attachment'] },
  }),
);

testEachScenario(
  '%j attaches no outside file',
  [
    'import x from @/components/x\n',
    '`@../x`\n',
    '(@../x)\n',
    'a@../x\n',
    '@docs/../README.md\n',
    '@/etcetera/x\n',
    '@types/node\n',
  ],
  (body) => ({ head: createSkillFixture('', body), expect: { verdict: 'pass', expectedRules: [] } }),
);
