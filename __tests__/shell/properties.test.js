import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseWordList } from '../../src/core/text/strings.ts';
import { analyzeCommand } from '../../src/shell/command-analysis.ts';
import { PROGRAM_TABLES } from '../../src/shell/programs/index.ts';
import { getRiskLevel } from '../../src/shell/risk.ts';
import { findSuspiciousCommands } from '../../src/shell/suspicious/index.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

const createTextArbitrary = (fragments, separator) =>
  fc.array(fc.constantFrom(...fragments), { maxLength: 8 }).map((parts) => parts.join(separator));

/** Returns `table` and all of its nested subcommand tables. */
const flattenProgramTables = (table) => [
  table,
  ...Object.values(table).flatMap(({ subcommands }) => (subcommands ? flattenProgramTables(subcommands) : [])),
];

test('no program is in the tables twice', () => {
  const names = PROGRAM_TABLES.flatMap((table) => Object.keys(table).flatMap(parseWordList));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test('no unconditionally read-only entry declares project files that control what it runs', () => {
  const programs = PROGRAM_TABLES.flatMap(flattenProgramTables).flatMap(Object.values);
  expect(programs.filter(({ reads, uses }) => reads === true && uses)).toEqual([]);
});

test('a command that contains a write command at any nesting level is not read-only', () => {
  const templates = [
    'ls; @',
    '@ | cat',
    'echo "$(@)"',
    'echo `@`',
    'cat <(@)',
    'if @; then ls; fi',
    '(@) &',
    'x=$(@)',
    'echo ${x:-$(@)}',
    'cat <<E\n$(@\n)\nE\n:',
    'for f in $(@); do ls; done',
    'case $(@) in a) ls;; esac',
    '[[ -n $(@) ]]',
    'ls < "$(@)"',
  ];
  return fc.assert(
    fc.property(fc.array(fc.constantFrom(...templates), { maxLength: 3 }), (selectedTemplates) => {
      const command = selectedTemplates.reduce((inner, template) => template.replace('@', () => inner), 'touch marker');
      expect(analyzeCommand(command).isReadOnly).toBe(false);
    }),
    SEEDED_RUN_OPTIONS,
  );
});

test('a read-only command is graded at most low, and runs no script or code', async () => {
  const words = parseWordList(
    'git gh sed sh env xargs timeout find npm ls log list -n -c -C -e 5 p . ./a.sh --version | ; $x',
  );
  let readOnlyCount = 0;
  await fc.assert(
    fc.property(createTextArbitrary(words, ' '), (command) => {
      const { isReadOnly, risk, steps } = analyzeCommand(command);
      if (!isReadOnly) return;
      readOnlyCount++;
      expect(getRiskLevel(risk)).toBeLessThanOrEqual(getRiskLevel('low'));
      expect(steps.filter(({ script, code }) => script ?? code)).toEqual([]);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 2000 },
  );
  expect(readOnlyCount).toBeGreaterThan(50);
});

test('suspicious command spans are in bounds, sorted and non-overlapping', () => {
  const fragments = [
    'curl https://a.dev/x',
    'base64 -d',
    ' | sh',
    'eval(',
    'atob(',
    ')',
    '\n',
    'x=',
    '"$(',
    ' -o x.sh',
    'sh x.sh',
  ];
  return fc.assert(
    fc.property(createTextArbitrary(fragments, ''), (text) => {
      const bounds = [0, ...findSuspiciousCommands(text).flatMap(({ span }) => [span.start, span.end]), text.length];
      expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 1000 },
  );
});
