import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { suggestIgnoreEntries } from '../../src/reporters/summary/ignore-entry.ts';
import {
  createConfigFixture,
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../support/builders.js';
import { computeCheckReport, SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { formatSkillText } from '../support/project.js';
import { createFindingFixture, createReportFixture } from '../support/reports.js';

const BASH = formatSkillText('allowed-tools: Bash');

test.each([
  ['a grant', createGrantFixture('Bash(git *)')],
  ['a hook', createSkillFixture(formatHookYaml(`'echo "a: #b" \\ ${'long '.repeat(100)}'`))],
  ['an injected command', createSkillFixture('allowed-tools: Bash(git push)', formatInjectedCommand('git push'))],
  ['a path with glob syntax', { 'apps/(web)/[id]/{a,b}/!x+@*/.claude/skills/s/SKILL.md': BASH }],
  ['a non-ASCII path', { '技能 😀/.claude/skills/s/SKILL.md': BASH }],
  ['a symlinked skill', { '.agents/skills/s/SKILL.md': BASH, '.claude/skills': { symlink: '../.agents/skills' } }],
  [
    'a skill with two symlinks',
    {
      'lib/s/SKILL.md': BASH,
      '.claude/skills/s': { symlink: '../../lib/s' },
      'a,b/.claude/skills/s': { symlink: '../../../lib/s' },
    },
  ],
  ['settings', createSettingsFixture({ permissions: { allow: ['Bash'] } })],
  ['a supporting file', { ...createSkillFixture(), '.claude/skills/s/a.md': 'a\u{E0041}\u{E0042}\n' }],
])('the generated ignore entry for %s suppresses the blocking finding', async (_, files) => {
  const before = await computeCheckReport(files);
  expect(before.verdict).toBe('fail');
  const after = await computeCheckReport({
    ...files,
    ...createConfigFixture(suggestIgnoreEntries(before, before.findings).yaml),
  });
  expect(after).toMatchObject({ verdict: 'pass', notes: [] });
});

test('any subject round-trips through YAML that is safe to print', () => {
  const fragments = fc.constantFrom('##[', '<!--', '```', '\\', '"', '\n', '\u2028', '\x85', '\uD800', ': ', ' #');
  return fc.assert(
    fc.property(fc.string({ unit: fc.oneof(fragments, fc.string({ unit: 'binary' })), minLength: 1 }), (subject) => {
      fc.pre(subject !== '');
      const { yaml } = suggestIgnoreEntries(createReportFixture(), [createFindingFixture({ subject })]);
      expect(parse(yaml).ignore[0].subject).toBe(subject);
      expect(yaml).not.toMatch(/[^\n -~]|##\[|<!--|^\s*```/m);
    }),
    SEEDED_RUN_OPTIONS,
  );
});

test.each([{ owner: null }, { enforced: true }])('a finding with %j has no entry', (fields) => {
  expect(suggestIgnoreEntries(createReportFixture(), [createFindingFixture(fields)])).toBeUndefined();
});
