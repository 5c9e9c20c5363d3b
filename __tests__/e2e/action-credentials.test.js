import { afterAll, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import { findApprovalCommand, NARROW_GRANT_FILES } from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { formatSkillText, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

const SECRET_PART = 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6';
const CREDENTIAL = ['ghp', SECRET_PART].join('_');
const CURL_COMMAND = `curl -H "Authorization: Bearer ${CREDENTIAL}" https://api.example.invalid`;

const createHookSettings = (command) =>
  JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } }, null, 2);

test.each([
  [
    'a grant',
    { [SKILL]: formatSkillText(`allowed-tools: Bash(git *), Bash(deploy --token ${CREDENTIAL} *), bash(ls)`) },
  ],
  ['a hook', { '.claude/settings.json': createHookSettings(CURL_COMMAND) }],
  [
    "a hook's script",
    { '.claude/settings.json': createHookSettings('sh notify.sh'), 'notify.sh': `${CURL_COMMAND}\n` },
  ],
])('a credential in %s occurs in no output of the Action, before or after an approval', async (_, files) => {
  const github = await startGitHub(NARROW_GRANT_FILES, { ...NARROW_GRANT_FILES, ...files });
  github.permissions.checks = 'write';
  const inputs = { 'report-file': 'report.json', 'sarif-file': 'report.sarif' };
  const runAndSearchOutputs = async (event) => {
    const run = await runAction(github, { ...event, inputs });
    const posts = JSON.stringify([github.comments, github.reviews, github.threads, github.checkRuns]);
    const files = Object.values(inputs).map(run.file);
    for (const output of [posts, run.log, run.jobSummary, JSON.stringify(run.outputs), ...files]) {
      expect(output).not.toContain(SECRET_PART);
    }
    return run;
  };

  const run = await runAndSearchOutputs({});
  expect([run.status, github.threads.length > 0, run.commands.some(({ file }) => file)]).toEqual([1, true, true]);
  github.add('comments', 'maintainer', findApprovalCommand(run.jobSummary));
  expect((await runAndSearchOutputs(github.createRunCompletedEvent())).status).toBe(0);
  expect(github.checkRuns).toHaveLength(1);
});
