// Tests lock files and credentials through the Action's bundle, which loads their modules lazily.
import { afterAll, expect, test } from '@jest/globals';
import { createSettingsFixture, createSkillFixture, formatHookYaml } from '../support/builders.js';
import { createGitHubToken, listLeakedParts } from '../support/credentials.js';
import { runAction } from '../support/github/runner.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';

afterAll(stopGitHubs);

const createLock = (source) => ({
  'skills-lock.json': JSON.stringify({ version: 2, skills: { s: { source, computedHash: '' } } }, null, 2),
});

test('a change to the lock file alone gets a summary, and a comment on its line', async () => {
  const base = { ...createSkillFixture(), ...createLock('acme/skills') };
  const github = await startGitHub(base, { ...base, ...createLock('acme-labs/skills') });
  const run = await runAction(github);
  expect(run.status).toBe(0);
  expect(github.summaries[0].body).toMatch(/from `acme-labs\/skills`/);
  expect(github.threads).toMatchObject([{ path: 'skills-lock.json', line: 5 }]);
});

test('no comment, log line or report contains an added or a removed credential', async () => {
  const [removedToken, addedToken] = [createGitHubToken(1), createGitHubToken(2)];
  const createFiles = (token) => ({
    ...createSkillFixture(`allowed_tools: Bash(a ${token})\n${formatHookYaml(`notify ${token}`)}`),
    ...createSettingsFixture({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh a.sh' }] }] } }),
    'a.sh': `curl https://a.example -d ${token}\n`,
  });
  const github = await startGitHub(createFiles(removedToken), createFiles(addedToken));
  const run = await runAction(github, { inputs: { 'report-file': 'report.json', 'sarif-file': 'report.sarif' } });
  const output = JSON.stringify([
    github.summaries,
    github.threads,
    run,
    run.file('report.json'),
    run.file('report.sarif'),
  ]);
  expect(github.summaries[0].body).toContain('committed-secret');
  for (const token of [removedToken, addedToken]) expect(listLeakedParts(output, token)).toEqual([]);
});
