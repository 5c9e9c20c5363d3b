// Seeded fuzz tests of skill parsing, linting and fixes.
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { LineIndex } from '../../src/core/text/lines.ts';
import { computeFixedFiles } from '../../src/engine/check.ts';
import { computeCheckReport, createMemorySnapshot, SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { SKILL } from '../support/project.js';

const createTextArbitrary = (fragments, maxLength) =>
  fc.array(fc.constantFrom(...fragments), { maxLength }).map((parts) => parts.join(''));
const VALUE_FRAGMENTS = [
  'word',
  'Bash',
  'Bash(git *)',
  'true',
  ' ',
  ' ',
  ': ',
  ' #',
  '"',
  "'",
  '[',
  ']',
  '{',
  ',',
  '*',
  '&',
  '!',
  '|',
  '>',
  '\\',
  '---',
  '\n  ',
  '\n\t- ',
  '日本',
  '🙂',
];
const KEYS = [
  'name',
  'description',
  'description',
  'allowed-tools',
  'allowed_tools',
  'disable-model-invocation',
  'argument-hint',
  'when-to-use',
  'hooks',
  'metadata',
  '<<',
];
const BODY_FRAGMENTS = [
  'word ',
  '\n',
  '`',
  '```',
  '!',
  ' !`ls`',
  '@',
  '../',
  '$1',
  '$(',
  '[a](',
  ')',
  '<!--',
  '-->',
  '# ',
  '\u202E',
  '| sh',
  '${CLAUDE_SKILL_DIR}',
];

const skillText = fc
  .tuple(
    fc.constantFrom('', '', '', '\n', '\uFEFF'),
    fc.array(fc.tuple(fc.constantFrom(...KEYS), createTextArbitrary(VALUE_FRAGMENTS, 5)), { maxLength: 4 }),
    createTextArbitrary(BODY_FRAGMENTS, 12),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([prefix, fields, body, lineEnding]) =>
    `${prefix}---\n${fields.map(([key, value]) => `${key}: ${value}\n`).join('')}---\n${body}`.replaceAll(
      '\n',
      lineEnding,
    ),
  );

test('every finding position is in bounds, and an unchanged file has no new findings', async () => {
  await fc.assert(
    fc.asyncProperty(skillText, async (text) => {
      const { findings, permissionChanges } = await computeCheckReport(
        { [SKILL]: text, '.claude/skills/s/new.txt': 'x' },
        { base: { [SKILL]: text } },
      );
      expect(permissionChanges).toEqual([]);
      for (const { line, column, endLine, endColumn, new: isNew } of findings) {
        expect(isNew).toBe(false);
        expect(column).toBeLessThanOrEqual(new LineIndex(text).getLineText(line).length + 2);
        expect(endLine * 1000 + endColumn).toBeGreaterThanOrEqual(line * 1000 + column);
      }
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 600 },
  );
});

test('fixes preserve words, line endings and capabilities, and are idempotent', async () => {
  const collectSkillPermissions = async (text) => {
    const [{ grants, capabilities, modelInvocable, userInvocable }] = (await computeCheckReport({ [SKILL]: text }))
      .skills;
    return [grants, capabilities.map(({ kind, subject }) => [kind, subject]), modelInvocable, userInvocable];
  };
  const computeFixedText = async (text) =>
    (await computeFixedFiles({ head: createMemorySnapshot({ [SKILL]: text }) }))[0]?.after.toString();
  const countSplitSegments = (text, word) => text.split(word).length;
  let fixedCount = 0;
  await fc.assert(
    fc.asyncProperty(skillText, async (text) => {
      const fixedText = await computeFixedText(text);
      if (fixedText === undefined) return;
      fixedCount++;
      expect(await collectSkillPermissions(fixedText)).toEqual(await collectSkillPermissions(text));
      for (const word of ['word', 'Bash', '日本', '🙂', '#']) {
        expect(countSplitSegments(fixedText, word)).toBe(countSplitSegments(text, word));
      }
      expect(text.includes('\r') ? /(?<!\r)\n/.test(fixedText) : fixedText.includes('\r')).toBe(false);
      expect(await computeFixedText(fixedText)).toBeUndefined();
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 600 },
  );
  expect(fixedCount).toBeGreaterThan(100);
});
