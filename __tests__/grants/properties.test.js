import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { matchesWildcard } from '../../src/core/text/wildcard.ts';
import { isCommandAllowed } from '../../src/grants/command-matching.ts';
import { coversGrant, doGrantsOverlap } from '../../src/grants/coverage.ts';
import { gradeGrant } from '../../src/grants/grade.ts';
import { parseGrant, splitGrants } from '../../src/grants/grant.ts';
import { coversPaths, createProjectPathSet, parsePathSet } from '../../src/grants/path-set.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

const createTextArbitrary = (fragments, maxLength) =>
  fc.array(fc.constantFrom(...fragments), { maxLength }).map((parts) => parts.join(''));
const grant = fc
  .tuple(
    fc.constantFrom('t', 't', 'u', '*'),
    createTextArbitrary([' ', ' ', 'a', 'b', '*'], 4),
    fc.constantFrom('', ' *', ':*', '*', ' && u'),
  )
  .map((parts) => parseGrant(`Bash(${parts.join('')})`));

const enumerateStrings = (maxLength, alphabet) =>
  maxLength === 0
    ? ['']
    : ['', ...enumerateStrings(maxLength - 1, alphabet).flatMap((suffix) => alphabet.map((symbol) => symbol + suffix))];
const COMMANDS = ['t', 'u'].flatMap((program) =>
  enumerateStrings(3, [' a', 'b', ' b', ' && u']).map((suffix) => program + suffix),
);
const listAllowedCommands = (grants) => COMMANDS.filter((command) => isCommandAllowed(command, grants));

test('covering grants allow every command that the covered grant allows', async () => {
  let coveredCount = 0;
  await fc.assert(
    fc.property(fc.array(grant, { minLength: 1, maxLength: 3 }), grant, (wide, narrow) => {
      if (!coversGrant(wide, narrow)) return;
      coveredCount++;
      expect(listAllowedCommands(wide)).toEqual(expect.arrayContaining(listAllowedCommands([narrow])));
    }),
    SEEDED_RUN_OPTIONS,
  );
  expect(coveredCount).toBeGreaterThan(50);
});

test('grants that allow the same command overlap', () => {
  return fc.assert(
    fc.property(
      grant,
      grant,
      (a, b) =>
        doGrantsOverlap(a, b) === doGrantsOverlap(b, a) &&
        (doGrantsOverlap(a, b) || !listAllowedCommands([a]).some((command) => isCommandAllowed(command, [b]))),
    ),
    { ...SEEDED_RUN_OPTIONS, numRuns: 150 },
  );
});

test('the wildcard matcher agrees with a regular expression', () => {
  return fc.assert(
    fc.property(
      createTextArbitrary(['a', 'b', '*'], 7),
      createTextArbitrary(['a', 'b'], 8),
      (pattern, text) =>
        matchesWildcard(pattern.split('*'), text) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text),
    ),
    { ...SEEDED_RUN_OPTIONS, numRuns: 2000 },
  );
});

test('a covering path pattern matches every file that the covered pattern matches', () => {
  const paths = fc
    .array(fc.constantFrom('a', 'b', '*', '**', 'a*'), { minLength: 1, maxLength: 4 })
    .map((segments) => parsePathSet(segments.join('/')));
  const files = enumerateStrings(4, ['/a', '/b', '/ab'])
    .slice(1)
    .map((path) => createProjectPathSet(path.slice(1)));
  return fc.assert(
    fc.property(
      paths,
      paths,
      (wide, narrow) =>
        !coversPaths(wide, narrow) || files.every((file) => !coversPaths(narrow, file) || coversPaths(wide, file)),
    ),
    SEEDED_RUN_OPTIONS,
  );
});

test('splitting is idempotent for any text, and every resulting grant has a grade', () => {
  const fragments = [
    'Bash',
    'Edit',
    'mcp__',
    '(',
    ')',
    ' ',
    ',',
    '*',
    ':*',
    '"',
    "'",
    '$(',
    '`',
    '\\',
    '\n',
    'git ',
    'uv run ',
    '-c ',
    '<<',
    '|',
    '~/',
    '..',
  ];
  return fc.assert(
    fc.property(createTextArbitrary(fragments, 14), (text) => {
      for (const rule of splitGrants(text)) {
        expect(splitGrants(rule)).toEqual([rule]);
        expect(gradeGrant(parseGrant(rule)).reason).not.toBe('');
      }
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 1500 },
  );
});

test.each([
  ['Bash(git log:*)', 'Bash(git log *)', true],
  ['Bash(git *)', 'Bash(git status && rm -rf x)', false],
  ['Bash(find *)', 'Bash(find . -exec rm {} ;)', false],
  ['Bash(**)', 'Bash', false],
  ['Bash', 'Monitor', true],
  ['Monitor', 'Bash(ls *)', false],
  ['Write', 'Edit(docs/**)', true],
  ['Edit(./docs/**)', 'Edit(/docs/**)', true],
  ['Edit(**)', 'Edit', false],
  ['Read', 'Edit(docs/**)', false],
  ['mcp__github', 'mcp__github__get_issue', true],
  ['mcp__git', 'mcp__github__get_issue', false],
  ['WebFetch(domain:*.example.com)', 'WebFetch(domain:A.example.com)', true],
])('%s covers %s: %s', (wide, narrow, expected) => {
  expect(coversGrant([parseGrant(wide)], parseGrant(narrow))).toBe(expected);
});
