import { describe, expect, test } from '@jest/globals';
import {
  createConfigFixture,
  createGrantFixture,
  createNamedSkillFixture,
  createSkillFixture,
} from '../support/builders.js';
import { computeCheckOutcome, computeCheckReport, listNewRuleIds } from '../support/engine.js';
import { SKILL } from '../support/project.js';

const LONG_SKILL = createSkillFixture('', 'Step.\n'.repeat(600));
const FORK_CONTEXT_SKILL = createSkillFixture('context: fork');
const DENY_POLICY = 'permissions: { deny: [WebFetch] }';

describe.each([
  [DENY_POLICY, 'denied-grant', createGrantFixture('WebFetch')],
  ['rules: { unrestricted-grant: error }', 'unrestricted-grant', createGrantFixture('Bash')],
  ['rules: { body-too-long: error }', 'body-too-long', LONG_SKILL],
  ['{ max-body-lines: 550, fail-on: warning }', 'body-too-long', LONG_SKILL],
  ['tokens: { max-body: 50 }', 'token-budget', LONG_SKILL],
  ['tokens: { max-listing: 1 }', 'token-budget', createSkillFixture()],
  ['portability: error', 'non-standard-field', FORK_CONTEXT_SKILL],
])('the policy %j', (policy, rule, files) => {
  test.each([
    `ignore: [{ rule: ${rule}, reason: Ours }]`,
    `rules: { ${rule}: off }`,
    `rules: { ${rule}: notice }`,
    'exclude: [.claude]',
    'fail-on: never',
    'portability: off',
    'max-body-lines: 9000\ntokens: { max-body: 9000, max-listing: 9000 }',
  ])('is not overridden by the repository config %j', async (repositoryConfig) => {
    const overrides = { failOn: 'never', portability: 'off' };
    const head = { ...createConfigFixture(repositoryConfig), ...files };
    for (const options of [{}, { base: createConfigFixture(repositoryConfig) }, { overrides }]) {
      const { findings, skills } = await computeCheckReport(head, { policy, ...options });
      expect(findings.filter(({ blocking }) => blocking)).toMatchObject([{ rule, enforced: true }]);
      expect(skills).toMatchObject([{ path: SKILL }]);
    }
  });

  test.each([`ignore: [{ rule: ${rule}, reason: Theirs }]`, 'exclude: [.claude]'])(
    'applies its own exemption %j',
    async (exemption) => {
      const combinedPolicy = `${policy.replace(/^\{ (.*), (.*) \}$/, '$1\n$2')}\n${exemption}`;
      expect((await computeCheckReport(files, { policy: combinedPolicy })).verdict).toBe('pass');
    },
  );
});

test.each([
  [DENY_POLICY, 'ignore: [{ rule: unrestricted-grant, reason: Ours }]', createGrantFixture('Bash'), 'pass'],
  [DENY_POLICY, 'exclude: [.claude]', createGrantFixture('Bash'), 'pass'],
  [DENY_POLICY, 'fail-on: never', createGrantFixture('Bash'), 'pass'],
  [DENY_POLICY, 'permissions: { deny: [WebSearch] }', createGrantFixture('WebSearch'), 'fail'],
  [
    DENY_POLICY,
    'permissions: { deny: [WebSearch] }\nrules: { denied-grant: off }',
    createGrantFixture('WebSearch'),
    'pass',
  ],
  [DENY_POLICY, 'max-body-lines: 9000\nrules: { body-too-long: error }', LONG_SKILL, 'pass'],
  ['fail-on: error', 'fail-on: never', createGrantFixture('Bash'), 'fail'],
  [`${DENY_POLICY}\nfail-on: never`, '', createGrantFixture('WebFetch'), 'pass'],
  [`${DENY_POLICY}\nfail-on: never`, 'fail-on: error', createGrantFixture('WebFetch'), 'fail'],
  ['rules: { body-too-long: off }', 'rules: { body-too-long: error }', LONG_SKILL, 'fail'],
  ['rules: { body-too-long: error }\nmax-body-lines: 700', '', LONG_SKILL, 'pass'],
  ['rules: { body-too-long: error }\nmax-body-lines: 700', 'max-body-lines: 10', LONG_SKILL, 'fail'],
  ['include: [more]', 'exclude: [more]', { 'more/s/SKILL.md': createGrantFixture('Bash')[SKILL] }, 'fail'],
])('the policy %j with the config %j (case %#)', async (policy, repositoryConfig, files, verdict) => {
  expect((await computeCheckReport({ ...createConfigFixture(repositoryConfig), ...files }, { policy })).verdict).toBe(
    verdict,
  );
});

test('an excluded file reports only policy-enforced findings, and is part of the approved content', async () => {
  const base = createConfigFixture('exclude: [.claude]');
  const head = {
    ...base,
    ...createGrantFixture('Bash WebFetch'),
    ...createNamedSkillFixture('t', 'allowed-tools: Bash'),
  };
  const outcome = await computeCheckOutcome(head, { base, policy: DENY_POLICY });
  expect(listNewRuleIds(outcome.report)).toEqual(['denied-grant']);
  expect(outcome.report).toMatchObject({ skills: [{ path: SKILL }], coverage: { policy: true } });
  expect([...outcome.getInputContents(SKILL)]).not.toEqual([]);
  expect((await computeCheckReport(head, { base: head, policy: DENY_POLICY })).findings).toEqual([]);
});

test('an ignore entry for an enforced rule produces a note', async () => {
  const head = {
    ...createConfigFixture('ignore: [{ rule: denied-grant, reason: Ours }]'),
    ...createGrantFixture('WebFetch'),
  };
  expect((await computeCheckReport(head, { policy: DENY_POLICY })).notes).toEqual([
    "The `ignore` entry for `denied-grant` does not apply to what the organisation's policy enforces.",
  ]);
});

test.each([
  ['approvals: { by: [Ann, bob] }', '', { approvers: ['ann', 'bob'] }],
  [
    'approvals: { by: [Ann, bob] }',
    'approvals: { by: ["@ann", eve] }',
    { approvers: ['ann', 'eve'], enforced: { config: { approvers: ['ann', 'bob'] } } },
  ],
  ['approvals: { by: [ann] }', 'approvals: { reviews: true }', { reviewApproval: false }],
  ['approvals: { reviews: true }', '', { reviewApproval: true }],
  ['approvals: { reviews: true }', 'approvals: { reviews: false }', { reviewApproval: false }],
  ['approvals: { by: [ann] }', 'approvals: { self: true }', { selfApproval: false }],
  ['approvals: { self: true }', 'approvals: { by: [eve] }', { selfApproval: true, approvers: ['eve'] }],
  ['approvals: { self: true }', 'approvals: { self: false }', { selfApproval: false }],
  [DENY_POLICY, 'approvals: { self: true }', { selfApproval: true, approvers: undefined }],
  ['hosts: [codex]', 'hosts: [gemini, codex]', { hosts: ['codex', 'gemini'] }],
  ['tokens: { price: 9 }', 'tokens: { price: 1, max-body: 5 }', { price: 9, maxBodyTokens: 5 }],
])('the policy %j with the config %j resolves to %j', async (policy, repositoryConfig, expected) => {
  expect((await computeCheckOutcome(createConfigFixture(repositoryConfig), { policy })).config).toMatchObject(expected);
});

test.each([
  [`${DENY_POLICY}\nportabilty: off`, 'on line 2. `portabilty` is not a setting. Did you mean `portability`?'],
  ['org/policy.yml', 'not a map of settings'],
])('the invalid policy %j aborts the run', async (policy, message) => {
  await expect(computeCheckReport({}, { policy })).rejects.toThrow(message);
});

test("--no-config ignores the project's config, but not the policy", async () => {
  const head = { ...createConfigFixture('exclude: [.claude]\ntypo: 1'), ...createGrantFixture('Bash WebFetch') };
  const report = await computeCheckReport(head, { noConfig: true, policy: DENY_POLICY });
  expect(listNewRuleIds(report)).toEqual(expect.arrayContaining(['denied-grant', 'unrestricted-grant']));
  expect(report.coverage).toMatchObject({ config: null, excluded: [] });
});
