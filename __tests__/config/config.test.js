import { describe, expect, test } from '@jest/globals';
import { computeCheckOutcome, computeCheckReport, listNewRuleIds } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

const CONFIG = '.github/skillvet.yml';
const BASH = { [SKILL]: formatSkillText('allowed-tools: Bash') };
const createIgnoreConfig = (details) => ({
  [CONFIG]: `ignore:\n  - { rule: unrestricted-grant, reason: Reviewed, ${details} }\n`,
});

test.each([
  ['fail-on: error\nportabilty: error', 2, 'Did you mean `portability`?'],
  ['tokens:\n  max_body: 5', 2, 'Did you mean `max-body`?'],
  ['rules:\n  body-to-long: error', 2, 'Did you mean `body-too-long`?'],
  ['portability: warning', 1, 'Did you mean `warn`?'],
  ['max-body-lines: many', 1, 'Write a number.'],
  ['include: skills/**', 1, 'Write a list.'],
  ['ignore:\n  - rule: hook-command', 2, 'Add `reason:`'],
  ['ignore:\n  - { rule: hook-command, reason: x, until: 2027-02-30 }', 2, 'a day that exists'],
  ['permissions:\n  deny: [bash]', 2, 'one grant that allows something'],
  ['hosts: [codx]', 1, 'Did you mean `codex`?'],
  ['approvals:\n  by: [org/team/ann]', 2, 'a team such as `acme/security`'],
  ['permissions:\n  - WebFetch', 2, 'Write `key: value`'],
  ['fail-on: error\nportability:\u00A0off', 2, 'no-break spaces'],
  ['fail-on: error\rportability: off', 1, 'not CR'],
  ['exclude: [**/fixtures]', 1, 'needs quotes'],
])('reports %j as invalid-config with its line number', async (text, line, help) => {
  const { findings } = await computeCheckReport({ [CONFIG]: text });
  expect(findings).toMatchObject([
    { rule: 'invalid-config', blocking: true, path: CONFIG, line, help: expect.stringContaining(help) },
  ]);
});

test.each(['', '# nothing yet\n', 'rules:\nignore:\n', '\uFEFFportability: off\r\nrules:\r\n  broad-grant: off\r\n'])(
  '%j is valid',
  async (text) => {
    expect((await computeCheckReport({ [CONFIG]: text })).findings).toEqual([]);
  },
);

test('an error in the base config is a warning, so that a change can fix it', async () => {
  const base = { [CONFIG]: 'fail-on: error\nportabilty: error' };
  expect(await computeCheckReport({ [CONFIG]: 'portability: error' }, { base })).toMatchObject({
    verdict: 'pass',
    notes: [expect.stringContaining('the invalid entry does not apply')],
  });
  expect(await computeCheckReport({ ...base, ...BASH }, { base })).toMatchObject({
    verdict: 'fail',
    findings: [{ rule: 'unrestricted-grant' }, { rule: 'invalid-config', severity: 'warning', blocking: false }],
  });
});

describe('ignore', () => {
  test.each([
    ['path: ".claude/skills/s/**"', 1],
    ['path: .claude/skills/s', 1],
    ['path: ".claude/skills/t/**"', 0],
    ['subject: "Bash(*)"', 1],
    ['subject: "Bash(git *)"', 0],
    ['until: 2999-01-01', 1],
    ['until: 2020-01-01', 0],
  ])('%s ignores %i', async (details, ignored) => {
    expect(await computeCheckReport({ ...createIgnoreConfig(details), ...BASH })).toMatchObject({
      ignored,
      verdict: ignored ? 'pass' : 'fail',
    });
  });

  test('an expired entry produces a note', async () => {
    expect((await computeCheckReport({ ...createIgnoreConfig('until: 2020-01-01'), ...BASH })).notes).toEqual([
      expect.stringContaining('expired on 2020-01-01'),
    ]);
  });
});

test.each([
  ['exclude', { [CONFIG]: 'exclude: ["tests/**"]' }],
  ['ignore', createIgnoreConfig('path: "tests/**"')],
])('a skill that is loaded through a symlink is not suppressed by %s', async (_, config) => {
  const fixture = { ...config, [`tests/${SKILL}`]: BASH[SKILL] };
  expect((await computeCheckReport(fixture)).verdict).toBe('pass');
  expect(
    (await computeCheckReport({ ...fixture, '.claude/skills/s': { symlink: '../../tests/.claude/skills/s' } })).verdict,
  ).toBe('fail');
});

test('include adds paths, a rule setting overrides its group, and an option overrides the config file', async () => {
  const files = {
    [CONFIG]: 'include: ["more/**"]\nportability: off\nrules: { spec-name: notice }',
    'more/t/SKILL.md': formatSkillText('context: fork'),
  };
  expect(await computeCheckReport(files)).toMatchObject({
    skills: [{ loaded: false, portable: false }],
    findings: [{ rule: 'spec-name', severity: 'notice' }],
  });
  expect((await computeCheckReport(files, { overrides: { portability: 'error' } })).verdict).toBe('fail');
});

test.each([
  ['Bash(git push *)', 'Bash(git push origin main)', true],
  ['Bash(git push *)', 'Bash(git status && git push)', true],
  ['Bash(git push *)', 'Monitor', true],
  ['Bash(git push *)', 'Bash(git pull *)', false],
  ['WebFetch', 'WebFetch(domain:example.com)', true],
  ['Edit(.github/**)', 'Write', true],
  ['Edit(.env)', 'Edit(*.md)', false],
])('denying %s and granting %s: %s', async (denied, granted, overlaps) => {
  const report = await computeCheckReport({
    [CONFIG]: `permissions: { deny: ["${denied}"] }`,
    [SKILL]: formatSkillText(`allowed-tools: ${granted}`),
  });
  expect(listNewRuleIds(report).includes('denied-grant')).toBe(overlaps);
});

test('parses every config key of version 1.0', async () => {
  const text = `$schema: ./skillvet.schema.json
portability: error
fail-on: warning
include: ['agent-skills/**']
exclude: ['tests/fixtures/**']
rules: { body-too-long: error }
max-body-lines: 400
tokens: { model: claude-opus-5-5, max-body: 8000, max-listing: 3000, price: 4 }
permissions:
  deny: ['Bash(git push *)', WebFetch]
ignore:
  - { rule: unrestricted-grant, path: .claude/skills/dev/**, subject: Bash, reason: Container, until: 2027-06-01 }
approvals: { self: true }
`;
  const { report, config } = await computeCheckOutcome({ [CONFIG]: text });
  expect(report.findings).toEqual([]);
  expect([...config.include, ...config.exclude].map(({ glob }) => glob)).toEqual([
    'agent-skills/**',
    'tests/fixtures/**',
  ]);
  expect(config).toMatchObject({
    portability: 'error',
    failOn: 'warning',
    rules: { 'body-too-long': 'error' },
    maxBodyLines: 400,
    model: 'claude-opus-5-5',
    price: 4,
    maxBodyTokens: 8000,
    maxListingTokens: 3000,
    deny: ['Bash(git push *)', 'WebFetch'],
    ignore: [{ rule: 'unrestricted-grant', subject: 'Bash', reason: 'Container', until: '2027-06-01' }],
    selfApproval: true,
  });
});

test('an unknown model produces a note, and pricing uses the default model', async () => {
  expect(await computeCheckReport({ [CONFIG]: 'tokens: { model: next }' })).toMatchObject({
    findings: [],
    pricing: { model: 'claude-opus-5-6' },
    notes: [expect.stringContaining('The price of `next` is not known')],
  });
});

test('unmatched entries are reported only in a full repository scan', async () => {
  const files = {
    ...BASH,
    [`tests/${SKILL}`]: formatSkillText(),
    [CONFIG]: `include: [more]
exclude: [tests, old]
ignore:
  - { rule: unrestricted-grant, reason: Used }
  - { rule: hook-command, path: .claude/skills/gone, reason: Unused }
  - { rule: trusted-script-changed, reason: Shows only in a change }
`,
  };
  expect((await computeCheckReport(files)).notes).toEqual([
    'The `include` entry `more` matches no file that skillvet reviews.',
    'The `exclude` entry `old` matches no file that skillvet reviews.',
    'The `ignore` entry for `hook-command` in `.claude/skills/gone` matches no finding.',
  ]);
  expect((await computeCheckReport(files, { base: { [CONFIG]: files[CONFIG] } })).notes).toEqual([]);
  expect((await computeCheckReport(files, { paths: [SKILL] })).notes).toEqual([]);
});
