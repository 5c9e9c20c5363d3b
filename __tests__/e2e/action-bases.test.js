// Tests which commit a change is compared with, and which branch its config comes from.
import { afterAll, describe, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import {
  findApprovalCommand,
  generateSkills,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { runGit } from '../support/project.js';

afterAll(stopGitHubs);

const PERMISSIVE_CONFIG = { '.github/skillvet.yml': 'fail-on: never\n' };
const RERUN_ENV = { GITHUB_RUN_ATTEMPT: '2' };

/** The branch `lower` adds `fail-on: never` and a blocking skill. The pull request into it adds `Bash(git *)`. */
async function startStack() {
  const lowerFiles = { ...generateSkills(1, 'allowed-tools: Bash'), ...PERMISSIVE_CONFIG };
  const github = await startGitHub(NARROW_GRANT_FILES, { ...NARROW_GRANT_FILES, ...lowerFiles });
  runGit(github.dir, 'branch', 'lower');
  github.push({ ...WIDE_GRANT_FILES, ...lowerFiles });
  github.pull.base = 'lower';
  return github;
}

describe('a stacked pull request', () => {
  test("is compared with the branch below it, under the trunk's config, in every event", async () => {
    const github = await startStack();
    const payloadBeforeStacking = { pull_request: github.getPullPayload() };
    github.pull.trunk = 'main';
    for (const event of [
      {},
      { payload: payloadBeforeStacking },
      github.submitReview('admin', 'COMMENTED'),
      github.postComment('maintainer', '/skillvet approve 00000000'),
      github.createRunCompletedEvent(),
    ]) {
      expect((await runAction(github, event)).outputs).toMatchObject({ verdict: 'fail', errors: '1', skills: '1' });
    }
    github.add('comments', 'maintainer', findApprovalCommand(github.summaries[0].body));
    expect((await runAction(github)).status).toBe(0);
  });

  test('uses the trunk in the event if the token cannot read pull requests', async () => {
    const github = await startStack();
    github.pull.trunk = 'main';
    github.permissions['pull-requests'] = 'none';
    expect((await runAction(github)).outputs).toMatchObject({ verdict: 'fail', errors: '1' });
  });

  test("that is not linked uses its base's config only if that branch is protected or has no pull request", async () => {
    const github = await startStack();
    expect((await runAction(github)).status).toBe(0);
    github.otherPulls = [{ number: 6, head: 'lower', base: 'main' }];
    expect((await runAction(github)).outputs).toMatchObject({ verdict: 'fail', errors: '1' });
    github.protectedBranches = ['lower'];
    expect((await runAction(github)).status).toBe(0);
  });

  test("into the default branch keeps that branch's config", async () => {
    const github = await startStack();
    Object.assign(github.pull, { base: 'main', trunk: 'lower' });
    expect((await runAction(github)).outputs).toMatchObject({ verdict: 'fail', errors: '2' });
  });
});

test('a re-run fails after the pull request is retargeted, or if its base cannot be confirmed', async () => {
  const github = await startStack();
  const rerun = { payload: { pull_request: github.getPullPayload() }, env: RERUN_ENV };
  expect((await runAction(github, rerun)).status).toBe(0);
  github.changeBase('main');
  const run = await runAction(github, rerun);
  expect([run.status, run.outputs.verdict, run.writes]).toEqual([1, 'fail', []]);
  expect(run.jobSummary).toContain('this run is for the base `lower`, but the pull request now targets `main`');

  github.permissions['pull-requests'] = 'none';
  expect(await runAction(github, rerun)).toMatchObject({ status: 1, log: expect.stringContaining('confirm the base') });
});

test('a re-run for the default branch needs no `pull-requests` permission', async () => {
  const github = await startGitHub(WIDE_GRANT_FILES, NARROW_GRANT_FILES);
  github.permissions['pull-requests'] = 'none';
  expect((await runAction(github, { env: RERUN_ENV })).status).toBe(0);
});

test("a push uses the default branch's config unless the pushed branch is protected", async () => {
  const github = await startStack();
  const payload = { ref: 'refs/heads/change', before: github.store.resolveCommit('lower'), after: github.head };
  const runPush = (isProtected) =>
    runAction(github, { event: 'push', payload, env: { GITHUB_REF_PROTECTED: String(isProtected) } });
  expect((await runPush(false)).outputs).toMatchObject({ verdict: 'fail', errors: '1' });
  expect((await runPush(true)).outputs).toMatchObject({ verdict: 'pass', errors: '1' });
});

describe('a merge group', () => {
  /** Pull request 6 adds `Bash(git *)`, and is ahead of pull request 7, which adds `lastFiles`. */
  async function startQueue(lastFiles) {
    const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
    const command = findApprovalCommand((await runAction(github, { inputs: { comment: false } })).jobSummary);
    const firstEntry = { number: 6, base: github.store.resolveCommit('main'), head: github.head };
    github.push({ ...WIDE_GRANT_FILES, ...lastFiles });
    github.queueEntries = [firstEntry, { number: 7, base: firstEntry.head, head: github.head }];
    github.otherPulls = [{ number: 6, head: 'change', base: 'main', comments: [] }];
    const runGroup = () => runAction(github, github.createMergeGroupEvent(firstEntry.head, github.head));
    return { github, command, runGroup };
  }

  test("fails on a preceding entry's finding until that entry's own pull request is approved", async () => {
    const { github, command, runGroup } = await startQueue({ 'README.md': 'a' });
    const approval = github.add('comments', 'maintainer', command);
    const run = await runGroup();
    expect([run.status, run.outputs.errors]).toEqual([1, '1']);
    expect(run.jobSummary).toContain('Pull request 6 in this merge group has blocking findings');

    github.otherPulls[0].comments.push(approval);
    expect(await runGroup()).toMatchObject({ status: 0, jobSummary: expect.stringContaining('Approved by') });
    github.queueEntries = [];
    expect((await runGroup()).status).toBe(1);
  });

  test('needs an approval for each entry that has blocking findings', async () => {
    const lastFiles = generateSkills(1, 'allowed-tools: Bash');
    const { github, command, runGroup } = await startQueue(lastFiles);
    github.otherPulls[0].comments.push({ ...github.add('comments', 'maintainer', command) });
    expect((await runGroup()).jobSummary).toContain('Pull request 7 in this merge group has blocking findings');

    const separatePull = await startGitHub(NARROW_GRANT_FILES, { ...NARROW_GRANT_FILES, ...lastFiles });
    github.add('comments', 'admin', findApprovalCommand((await runAction(separatePull)).jobSummary));
    expect(await runGroup()).toMatchObject({ status: 0, jobSummary: expect.stringMatching(/`admin`[^]*`maintainer`/) });
  });
});

test('the input `config` may name the default file when it is absent, but no other absent file', async () => {
  const github = await startGitHub(WIDE_GRANT_FILES, NARROW_GRANT_FILES);
  const runWithConfig = (config) => runAction(github, { inputs: { config } });
  expect((await runWithConfig('.github/skillvet.yml')).status).toBe(0);
  expect((await runWithConfig('./.github/skillvet.yml')).status).toBe(0);
  expect(await runWithConfig('ci.yml')).toMatchObject({ status: 1, log: expect.stringContaining('no config file') });
});
