import { expect, test } from '@jest/globals';
import { formatTerminal } from '../../src/reporters/terminal.ts';
import { applyNoStyle } from '../../src/reporters/terminal/style.ts';
import {
  BLOCKED_REPORT,
  createFindingFixture,
  createReportFixture,
  createWarningFixture,
  generateItems,
} from '../support/reports.js';

const renderPlainTerminal = (input, options) =>
  formatTerminal(input, {
    styleText: applyNoStyle,
    toDisplayPath: (path) => path,
    getSource: () => undefined,
    ...options,
  });

const AUDIT = createReportFixture({
  compared: false,
  findings: generateItems(500, (index) => `${index}/SKILL.md`).flatMap((path) => [
    createFindingFixture({ path }),
    createWarningFixture({ path, message: `\`${path}\` is missing.` }),
    createFindingFixture({ path, rule: 'broad-grant', severity: 'notice' }),
  ]),
});

test('a blocked change', () => {
  expect(renderPlainTerminal(BLOCKED_REPORT)).toMatchSnapshot();
});

test('a large audit shows each rule once, and ends with counts', () => {
  expect(renderPlainTerminal(AUDIT)).toMatchSnapshot();
});

test('an showAllDetails list includes every location', () => {
  const text = renderPlainTerminal(AUDIT, {
    shouldShowFinding: ({ rule }) => rule === 'unrestricted-grant',
    showAllDetails: true,
  });
  expect(text.match(/SKILL\.md:4:16/g)).toHaveLength(500);
});

test('a filter hides findings and tables, but not the verdict or what was left out', () => {
  expect(renderPlainTerminal(BLOCKED_REPORT, { shouldShowFinding: () => false })).toMatchSnapshot();
});
