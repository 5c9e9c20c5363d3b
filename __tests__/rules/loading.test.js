import { describe, expect, test } from '@jest/globals';
import { computeCheckReport, listNewRuleIds } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

const formatSkillWithDescription = (description, extraFields = '') =>
  `---\nname: s\ndescription: ${description}\n${extraFields}---\nBody\n`;
const PORTABILITY_OFF = { overrides: { portability: 'off' } };
const collectReportedRuleIds = async (text, files = {}) =>
  listNewRuleIds(await computeCheckReport({ [SKILL]: text, ...files }, PORTABILITY_OFF));

describe('frontmatter that the host ignores', () => {
  test.each([
    ['a blank line', `\n${formatSkillText()}`, 'a blank line above'],
    ['a space', ` ${formatSkillText()}`, 'a space or an invisible character'],
    ['a title', `# Notes\n${formatSkillText()}`, 'text above'],
    ['a fence around the file', `\`\`\`markdown\n${formatSkillText()}\`\`\`\n`, 'text above'],
    ['four dashes', `-${formatSkillText()}`, 'it opens with `----`'],
    ['no opening delimiter', formatSkillText().slice(4), 'there is no `---` above them'],
    ['no closing delimiter', '---\nname: s\ndescription: D\n\nBody\n', 'the closing `---` is missing'],
    [
      'no closing delimiter before a table',
      '---\nname: s\ndescription: D\n\n# Title\n\n| a |\n|---|\n',
      'the closing `---` is missing',
    ],
    ['UTF-16', Buffer.from(`\uFEFF${formatSkillText()}`, 'utf16le'), 'UTF-16'],
    ['lone CRs', formatSkillText().replaceAll('\n', '\r'), 'lone carriage return'],
    ['no space after a colon', '---\nname: s\ndescription:D\n---\n', 'no space after its colon'],
    ['a non-breaking space', '---\nname: s\ndescription:\u00A0D\n---\n', 'non-breaking'],
    ['a full-width colon', '---\nname: s\ndescription：D\n---\n', 'full-width colon'],
    [
      'a YAML repair that fails only with CRLF',
      formatSkillWithDescription('[WIP] text').replaceAll('\n', '\r\n'),
      'CRLF line endings',
    ],
  ])('%s is reported as the only cause', async (_, text, cause) => {
    const { findings } = await computeCheckReport({ [SKILL]: text });
    expect(findings).toMatchObject([{ rule: 'frontmatter-ignored', message: expect.stringContaining(cause) }]);
  });

  test('an example of frontmatter in a command file is not its frontmatter', async () => {
    const files = { '.claude/commands/new.md': `Write a skill.\n\n\`\`\`yaml\n${formatSkillText()}\`\`\`\n` };
    expect(listNewRuleIds(await computeCheckReport(files))).toEqual([]);
  });
});

test.each([
  ['a delimiter inside quotes', formatSkillWithDescription('"Before --- after"'), ['frontmatter-cut']],
  ['a delimiter in a block scalar', formatSkillWithDescription('|\n  One\n  ---\n  Two'), ['frontmatter-cut']],
  ['an indented closing delimiter', '---\nname: s\ndescription: D\n  ---\nBody\n\n---\n', []],
  ['a non-ASCII name', '---\nname: 联调-测试\ndescription: D\n---\n', []],
  ['a manual skill without a description', '---\nname: s\ndisable-model-invocation: true\n---\nBody\n', []],
  ['a typo in a long field', formatSkillText('disable-model-invocaton: true'), ['misspelled-field']],
  ['`tools`', formatSkillText('tools: Read'), ['misspelled-field']],
  ['`tools` together with `allowed-tools`', formatSkillText('tools: Read\nallowed-tools: Grep'), []],
  ['similar keys that are not typos', formatSkillText('agents: a\nmodels: b\ndescription_zh: c\nargument: d'), []],
  ['an empty `user-invocable`', formatSkillText('user-invocable:'), ['flag-misread']],
  ['a comment after a flag', formatSkillText('disable-model-invocation: true # manual'), []],
  ['a comment after a complete description', formatSkillWithDescription('Ships it. # keep short'), []],
  ['a `#` inside a sentence', formatSkillWithDescription('Counts the # of rows'), ['value-misread']],
  ['a leading `!`', formatSkillWithDescription('!important Ships it'), ['value-misread']],
  ['a value that YAML parses as a comment', formatSkillText('when_to_use: #1 choice'), ['value-misread']],
  ['a repeated key', formatSkillText('description: Again'), ['value-misread']],
  ['a model id', formatSkillText('model: claude-opus-5-5'), []],
  ['an unknown model', formatSkillText('model: sonet'), ['invalid-value']],
  ['a hint that YAML reads as a list', formatSkillText('argument-hint: [tag]'), []],
  [
    'both invocation methods disabled',
    formatSkillText('disable-model-invocation: true\nuser-invocable: false'),
    ['ineffective-field'],
  ],
  ['hooks without the inner level', formatSkillText('hooks:\n  Stop:\n    - command: ./a.sh'), ['ineffective-field']],
  ['a path on Write', formatSkillText('allowed-tools: Write(docs/**)'), ['ineffective-grant']],
  ['legacy tool names', formatSkillText('allowed-tools: Task Glob Grep TodoWrite'), []],
  [
    'an argument under a prefix grant',
    formatSkillText('allowed-tools: Bash(gh pr view *)', '!`gh pr view $ARGUMENTS`\n'),
    [],
  ],
  [
    'a substitution under a prefix grant',
    formatSkillText('allowed-tools: Bash(git log *)', '!`git log $(git merge-base HEAD main)`\n'),
    ['command-aborts'],
  ],
  [
    'links in code, placeholders and URLs',
    formatSkillText(
      '',
      '`[a](a.md)`\n\n```\n[b](b.md)\n```\n\n[c](url) [d]({path}.md) [e](https://e.test) [f](#top)\n',
    ),
    [],
  ],
  ['a missing bundled script', formatSkillText('', 'Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`.\n'), ['broken-link']],
  [
    'prices that the host does not substitute',
    formatSkillText('', "It costs $1.00 or $1k. Use awk '{print $1}'.\n"),
    [],
  ],
  ['a declared argument', formatSkillText('argument-hint: "[issue]"', 'Fix issue $0.\n'), []],
])('%s', async (_, text, rules) => {
  expect(await collectReportedRuleIds(text)).toEqual(rules);
});

test('links resolve case-sensitively from the skill directory or the repository root', async () => {
  const files = { 'docs/a b.md': 'x', '.claude/skills/s/Guide.md': 'x' };
  const { findings } = await computeCheckReport({
    [SKILL]: formatSkillText('', '[a](docs/a%20b.md#x) [b](/docs/a%20b.md) [c](guide.md)\n'),
    ...files,
  });
  expect(findings).toMatchObject([
    { rule: 'broken-link', subject: 'guide.md', help: expect.stringContaining('Guide.md') },
  ]);
});

test("the project's settings allow an injected command", async () => {
  const settings = { '.claude/settings.json': '{"permissions":{"allow":["Bash(gh pr diff *)"]}}' };
  expect(await collectReportedRuleIds(formatSkillText('', '!`gh pr diff`\n'), settings)).toEqual([]);
});

test.each([
  ['LF', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('positions point into the original file after a repair, with %s', async (_, convertLineEndings) => {
  const text = convertLineEndings(
    formatSkillWithDescription('Use when: asked', 'allowed-tools:\n\t- Grep\n\t- Bash(git *)\n'),
  );
  const { findings } = await computeCheckReport({ [SKILL]: text });
  expect(findings.find(({ rule }) => rule === 'unrestricted-grant')).toMatchObject({
    line: 6,
    column: 4,
    endLine: 6,
    endColumn: 15,
  });
});

test('portability help never suggests removing a restriction', async () => {
  const { findings } = await computeCheckReport({ [SKILL]: formatSkillText('disable-model-invocation: true') });
  expect(findings).toMatchObject([{ rule: 'non-standard-field', help: expect.stringMatching(/^Keep it/) }]);
});

test('the standard counts code points, but Copilot counts UTF-16 units', async () => {
  expect(listNewRuleIds(await computeCheckReport({ [SKILL]: formatSkillWithDescription('🙂'.repeat(700)) }))).toEqual([
    'host-rejects',
  ]);
});
