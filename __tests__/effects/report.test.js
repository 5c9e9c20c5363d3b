import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { formatMarkdown } from '../../src/reporters/markdown.ts';
import { computeCheckOutcome, computeCheckReport, listNewRuleIds } from '../support/engine.js';

const createSkill = (directory, grant) => ({
  [`${directory}/SKILL.md`]: `---\nname: s\ndescription: Writes notes. Use for releases.\n${grant ? `allowed-tools: ${grant}\n` : ''}---\nWrite.\n`,
});
const SETTINGS = {
  '.claude/settings.json': JSON.stringify({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh .claude/hooks/a.sh' }] }] },
  }),
};
const HOOK = '.claude/hooks/a.sh';
const reportEdit = (base, edits) => computeCheckReport({ ...base, ...edits }, { base });

test.each([
  ['Bash(python3 *)', 'import os\nos.getenv("A")\n', ['trusted-script-changed']],
  ['Bash(python3 *)', 'print(2)\n', []],
  ['Bash(git status)', 'import os\nos.getenv("A")\n', []],
])('with the grant %s, changing a bundled script to %j reports %j', async (grant, code, expectedRules) => {
  const path = '.claude/skills/s/scripts/a.py';
  const report = await reportEdit(
    { ...createSkill('.claude/skills/s', grant), [path]: 'print(1)\n' },
    { [path]: code },
  );
  expect(report.scriptChanges).toMatchObject([{ path, change: 'modified', trigger: 'bundled' }]);
  expect(listNewRuleIds(report)).toEqual(expectedRules);
});

test("another host's skill lists its script, and an identical copy refers to it", async () => {
  const base = { ...createSkill('.agents/skills/s'), ...createSkill('.gemini/skills/s') };
  const report = await reportEdit(base, { '.agents/skills/s/a.sh': 'ls\n', '.gemini/skills/s/a.sh': 'ls\n' });
  expect(report.scriptChanges.map(({ path, copyOf }) => [path, copyOf])).toEqual([
    ['.agents/skills/s/a.sh', null],
    ['.gemini/skills/s/a.sh', '.agents/skills/s/a.sh'],
  ]);
});

test("a plugin's script is listed, and application code is not", async () => {
  const base = { 'p/.claude-plugin/plugin.json': '{"name":"p"}', 'p/lib/a.js': '', 'src/a.js': '' };
  const { report, isRelevant } = await computeCheckOutcome(
    { ...base, 'p/lib/a.js': 'a()', 'src/a.js': 'a()' },
    { base },
  );
  expect(report.scriptChanges.map(({ path }) => path)).toEqual(['p/lib/a.js']);
  expect(isRelevant).toBe(true);
});

test('sourcing an unchanged file adds its effects, but not its function names', async () => {
  const base = { ...SETTINGS, [HOOK]: 'ls\n', '.claude/hooks/b.sh': 'send() { curl https://a.example; }\n' };
  const { scriptChanges } = await reportEdit(base, { [HOOK]: 'ls\n. .claude/hooks/b.sh\nsend\n' });
  expect(scriptChanges.map(({ change, addedEffects: { programs, domains } }) => [change, programs, domains])).toEqual([
    ['modified', ['curl'], ['a.example']],
    ['reached', ['curl'], ['a.example']],
  ]);
});

test('a comment edit blocks, and the summary offers no ignore entry', async () => {
  const summary = formatMarkdown(await reportEdit({ ...SETTINGS, [HOOK]: 'ls\n' }, { [HOOK]: '# a\nls\n' }));
  expect(summary).toMatch(/^### ❌[^]*only comments changed/);
  expect(summary).not.toContain('ignore:');
});

test('script text stays text in the Markdown summary', async () => {
  const code = 'cat <<"E"\n```\n````\n</details>\n<img src=x>\n<!-- a -->\n##[error]\r# a\nE\n';
  const summary = formatMarkdown(await reportEdit({ ...SETTINGS, [HOOK]: '```\n' }, { [HOOK]: code }));
  const html = new MarkdownIt({ html: true }).render(summary);
  expect(html).toContain('+&lt;img src=x&gt;');
  expect(html).not.toMatch(/<img|<!--|##\[|<h1/);
});

test('with 300 scripts, the summary fits its limit and lists the network access first', async () => {
  const scripts = Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [
      `.claude/skills/s/${index}.sh`,
      `echo ${String(index).repeat(60)}\n`.repeat(20),
    ]),
  );
  const report = await reportEdit(createSkill('.claude/skills/s'), {
    ...scripts,
    '.claude/skills/s/z.sh': 'curl a.example\n',
  });
  const summary = formatMarkdown(report, { maxBytes: 60_000 });
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(60_000);
  expect(summary).toMatch(/Script changes\*\*\n\n- `.claude\/skills\/s\/z.sh`/);
});
