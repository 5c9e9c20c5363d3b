import { expect, test } from '@jest/globals';
import { isGrantDisallowed } from '../../src/grants/coverage.ts';
import { parseGrant, splitGrants } from '../../src/grants/grant.ts';
import { readJson } from '../support/engine.js';

const RECORDINGS = readJson('probe/recordings/disallowed-tools/cases.json');

const parseFieldGrants = (skill, field) =>
  splitGrants(new RegExp(`^${field}: (.*)`, 'm').exec(skill)[1]).map(parseGrant);

test.each(RECORDINGS.map((recording) => [recording.id, recording]))('%s', (_, { files, run, observed }) => {
  const skill = files['.claude/skills/s/SKILL.md'];
  // `echo` is granted only to test a redirect, and ToolSearch only loads Monitor.
  const granted = parseFieldGrants(skill, 'allowed-tools').filter(({ rule }) => rule !== 'Bash(echo *)');
  const verdicts = observed.calls.filter((__, index) => run.calls[index].name !== 'ToolSearch');
  const isRevoked = granted.every((grant) => isGrantDisallowed(parseFieldGrants(skill, 'disallowed-tools'), grant));
  expect(isRevoked).toBe(!verdicts.includes('allowed'));
});

test.each([
  ['Bash(git *)', 'Bash(git push *)', true],
  ['Bash(git push *)', 'Bash(git *)', false],
  ['Monitor', 'Bash', false],
  ['Bash', 'PowerShell', false],
  ['Edit(*)', 'Write', false],
  ['Skill(dep*)', 'Skill(deploy)', false],
  ['WebFetch', 'WebFetch(domain:example.com)', true],
  ['mcp__a__b', 'mcp__a__b', true],
])('%s revokes %s: %s', (entry, grant, expected) => {
  expect(isGrantDisallowed([parseGrant(entry)], parseGrant(grant))).toBe(expected);
});
