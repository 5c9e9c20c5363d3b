// Tests the per-run limits and their error messages. `npm run bench:limits` measures the run time at these limits.
import { expect, test } from '@jest/globals';
import { RunError } from '../../src/core/errors.ts';
import { LIMITS } from '../../src/core/limits.ts';
import { consumeBudget, SessionState } from '../../src/core/session-state.ts';
import { createNamedSkillFixture, createSettingsFixture } from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';

const generateItems = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));

test('rejects a run that exceeds the total command limit, although each file is within its limits', async () => {
  const body = generateItems(LIMITS.items, () => '!`ls`').join('\n');
  const files = Object.assign(
    {},
    ...generateItems(LIMITS.totalCommands / LIMITS.items + 1, (index) =>
      createNamedSkillFixture(`s${index}`, '', body),
    ),
  );
  await expect(computeCheckReport(files)).rejects.toThrow(
    new RunError('There are too many hooks and commands to review. Check fewer files at a time, or `exclude` some.'),
  );
});

test('compares a settings file with the maximum number of rules', async () => {
  const allow = generateItems(LIMITS.settingsRules - 1, (index) => `WebFetch(domain:a${index}.example.com)`);
  const report = await computeCheckReport(createSettingsFixture({ permissions: { allow: [...allow, 'Bash'] } }), {
    base: createSettingsFixture({ permissions: { allow } }),
  });
  expect(report.permissionChanges.map(({ subject }) => subject)).toEqual(['Bash']);
});

test.each([
  ['findings', LIMITS.totalFindings],
  ['grantComparisons', LIMITS.grantComparisons],
])('each run has its own budget of %s', async (budgetName, limit) => {
  await expect(new SessionState().run(async () => consumeBudget(budgetName, limit + 1))).rejects.toThrow(RunError);
  await expect(new SessionState().run(async () => consumeBudget(budgetName, limit))).resolves.toBeUndefined();
});
