// Tests which settings still apply when a config has validation errors.
import { describe, expect, test } from '@jest/globals';
import { createConfigFixture, createGrantFixture, createSkillFixture } from '../support/builders.js';
import { computeCheckOutcome, computeCheckReport } from '../support/engine.js';

const loadEffectiveConfig = async (text) =>
  (await computeCheckOutcome(createConfigFixture(text), { base: createConfigFixture(text) })).config;

test.each([
  ['fail-on: warning\nportabilty: off\nother: 1', { failOn: 'warning', portability: 'warn' }],
  ['rules: { nope: off, broad-grant: error, risky-grant: loud }', { rules: { 'broad-grant': 'error' } }],
  ['tokens: { max-body: many, max-listing: 5 }', { maxBodyTokens: undefined, maxListingTokens: 5 }],
  ['hosts: [codx, gemini]', { hosts: ['gemini'] }],
  [
    'ignore: [{ rule: hook-command, reason: a, pth: x }, { rule: broad-grant, reason: b }]',
    { ignore: [{ reason: 'b' }] },
  ],
  ['ignore: [{ rule: hook-command, reason: a, until: soon }]', { ignore: [] }],
  ['permissions: { deny: [bash, 7, WebFetch] }', { deny: ['WebFetch'] }],
  ['permissions: { deny: WebFetch }', { deny: ['WebFetch'] }],
  ['permissions: { deny: ["WebFetch, Bash(rm *)"] }', { deny: ['WebFetch', 'Bash(rm *)'] }],
  ['permisions: { denny: [WebFetch] }', { deny: ['WebFetch'] }],
  ['permissions:\ndeny: [WebFetch]', { deny: ['WebFetch'] }],
  ['approvals: { by: [ann, "@Org/Team", org/..] }', { approvers: ['ann', 'org/team'] }],
  ['approvals: { reviews: maybe }', { approvers: undefined, reviewApproval: false }],
  ['approvals: { by: ann }', { approvers: [] }],
  ['approvals: { bye: [ann] }', { approvers: [] }],
  ['approvals: [ann]', { approvers: [] }],
  ['approvers: [ann]', { approvers: [] }],
  ['approvals:\nby: [ann]', { approvers: [] }],
  ['approvals: { self: maybe }', { approvers: undefined, selfApproval: false }],
  ['approvals: {', { approvers: [] }],
])('%j resolves to %j', async (text, expected) => {
  expect(await loadEffectiveConfig(text)).toMatchObject(expected);
});

test('only config errors that the change adds are blocking', async () => {
  const { findings } = await computeCheckReport(createConfigFixture('one: 1\nthree: 3'), {
    base: createConfigFixture('one: 1\ntwo: 2'),
  });
  expect(findings.filter(({ rule }) => rule === 'invalid-config')).toMatchObject([
    { subject: 'one', severity: 'warning', blocking: false },
    { subject: 'three', blocking: true },
  ]);
});

describe.each([
  ['invalid YAML', createConfigFixture('permissions:\n\tdeny: [WebFetch')],
  ['a duplicate key', createConfigFixture('exclude: [a]\nexclude: [b]')],
  ['a list', createConfigFixture('- a')],
  ['UTF-16', { '.github/skillvet.yml': Buffer.from('fail-on: error', 'utf16le') }],
  ['a symlink to an external file', { '.github/skillvet.yml': { symlink: '/policy.yml' } }],
  [
    'hundreds of unknown keys',
    createConfigFixture(Array.from({ length: 300 }, (_, index) => `k${index}: 1`).join('\n')),
  ],
])("with %s as the base's config", (_, invalidConfig) => {
  const base = { ...invalidConfig, ...createSkillFixture() };
  test.each([
    ['an edit of a skill', { ...base, ...createGrantFixture('Read') }, 'fail'],
    ['a removed skill', invalidConfig, 'fail'],
    ['a config fix with a skill edit', { ...createConfigFixture(''), ...createGrantFixture('Read') }, 'fail'],
    ['a config fix without other changes', { ...base, ...createConfigFixture('fail-on: error') }, 'pass'],
    ['deleting the file', createSkillFixture(), 'pass'],
    ['a change to an unreviewed file', { ...base, 'README.md': 'a' }, 'pass'],
  ])('%s', async (_, head, verdict) => {
    expect((await computeCheckReport(head, { base })).verdict).toBe(verdict);
  });

  test('a config fix without other changes passes with scope `all`', async () => {
    const head = { ...base, ...createConfigFixture('fail-on: error') };
    expect((await computeCheckReport(head, { base, scope: 'all' })).verdict).toBe('pass');
    expect((await computeCheckReport({ ...head, ...createGrantFixture('Read') }, { base, scope: 'all' })).verdict).toBe(
      'fail',
    );
  });
});
