import { expect, test } from '@jest/globals';
import { applyCheckoutConversions } from '../../src/snapshot/checkout.ts';
import { createGrantFixture, createSkillFixture, formatHookYaml } from '../support/builders.js';
import { computeCheckReport, createMemorySnapshot, listNewRuleIds } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;
const createAttributesFile = (text) => ({ '.gitattributes': `${text}\n` });

/** Returns a string that renders as CJK characters in a diff, and whose UTF-16LE bytes decode to `text` as UTF-8. */
const reinterpretAsUtf16 = (text) => Buffer.from(text.length % 2 ? `${text}\n` : text).toString('utf16le');

async function readCheckedOutText(rules, name, blob) {
  const checkout = await applyCheckoutConversions(
    createMemorySnapshot({ ...createAttributesFile(rules), [name]: blob }),
  );
  let text;
  await checkout.read([name], 1000, (_, content) => (text = content.toString()));
  return text;
}

test.each([
  ['* text=auto', 'a.md', 'a\n', 'a\n'],
  ['* text=auto eol=crlf', 'a.md', 'a\n', 'a\r\n'],
  ['* eol=crlf', 'a.bat', 'a\n', 'a\n'],
  ['* filter=lfs', 'a.png', POINTER, POINTER],
  ['* filter=lfs', 'a.md', POINTER, 'unreadable'],
  ['* filter=lfs', 'a.md', 'a\n', 'a\n'],
  ['* filter=crypt', 'a.md', 'a\n', 'unreadable'],
  ['* filter=nbstripout', 'a.ipynb', '{}', '{}'],
  ['* ident', 'a.sh', 'r$Id: x$', 'unreadable'],
  ['* ident', 'a.sh', 'a', 'a'],
  ['* working-tree-encoding=UTF-16LE', 'a.md', reinterpretAsUtf16('Bash'), 'Bash'],
  ['* working-tree-encoding=SHIFT-JIS', 'a.md', 'a', 'unreadable'],
  ['A.MD eol=crlf', 'a.md', 'a\n', 'unreadable'],
  ['* eol=crlf', 'a.md', '\n'.repeat(600), 'unreadable'],
])('with %j, %s (case %#)', async (rules, name, blob, expected) => {
  expect(await readCheckedOutText(rules, name, blob)).toBe(expected);
});

test('matches patterns without catastrophic backtracking, and rejects too many patterns', async () => {
  const name = 'a'.repeat(200);
  expect(await readCheckedOutText(`${'*a'.repeat(100)}[b] eol=crlf`, name, '\n')).toBe('\n');
  const files = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`${name}${at}`, '']));
  const rules = createAttributesFile(`[b]${'*a'.repeat(1000)}* eol=crlf\n`.repeat(400));
  await expect(applyCheckoutConversions(createMemorySnapshot({ ...files, ...rules }))).rejects.toThrow(
    'too many patterns',
  );
});

test('detects a grant that appears only after checkout conversion', async () => {
  const head = {
    ...createAttributesFile('*.md working-tree-encoding=UTF-16LE'),
    [SKILL]: reinterpretAsUtf16(formatSkillText('allowed-tools: Bash')),
  };
  expect(listNewRuleIds(await computeCheckReport(head, { base: {} }))).toContain('unrestricted-grant');
});

test.each([
  ['*.sh eol=crlf', 'fail'],
  ['*.sh working-tree-encoding=UTF-16LE', 'fail'],
  ['[attr]x filter=y\n"tools/\\141.sh" x', 'fail'],
  ['* text=auto\n*.png filter=lfs\n*.bat eol=crlf\n*.sh eol=lf', 'pass'],
])('adding only %j to a project with a hook script returns %s', async (rules, verdict) => {
  const base = { ...createSkillFixture(formatHookYaml('sh tools/a.sh')), 'tools/a.sh': 'echo a\n' };
  expect((await computeCheckReport({ ...base, ...createAttributesFile(rules) }, { base })).verdict).toBe(verdict);
});

test('common attributes change no skill', async () => {
  const base = { ...createGrantFixture('Read'), '.claude/skills/s/a.png': POINTER, '.claude/skills/s/a.bat': 'echo\n' };
  const head = { ...base, ...createAttributesFile('* text=auto\n*.png filter=lfs -text\n*.bat eol=crlf') };
  expect(await computeCheckReport(head, { base })).toMatchObject({ skills: [], findings: [] });
});
