// Runs tables of scenarios: small projects, each with its expected report. The expectations are model-labelled.
import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { applyFixes } from '../../src/cli/fix.ts';
import { computeCheckReport, createMemorySnapshot, listNewRuleIds } from './engine.js';
import { createScratchDirectory, removeScratchDirectories } from './project.js';

/**
 * Asserts that `report` matches `expected`. Keys about findings consider only the new findings.
 *
 * Required, and compared exactly:
 * - `verdict`: 'pass' or 'fail'.
 * - `expectedRules`: every rule that has a warning or an error, in any order.
 *
 * Optional:
 * - `expectedNotices`, `absentRules`: rules that have a notice, and rules that have none.
 * - `line`: the line of the first finding of `expectedRules[0]`.
 * - `messagePattern`, `absentPattern`: a regular expression that the messages, help and fixes match, or do not match.
 * - `skillCount`: the number of reported skills. `widened`, `narrowed`: whether a permission change has that direction.
 * - `hosts`: a subset of the first skill's host verdicts. Any other key is compared with that field of the first skill.
 */
export function expectScenario(report, expected) {
  const {
    expectedRules,
    expectedNotices = [],
    absentRules = [],
    messagePattern,
    absentPattern,
    hosts,
    ...fields
  } = expected;
  if (!fields.verdict || !expectedRules) throw new Error('A scenario must state `verdict` and `expectedRules`.');

  const newFindings = report.findings.filter((finding) => finding.new);
  const noticeRules = listNewRuleIds({ findings: newFindings.filter(({ severity }) => severity === 'notice') });
  const actualRules = listNewRuleIds({ findings: newFindings.filter(({ severity }) => severity !== 'notice') });
  const hasPermissionChange = (direction) => report.permissionChanges.some((change) => change.direction === direction);
  const reportFields = {
    verdict: report.verdict,
    line: newFindings.find(({ rule }) => rule === expectedRules[0])?.line,
    skillCount: report.skills.length,
    widened: hasPermissionChange('widened'),
    narrowed: hasPermissionChange('narrowed'),
  };
  const actualFields = Object.keys(fields).map((key) => [
    key,
    (key in reportFields ? reportFields : report.skills[0])[key],
  ]);
  const messages = newFindings.map(({ message, help, fix }) => `${message} ${help} ${fix?.text ?? ''}`).join('\n');

  expect({ rules: actualRules.toSorted(), ...Object.fromEntries(actualFields) }).toEqual({
    rules: expectedRules.toSorted(),
    ...fields,
  });
  expect(noticeRules).toEqual(expect.arrayContaining(expectedNotices));
  expect(listNewRuleIds(report).filter((rule) => absentRules.includes(rule))).toEqual([]);
  if (hosts) expect(report.skills[0].hosts).toMatchObject(hosts);
  if (messagePattern) expect(messages).toMatch(new RegExp(messagePattern));
  if (absentPattern) expect(messages).not.toMatch(new RegExp(absentPattern));
}

/** Returns `files` after `--fix` has been applied to them. */
async function computeFixedFiles(files, options) {
  const directory = createScratchDirectory(files);
  await applyFixes(directory, { head: createMemorySnapshot(files), ...options });
  const readFixedFile = (name, file) =>
    typeof file === 'string' ? fs.readFileSync(path.join(directory, name), 'utf8') : file;
  return Object.fromEntries(Object.entries(files).map(([name, file]) => [name, readFixedFile(name, file)]));
}

/**
 * Runs `{ head, base?, options?, fix?, expect }` in this process. `options` go to the engine. With `fix`, the safe fixes
 * are applied first, and `expect.preservedText` lists strings that the first file must still contain.
 */
async function runScenario({ head, base, options, fix, expect: { preservedText = [], ...expected } }) {
  const files = fix ? await computeFixedFiles(head, options) : head;
  expectScenario(await computeCheckReport(files, { base, ...options }), expected);
  for (const text of preservedText) expect(Object.values(files)[0]).toContain(text);
}

/** Declares a test for `scenario`. Its title is `title`, followed by the expected verdict and rules. */
function declareScenarioTest(title, scenario) {
  const { verdict, expectedRules = [] } = scenario.expect;
  const result = `${verdict === 'fail' ? 'fails' : 'passes'} with ${expectedRules.join(', ') || 'no warning or error'}`;
  test(`${title}: ${result}`, () => runScenario(scenario));
}

/** Declares a test for each entry of `{ title: scenario }`. */
export function testScenarios(scenarios) {
  afterAll(removeScratchDirectories);
  for (const [title, scenario] of Object.entries(scenarios)) declareScenarioTest(title, scenario);
}

const MAX_TITLE_INPUT_LENGTH = 120;

/** Returns one `key.path = value` string for each leaf of `value`. */
function listAssignments(value, keys = []) {
  if (typeof value !== 'object') return [`${keys.join('.')} = ${value}`];
  return Object.entries(value).flatMap(([key, child]) =>
    listAssignments(child, Array.isArray(value) ? keys : [...keys, key]),
  );
}

/** Formats `input` on one line for a test title. An array is a table row, whose first column is the input. */
function formatTitleInput(input) {
  if (Array.isArray(input)) return formatTitleInput(input[0]);
  const text = typeof input === 'string' ? input : listAssignments(input).join(', ');
  const escaped = text.replace(/\p{C}/gu, (character) =>
    character < ' ' ? JSON.stringify(character).slice(1, -1) : `\\u{${character.codePointAt(0).toString(16)}}`,
  );
  return `"${escaped.slice(0, MAX_TITLE_INPUT_LENGTH)}"`;
}

/**
 * Declares a test for each of `values`, whose scenario is `createScenario(value)`. In `title`, `%j` stands
 * for the input.
 */
export function testEachScenario(title, values, createScenario) {
  afterAll(removeScratchDirectories);
  for (const value of values) {
    declareScenarioTest(
      title.replace('%j', () => formatTitleInput(value)),
      createScenario(value),
    );
  }
}
