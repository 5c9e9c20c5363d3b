// Covers what the in-process scenarios cannot: the bundle, its options and exit codes, the file system and git.
import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import {
  createConfigFixture,
  createDescriptionFixture,
  createEditScenario,
  createGrantFixture,
  createNamedSkillFixture,
  createSkillFixture,
  formatHookYaml,
} from '../support/builders.js';
import {
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  runSkillvet,
  SKILL,
} from '../support/project.js';
import { expectScenario } from '../support/scenario.js';
import { createStrictCopy } from '../support/strict.js';

afterAll(removeScratchDirectories);

const SKILL_SYMLINK = { '.claude/skills/s': { symlink: '../../lib/s' } };
const LONG_BODY = 'Collect the merged changes and group them by area.\n'.repeat(12);

const SCENARIOS = {
  'a minimal skill passes': {
    head: createSkillFixture(),
    expect: { verdict: 'pass', expectedRules: [], portable: true },
  },
  '--portability error fails on a non-standard field': {
    head: createSkillFixture('argument-hint: "[tag]"'),
    args: ['--portability', 'error'],
    expect: { verdict: 'fail', expectedRules: ['non-standard-field'] },
  },
  '--fail-on never passes despite an error': {
    head: createGrantFixture('Bash'),
    args: ['--fail-on', 'never'],
    expect: { verdict: 'pass', expectedRules: ['unrestricted-grant'] },
  },
  'a symlink to a target outside the project fails': {
    head: { '.claude/skills/s': { symlink: '../../../elsewhere/s' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
  'a grant added to a symlink target fails': {
    base: { ...SKILL_SYMLINK, 'lib/s/SKILL.md': formatSkillText() },
    head: { ...SKILL_SYMLINK, 'lib/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], skillCount: 1, widened: true },
  },
  'a renamed skill passes': {
    base: createNamedSkillFixture('old', 'allowed-tools: Bash', LONG_BODY),
    head: createNamedSkillFixture('new', 'allowed-tools: Bash', LONG_BODY),
    expect: { verdict: 'pass', expectedRules: [], change: 'renamed', widened: false },
  },
  'a change to a hook script fails': {
    ...createEditScenario('tools/a.sh', createSkillFixture(formatHookYaml('sh tools/a.sh'))),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a change that ignores its own finding fails': {
    base: {},
    head: {
      ...createConfigFixture('ignore: [{ rule: unrestricted-grant, reason: Reviewed }]'),
      ...createGrantFixture('Bash'),
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'policy-changed'] },
  },
};

test.each(Object.entries(SCENARIOS))('%s', (_, { base, head, args = [], expect: expected }) => {
  const directory = base ? createRepository(base, head) : createScratchDirectory(head);
  const { status, stdout } = runSkillvet(directory, ['--format', 'json', ...(base ? ['--base', 'main'] : []), ...args]);
  expectScenario(createStrictCopy(JSON.parse(stdout)), expected);
  expect(status).toBe(expected.verdict === 'fail' ? 1 : 0);
});

test('--fix rewrites the file, which then passes', () => {
  const directory = createScratchDirectory(createDescriptionFixture('Use when: asked'));
  expect(runSkillvet(directory).status).toBe(1);
  expect(runSkillvet(directory, ['--fix']).status).toBe(0);
  expect(fs.readFileSync(path.join(directory, SKILL), 'utf8')).toMatch(/^description: (["'])Use when: asked\1$/m);
});
