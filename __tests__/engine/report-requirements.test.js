// The engine skips report sections that the format does not print. Skipping them must not change any finding.
import { expect, test } from '@jest/globals';
import {
  createGrantFixture,
  createNamedSkillFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';

const MINIMAL_REQUIREMENTS = { maxFindingsWithSuggestions: 2, batchSize: 2, onlyChangedListings: true };
const BODY = `\`\`\`sh\ngh pr view 1\n\`\`\`\n${formatInjectedCommand('make x')}${'Step.\n'.repeat(500)}`;
const FIVE_SKILLS = Object.assign(
  {},
  ...['a', 'b', 'c', 'd', 'e'].map((name) =>
    createNamedSkillFixture(name, `allowed-tools: Bash\nversion: 1\n${formatHookYaml('./x.sh')}`, BODY),
  ),
);

const pickComparedFields = ({ verdict, findings, permissionChanges }) => ({
  verdict,
  permissionChanges,
  findings: findings
    .filter((finding) => finding.new)
    .map(({ fingerprint, severity, line, message }) => [fingerprint, severity, line, message]),
});

test.each([
  ['a full repository scan', FIVE_SKILLS, undefined],
  [
    'an edited body',
    { ...FIVE_SKILLS, ...createGrantFixture('Bash', 'New.\n') },
    { ...FIVE_SKILLS, ...createGrantFixture('Bash') },
  ],
  ['a new skill with a duplicate description', { ...FIVE_SKILLS, ...createSkillFixture() }, FIVE_SKILLS],
])('%s has the same findings', async (_, head, base) => {
  expect(pickComparedFields(await computeCheckReport(head, { base, requirements: MINIMAL_REQUIREMENTS }))).toEqual(
    pickComparedFields(await computeCheckReport(head, { base })),
  );
});

test('with `onlyFindings`, the report has entries only for files with unreviewed content', async () => {
  const head = { ...FIVE_SKILLS, '.claude/skills/b/link': { symlink: '/outside' } };
  const report = await computeCheckReport(head, { requirements: { onlyFindings: true } });
  expect(report.findings).toEqual((await computeCheckReport(head)).findings);
  expect([report.skills.map(({ unreviewed }) => unreviewed), report.listings]).toEqual([
    [['.claude/skills/b/link']],
    [],
  ]);
});

test('suggestions are computed only for findings that the format prints', async () => {
  const { findings } = await computeCheckReport(FIVE_SKILLS, { requirements: MINIMAL_REQUIREMENTS });
  const findingsWithSuggestions = findings.filter(
    ({ rule, help }) => rule === 'unrestricted-grant' && help.includes('gh pr view'),
  );
  expect(findingsWithSuggestions.map(({ path }) => path)).toEqual(['.claude/skills/a/SKILL.md']);
});

test('the listing is measured only if the change may alter it', async () => {
  const countListings = async (head) =>
    (await computeCheckReport(head, { base: createSkillFixture(), requirements: MINIMAL_REQUIREMENTS })).listings
      .length;
  expect([
    await countListings(createSkillFixture('', 'New.\n')),
    await countListings(createSkillFixture('when_to_use: Often.')),
  ]).toEqual([0, 1]);
});

test('the report is the same whether files are linted one at a time or in groups', async () => {
  const fieldVariants = [
    'allowed-tools: Bash',
    formatHookYaml('sh lib/a.sh'),
    'allowed-tools: Bash(sh lib/b.sh *)',
    '',
  ];
  const skills = Array.from({ length: 70 }, (_, index) =>
    createNamedSkillFixture(`s${index}`, fieldVariants[index % fieldVariants.length], `See [notes](${index}.md).\n`),
  );
  const head = Object.assign(
    { 'lib/a.sh': 'sh lib/b.sh\n', 'lib/b.sh': '"$TOOL" run\n', 'CLAUDE.md': '@a.md\n' },
    ...skills,
  );
  const report = await computeCheckReport(head);
  expect(await computeCheckReport(head, { requirements: { batchSize: 1 } })).toEqual(report);
  expect([report.skills.length, report.unresolved.length]).toEqual([70, 18]);
});
