// Tests that the summary distinguishes an edit from an addition plus a removal.
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { diffValues } from '../../src/engine/diff/field-edits.ts';
import { formatMarkdown } from '../../src/reporters/markdown.ts';
import { createGrantFixture, createSettingsFixture, createSkillFixture, formatHookYaml } from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';

const renderChangeSummary = async (base, head) => formatMarkdown(await computeCheckReport(head, { base }));
const createPostToolUseSettings = (commands, matcher = 'Edit') =>
  createSettingsFixture({
    hooks: { PostToolUse: [{ matcher, hooks: commands.map((command) => ({ type: 'command', command })) }] },
  });
const createStatusLineSettings = (command) => createSettingsFixture({ statusLine: { type: 'command', command } });

const createServerFiles = (entry) => ({ '.mcp.json': JSON.stringify({ mcpServers: { docs: entry } }) });
const createHookSettings = (handler, event = 'Stop') =>
  createSettingsFixture({ hooks: { [event]: [{ hooks: [handler] }] } });
const LONG_PREFIX = Array.from({ length: 300 }, (_, index) => `step${index}`).join(' && ');
const REMOTE_SERVER = {
  type: 'http',
  url: 'https://a.example/mcp',
  headers: { Authorization: 'Bearer ${DOCS_TOKEN}' },
};

test.each([
  [
    'a hook',
    createPostToolUseSettings(['a', 'b']),
    createPostToolUseSettings(['c', 'd']),
    '`command` from `b` to `d`.',
  ],
  [
    'a matcher',
    createPostToolUseSettings(['a']),
    createPostToolUseSettings(['a'], 'Read'),
    '`matcher` from `Edit` to `Read`.',
  ],
  [
    'an event',
    createHookSettings({ type: 'command', command: 'a' }),
    createHookSettings({ type: 'command', command: 'a' }, 'SessionStart'),
    '`event` from `Stop` to `SessionStart`.',
  ],
  [
    'an option',
    createHookSettings({ type: 'command', command: 'a' }),
    createHookSettings({ type: 'command', command: 'a', async: true }),
    'adds `async` (`true`).',
  ],
  [
    'the middle and the end of a long hook',
    createPostToolUseSettings([`${LONG_PREFIX} && lint`]),
    createPostToolUseSettings([`${LONG_PREFIX.replace('step150', 'upload')} && publish`]),
    '`command` from `… && step149 && step150 && step151 && …` to `… && step149 && upload && step151 && …`; `command` from `… && step299 && lint` to `… && step299 && publish`.',
  ],
  [
    'one hook beside a new one',
    createPostToolUseSettings(['npm run format']),
    createPostToolUseSettings(['date', 'npm run publish']),
    '`command` from `npm run format` to `npm run publish`.',
  ],
  ['a server', createServerFiles({ command: 'a' }), createServerFiles({ command: 'b' }), '`command` from `a` to `b`.'],
  [
    "a server's arguments and variables",
    createServerFiles({ command: 'npx', args: ['docs@1.0.0'], env: { MODE: 'x', API: 'https://a.example/x' } }),
    createServerFiles({
      command: 'npx',
      args: ['docs@latest'],
      env: { API: 'https://b.example/x', KEY: '${NPM_TOKEN}' },
    }),
    '`args` from `docs@1.0.0` to `docs@latest`; `env.API` from `https://a.example` to `https://b.example`; adds `env.KEY` (`${NPM_TOKEN}`); removes `env.MODE`.',
  ],
  [
    "a server's URL",
    createServerFiles(REMOTE_SERVER),
    createServerFiles({ ...REMOTE_SERVER, url: 'https://b.example/mcp' }),
    '`url` from `https://a.example/mcp` to `https://b.example/mcp`.',
  ],
  [
    "a server's name",
    { '.mcp.json': JSON.stringify({ mcpServers: { old: { command: 'npx', args: ['-y', 'docs-server'] } } }) },
    createServerFiles({ command: 'npx', args: ['-y', 'docs-server'] }),
    '`server name` from `old` to `docs`.',
  ],
  [
    'the quotes of a hook',
    createPostToolUseSettings(['${CLAUDE_PROJECT_DIR}/hooks/run-hook.cmd start']),
    createPostToolUseSettings(["'${CLAUDE_PROJECT_DIR}/hooks/run-hook.cmd' start"]),
    "`command` from `${CLAUDE_PROJECT_DIR}/hooks/run-hook.cmd start` to `'${CLAUDE_PROJECT_DIR}/hooks/run-hook.cmd' start`.",
  ],
  ['a status line', createStatusLineSettings('a'), createStatusLineSettings('b'), '`statusLine` from `a` to `b`.'],
  [
    'a variable',
    createSettingsFixture({ env: { ANTHROPIC_BASE_URL: 'https://a.example' } }),
    createSettingsFixture({ env: { ANTHROPIC_BASE_URL: 'https://b.example' } }),
    '`env.ANTHROPIC_BASE_URL` from `https://a.example` to `https://b.example`.',
  ],
  [
    'an injected command',
    createGrantFixture('Bash(make *)', '!`make -s docs list`\n'),
    createGrantFixture('Bash(make *)', '!`make -s docs push`\n'),
    '`command` from `make -s docs list` to `make -s docs push`.',
  ],
])('an edit to %s blocks, shows both values, and is not reported as a removal', async (_, base, head, text) => {
  const summary = await renderChangeSummary(base, head);
  expect(summary).toContain('blocking problem');
  expect(summary).toContain(`Edited: ${text}`);
  expect(summary).not.toContain('no longer has');
});

test('an edit shows no value of a variable, a header, a query or a credential argument', async () => {
  const createFiles = (suffix) => {
    const value = ['q7Zp', 'X2mK', suffix].join('');
    const server = { command: 'a', args: [LONG_PREFIX, '--api-key', value], env: { DB: value } };
    const remote = { ...REMOTE_SERVER, url: `https://a.example/mcp?k=${value}`, headers: { 'X-Id': value } };
    return { '.mcp.json': JSON.stringify({ mcpServers: { server, remote } }) };
  };
  const report = await computeCheckReport(createFiles('N3wv'), { base: createFiles('O1dv') });
  expect(JSON.stringify(report)).not.toMatch(/N3wv|O1dv/);
  expect(formatMarkdown(report)).toContain('`env.DB` changes in a part that is not shown');
});

test('every word that an edit inserts into a long value is in one of its excerpts', () => {
  const words = LONG_PREFIX.split(' ');
  return fc.assert(
    fc.property(fc.uniqueArray(fc.nat(words.length - 1), { minLength: 1, maxLength: 20 }), (indexes) => {
      const after = words.map((word, index) => (indexes.includes(index) ? `new${index}x ${word}` : word)).join(' ');
      const excerpts = diffValues('command', LONG_PREFIX, after).map((edit) => edit.after);
      for (const index of indexes) expect(excerpts.join(' ')).toContain(`new${index}x`);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a new command is shown beyond its padding, and a very long one with its end', async () => {
  const commands = [`lint${' '.repeat(2000)}&& upload`, `${LONG_PREFIX} && publish`];
  const summary = await renderChangeSummary({}, createPostToolUseSettings(commands));
  expect(summary).toContain('`lint && upload`');
  expect(summary).toMatch(/\(1,\d{3} characters not shown\) `[^`]*step299 && publish`/);
});

test('the same edit to many hooks is one item, and does not hide a finding of another rule', async () => {
  const createCommands = (root) =>
    Array.from({ length: 9 }, (_, index) => `node ${root}/.claude/hooks/dist/generated/check-${index}.mjs`);
  const summary = await renderChangeSummary(createPostToolUseSettings(createCommands('$CLAUDE_PROJECT_DIR')), {
    ...createPostToolUseSettings(createCommands('$HOME')),
    ...createServerFiles({ command: 'a' }),
  });
  const [visibleText] = summary.split('<details>');
  expect(visibleText).toContain('**Blocking: 9 hook-command and 1 server-command**');
  expect(visibleText).toContain(
    '9 hooks that run automatically have the same edit: `command` from `node $CLAUDE_PROJECT_DIR/',
  );
  expect(visibleText).toContain('The server `docs`');
});

test('the first blocking finding fits in a comment, however its edit is padded', async () => {
  const createFiles = (character) => {
    const value = `${character}\u200B\u200B\u200B`.repeat(500);
    return createServerFiles({ command: value, args: [value], cwd: value });
  };
  const report = await computeCheckReport(createFiles('b'), { base: createFiles('a') });
  const summary = formatMarkdown(report, { maxBytes: 65_000 });
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(65_000);
  expect(summary.split('\n')[4]).toContain('The server `docs`');
});

test('with a base, a portability notice is only counted, and a skill of unchanged cost has no row', async () => {
  const summary = await renderChangeSummary(
    createSkillFixture('', 'Use $ARGUMENTZ.\n'),
    createSkillFixture('', 'Use $ARGUMENTS.\n'),
  );
  expect(summary).toContain('Not shown: 1 notice.');
  expect(summary).not.toMatch(/claude-only-syntax|\| Skill/);
});

test('two hooks that are replaced by one are not paired', async () => {
  const summary = await renderChangeSummary(createPostToolUseSettings(['a', 'b']), createPostToolUseSettings(['c']));
  expect(summary).toContain('no longer has the hooks `a` and `b`');
  expect(summary).not.toContain('Edited');
});

test('a new script is labelled as granted or as bundled', async () => {
  const skill = createGrantFixture('Bash(sh .claude/skills/s/a.sh)');
  const summary = await renderChangeSummary(skill, {
    ...skill,
    '.claude/skills/s/a.sh': 'ls\n',
    '.claude/skills/s/b.sh': 'date\n',
  });
  expect(summary).toContain('This change adds `.claude/skills/s/a.sh`');
  expect(summary).toContain('`.claude/skills/s/a.sh` (new, runs without asking): runs `ls`.');
  expect(summary).toContain('`.claude/skills/s/b.sh` (new, bundled): runs `date`.');
});

test('rule text contains no link to a documentation page', async () => {
  const createHookScriptFiles = (text) => ({ ...createSkillFixture(formatHookYaml('sh a.sh')), 'a.sh': text });
  expect(await renderChangeSummary(createHookScriptFiles('a\n'), createHookScriptFiles('b\n'))).not.toContain('.md)');
});
