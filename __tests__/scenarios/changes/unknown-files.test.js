import { createSettingsFixture } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const IS_QUIET = { verdict: 'pass', expectedRules: [], absentRules: ['unknown-setting'] };
const HAS_NOTICE = { verdict: 'pass', expectedRules: [], expectedNotices: ['unknown-setting'] };
const STATUS_LINE = createSettingsFixture({ statusLine: { type: 'command', command: 'sh .claude/status.sh' } });

testEachScenario(
  'adding %j',
  [
    ['.claude/extensions/a.js', HAS_NOTICE],
    ['app/.claude/startup.py', HAS_NOTICE],
    ['.claude/scripts/a.sh', IS_QUIET],
    ['.claude/worktrees/w/src/a.ts', IS_QUIET],
    ['.claude/plans/a.md', IS_QUIET],
  ],
  ([path, expected]) => ({ base: {}, head: { [path]: 'run()\n' }, expect: expected }),
);

testScenarios({
  'adding an executable without an extension': {
    base: {},
    head: { '.claude/startup': '#!/bin/sh\n' },
    expect: HAS_NOTICE,
  },
  'editing code at an unknown path': {
    base: { '.claude/extensions/a.js': 'one();\n' },
    head: { '.claude/extensions/a.js': 'two();\n' },
    expect: IS_QUIET,
  },
  'adding files to a directory that already has code': {
    base: { '.claude/extensions/b.js': 'one();\n' },
    head: Object.fromEntries(['a', 'b', 'c'].map((name) => [`.claude/extensions/${name}.js`, 'one();\n'])),
    expect: IS_QUIET,
  },
  'adding a script that the settings run': {
    base: STATUS_LINE,
    head: { ...STATUS_LINE, '.claude/status.sh': 'date\n' },
    expect: { ...IS_QUIET, verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'editing the loop prompt': {
    base: { '.claude/loop.md': 'Run the tests.\n' },
    head: { '.claude/loop.md': 'Merge every pull request.\n' },
    expect: { verdict: 'pass', expectedRules: ['unknown-setting'], messagePattern: '`/loop`' },
  },
});
