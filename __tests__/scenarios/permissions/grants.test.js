import { createGrantFixture, createNamedSkillFixture, createSkillFixture, toCrlf } from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

testScenarios({
  'Bash alone': {
    head: createGrantFixture('Read Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], line: 4 },
  },
  'Bash in a file with a BOM and CRLF': {
    head: { [SKILL]: `\u{FEFF}${toCrlf(formatSkillText('allowed-tools: Bash'))}` },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'upload-rejected'], line: 4 },
  },
  'Bash with fail-on set to never': {
    head: createGrantFixture('Bash'),
    options: { overrides: { failOn: 'never' } },
    expect: { verdict: 'pass', expectedRules: ['unrestricted-grant'] },
  },
  'a space before the parenthesis grants all of Bash': {
    head: createGrantFixture('Bash (git status *)'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'ineffective-grant'] },
  },
  'prose after the tool name grants all of Bash': {
    head: createSkillFixture('allowed-tools:\n  - Bash for running tests'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'ineffective-grant'] },
  },
  'a grant that can push': {
    head: createGrantFixture('Bash(git push *)'),
    expect: { verdict: 'pass', expectedRules: ['risky-grant'] },
  },
  'a grant of another skill': {
    head: { ...createGrantFixture('Skill(o)'), ...createNamedSkillFixture('o', 'allowed-tools: Bash(git push *)') },
    expect: { verdict: 'pass', expectedRules: ['risky-grant', 'description-collision'] },
  },
  'harmless tools': { head: createGrantFixture('Glob Grep TodoWrite'), expect: { verdict: 'pass', expectedRules: [] } },
  'grants on the lines of a block scalar': {
    head: createSkillFixture('allowed-tools: |\n  Bash(git log *)\n  Bash(npm test)'),
    expect: { verdict: 'pass', expectedRules: ['ineffective-grant'] },
  },
  'reading anywhere and fetching': {
    head: createGrantFixture('Read WebFetch'),
    expect: { verdict: 'pass', expectedRules: ['exfiltration-path', 'risky-grant'] },
  },
  'reading anywhere and curl': {
    head: createGrantFixture('Read Bash(curl *)'),
    expect: { verdict: 'pass', expectedRules: ['exfiltration-path', 'risky-grant'] },
  },
  'reading anywhere and fetching from one domain': {
    head: createGrantFixture('Read WebFetch(domain:example.com)'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'reading the project and fetching': {
    head: createGrantFixture('Read(*) WebFetch'),
    expect: { verdict: 'pass', expectedRules: ['risky-grant'] },
  },
  'writing and running one script': {
    head: createGrantFixture('Edit(scripts/**) Bash(./scripts/x.sh *)'),
    expect: { verdict: 'fail', expectedRules: ['write-and-run'] },
  },
  'edit and run grants for an existing script': {
    head: { ...createGrantFixture('Edit(scripts/**) Bash(./scripts/a.sh)'), 'scripts/a.sh': 'echo' },
    expect: { verdict: 'fail', expectedRules: ['write-and-run', 'ineffective-grant'] },
  },
  'writing the Makefile and running make': {
    head: createGrantFixture('Edit(Makefile) Bash(make test)'),
    expect: { verdict: 'fail', expectedRules: ['write-and-run'] },
  },
  'writing docs and running tests': {
    head: createGrantFixture('Edit(docs/**) Bash(npm test)'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'attaching an outside file and fetching': {
    head: createGrantFixture('WebFetch', '@~/notes.md\n'),
    expect: { verdict: 'fail', expectedRules: ['exfiltration-path', 'outside-attachment', 'risky-grant'] },
  },
  'writing and running beside a grant that runs anything': {
    head: createGrantFixture('Edit(scripts/**) Bash(./scripts/x.sh *) Bash(node *)'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
});

testEachScenario(
  '%j does not do what it seems to',
  ['Write(docs/**)', 'Bash(a *, b *)', 'Frobnicate', 'Edit(${CLAUDE_SKILL_DIR}/out/**)', 'Bash(ls|cat *)', '"* Bash"'],
  (grants) => ({ head: createGrantFixture(grants), expect: { verdict: 'pass', expectedRules: ['ineffective-grant'] } }),
);
