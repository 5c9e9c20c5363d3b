import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { applyEdit } from '../../src/core/text/lines.ts';
import { createSuggestion } from '../../src/github/review/suggestion.ts';

const FULL_FILE_HUNKS = [{ first: 1, last: 99 }];
const createTextEdit = (start, end, text) => ({ start, end, text });

test.each([
  ['part of a line', 'a: 1\nb: 2\n', [createTextEdit(5, 6, 'c')], [2, 2], 'c: 2\n'],
  ['a line with CRLF', 'a: 1\r\nb: 2\r\n', [createTextEdit(0, 1, 'x: 0\r\ny')], [1, 1], 'x: 0\ny: 1\n'],
  ['a deleted line', '\n---\n', [createTextEdit(0, 1, '')], [1, 1], ''],
  ['two joined lines', 'a\nb\n', [createTextEdit(1, 2, ' ')], [1, 2], 'a b\n'],
  ['the last line without a newline', 'a\nb', [createTextEdit(2, 3, 'c')], [2, 2], 'c\n'],
  [
    'two fixes on one line',
    'a b c\n',
    [createTextEdit(0, 1, 'one'), createTextEdit(4, 5, 'three')],
    [1, 1],
    'one b three\n',
  ],
  [
    'the first of two overlapping fixes',
    'a b c\n',
    [createTextEdit(0, 3, 'x'), createTextEdit(2, 5, 'y')],
    [1, 1],
    'x c\n',
  ],
])('%s', (_, source, fixes, [first, last], text) => {
  expect(createSuggestion(source, fixes, FULL_FILE_HUNKS)).toMatchObject({ range: { first, last }, text });
});

test('a suggestion never extends beyond its hunk', () => {
  const hunks = [1, 3].map((line) => ({ first: line, last: line }));
  expect(createSuggestion('a\nb\nc\n', [createTextEdit(0, 3, 'x')], hunks)).toBeUndefined();
  expect(
    createSuggestion(
      'a\nb\nc\n',
      [createTextEdit(2, 3, 'x'), createTextEdit(4, 5, 'y'), createTextEdit(0, 1, 'z')],
      hunks,
    ).text,
  ).toBe('y\n');
});

test('applying a suggestion produces the same file as applying the fix', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 10 });
  return fc.assert(
    fc.property(text, text, text, text, (before, original, after, replacement) => {
      const source = `${before}${original}${after}\n`;
      const edit = createTextEdit(before.length, before.length + original.length, replacement);
      const { range, text: suggested } = createSuggestion(source, [edit], FULL_FILE_HUNKS);
      const lines = source.split(/(?<=\n)/);
      lines.splice(range.first - 1, range.last - range.first + 1, suggested);
      expect(lines.join('')).toBe(applyEdit(source, edit));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
