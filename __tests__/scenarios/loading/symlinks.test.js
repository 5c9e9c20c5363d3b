import { createSkillFixture } from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'two links to one skill': {
    head: {
      'lib/s/SKILL.md': formatSkillText(),
      '.claude/skills/s': { symlink: '../../lib/s' },
      '.agents/skills/s': { symlink: '../../lib/s' },
    },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1, loaded: true, path: 'lib/s/SKILL.md' },
  },
  'the skills directory is a link': {
    head: { '.agents/skills/s/SKILL.md': formatSkillText(), '.claude/skills': { symlink: '../.agents/skills' } },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1, loaded: true },
  },
  'the .claude directory is a link': {
    head: { 'cfg/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'), '.claude': { symlink: 'cfg' } },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], skillCount: 1, loaded: true },
  },
  'a command file is a link': {
    head: { '.claude/commands/x.md': { symlink: '../../docs/x.md' }, 'docs/x.md': '---\nallowed-tools: Bash\n---\nx' },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], path: 'docs/x.md' },
  },
  'a link to nothing': {
    head: { '.claude/skills/s': { symlink: '../../lib/s' } },
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a loop': {
    head: { '.claude/skills/a': { symlink: 'b' }, '.claude/skills/b': { symlink: 'a' } },
    expect: { verdict: 'pass', expectedRules: ['broken-link'] },
  },
  'a link checked out as text': {
    head: { '.claude/skills/s': '../../lib/s', 'lib/s/SKILL.md': formatSkillText() },
    expect: { verdict: 'pass', expectedRules: ['misplaced-skill'] },
  },
  'a skill outside the repository': {
    head: { '.claude/skills/s': { symlink: '../../../elsewhere/s' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
  'a supporting file outside the repository': {
    head: { ...createSkillFixture(), '.claude/skills/s/a.md': { symlink: '../../../../x' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
  'a linked supporting file is read': {
    head: {
      ...createSkillFixture(),
      '.claude/skills/s/a.md': { symlink: '../../../docs/a.md' },
      'docs/a.md': 'a \u{202E} b',
    },
    expect: { verdict: 'fail', expectedRules: ['hidden-text'] },
  },
  'a change behind a link': {
    base: { '.claude/skills/s': { symlink: '../../lib/s' }, 'lib/s/SKILL.md': formatSkillText() },
    head: { '.claude/skills/s': { symlink: '../../lib/s' }, 'lib/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], skillCount: 1 },
  },
  'a new link makes a skill load': {
    base: { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    head: {
      'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../skills/s' },
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true },
  },
  'a link gets another target': {
    base: {
      'a/SKILL.md': formatSkillText(),
      'b/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../a' },
    },
    head: {
      'a/SKILL.md': formatSkillText(),
      'b/SKILL.md': formatSkillText('allowed-tools: Bash'),
      '.claude/skills/s': { symlink: '../../b' },
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
});
