import { describe, expect, test } from '@jest/globals';
import { computeCheckReport, listNewRuleIds } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

test.each([
  ['apps/web/.claude/skills/s/SKILL.md', true, []],
  ['.claude/commands/a/s.md', true, []],
  ['.agents/skills/s/SKILL.md', false, []],
  ['.github/skills/s/SKILL.md', false, []],
  ['.codex/skills/s/SKILL.md', false, []],
  ['.cursor/skills/s/SKILL.md', false, []],
  ['.gemini/skills/s/SKILL.md', false, []],
  ['.opencode/skill/s/SKILL.md', false, []],
  ['web/.opencode/skills/s/SKILL.md', false, []],
  ['SKILL.md', false, []],
  ['skills/group/s/SKILL.md', false, []],
  ['plugins/p/skills/s/SKILL.md', false, []],
  ['.Claude/skills/s/SKILL.md', false, ['misnamed-file']],
  ['.claude/ſkills/s/SKILL.md', false, ['misnamed-file']],
  ['.claude/skills/s/Skill.md', false, ['misnamed-file']],
  ['.claude/skills/synced/s/SKILL.md', false, ['misplaced-skill']],
  ['.claude/skills/s.md', false, ['misplaced-skill']],
  ['.claude/commands/s/skill.md', true, []],
])('%s is discovered', async (path, loaded, rules) => {
  const report = await computeCheckReport({ [path]: formatSkillText() });
  expect(report.skills).toMatchObject([{ path, loaded }]);
  expect(listNewRuleIds(report)).toEqual(rules);
});

test.each(['docs/skills/t/SKILL.md', 'docs/t/SKILL.md', '.claude/agents/t.md'])('%s is not a skill', async (path) => {
  const { skills } = await computeCheckReport({
    [SKILL]: formatSkillText(),
    [path]: formatSkillText('allowed-tools: Bash'),
  });
  expect(skills).toMatchObject([{ path: SKILL }]);
});

describe.each([
  '.claude/skills/README.md',
  '.claude/skills/s/assets/t/SKILL.md',
  '.claude/skills/s/node_modules/t/skill.md',
  '.claude/commands/node_modules/t.md',
  'plugins/p/commands/t.md',
  'skill.md',
])('%s, which hosts are assumed to skip', (path) => {
  test('is not reported if it has no capabilities', async () => {
    const report = await computeCheckReport({
      [SKILL]: formatSkillText(),
      [path]: '---\nname: {{Name}}\n---\nFill this in.\n',
    });
    expect(report).toMatchObject({ verdict: 'pass', skills: [{ path: SKILL }] });
  });

  test('is checked only for its grants', async () => {
    const report = await computeCheckReport({
      [path]: '---\nname: A Name\nallowed-tools: Bash\n---\n',
      [SKILL]: formatSkillText(),
    });
    expect(report.findings.filter((finding) => finding.path === path)).toMatchObject([{ rule: 'unrestricted-grant' }]);
  });
});

test.each([
  ['.claude/settings.json', 'settings'],
  ['web/.claude/settings.local.json', 'settings'],
  ['.claude/Settings.json', 'settings'],
  ['.claude/agents/team/a.md', 'agent'],
  ['web/.mcp.json', 'mcp'],
  ['CLAUDE.local.md', 'memory'],
  ['web/AGENTS.md', 'memory'],
  ['.claude/CLAUDE.md', 'memory'],
  ['.claude/rules/a/b.md', 'memory'],
  ['.claude-plugin/marketplace.json', 'plugin'],
  ['lib/p/hooks/hooks.json', 'plugin'],
])('%s is reviewed as %s', async (path, kind) => {
  expect((await computeCheckReport({ [path]: '{}' })).files).toMatchObject([{ path, kind }]);
});

test.each(['settings.json', '.claude/agents/a.txt', 'agents/a.md', '.github/hooks/hooks.json', 'plugins/p/bin/tree'])(
  '%s is not reviewed',
  async (path) => {
    expect(await computeCheckReport({ [path]: '{}' })).toMatchObject({ skills: [], files: [] });
  },
);

test('a file that is symlinked as a command and as an agent is reviewed as both', async () => {
  const symlinkEntry = { symlink: '../../docs/a.md' };
  const report = await computeCheckReport({
    'docs/a.md': formatSkillText(),
    '.claude/commands/a.md': symlinkEntry,
    '.claude/agents/a.md': symlinkEntry,
  });
  expect(report).toMatchObject({ skills: [{ path: 'docs/a.md' }], files: [{ path: 'docs/a.md', kind: 'agent' }] });
});

test('a memory file may be larger than a skill', async () => {
  expect((await computeCheckReport({ 'CLAUDE.md': 'Be brief.\n'.repeat(110_000) })).findings).toEqual([]);
});

test('rejects skills whose symlinks to a large directory exceed the file limit', async () => {
  const files = Array.from({ length: 5000 }, (_, index) => [`src/${index}.txt`, '']);
  const skills = Array.from({ length: 25 }, (_, index) => [
    [`.claude/skills/s${index}/SKILL.md`, formatSkillText()],
    [`.claude/skills/s${index}/repo`, { symlink: '../../..' }],
  ]);
  await expect(computeCheckReport(Object.fromEntries([...files, ...skills.flat()]))).rejects.toThrow(
    /100,000 files in total/,
  );
});

test('a symlinked skill is reported once, at its real path', async () => {
  const { skills } = await computeCheckReport({
    '.claude/skills': { symlink: '../.agents/skills' },
    '.agents/skills/s/SKILL.md': formatSkillText(),
  });
  expect(skills).toMatchObject([
    { path: '.agents/skills/s/SKILL.md', loaded: true, listing: '- s: Summarises a release.' },
  ]);
});

test('a symlink loop is a finding', async () => {
  const report = await computeCheckReport({
    '.claude/skills/a': { symlink: 'b' },
    '.claude/skills/b': { symlink: 'a' },
    '.claude/skills/c': { symlink: '.' },
  });
  expect(listNewRuleIds(report)).toEqual(['broken-link']);
});

test('budgets and collisions are scoped to each .claude directory', async () => {
  const report = await computeCheckReport({ [SKILL]: formatSkillText(), [`web/${SKILL}`]: formatSkillText() });
  expect(report).toMatchObject({
    findings: [],
    listings: [
      { folder: '.claude', used: 27 },
      { folder: 'web/.claude', used: 27 },
    ],
  });
});
