import {
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
  formatInjectedBlock,
  formatInjectedCommand,
  toCrlf,
} from '../../support/builders.js';
import { formatSkillText, SKILL } from '../../support/project.js';
import { testScenarios } from '../../support/scenario.js';

testScenarios({
  'a command without a grant aborts the skill': {
    head: createSkillFixture('', '!`gh pr diff`\n'),
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'a command with its grant': {
    head: createGrantFixture('Bash(gh pr diff *)', '!`gh pr diff`\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a read-only command needs no grant': {
    head: createSkillFixture('', formatInjectedCommand('git log --oneline | head -5')),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a substitution is not read-only': {
    head: createSkillFixture('', formatInjectedCommand('echo $(pwd)')),
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'each part of a compound command needs a grant': {
    head: createGrantFixture('Bash(npm test)', formatInjectedCommand('npm test && npm run lint')),
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'a command that the settings allow': {
    head: {
      ...createSkillFixture('', formatInjectedCommand('npm test')),
      ...createSettingsFixture({ permissions: { allow: ['Bash(npm test)'] } }),
    },
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'settings with a BOM allow it': {
    head: {
      ...createSkillFixture('', formatInjectedCommand('npm test')),
      '.claude/settings.json': '\u{FEFF}{"permissions":{"allow":["Bash(npm test)"]}}\r\n',
    },
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'a command that the settings deny': {
    head: {
      ...createGrantFixture('Bash(npm test)', formatInjectedCommand('npm test')),
      ...createSettingsFixture({ permissions: { deny: ['Bash(npm *)'] } }),
    },
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'settings that are not JSON': {
    head: { ...createSkillFixture(), '.claude/settings.json': '{' },
    expect: { verdict: 'fail', expectedRules: ['file-ignored'] },
  },
  'text that only looks like a command': {
    head: createSkillFixture('', 'Wow!`npm test` and (!`npm test`)\n'),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a command block with CRLF': {
    head: { [SKILL]: toCrlf(formatSkillText('allowed-tools: Bash(npm test)', formatInjectedBlock('npm test'))) },
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'looking up an interpreter does not run it': {
    head: createGrantFixture('Bash(command -v python3)', formatInjectedCommand('command -v python3')),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a command in an HTML comment': {
    head: createGrantFixture('Bash(touch *)', '<!-- !`touch a` -->\n'),
    expect: { verdict: 'fail', expectedRules: ['hidden-command', 'automatic-command'] },
  },
  'a command in an example': {
    head: createSkillFixture('', '```md\n!`date`\n```\n'),
    expect: { verdict: 'pass', expectedRules: ['hidden-command'] },
  },
  'a command block is not hidden': {
    head: createSkillFixture('', formatInjectedBlock('date')),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an argument in a command under Bash': {
    head: createSkillFixture('arguments: [issue]\nallowed-tools: Bash', formatInjectedCommand('gh issue view $issue')),
    expect: { verdict: 'fail', expectedRules: ['argument-injection', 'non-standard-field', 'unrestricted-grant'] },
  },
  'an argument in a command under a narrow grant': {
    head: createGrantFixture('Bash(gh issue view *)', formatInjectedCommand('gh issue view $ARGUMENTS')),
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'a command that the settings turn off aborts nothing': {
    head: {
      ...createSkillFixture('', formatInjectedCommand('npm test')),
      ...createSettingsFixture({ disableSkillShellExecution: true }),
    },
    expect: { verdict: 'pass', expectedRules: [] },
  },
  'an argument in a command that the settings turn off': {
    head: {
      ...createGrantFixture('Bash', formatInjectedCommand('echo $ARGUMENTS')),
      ...createSettingsFixture({ disableSkillShellExecution: true }),
    },
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  },
});
