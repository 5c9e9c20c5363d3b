import { afterAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import {
  createConfigFixture,
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../support/builders.js';
import { CLI, createScratchDirectory, removeScratchDirectories } from '../support/project.js';

afterAll(removeScratchDirectories);

// Built from parts, so that no file holds a whole credential.
const RANDOM_PART = ['q7Zk', '2LmX', '9vTb', '4RwY', '8cNd', '3HsF', '6jPa', '1GuE', '5oKi'].join('');
const TOKEN = ['gh', 'p_', RANDOM_PART].join('');
const FORMATS = ['terminal', 'json', 'markdown', 'compact', 'sarif', 'github'];

function runCli(cwd, ...args) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: 'utf8' });
  return { output: stdout + stderr, status };
}

const createServer = (args) => ({ '.mcp.json': JSON.stringify({ mcpServers: { db: { command: 'npx', args } } }) });

test.each(
  Object.entries({
    'a grant': createGrantFixture(`Bash(curl -H "Authorization: Bearer ${TOKEN}" *)`),
    'a settings rule': createSettingsFixture({ permissions: { allow: [`Bash(API_KEY=${RANDOM_PART} node *)`] } }),
    'a hook command': createSkillFixture(formatHookYaml(`notify --token ${RANDOM_PART}`)),
    'a hook command, where the message is truncated': createSkillFixture(
      formatHookYaml(`notify ${'a '.repeat(48)}${TOKEN}`),
    ),
    'an injected command': createSkillFixture('', formatInjectedCommand(`curl -u me:${RANDOM_PART} https://a.example`)),
    'a server URL argument': createServer(['db', `postgres://app:${RANDOM_PART}@db.example/app`]),
    'a server option': createServer(['db', '--api-key', RANDOM_PART]),
  }),
)('a credential in %s occurs in no format', (_, files) => {
  const directory = createScratchDirectory(files);
  const runs = [
    ...FORMATS.map((format) => runCli(directory, 'check', '--format', format)),
    ...FORMATS.slice(0, 3).map((format) => runCli(directory, 'permissions', '--format', format)),
  ];
  expect(runs[0].status).toBe(1);
  expect(runs[1].output).toContain('[REDACTED]');
  for (const { output } of runs) expect(output).not.toContain(RANDOM_PART.slice(0, 8));
});

test('an ignore entry matches the redacted subject that the report shows', () => {
  const entry = 'ignore: [{ rule: hook-command, subject: "notify --token [REDACTED]", reason: Reviewed. }]';
  const directory = createScratchDirectory({
    ...createSkillFixture(formatHookYaml(`notify --token ${RANDOM_PART}`)),
    ...createConfigFixture(entry),
  });
  const { coverage } = JSON.parse(runCli(directory, 'check', '--format', 'json').output);
  expect(coverage.ignored.map(({ rule }) => rule)).toEqual(['hook-command']);
});
