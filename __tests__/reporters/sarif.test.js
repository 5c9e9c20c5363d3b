import { expect, test } from '@jest/globals';
import { toBeValidSarifLog } from '@microsoft/jest-sarif/lib/matchers/to-be-valid-sarif-log.js';
import { formatSarif } from '../../src/reporters/sarif.ts';
import { createFindingFixture, createReportFixture } from '../support/reports.js';

expect.extend({ toBeValidSarifLog });

const renderSarifLog = (findings) => JSON.parse(formatSarif(createReportFixture({ findings })));

test('the log is valid SARIF 2.1.0, and the schema rejects an invalid log', () => {
  const log = renderSarifLog([
    createFindingFixture({ severity: 'notice', new: false }),
    createFindingFixture({ path: 'a b/技能 (1)/SKILL.md' }),
  ]);
  expect(log).toBeValidSarifLog();
  expect(renderSarifLog([])).toBeValidSarifLog();
  expect(renderSarifLog([createFindingFixture({ line: 0 })])).not.toBeValidSarifLog();

  const [{ tool, results }] = log.runs;
  expect(results).toMatchObject([
    { level: 'error', baselineState: 'new' },
    { level: 'note', baselineState: 'unchanged' },
  ]);
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'a%20b/%E6%8A%80%E8%83%BD%20%281%29/SKILL.md' },
    region: { startLine: 4, startColumn: 16, endLine: 4, endColumn: 27 },
  });
  expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
    id: 'unrestricted-grant',
    properties: { tags: ['permissions', 'security'], 'security-severity': expect.stringMatching(/^\d+\.\d$/) },
  });
});

test('braces in messages are doubled, so that they are not parsed as placeholders', () => {
  const [run] = JSON.parse(
    formatSarif(
      createReportFixture({
        findings: [createFindingFixture({ message: '`${A}` {0}', help: '' })],
        notes: ['`{a,b}`'],
      }),
    ),
  ).runs;
  expect(run.results[0].message.text).toBe('`${{A}}` {{0}}');
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toBe('`{{a,b}}`');
});

test('every rule has the texts that code scanning requires', () => {
  for (const { shortDescription, fullDescription, help } of renderSarifLog([]).runs[0].tool.driver.rules) {
    for (const { text } of [shortDescription, fullDescription]) expect(text).toMatch(/^[^]{1,1024}$/);
    expect(help.text).not.toBe('');
  }
});

test('beyond 25,000 results, the least severe are omitted and a notification reports their count', () => {
  const [run] = renderSarifLog([
    ...Array(25_001).fill(createFindingFixture({ severity: 'notice' })),
    createFindingFixture(),
  ]).runs;
  expect([run.results.length, run.results[0].level]).toEqual([25_000, 'error']);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toBe('Omitted: the 2 least severe findings.');
});
