// Tests input designed to hang or crash a linter. The process timeout only detects hangs; it is not a performance
// assertion.
import { afterAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { listNewRuleIds } from '../support/engine.js';
import { testOnUnix } from '../support/platform.js';
import {
  CLI,
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const MEGABYTE = 990_000;
const joinGeneratedItems = (count, formatItem, separator = '\n') =>
  Array.from({ length: count }, (_, index) => formatItem(index)).join(separator);
const createExponentialAliases = (seed) =>
  `a0: &a0 ${seed}\n${joinGeneratedItems(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`)}`;

function runWithResourceLimits(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=512', CLI, '--format', 'json', ...args],
    { cwd, encoding: 'utf8', timeout: 50_000, maxBuffer: 1 << 28 },
  );
  return { status, stderr, rules: stdout ? listNewRuleIds(JSON.parse(stdout)) : [] };
}

test.each(['`', '[', '](', ' ', '"', '\u0301', '!`', '<!--', '@../', '$1', '> ', '- ', '\n'])(
  'parses a megabyte of %j and reports the grant in the same file',
  (fragment) => {
    const body = `x${fragment.repeat(MEGABYTE / Buffer.byteLength(fragment))}`;
    expect(
      runWithResourceLimits(createScratchDirectory({ [SKILL]: formatSkillText('allowed-tools: Bash', body) })),
    ).toMatchObject({
      status: 1,
      stderr: '',
      rules: expect.arrayContaining(['unrestricted-grant']),
    });
  },
);

test.each([
  ['exponential alias expansion', formatSkillText(createExponentialAliases('[x]'))],
  ['exponential alias expansion of an empty list', formatSkillText(createExponentialAliases('[]'))],
  ['a self-referential alias', formatSkillText('hooks: &a [*a]')],
  ['deeply nested YAML', formatSkillText(`x: ${'['.repeat(30_000)}`)],
  ['many keys', formatSkillText(joinGeneratedItems(30_000, (index) => `key${index}: x`))],
  ['many grants', formatSkillText(`allowed-tools: ${joinGeneratedItems(5000, (index) => `t${index}`, ' ')}`)],
  ['a long grant', formatSkillText(`allowed-tools: Bash(${'*a'.repeat(5000)})`)],
  [
    'many commands',
    formatSkillText(
      '',
      joinGeneratedItems(30_000, (index) => `!\`echo ${index}\``),
    ),
  ],
  [
    'long commands',
    formatSkillText(
      'allowed-tools: Bash',
      joinGeneratedItems(90, (index) => `!\`echo ${index} ${'$('.repeat(4900)}\``),
    ),
  ],
  [
    'a deeply nested shell command',
    formatSkillText('allowed-tools: Bash', `!\`${'$('.repeat(1000)}rm x${')'.repeat(1000)}\``),
  ],
])('%s is rejected', (_, text) => {
  expect(runWithResourceLimits(createScratchDirectory({ [SKILL]: text }))).toMatchObject({
    status: 1,
    stderr: '',
    rules: expect.arrayContaining(['unreviewable-content']),
  });
});

test.each([
  ['blank lines', `x: "a${'\n'.repeat(60_000)}b`],
  ['invalid fields', joinGeneratedItems(8000, () => 'a: "b')],
])('reports invalid frontmatter with many %s', (_, fields) => {
  expect(runWithResourceLimits(createScratchDirectory({ [SKILL]: formatSkillText(fields) }), '--fix').rules).toContain(
    'frontmatter-ignored',
  );
});

test('matches and compares patterns with many wildcards', () => {
  const createRevisionFiles = (suffix) => ({
    [SKILL]: formatSkillText(
      `allowed-tools: ${joinGeneratedItems(100, (index) => `Bash(t ${'*a'.repeat(200)}${suffix}${index}) Edit(${'**/a/'.repeat(20)}${suffix}${index})`, ' ')}`,
      `!\`t ${'a'.repeat(9000)}\``,
    ),
  });
  expect(
    runWithResourceLimits(createRepository(createRevisionFiles('b'), createRevisionFiles('c')), '--base', 'main'),
  ).toMatchObject({
    status: 0,
    rules: ['broad-grant'],
  });
});

test('a script with too many calls aborts the run', () => {
  const calls = joinGeneratedItems(50_001, (index) => `require('./${index}');`);
  const { status, stderr } = runWithResourceLimits(
    createScratchDirectory({ [SKILL]: formatSkillText('allowed-tools: Bash(node a.js)'), 'a.js': calls }),
  );
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining('more import or subprocess calls than can be resolved'),
  ]);
});

test('a supporting file of 200 MB is rejected without being read', () => {
  const dir = createScratchDirectory({ [SKILL]: formatSkillText(), '.claude/skills/s/data.txt': '' });
  fs.truncateSync(path.join(dir, '.claude/skills/s/data.txt'), 200_000_000);
  expect(runWithResourceLimits(dir)).toMatchObject({ status: 1, rules: ['unreviewable-content'] });
});

testOnUnix('needs mkfifo')('a FIFO at a skill path is rejected without blocking', () => {
  const dir = createScratchDirectory({ '.claude/skills/s/a.md': 'x' });
  spawnSync('mkfifo', [path.join(dir, SKILL)]);
  expect(runWithResourceLimits(dir)).toMatchObject({ status: 1, rules: ['unreviewable-content'] });
});

test('a directory with too many files is rejected', () => {
  const files = Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [`.claude/skills/s/${index}.png`, '']));
  expect(runWithResourceLimits(createScratchDirectory({ ...files, [SKILL]: formatSkillText() }))).toMatchObject({
    status: 1,
    rules: ['upload-rejected', 'unreviewable-content'],
  });
});

test('exponential symlink expansion aborts the run', () => {
  const levels = Array.from({ length: 30 }, (_, level) =>
    ['a', 'b'].map((name) => [`d${level}/${name}`, { symlink: `../d${level + 1}` }]),
  );
  const dir = createScratchDirectory({
    ...Object.fromEntries(levels.flat()),
    'd30/x.txt': '',
    '.claude/commands': { symlink: '../d0' },
  });
  expect(runWithResourceLimits(dir)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^skillvet: The skill and plugin directories contain more than [^\n]*\n$/),
  });
});
