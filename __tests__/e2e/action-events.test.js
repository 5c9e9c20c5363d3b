import { afterAll, expect, test } from '@jest/globals';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { runAction } from '../support/github/runner.js';
import {
  findApprovalCommand,
  generateSkills,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { createScratchDirectory, runGit, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

const NULL_SHA = '0'.repeat(40);

/** An existing error. With the error that the head adds, a comparison reports 1 error and an audit reports 2. */
const EXISTING_ERROR_FILES = generateSkills(1, 'allowed-tools: Bash');
const startServerWithTwoErrors = () =>
  startGitHub({ ...EXISTING_ERROR_FILES, ...NARROW_GRANT_FILES }, { ...EXISTING_ERROR_FILES, ...WIDE_GRANT_FILES });

test.each([
  ['a fork', { from: 'visitor/widgets' }],
  ['Dependabot', { author: 'dependabot[bot]' }],
])('with the read-only token of %s, every output except comments is produced', async (_, pull) => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  Object.assign(github.pull, pull);
  github.permissions['pull-requests'] = 'read';
  const run = await runAction(github);
  expect([run.status, run.writes.length, github.comments]).toEqual([1, 1, []]);
  expect(run.commands).toMatchObject([
    { name: 'error', file: SKILL },
    { name: 'notice', message: expect.stringContaining('No comment was posted') },
    { name: 'error', message: '1 blocking problem in 1 changed skill.' },
  ]);
  github.add('comments', 'maintainer', findApprovalCommand(run.jobSummary));
  expect((await runAction(github)).status).toBe(0);
});

test("`workflow_run` reads a fork's pull request again, comments, and adds a check", async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.pull.from = 'visitor/widgets';
  github.permissions.checks = 'write';
  const runAfterWorkflow = (fields) => runAction(github, github.createRunCompletedEvent(fields));
  for (const mismatchedFields of [
    { head_sha: github.store.resolveCommit('main') },
    { head_repository: { full_name: 'visitor/other' } },
  ]) {
    expect(await runAfterWorkflow(mismatchedFields)).toMatchObject({
      status: 0,
      writes: [],
      log: expect.stringContaining('No open pull'),
    });
  }

  const run = await runAfterWorkflow();
  expect(run.writes).toEqual(['POST pulls/7/reviews', 'POST issues/7/comments', 'POST check-runs']);
  expect(github.checkRuns).toMatchObject([{ name: 'skillvet', head_sha: github.head, conclusion: 'failure' }]);
  expect(run.commands.filter(({ file }) => file)).toEqual([]);
});

test('`pull_request_target` reviews the head, not the commit that the workflow ran from', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  const run = await runAction(github, {
    event: 'pull_request_target',
    env: { GITHUB_SHA: github.store.resolveCommit('main') },
  });
  expect([run.status, github.threads.length]).toEqual([1, 1]);
});

test('a re-run after the merge still evaluates the change', async () => {
  const github = await startServerWithTwoErrors();
  const payload = { pull_request: github.getPullPayload() };
  runGit(github.dir, 'branch', '-f', 'main', 'change');
  github.pull.state = 'MERGED';
  expect(await runAction(github, { payload })).toMatchObject({ writes: [], outputs: { errors: '1' } });
});

test.each([
  ['its base branch is deleted', { ref: 'gone' }],
  ['its base branch and commit are deleted', { ref: 'gone', sha: 'f'.repeat(40) }],
])('editing a closed pull request still evaluates the change when %s', async (_, deletedBase) => {
  const github = await startServerWithTwoErrors();
  github.pull.state = 'CLOSED';
  const pull = github.getPullPayload();
  const run = await runAction(github, {
    payload: { pull_request: { ...pull, base: { ...pull.base, ...deletedBase } } },
  });
  expect(run).toMatchObject({ writes: [], outputs: { errors: '1' } });
});

test('an open pull request with a deleted base fails with an error that names the base', async () => {
  const github = await startServerWithTwoErrors();
  const pull = github.getPullPayload();
  const base = { ...pull.base, ref: 'gone', sha: 'f'.repeat(40) };
  const { status, commands } = await runAction(github, { payload: { pull_request: { ...pull, base } } });
  expect([status, commands[0].message]).toEqual([
    1,
    'The base `gone` no longer exists, or shares no history with the head.',
  ]);
});

test('in a merge queue, the policy comes from the base branch and not from a preceding entry', async () => {
  const precedingEntryFiles = {
    ...EXISTING_ERROR_FILES,
    ...NARROW_GRANT_FILES,
    '.github/skillvet.yml': 'fail-on: never\n',
  };
  const github = await startGitHub(NARROW_GRANT_FILES, precedingEntryFiles);
  const precedingEntrySha = github.head;
  github.push({ ...precedingEntryFiles, ...WIDE_GRANT_FILES });
  const runMergeQueueCheck = () => runAction(github, github.createMergeGroupEvent(precedingEntrySha, github.head));
  expect((await runMergeQueueCheck()).outputs).toMatchObject({ verdict: 'fail', skills: '2' });
  runGit(github.dir, 'branch', '-f', 'main', precedingEntrySha);
  expect((await runMergeQueueCheck()).outputs).toMatchObject({ verdict: 'pass', skills: '1' });
});

test('a push is compared with the previous commit, falling back to the default branch and then to an audit', async () => {
  const github = await startServerWithTwoErrors();
  const main = github.store.resolveCommit('main');
  const countPushErrors = async (branch, fields) => {
    const payload = { ref: `refs/heads/${branch}`, after: github.head, ...fields };
    const run = await runAction(github, { event: 'push', payload });
    expect(run.writes).toEqual([]);
    return Number(run.outputs.errors);
  };
  const missingSha = 'f'.repeat(40);
  expect(await countPushErrors('change', { before: main })).toBe(1);
  expect(await countPushErrors('change', { before: NULL_SHA })).toBe(1);
  expect(await countPushErrors('change', { before: missingSha, forced: true })).toBe(1);
  expect(await countPushErrors('change', { before: main, after: NULL_SHA })).toBe(0);
  expect(await countPushErrors('main', { before: NULL_SHA })).toBe(2);
  expect(await countPushErrors('main', { before: missingSha, forced: true })).toBe(2);

  const widenedSha = github.head;
  github.push({ ...EXISTING_ERROR_FILES, ...NARROW_GRANT_FILES });
  expect(await countPushErrors('main', { before: github.head, after: widenedSha, forced: true })).toBe(1);
});

test.each([
  { event: 'schedule', payload: {} },
  { event: 'workflow_dispatch', payload: {} },
  { event: 'pull_request', inputs: { scope: 'all' } },
])('$event audits every skill', async (options) => {
  const run = await runAction(await startServerWithTwoErrors(), options);
  expect(run.outputs).toMatchObject({ verdict: 'fail', errors: '2', skills: '2' });
});

test('connects to the Enterprise Server API URL through a proxy', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.prefix = '/api/v3';
  const tunnels = new Set();
  const proxy = http.createServer().on('connect', ({ url }, client) => {
    tunnels.add(url);
    const server = net.connect(github.port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, server]) socket.on('error', () => socket.destroy());
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  // The toolkit bypasses a proxy for `localhost` and 127.0.0.1, but not for this name.
  const host = `enterprise.localhost:${github.port}`;
  const env = { GITHUB_API_URL: `http://${host}/api/v3`, http_proxy: `http://127.0.0.1:${proxy.address().port}` };
  await runAction(github, { env });
  proxy.close();
  expect([[...tunnels], github.threads.length, github.summaries.length]).toEqual([[host], 1, 1]);
});

test.each([
  [{ inputs: { portability: 'strict' } }, 'The input `portability` is `strict`, but must be `off`, `warn` or `error`.'],
  [{ inputs: { 'github-token': '' } }, 'The input `github-token` is empty.'],
  [{ event: 'release' }, 'skillvet does not run on `release`.'],
  [{ payload: { pull_request: { number: 7 } } }, 'The `pull_request` event has no valid `pull_request.base`.'],
  [
    { env: { GITHUB_EVENT_PATH: `${createScratchDirectory({ 'event.json': '{' })}/event.json` } },
    'The event is not valid JSON',
  ],
])('a misconfigured run fails with an error message: %#', async (options, reason) => {
  const run = await runAction(await startGitHub({}), options);
  expect([run.status, run.outputs, run.requests]).toEqual([1, { verdict: 'fail' }, []]);
  expect(run.log.trim().split('\n')).toEqual([expect.stringContaining(reason)]);
});
