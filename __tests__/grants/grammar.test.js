import { expect, test } from '@jest/globals';
import { coversGrant } from '../../src/grants/coverage.ts';
import { gradeGrant } from '../../src/grants/grade.ts';
import { parseGrant } from '../../src/grants/grant.ts';
import { parseSettingsRule } from '../../src/grants/settings-rule.ts';

test.each([
  ['Bash(ls:*)', 'Bash(ls *)', true],
  ['Bash', 'Bash(*)', true],
  ['Edit(./docs/**)', 'Edit(/docs/**)', true],
  ['Skill(dep:*)', 'Skill(dep *)', true],
  ['Bash(ls)', 'Bash(ls *)', false],
  ['Bash', 'Monitor', false],
  ['Edit', 'Write', false],
  ['Grep', 'Glob', false],
])('%s and %s have the same key: %s', (a, b, expected) => {
  expect(parseGrant(a).key === parseGrant(b).key).toBe(expected);
});

test.each(['Skill(dep:*)', 'Skill(dep *)', 'Skill(:*)', 'Skill(/deploy)'])('%s loads deploy', (rule) => {
  expect(coversGrant([parseGrant(rule)], parseGrant('Skill(deploy)'))).toBe(true);
});

test.each([
  ['ClaudeDesign', 'medium', false],
  ['SendUserMessage', 'none', false],
  ['RemoteShell', 'medium', true],
  ['Webfetch', 'none', true],
  ['read_file', 'none', true],
])('the tool %s has risk %s, and is invalid: %s', (rule, risk, isInvalid) => {
  const grant = parseGrant(rule);
  expect([gradeGrant(grant).risk, 'error' in grant]).toEqual([risk, isInvalid]);
});

test.each([
  ...['*', 'Read, Bash', 'Bash (git *)', 'Bash()', ' Bash ', 'bash', 'Ba*'].map((rule) => [rule, 'none']),
  ['Bash(${CLAUDE_PROJECT_DIR}/x.sh)', 'none'],
  ['Write(src/**)', 'none'],
  ['Edit(/docs/**)', 'low'],
  ['Bash(*)', 'critical'],
  ["Bash(* '${CLAUDE_PROJECT_DIR}')", 'critical'],
])('the settings rule "%s" is %s', (rule, risk) => {
  expect(gradeGrant(parseSettingsRule(rule)).risk).toBe(risk);
});
