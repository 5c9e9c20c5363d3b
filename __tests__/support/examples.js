// Runs the examples that the rules declare. To update the snapshots: npm run jest -- rules/examples -u -t <rule>
import { expect, test } from '@jest/globals';
import { RULES } from '../../src/rules/index.ts';
import { computeCheckReport, listNewRuleIds } from './engine.js';

const SENTENCE_END = /[.?]$/;
const INVISIBLE = /\p{Cf}/gu;

const formatStringLiteral = (text) =>
  JSON.stringify(text).replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

function getFindingText(source, { line, column, endLine, endColumn }) {
  const lines = source.split('\n').slice(line - 1, endLine);
  return [...lines.slice(0, -1), lines.at(-1).slice(0, endColumn - 1)].join('\n').slice(column - 1);
}

/** Formats `finding` for the snapshot. `source` is the content of its file, if that is a text file of the example. */
function describeFinding(finding, source) {
  const { path, line, column, endLine, endColumn, severity, message, help, fix } = finding;
  const findingText = typeof source === 'string' ? getFindingText(source, finding) : '';
  return [
    `${severity} at ${path}:${line}:${column}-${endLine}:${endColumn} ${formatStringLiteral(findingText.slice(0, 80))}`,
    `message: ${message}`,
    `help: ${help}`,
    ...(fix ? [describeFix(fix, source)] : []),
  ].join('\n');
}

const describeFix = ({ safe, description, start, end, text }, source) =>
  `${safe ? 'safe' : 'unsafe'} fix: ${description}\n  ${formatStringLiteral(source.slice(start, end))} → ${formatStringLiteral(text)}`;

export function testExamples(group) {
  const rules = RULES.filter((rule) => rule.group === group);
  test.each(rules.map((rule) => [rule.id, rule]))('%s', async (id, { examples, severity }) => {
    const { base, bad, good } = examples();
    const findings = (await computeCheckReport(bad, { base })).findings.filter(({ rule }) => rule === id);
    expect(findings[0]).toMatchObject({
      severity,
      new: true,
      message: expect.stringMatching(SENTENCE_END),
      help: expect.stringMatching(SENTENCE_END),
    });
    expect(listNewRuleIds(await computeCheckReport(good, { base }))).not.toContain(id);
    expect(findings.map((finding) => describeFinding(finding, bad[finding.path])).join('\n\n')).toMatchSnapshot();
  });
}
