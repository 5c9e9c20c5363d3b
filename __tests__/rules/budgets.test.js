// Tests the listing token budget, the largest body sections, and the per-rule finding limit.
import { describe, expect, test } from '@jest/globals';
import { createConfigFixture, createNamedSkillFixture, createSkillFixture } from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

const collectRuleFindings = async (ruleId, head, base) =>
  (await computeCheckReport(head, { base })).findings.filter(({ rule }) => rule === ruleId);

describe('max-listing', () => {
  const createVerboseSkill = (name, sentenceCount, fields = '') =>
    createNamedSkillFixture(name, `when_to_use: ${'Whenever notes are due. '.repeat(sentenceCount)}${fields}`);
  const createBudgetConfig = (tokens) => createConfigFixture(`tokens: { max-listing: ${tokens} }`);
  const collectBudgetFindings = (head, base) =>
    collectRuleFindings(
      'token-budget',
      { ...createBudgetConfig(100), ...head },
      base && { ...createBudgetConfig(100), ...base },
    );

  test('a listing may equal the budget, but not exceed it', async () => {
    const files = { ...createVerboseSkill('a', 2), ...createVerboseSkill('b', 10) };
    const [{ tokens }] = (await computeCheckReport(files)).listings;
    expect(await collectRuleFindings('token-budget', { ...files, ...createBudgetConfig(tokens) })).toEqual([]);
    expect(await collectRuleFindings('token-budget', { ...files, ...createBudgetConfig(tokens - 1) })).toMatchObject([
      {
        subject: 'max-listing',
        blocking: true,
        path: '.claude/skills/b/SKILL.md',
        message: expect.stringContaining(`${tokens} tokens`),
      },
    ]);
  });

  test('a manually invoked skill uses no listing tokens', async () => {
    expect(await collectBudgetFindings(createVerboseSkill('a', 30, '\ndisable-model-invocation: true'))).toEqual([]);
  });

  test('each .claude directory has a separate budget', async () => {
    const [text] = Object.values(createVerboseSkill('s', 7));
    expect(await collectBudgetFindings({ [SKILL]: text, [`pkg/${SKILL}`]: text })).toEqual([]);
    expect(await collectBudgetFindings({ [SKILL]: text, ...createVerboseSkill('t', 7) })).toHaveLength(1);
  });

  test.each([
    ['grow', 31, true],
    ['shrink', 29, false],
  ])('a listing that already exceeds the budget blocks only if it grows: %s', async (_, sentenceCount, blocking) => {
    expect(
      await collectBudgetFindings(createVerboseSkill('a', sentenceCount), createVerboseSkill('a', 30)),
    ).toMatchObject([{ blocking }]);
  });

  test('the finding is reported on the added skill, even if another skill has more tokens', async () => {
    const base = createVerboseSkill('a', 30);
    expect(await collectBudgetFindings({ ...base, ...createVerboseSkill('b', 1) }, base)).toMatchObject([
      { path: '.claude/skills/b/SKILL.md', blocking: true },
    ]);
  });
});

describe('the largest sections', () => {
  const formatBodySection = (heading, lineCount) => `${heading}\n${'Check the next change.\n'.repeat(lineCount)}`;
  const collectLargestSections = async (...parts) =>
    (await computeCheckReport(createSkillFixture('', parts.join('')))).skills[0].heaviestSections;
  const collectSectionTitles = async (...parts) => (await collectLargestSections(...parts)).map(({ title }) => title);
  const FOUR_SECTIONS = [
    formatBodySection('## A', 10),
    formatBodySection('## B', 300),
    formatBodySection('## C', 50),
    formatBodySection('## D', 200),
  ];

  test('are the top three, with their lines', async () => {
    expect(await collectLargestSections(...FOUR_SECTIONS)).toMatchObject([
      { title: 'B', line: 16 },
      { title: 'D', line: 368 },
      { title: 'C', line: 317 },
    ]);
  });

  test('are named in the help', async () => {
    const [{ help }] = await collectRuleFindings('body-too-long', createSkillFixture('', FOUR_SECTIONS.join('')));
    expect(help).toMatch(/`B` \(line 16, [\d,]+ tokens\), `D` .* `C` /);
  });

  test('include their subsections', async () => {
    const parts = [
      formatBodySection('## A', 1),
      formatBodySection('### A1', 150),
      formatBodySection('### A2', 150),
      formatBodySection('## B', 200),
      formatBodySection('## C', 5),
    ];
    expect(await collectSectionTitles(formatBodySection('# Title', 0), ...parts)).toEqual(['A', 'B', 'C']);
  });

  test('do not start at a comment in a code block', async () => {
    expect(
      await collectSectionTitles(formatBodySection('# A', 1), '```sh\n', formatBodySection('# comment', 500), '```\n'),
    ).toEqual(['A']);
  });

  test('are omitted for a body within the limit, or without headings', async () => {
    expect(await collectSectionTitles(...FOUR_SECTIONS.slice(0, 3))).toEqual([]);
    expect(await collectSectionTitles(formatBodySection('Text.', 600))).toEqual([]);
  });
});

describe('the per-rule finding limit', () => {
  const formatBrokenLinks = (count) =>
    Array.from({ length: count }, (_, index) => `[a](missing-${index}.md)\n`).join('');
  const createSkillWithBrokenLinks = (count, extraText = '') => ({
    [SKILL]: formatSkillText('', formatBrokenLinks(count) + extraText),
  });

  test('500 findings of a rule are all listed', async () => {
    const findings = await collectRuleFindings('broken-link', createSkillWithBrokenLinks(500));
    expect(new Set(findings.map(({ line }) => line)).size).toBe(500);
    expect(findings).toHaveLength(500);
  });

  test('one summary finding replaces the findings beyond the limit', async () => {
    const findings = await collectRuleFindings('broken-link', createSkillWithBrokenLinks(700));
    expect(findings).toHaveLength(501);
    expect(findings.filter(({ message }) => message.includes('more than 500'))).toHaveLength(1);
  });

  test('a new finding beyond the limit is still reported as new', async () => {
    const findings = await collectRuleFindings(
      'broken-link',
      createSkillWithBrokenLinks(700, '[b](new.md)\n'),
      createSkillWithBrokenLinks(700),
    );
    expect(findings.filter((finding) => finding.new)).toMatchObject([{ subject: 'more' }]);
  });

  test('does not affect other rules', async () => {
    expect(
      await collectRuleFindings('outside-attachment', createSkillWithBrokenLinks(700, '@../secret\n')),
    ).toHaveLength(1);
  });
});
