import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatHeadline, formatMarkdown } from '../../src/reporters/markdown.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';
import {
  BLOCKED_REPORT,
  createChangeFixture,
  createCoverageFixture,
  createFileReportFixture,
  createFindingFixture,
  createReportFixture,
  createScriptChangeFixture,
  createSkillReportFixture,
  createWarningFixture,
  generateItems,
} from '../support/reports.js';

const APPROVAL_INSTRUCTIONS = 'To approve this, comment:\n\n```\n/skillvet approve 0\n```';
const ACTION_OPTIONS = {
  approvalText: APPROVAL_INSTRUCTIONS,
  rulesUrl: 'https://example.test/rules.md',
  filesUrl: 'https://example.test/blob/0',
};

const stripCollapsedContent = (summary) =>
  summary.replace(/^( *)<details>(<summary>.*<\/summary>)[^]*?^\1<\/details>/gm, '$2');
const countVisibleLines = (summary) =>
  stripCollapsedContent(summary)
    .split(/\n|<br>/)
    .filter(Boolean).length;
const getSkillPath = (index) => `.claude/skills/s${index}/SKILL.md`;
const createNumberedSkillReports = (count, fields) =>
  generateItems(count, (index) =>
    createSkillReportFixture({ path: getSkillPath(index), name: `s${index}`, ...fields }),
  );

test('a blocked change, in the Action', () => {
  expect(
    formatMarkdown(BLOCKED_REPORT, { ...ACTION_OPTIONS, inlineFingerprints: new Set(['inline']) }),
  ).toMatchSnapshot();
});

test('a change with nothing to report gets a headline and its costs', () => {
  expect(formatMarkdown(createReportFixture({ findings: [createWarningFixture({ new: false })] }))).toMatchSnapshot();
});

test.each([
  [{ skills: [] }, 'no skill or permission changed'],
  [{ skills: [], compared: false }, 'no skills found'],
  [{ skills: [], coverage: createCoverageFixture({ excluded: ['a'] }) }, 'nothing was checked, with 1 file excluded'],
  [
    { coverage: createCoverageFixture({ excluded: ['a', 'b'] }) },
    'no new problems in 1 changed skill, with 2 files excluded',
  ],
  [{ findings: [createFindingFixture({ new: false })] }, 'no new problems in 1 changed skill'],
  [{ compared: false }, 'no problems in 1 skill'],
  [{ files: [createFileReportFixture()] }, 'no new problems in 1 changed skill and 1 other file'],
  [
    { skills: [], files: [createFileReportFixture()], findings: [createFindingFixture()] },
    '1 blocking problem in 1 changed file',
  ],
  [
    { findings: [createFindingFixture({ blocking: false }), createWarningFixture()] },
    'passed, with 1 error and 1 warning in 1 changed skill',
  ],
  [{ findings: [createFindingFixture()], verdict: 'pass' }, '1 approved problem in 1 changed skill'],
])('headline %#', (fields, expected) => {
  expect(formatHeadline(createReportFixture(fields))).toBe(expected);
});

test('with 30 skills, at most 25 lines are visible, and blocking findings come first', () => {
  const count = fc.integer({ min: 0, max: 12 });
  const createUniqueFindingFactory = (build) => (index) =>
    build({ path: getSkillPath(index), message: `Message ${index}.`, help: `Help ${index}.` });
  return fc.assert(
    fc.property(
      count,
      count,
      count,
      count,
      count,
      fc.boolean(),
      (errors, warnings, changes, scripts, notes, inAction) => {
        const largeReport = createReportFixture({
          ...BLOCKED_REPORT,
          skills: createNumberedSkillReports(30),
          scriptChanges: generateItems(scripts, (index) => createScriptChangeFixture({ path: `${index}.sh` })),
          findings: [
            ...generateItems(errors + 1, createUniqueFindingFactory(createFindingFixture)),
            ...generateItems(warnings, createUniqueFindingFactory(createWarningFixture)),
          ],
          permissionChanges: generateItems(changes, (index) =>
            createChangeFixture({ path: getSkillPath(index), subject: 'Write' }),
          ),
          notes: generateItems(notes, String),
        });
        const summary = formatMarkdown(largeReport, inAction ? ACTION_OPTIONS : {});
        expect(countVisibleLines(summary)).toBeLessThanOrEqual(25);
        expect(stripCollapsedContent(summary)).toMatch(/^### .*\n\n\*\*Blocking.*\*\*\n\n- ❌ .*Message 0\./);
      },
    ),
    { ...SEEDED_RUN_OPTIONS, numRuns: 60 },
  );
});

test.each([
  [5, true],
  [6, false],
])('with %i skills, the table is visible: %s', (count, isVisible) => {
  expect(
    stripCollapsedContent(formatMarkdown(createReportFixture({ skills: createNumberedSkillReports(count) }))).includes(
      '| `s0` |',
    ),
  ).toBe(isVisible);
});

test('a column with mostly empty cells is omitted', () => {
  const commands = createNumberedSkillReports(2, { kind: 'command', portability: null });
  expect(formatMarkdown(createReportFixture({ skills: [createSkillReportFixture(), commands[0]] }))).toContain(
    '| Portability |',
  );
  expect(formatMarkdown(createReportFixture({ skills: [createSkillReportFixture(), ...commands] }))).not.toContain(
    'Portability',
  );
});

test('repeated findings share a line, and every location is listed', () => {
  const summary = formatMarkdown(
    createReportFixture({ findings: generateItems(8, (index) => createFindingFixture({ path: getSkillPath(index) })) }),
  );
  expect(stripCollapsedContent(summary).match(/can run any command/g)).toHaveLength(1);
  expect(summary.match(/Name the subcommands/g)).toHaveLength(1);
  expect(generateItems(8, getSkillPath).filter((path) => !summary.includes(`${path}:4`))).toEqual([]);
});

test('an unrelated finding does not hide a widened permission with the same subject', () => {
  const findings = [createWarningFixture({ rule: 'ineffective-grant', subject: 'Bash(git *)' })];
  expect(formatMarkdown(createReportFixture({ findings, permissionChanges: [createChangeFixture()] }))).toContain(
    'critical · `s`: `Bash(git *)` can run any command.',
  );
});

test('without `rulesUrl`, each link resolves to an anchor in the summary', () => {
  const summary = formatMarkdown(BLOCKED_REPORT);
  const collectAnchorIds = (pattern) => new Set([...summary.matchAll(pattern)].map(([, id]) => id));
  expect(collectAnchorIds(/<a name="(.*?)">/g)).toEqual(collectAnchorIds(/\]\(#(.*?)\)/g));
  expect(collectAnchorIds(/<a name="(.*?)">/g).size).toBe(4);
});

test('a suggested replacement is never truncated', () => {
  const grants = generateItems(200, (index) => `Bash(./scripts/task-${index}.sh)`).join(' ');
  expect(
    formatMarkdown(createReportFixture({ findings: [createFindingFixture({ help: `Write \`${grants}\`.` })] })),
  ).toContain(grants);
});

test('a summary stays within `maxBytes` by omitting the least severe findings, and reports their count', () => {
  const largeReport = createReportFixture({
    skills: generateItems(400, (index) =>
      createSkillReportFixture({ name: `技能-${index}`, path: getSkillPath(index) }),
    ),
    findings: [
      ...generateItems(2000, (line) => createWarningFixture({ message: `Warning ${line}.` })),
      ...generateItems(100, (line) => createFindingFixture({ message: `Error ${line}.` })),
    ],
  });
  const summary = formatMarkdown(largeReport, { ...ACTION_OPTIONS, maxBytes: 40_000 });
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(40_000);
  expect(summary.match(/Error \d/g)).toHaveLength(100);
  const displayedCount = summary.match(/Warning \d/g).length;
  expect(summary).toContain(`_${(2000 - displayedCount).toLocaleString('en-US')} more did not fit._`);
  expect(summary).toContain(APPROVAL_INSTRUCTIONS);
  expect(summary.match(/<details>/g)).toHaveLength(summary.match(/<\/details>/g).length);
});
