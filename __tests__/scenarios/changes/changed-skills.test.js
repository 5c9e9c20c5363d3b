import {
  createGrantFixture,
  createNamedSkillFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
  OTHER_SKILL,
  toCrlf,
} from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

/** Long enough to be recognised under another name. */
const createLongSkillFixture = (name) =>
  createNamedSkillFixture(
    name,
    'allowed-tools: Bash',
    'Collect the merged changes and group them by area.\n'.repeat(12),
  );

const ESCAPED_HOOK = createSkillFixture(formatHookYaml('sh a.sh').replaceAll('hooks', '"ho\\x6fks"'));

const RUNS_OTHER_SKILL = { ...createSkillFixture(formatHookYaml('sh a.sh')), 'a.sh': '. .claude/skills/t/SKILL.md\n' };
const LINK = { '.claude/skills/s': { symlink: '../../lib/s' } };

testScenarios({
  'a change to no skill': {
    base: createGrantFixture('Bash'),
    head: { ...createGrantFixture('Bash'), 'x.txt': 'a' },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 0 },
  },
  'an old fault in another skill': {
    base: createGrantFixture('Bash'),
    head: { ...createGrantFixture('Bash'), ...OTHER_SKILL },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1 },
  },
  'an old fault on another line': {
    base: createGrantFixture('Bash'),
    head: createSkillFixture('license: MIT\nallowed-tools: Bash', 'Other words.\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'only the line ends change': {
    base: createSkillFixture(`allowed-tools: Bash\n${formatHookYaml('echo a')}`, formatInjectedCommand('rm -rf x')),
    head: {
      [SKILL]: toCrlf(
        formatSkillText(`allowed-tools: Bash\n${formatHookYaml('echo a')}`, formatInjectedCommand('rm -rf x')),
      ),
    },
    expect: { verdict: 'pass', expectedRules: [], widened: false },
  },
  'a skill is removed': {
    base: createGrantFixture('Bash'),
    head: {},
    expect: { verdict: 'pass', expectedRules: [], change: 'removed', widened: false },
  },
  'a skill is renamed': {
    base: createLongSkillFixture('old'),
    head: createLongSkillFixture('new'),
    expect: { verdict: 'pass', expectedRules: [], change: 'renamed', widened: false },
  },
  'a skill is copied': {
    base: createLongSkillFixture('old'),
    head: {
      ...createLongSkillFixture('old'),
      ...createLongSkillFixture('new'),
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'description-collision'] },
  },
  'a skill moves to where it loads': {
    base: { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    head: createGrantFixture('Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true },
  },
  'a skill moves to a directory that no host loads': {
    base: createGrantFixture('Bash'),
    head: { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    expect: { verdict: 'fail', expectedRules: ['no-longer-loads'], widened: false },
  },
  'a skill moves from a package to the root': {
    base: { 'pkg/.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
    head: createGrantFixture('Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], skillCount: 1 },
  },
  'a misnamed file gets its right name': {
    base: { '.claude/skills/s/skill.md': formatSkillText('allowed-tools: Bash') },
    head: createGrantFixture('Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true },
  },
  'the model may now invoke a skill': {
    base: createSkillFixture('disable-model-invocation: true'),
    head: createSkillFixture(),
    expect: { verdict: 'pass', expectedRules: [], widened: true },
  },
  'model invocation is disabled': {
    base: createSkillFixture(),
    head: createSkillFixture('disable-model-invocation: true'),
    expect: { verdict: 'pass', expectedRules: ['non-standard-field'], narrowed: true, widened: false },
  },
  'the settings now allow a command': {
    base: createSkillFixture('', formatInjectedCommand('git push')),
    head: {
      ...createSkillFixture('', formatInjectedCommand('git push')),
      ...createSettingsFixture({ permissions: { allow: ['Bash(git push *)'] } }),
    },
    expect: { verdict: 'fail', expectedRules: ['dangerous-command', 'risky-grant'], skillCount: 1, widened: true },
  },
  'a file that is attached right after the closer': {
    base: { [SKILL]: '---\ndescription: D\n---@a.md\n', 'a.md': 'a' },
    head: { [SKILL]: '---\ndescription: D\n---@a.md\n', 'a.md': 'b' },
    expect: { verdict: 'pass', expectedRules: [], skillCount: 1 },
  },
  'a script under a hook whose key is written with an escape': {
    base: { ...ESCAPED_HOOK, 'a.sh': 'a' },
    head: { ...ESCAPED_HOOK, 'a.sh': 'b' },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  "another skill's text that a hook runs through a script": {
    base: { ...RUNS_OTHER_SKILL, ...createNamedSkillFixture('t', '', 'a\n') },
    head: { ...RUNS_OTHER_SKILL, ...createNamedSkillFixture('t', '', 'b\n') },
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'a link that loses its skill has one finding': {
    base: { ...LINK, 'lib/s/SKILL.md': formatSkillText() },
    head: LINK,
    expect: { verdict: 'fail', expectedRules: ['broken-link'] },
  },
  'settings that affect no skill': {
    base: createSkillFixture(),
    head: { ...createSkillFixture(), ...createSettingsFixture({ permissions: { allow: ['Bash'] } }) },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], skillCount: 0 },
  },
  'the settings no longer deny a grant': {
    base: { ...createGrantFixture('Bash'), ...createSettingsFixture({ permissions: { deny: ['Bash'] } }) },
    head: createGrantFixture('Bash'),
    expect: { verdict: 'fail', expectedRules: ['risky-setting', 'unrestricted-grant'], widened: true },
  },
  'the settings no longer turn a skill off': {
    base: { ...createGrantFixture('Bash'), ...createSettingsFixture({ skillOverrides: { s: 'off' } }) },
    head: createGrantFixture('Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'], widened: true },
  },
  'the settings no longer turn commands off': {
    base: {
      ...createGrantFixture('Bash', formatInjectedCommand('git push')),
      ...createSettingsFixture({ disableSkillShellExecution: true }),
    },
    head: createGrantFixture('Bash', formatInjectedCommand('git push')),
    expect: { verdict: 'fail', expectedRules: ['dangerous-command'] },
  },
});
