import { createGrantFixture, createSkillFixture, formatInjectedCommand } from '../../support/builders.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'a link to a missing file': {
    head: createSkillFixture('', 'See [the guide](guide.md).\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a missing image': {
    head: createSkillFixture('', '![a](img.png)\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a target in angle brackets': {
    head: createSkillFixture('', '[a](<my file.md>)\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a reference link': {
    head: createSkillFixture('', '[a][x]\n\n[x]: guide.md\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a reference link into a directory': {
    head: createSkillFixture('', '[a][x]\n\n[x]: refs/guide.md\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a target in the wrong case': {
    head: { ...createSkillFixture('', '[a](Guide.md)\n'), '.claude/skills/s/guide.md': 'a' },
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'links in code': {
    head: createSkillFixture('', '`[a](no.md)`\n\n```\n[b](no.md)\n```\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'placeholders, anchors and addresses': {
    head: createSkillFixture(
      '',
      '[a](URL) [b]({path}) [c](<file>) [d](path/to/file.md) [e](#x) [f](mailto:a@example.com)\n',
    ),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'targets from the root of the project': {
    head: { ...createSkillFixture('', '[a](docs/a.md) [b](/docs/a.md#x)\n'), 'docs/a.md': 'a' },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'encoded names, titles and directories': {
    head: {
      ...createSkillFixture('', '[a](my%20file.md) [b](参考.md "t") [c](refs/)\n'),
      '.claude/skills/s/my file.md': 'a',
      '.claude/skills/s/参考.md': 'a',
      '.claude/skills/s/refs/a.md': 'a',
    },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a missing script that is injected': {
    head: createGrantFixture(
      'Bash(${CLAUDE_SKILL_DIR}/scripts/go.sh)',
      formatInjectedCommand('${CLAUDE_SKILL_DIR}/scripts/go.sh'),
    ),
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'a missing script in inline code does not block': {
    head: createSkillFixture('', 'Run `${CLAUDE_SKILL_DIR}/scripts/no.sh`\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a missing script in a code block does not block': {
    head: createSkillFixture('', '```bash\npython3 ${CLAUDE_SKILL_DIR}/scripts/no.py\n```\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a change deletes the target': {
    base: { ...createSkillFixture('', '[a](a.md)\n'), '.claude/skills/s/a.md': 'a' },
    head: createSkillFixture('', '[a](a.md)\n'),
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a second link to a target that was already missing': {
    base: createSkillFixture('', '[a](no.md)\n'),
    head: createSkillFixture('', '[a](no.md)\n\n[b](no.md)\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
});
