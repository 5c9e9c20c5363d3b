import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { stringify } from 'smol-toml';
import { matchesWildcard } from '../../src/core/text/wildcard.ts';
import { convertCommandRegex } from '../../src/grants/command-regex.ts';
import { parseDotenv } from '../../src/parsers/dotenv.ts';
import { parseJsonc } from '../../src/parsers/json/jsonc.ts';
import { parseStarlarkCalls } from '../../src/parsers/starlark.ts';
import { parseToml } from '../../src/parsers/toml.ts';
import { parseMarkdownFrontmatter, parseYamlDocument } from '../../src/parsers/yaml-document.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

const PARSERS = { parseToml, parseJsonc, parseDotenv, parseStarlarkCalls, parseYamlDocument, parseMarkdownFrontmatter };
const createTextArbitrary = (tokens) => fc.string({ unit: fc.constantFrom(...tokens) });
const SYNTAX = createTextArbitrary([...'[]{}()=,.#:"\'\\\n\r a1', '"""', '---\n', '//', 'a = ', '[a]\n']);

function getSpanText(document, path) {
  const { start, end } = document.getSpan(path);
  return document.text.slice(start, end);
}

test.each(Object.keys(PARSERS))('%s returns a document with valid spans for any text', (name) =>
  fc.assert(
    fc.property(SYNTAX, (text) => {
      const { start, end } = PARSERS[name](Buffer.from(text)).getSpan(['a', 0]);
      expect(0 <= start && start <= end && end <= text.length).toBe(true);
    }),
    SEEDED_RUN_OPTIONS,
  ),
);

test('a TOML key is located whatever keys and strings precede it', () =>
  fc.assert(
    fc.property(fc.dictionary(SYNTAX, fc.oneof(SYNTAX, fc.array(SYNTAX))), SYNTAX, (table, name) => {
      const value = { before: table, rule: [table, { [name]: { target: 1 } }] };
      expect(getSpanText(parseToml(Buffer.from(stringify(value))), ['rule', 1, name, 'target'])).toBe('target = 1');
    }),
    SEEDED_RUN_OPTIONS,
  ));

test.each([
  ['a = { b = [1.5, { "c.d" = 2 }] }', ['a', 'b', 1, 'c.d'], '"c.d" = 2'],
  ["a = '''\nb = 1'''''\nb = 1979-05-27 07:32:00Z # b = 3", ['b'], 'b = 1979-05-27 07:32:00Z'],
  ['[[a]]\n[[a.b]]\n[[a]]\n[[a.b]]\nc = 1\n[[a.b]]\nc = 2', ['a', 1, 'b', 1, 'c'], 'c = 2'],
  ['[a . "b"]\r\nc = 1\r\n', ['a', 'b', 'missing'], '[a . "b"]'],
])('in the TOML %j, %j is at %j', (text, path, expected) => {
  expect(getSpanText(parseToml(Buffer.from(text)), path)).toBe(expected);
});

test.each([
  ['parseToml', `a = ${'['.repeat(100_000)}`],
  ['parseToml', `${'a.'.repeat(100_000)}a = 1`],
  ['parseStarlarkCalls', `a(${'['.repeat(100_000)}`],
  ['parseStarlarkCalls', `a("${'\\"'.repeat(200_000)}`],
  ['parseYamlDocument', '['.repeat(1_000)],
  ['parseDotenv', 'a'.repeat(1_000_001)],
])('%s reports excessive input %#', (name, text) => {
  const { error, limitError } = PARSERS[name](Buffer.from(text));
  expect(error ?? limitError).toBeDefined();
});

test('dotenv values may be exported, quoted or followed by a comment', () => {
  const text = '\uFEFFA=1 # One\r\nexport B = "2 # Two"\r\nC: 3\nD="4\nA=5"\n# E=6\n';
  expect(parseDotenv(Buffer.from(text)).data).toEqual({ A: '1', B: '2 # Two', C: '3', D: '4\nA=5' });
});

test('the patterns of a regular expression match every command that it matches', () => {
  const expressions = createTextArbitrary([
    'a',
    'b',
    ' ',
    '|',
    '(a|b)',
    '(a b|)',
    '[ab]',
    '?',
    '*',
    '+',
    '.',
    '$',
    '\\b',
    '(\\s|$)',
  ]);
  return fc.assert(
    fc.property(
      expressions,
      fc.array(fc.stringMatching(/^[ab]{1,2}(?: [ab]{1,2}){0,2}$/), { minLength: 10 }),
      (source, commands) => {
        fc.pre(!/(?:^|[|?*+$]|\\b)[?*+]/.test(source));
        const patterns = convertCommandRegex(`^${source}`).flat();
        const matchingCommands = commands.filter((command) => new RegExp(`^${source}`).test(command));
        expect(
          matchingCommands.filter((command) => !patterns.some((pattern) => matchesWildcard(pattern, command))),
        ).toEqual([]);
      },
    ),
    SEEDED_RUN_OPTIONS,
  );
});
