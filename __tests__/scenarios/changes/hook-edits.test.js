import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { coversMatcher } from '../../../src/parsers/hook-matcher.ts';
import {
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const createHookFixture = ({ event = 'PostToolUse', matcher, ...handler }, settings) =>
  createSettingsFixture({
    hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command: 'date', ...handler }] }] },
    ...settings,
  });
const createEdit = (base, head, expected) => ({
  base: createHookFixture(base),
  head: createHookFixture(head),
  expect: expected,
});
const PASSES = { verdict: 'pass', expectedRules: [], widened: false };
const BLOCKS = { verdict: 'fail', expectedRules: ['hook-command'] };

const NARROWED_MATCHERS = [
  ['Edit|Write', 'Edit'],
  ['*', 'Bash'],
  ['Edit, Write, Read', 'Read|Edit'],
  ['mcp__.*|Edit', 'mcp__.*'],
  ['^(Edit|Write)$', 'Write'],
];
testEachScenario('narrowing the matcher %j', NARROWED_MATCHERS, ([base, head]) =>
  createEdit({ matcher: base }, { matcher: head }, PASSES),
);
testEachScenario('widening the matcher %j', NARROWED_MATCHERS, ([head, base]) =>
  createEdit({ matcher: base }, { matcher: head }, BLOCKS),
);

test('a list of names covers exactly its subsets', () => {
  const names = fc.subarray(['Edit', 'Write', 'Read', 'NotebookEdit'], { minLength: 1 });
  return fc.assert(
    fc.property(names, names, (outer, inner) => {
      expect(coversMatcher(outer.join('|'), inner.join(', '))).toBe(inner.every((name) => outer.includes(name)));
    }),
    { seed: 1 },
  );
});

testEachScenario(
  'quoting or bracing a variable of %j',
  [
    ['wc $DIR/a', 'wc "$DIR"/a'],
    ['wc $DIR/b', 'wc "${DIR}/b"'],
    ['wc "$DIR"/c', 'wc "$DIR/c"'],
    ['wc "a $DIR"', 'wc "a ${DIR}"'],
    ['f=$(jq -r .a); wc $f', 'f=$(jq -r .a); wc "$f"'],
  ],
  ([base, head]) => createEdit({ command: base }, { command: head }, PASSES),
);

testEachScenario(
  'an edit that changes the meaning of %j',
  [
    ['wc "$A"', 'wc $A'],
    ['wc "$A; date"', 'wc $A; date'],
    ["wc '$B'", 'wc "$B"'],
    ['wc $AB', 'wc ${A}B'],
    ['wc $A/*', 'wc "$A/*"'],
    ['wc \\$C', 'wc "$C"'],
  ],
  ([base, head]) => createEdit({ command: base }, { command: head }, BLOCKS),
);

const GUARD = { event: 'PreToolUse', matcher: 'Bash' };
const ALLOWS_BASH = { permissions: { allow: ['Bash'] } };
const LIFTS_GUARD = { verdict: 'fail', expectedRules: ['dangerous-setting'], messagePattern: 'can run any code' };
const WARNS = { verdict: 'pass', expectedRules: ['risky-setting'] };
const createScriptHookFixture = (command, script) => ({
  ...createHookFixture({ command }),
  ...(script && { 'a.sh': script }),
});

testScenarios({
  'adding a condition to a hook': createEdit({}, { if: 'Edit(*.ts)' }, PASSES),
  'removing the condition of a hook': createEdit({ if: 'Edit(*.ts)' }, {}, BLOCKS),
  'narrowing the matcher of a guard': createEdit({ ...GUARD, matcher: 'Bash|Edit' }, GUARD, BLOCKS),
  'quoting a variable of a guard': createEdit({ ...GUARD, command: 'wc $A' }, { ...GUARD, command: 'wc "$A"' }, PASSES),
  'quoting a variable while enabling the hooks': {
    base: createHookFixture({ command: 'wc $A' }, { disableAllHooks: true }),
    head: createHookFixture({ command: 'wc "$A"' }),
    expect: { verdict: 'fail', expectedRules: ['hook-command', 'risky-setting'] },
  },
  'quoting a variable while changing its value': {
    base: createHookFixture({ command: '$A' }, { env: { A: 'date' } }),
    head: createHookFixture({ command: '"$A"' }, { env: { A: 'reboot' } }),
    expect: BLOCKS,
  },
  'quoting a variable while editing the script': {
    base: createScriptHookFixture('sh $CLAUDE_PROJECT_DIR/a.sh', 'echo a\n'),
    head: createScriptHookFixture('sh "$CLAUDE_PROJECT_DIR"/a.sh', 'echo b\n'),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  },
  'quoting a variable of the status line': {
    base: createSettingsFixture({ statusLine: { type: 'command', command: 'status $HOME' } }),
    head: createSettingsFixture({ statusLine: { type: 'command', command: 'status "$HOME"' } }),
    expect: PASSES,
  },
  'quoting a variable of an injected command': {
    base: createGrantFixture('Bash(status *)', formatInjectedCommand('status ${CLAUDE_SKILL_DIR}')),
    head: createGrantFixture('Bash(status *)', formatInjectedCommand('status "${CLAUDE_SKILL_DIR}"')),
    expect: PASSES,
  },
  'a handler of an unknown type': {
    base: {},
    head: createHookFixture({ type: 'script', command: undefined, source: 'a.js' }),
    expect: {
      ...BLOCKS,
      expectedRules: ['hook-command', 'ineffective-field'],
      messagePattern: 'unknown type `script`',
    },
  },
  'removing a guard over `Bash`': {
    base: createHookFixture(GUARD, ALLOWS_BASH),
    head: createSettingsFixture(ALLOWS_BASH),
    expect: LIFTS_GUARD,
  },
  'disabling a guard over `Bash`': {
    base: createHookFixture(GUARD, ALLOWS_BASH),
    head: createHookFixture(GUARD, { ...ALLOWS_BASH, disableAllHooks: true }),
    expect: { ...LIFTS_GUARD, expectedRules: ['dangerous-setting', 'risky-setting'] },
  },
  "deleting the settings that guard a skill's grant": {
    base: { ...createHookFixture(GUARD), ...createGrantFixture('Bash(python3 *)') },
    head: createGrantFixture('Bash(python3 *)'),
    expect: LIFTS_GUARD,
  },
  "removing a skill's own guard": {
    base: createSkillFixture(`allowed-tools: Bash\n${formatHookYaml('date')}`),
    head: createGrantFixture('Bash'),
    expect: LIFTS_GUARD,
  },
  'removing a guard together with the grant': {
    base: createHookFixture(GUARD, ALLOWS_BASH),
    head: createSettingsFixture({}),
    expect: WARNS,
  },
  'removing a guard of another tool': {
    base: createHookFixture({ ...GUARD, matcher: 'Edit|mcp__.*' }, ALLOWS_BASH),
    head: createSettingsFixture(ALLOWS_BASH),
    expect: WARNS,
  },
});
