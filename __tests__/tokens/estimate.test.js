import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { estimateTokens, getOffsetAtTokenCount } from '../../src/core/tokens/estimate.ts';

const PROPERTY_OPTIONS = { seed: 1, numRuns: 200 };
const PROSE = 'Read the failing test first, then change the smallest amount of code that makes it pass.\n';
const SKILL = `# Release notes

Write the notes for the next release from the merged pull requests.

1. Run \`git log --oneline v1.2.0..HEAD\` and group the changes by area.
2. Leave out anything that a user would not notice.

| Area | Heading     |
| ---- | ----------- |
| api  | For callers |
`;

const estimateTextTokens = (text) => estimateTokens(Buffer.from(text));
const anyBytes = fc.oneof(
  fc.uint8Array({ maxLength: 300 }),
  fc.string({ unit: 'grapheme', maxLength: 100 }).map((text) => Buffer.from(text)),
  fc.string({ maxLength: 300 }).map((text) => Buffer.from(text)),
);

function expectInRange(value, minimum, maximum) {
  expect(value).toBeGreaterThanOrEqual(minimum);
  expect(value).toBeLessThanOrEqual(maximum);
}

describe('estimateTokens', () => {
  test('returns 0 for empty text', () => {
    expect(estimateTextTokens('')).toBe(0);
  });

  test.each([
    ['English', PROSE, 0.18, 0.33],
    ['Markdown', SKILL, 0.28, 0.45],
    ['code', 'const total = items.reduce((sum, { price }) => sum + price, 0);\n', 0.3, 0.55],
    ['Chinese', '先阅读失败的测试，然后只修改让它通过所需的代码。', 0.7, 1.4],
    ['Japanese', '失敗したテストを先に読み、必要なコードだけを変更してください。', 0.6, 1.2],
    ['Korean', '실패한 테스트를 먼저 읽고 필요한 코드만 수정하세요.', 0.6, 1.3],
    ['Russian', 'Сначала прочитайте упавший тест, затем измените только нужный код.', 0.3, 0.6],
    ['Greek', 'Διαβάστε πρώτα τη δοκιμή και μετά αλλάξτε τον κώδικα.', 0.5, 1],
    ['Arabic', 'اقرأ الاختبار أولا ثم عدل الشيفرة', 0.5, 1],
    ['Hebrew', 'קרא קודם את הבדיקה ואז שנה את הקוד', 0.5, 1],
    ['Hindi', 'पहले परीक्षण पढ़ें फिर कोड बदलें', 0.6, 1.3],
    ['Thai', 'อ่านการทดสอบก่อนแล้วจึงแก้ไขโค้ด', 0.6, 1.3],
    ['emoji', '🚀🎉🧪📦', 2, 4],
  ])('estimates %s within the expected range of tokens per character', (_, text, minimum, maximum) => {
    expectInRange(estimateTextTokens(text) / [...text].length, minimum, maximum);
  });

  test('estimates more tokens for uppercase text and random letters than for common words', () => {
    const common = estimateTextTokens('this should return the current version of the file');
    expect(estimateTextTokens('THIS SHOULD RETURN THE CURRENT VERSION OF THE FILE')).toBeGreaterThan(1.5 * common);
    expect(estimateTextTokens('xqzv wkjhgf pzqxvb qjx zxkvqwj bqzxjkv qz vxj kqzw')).toBeGreaterThan(1.5 * common);
  });

  test.each([
    ['spaces', ' ', 0.03, 0.2],
    ['newlines', '\n', 0.03, 0.5],
    ['backticks', '`', 0.03, 1],
    ['one letter', 'a', 0.1, 1],
    ['digits', '7', 0.3, 0.4],
    ['base64', 'q83vEjRWeJC+/z9LmN0aXbYc7TkPu1Hg', 0.6, 1.1],
    ['combining marks', '\u0301', 0.5, 1],
    ['null bytes', '\0', 0.5, 1],
  ])('scales linearly on a megabyte of %s', (_, unit, minimum, maximum) => {
    const megabyte = Buffer.alloc(2 ** 20, unit);
    const tokens = estimateTokens(megabyte);
    expectInRange(tokens / megabyte.length, minimum, maximum);
    expect(tokens / estimateTokens(megabyte.subarray(0, megabyte.length / 4))).toBeCloseTo(4, 1);
  });

  test('does not overflow a 32-bit sum', () => {
    expect(estimateTokens(new Uint8Array(2 ** 25 + 1))).toBe(2 ** 25 + 1);
  });

  test('reads only the bytes of a subarray', () => {
    const padded = Buffer.from(`before ${SKILL} after`);
    expect(estimateTokens(padded.subarray('before '.length, -' after'.length))).toBe(estimateTextTokens(SKILL));
  });

  test('returns an integer proportional to the length of any repeated byte sequence', () => {
    const repeated = fc
      .tuple(anyBytes, fc.integer({ min: 1, max: 50 }))
      .map(([bytes, repeatCount]) => Buffer.concat(Array(repeatCount).fill(bytes)).filter((byte) => byte !== 13));
    return fc.assert(
      fc.property(repeated, (bytes) => {
        const tokens = estimateTokens(bytes);
        expect(Number.isInteger(tokens)).toBe(true);
        expectInRange(tokens, bytes.length / 32, 4 * bytes.length);
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('ignores carriage returns at any offset', () => {
    expect(estimateTextTokens(SKILL.replaceAll('\n', '\r\n'))).toBe(estimateTextTokens(SKILL));
    return fc.assert(
      fc.property(anyBytes, fc.nat(), (bytes, position) => {
        const withReturn = [...bytes].toSpliced(position % (bytes.length + 1), 0, 13);
        expect(estimateTokens(Uint8Array.from(withReturn))).toBe(estimateTokens(bytes));
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('is additive across paragraphs, within 2 tokens', () => {
    expect(
      Math.abs(estimateTextTokens(SKILL + PROSE) - estimateTextTokens(SKILL) - estimateTextTokens(PROSE)),
    ).toBeLessThanOrEqual(2);
  });
});

describe('offsetAtTokens', () => {
  const longText = Buffer.from(PROSE.repeat(500));

  test('returns the text length if the text is under the limit', () => {
    expect(getOffsetAtTokenCount(new Uint8Array(), 0)).toBe(0);
    expect(getOffsetAtTokenCount(longText, estimateTokens(longText) + 5)).toBe(longText.length);
    expect(getOffsetAtTokenCount(longText, Infinity)).toBe(longText.length);
  });

  test('returns the midpoint of uniform text for half its token count', () => {
    expect(getOffsetAtTokenCount(longText, estimateTokens(longText) / 2) / longText.length).toBeCloseTo(0.5, 2);
  });

  test('truncates at the same line with LF and CRLF', () => {
    const getTruncationLine = (bytes) =>
      bytes.toString('utf8', 0, getOffsetAtTokenCount(bytes, 5000)).split('\n').length;
    expect(getTruncationLine(Buffer.from(longText.toString().replaceAll('\n', '\r\n')))).toBe(
      getTruncationLine(longText),
    );
  });

  test('returns the offset of the first byte that exceeds the limit', () => {
    return fc.assert(
      fc.property(anyBytes, fc.nat(40), (bytes, tokens) => {
        const offset = getOffsetAtTokenCount(bytes, tokens);
        expect(estimateTokens(bytes.subarray(0, offset))).toBeLessThanOrEqual(tokens);
        if (offset < bytes.length) expect(estimateTokens(bytes.subarray(0, offset + 1))).toBeGreaterThan(tokens);
      }),
      PROPERTY_OPTIONS,
    );
  });
});
