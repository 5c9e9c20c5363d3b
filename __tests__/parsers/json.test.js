import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { getJsonValue, parseJson } from '../../src/parsers/json/document.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
];
const texts = fc
  .tuple(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom(0, 2))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

function listLeafPaths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, item]) =>
    listLeafPaths(item, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

test('the span of every value matches its source text in every encoding', () => {
  return fc.assert(
    fc.property(texts, fc.constantFrom(...ENCODINGS), (text, encode) => {
      const document = parseJson(encode(text));
      expect(document).toMatchObject({ error: undefined, limitError: undefined });
      expect(JSON.stringify(document.value)).toBe(JSON.stringify(JSON.parse(text)));
      for (const path of listLeafPaths(document.value)) {
        const { start, end } = document.getSpan(path);
        expect(document.text.slice(start, end).endsWith(JSON.stringify(getJsonValue(document, path)))).toBe(true);
      }
    }),
    SEEDED_RUN_OPTIONS,
  );
});

test('a corrupted file has an error with an in-bounds span if and only if JSON.parse rejects it', () => {
  const isValidJson = (text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return text.trim() === '';
    }
  };
  const corruption = fc.constantFrom('', ',', '//', '/*', '"', '}', '[', '\\', '\n', ':');
  return fc.assert(
    fc.property(texts, fc.nat(), corruption, (validText, seed, inserted) => {
      const offset = seed % validText.length;
      const { error, text } = parseJson(
        Buffer.from(validText.slice(0, offset) + inserted + validText.slice(offset + 1)),
      );
      expect(error === undefined).toBe(isValidJson(text));
      expect(error?.span.end ?? 0).toBeLessThanOrEqual(text.length);
    }),
    SEEDED_RUN_OPTIONS,
  );
});

test('a duplicate key resolves to the value and span of its last occurrence', () => {
  const document = parseJson(Buffer.from('{"a":{"b":1},"a":{"b":2}}'));
  const { start, end } = document.getSpan(['a', 'b']);
  expect([getJsonValue(document, ['a', 'b']), document.text.slice(start, end)]).toEqual([2, '"b":2']);
});

test('parses all values despite comments and trailing commas', () => {
  const { data } = parseJson(Buffer.from('// a\n{ "a": [1,], /* b */ "b": 2, }'));
  expect({ ...data }).toEqual({ a: [1], b: 2 });
});
