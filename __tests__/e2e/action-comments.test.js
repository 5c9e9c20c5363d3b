// Tests approvals that re-run the check: the `issue_comment` run, and the `workflow_run` workflow for forks.
import { afterAll, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import { findApprovalCommand, NARROW_GRANT_FILES, WIDE_GRANT_FILES } from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';

afterAll(stopGitHubs);

const RERUN = 'POST actions/runs/rerun-failed-jobs';

async function createBlockedPullRequest(pull = {}) {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  Object.assign(github.pull, pull);
  github.permissions.actions = 'write';
  const command = findApprovalCommand((await runAction(github)).jobSummary);
  return { github, command, check: github.addRun() };
}

const listQueuedRuns = (github) => github.runs.filter(({ status }) => status === 'queued');

test('a valid approval updates the summary and re-runs the failed check, which then passes', async () => {
  const { github, command, check } = await createBlockedPullRequest();
  const run = await runAction(github, github.postComment('maintainer', command));
  expect([run.status, run.writes, listQueuedRuns(github)]).toEqual([
    0,
    ['PATCH issues/comments', 'PATCH pulls/comments', RERUN],
    [check],
  ]);
  expect(run.commands).toMatchObject([{ name: 'notice', message: `Re-running the check: ${check.html_url}` }]);
  expect(github.summaries[0].body).toContain('Approved by `maintainer`');
  expect(await runAction(github)).toMatchObject({ status: 0, writes: [] });
});

test("only the newest failed run of each of skillvet's checks on this pull request is re-run", async () => {
  const { github, command } = await createBlockedPullRequest();
  const latestRun = github.addRun({ step: 'A step with a name' });
  const requiredRun = github.addRun({ path: '.github/workflows/organisation.yml' });
  github.addRun({ path: '.github/workflows/test.yml', step: 'Run npm test' });
  github.addRun({ path: '.github/workflows/passed.yml', conclusion: 'success' });
  github.addRun({ event: 'push' });
  github.addRun({ pull_requests: [{ number: 8 }] });
  github.addRun({ head_sha: github.store.resolveCommit('main') });
  await runAction(github, github.postComment('maintainer', command));
  expect(listQueuedRuns(github)).toEqual([latestRun, requiredRun]);
});

test('an in-progress check is re-run after it fails', async () => {
  const { github, command, check } = await createBlockedPullRequest();
  const inProgressResponse = { total_count: 1, workflow_runs: [{ ...check, status: 'in_progress', conclusion: null }] };
  github.intercept(/GET actions\/runs$/, () => ({ status: 200, data: inProgressResponse }));
  await runAction(github, github.postComment('maintainer', command));
  expect(listQueuedRuns(github)).toEqual([check]);
});

test('an outdated check is not re-run if a push occurs during polling', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.intercept(/GET actions\/runs$/, (getDefaultResponse) => {
    github.push({ ...WIDE_GRANT_FILES, 'other.txt': 'x' });
    return getDefaultResponse();
  });
  const { log } = await runAction(github, github.postComment('maintainer', command));
  expect([listQueuedRuns(github), log]).toEqual([[], expect.stringContaining('a push has started a new check')]);
});

test.each(['read', 'none'])('with `actions: %s`, a warning names the required permission', async (level) => {
  const { github, command } = await createBlockedPullRequest();
  github.permissions.actions = level;
  const { status, commands } = await runAction(github, github.postComment('maintainer', command));
  expect([status, listQueuedRuns(github)]).toEqual([0, []]);
  expect(commands).toMatchObject([{ name: 'warning', message: expect.stringMatching(/`actions: write`.* yourself/) }]);
  expect(github.summaries[0].body).toMatch(/Approved by[^]*Could not re-run the check/);
});

test.each([
  ['was cancelled', { conclusion: 'cancelled' }],
  ['timed out', { conclusion: 'timed_out' }],
  ['was cancelled before it started', { conclusion: 'cancelled', step: undefined }],
  ['was cancelled in another workflow', { conclusion: 'cancelled', path: '.github/workflows/organisation.yml' }],
])('a check that %s is re-run', async (_, fields) => {
  const { github, command, check } = await createBlockedPullRequest();
  Object.assign(check, fields);
  await runAction(github, github.postComment('maintainer', command));
  expect(listQueuedRuns(github)).toEqual([check]);
});

test.each([
  ['is refused', { isExpired: true }, /Could not re-run the check: .*over a month ago/],
  ['needs a maintainer to approve the run', { conclusion: 'action_required' }, /a maintainer must approve the run/],
])('the summary reports a re-run that %s, and the other checks are re-run', async (_, fields, messagePattern) => {
  const { github, command, check } = await createBlockedPullRequest();
  github.addRun({ path: '.github/workflows/organisation.yml', ...fields });
  await runAction(github, github.postComment('maintainer', command));
  expect([listQueuedRuns(github), github.summaries]).toMatchObject([
    [check],
    [{ body: expect.stringMatching(messagePattern) }],
  ]);
  await runAction(github);
  expect(github.summaries[0].body).not.toMatch(messagePattern);
});

test('the summary reports a refused re-run even if an inline comment cannot be posted', async () => {
  const { github, command, check } = await createBlockedPullRequest();
  check.isExpired = true;
  github.threads = [];
  github.fail(/reviews/, 422, 'Unprocessable', Infinity);
  await runAction(github, github.postComment('maintainer', command));
  expect(github.summaries[0].body).toContain('Could not re-run the check');
});

test("for a fork, the comment's run attests the approval before the re-run", async () => {
  const { github, command } = await createBlockedPullRequest({ from: 'visitor/widgets' });
  github.permissions.checks = 'write';
  const { writes } = await runAction(github, github.postComment('maintainer', command));
  expect(writes).toEqual(['PATCH issues/comments', 'PATCH pulls/comments', 'POST check-runs', RERUN]);
  github.fail(/permission$/, 403, 'Refused');
  expect((await runAction(github)).status).toBe(0);
});

test('a rejected approval triggers no re-run, and the summary states the reason', async () => {
  const { github, command } = await createBlockedPullRequest();
  const run = await runAction(github, github.postComment('author', command));
  expect([run.status, run.outputs.verdict, run.writes]).toEqual([0, 'fail', ['PATCH issues/comments']]);
  expect(github.summaries[0].body).toContain('The approval by `author` does not count');
});

test('any other comment exits without requests or a verdict', async () => {
  const { github, command } = await createBlockedPullRequest();
  const createCommentEvent = (fields) => {
    const { event, payload } = github.postComment('maintainer', command);
    return { event, payload: { ...payload, ...fields } };
  };
  for (const event of [
    github.postComment('maintainer', 'Looks good.'),
    github.postComment('app[bot]', command),
    createCommentEvent({ action: 'deleted' }),
    createCommentEvent({ issue: { number: 8 } }),
    createCommentEvent({ issue: { number: 7, state: 'closed', pull_request: {} } }),
  ]) {
    const run = await runAction(github, event);
    expect([run.status, run.requests, run.outputs]).toEqual([0, [], {}]);
  }
});

test('an approval without write access triggers no re-run, even if a valid approval exists', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.add('comments', 'maintainer', command);
  const run = await runAction(github, github.postComment('visitor', command));
  expect([run.status, run.requests, run.outputs]).toEqual([0, ['GET collaborators/visitor/permission'], {}]);
  expect(run.log).toContain('The approval by `visitor` does not count. They have no write access.');
});

test.each([403, 404])(
  'if the permission lookup returns %i for a fork token, the second workflow verifies the approver',
  async (status) => {
    const { github, command, check } = await createBlockedPullRequest({ from: 'visitor/widgets' });
    const runForkCheck = () => {
      github.permissions = { contents: 'read', 'pull-requests': 'read', checks: 'read' };
      github.fail(/permission$/, status, 'Refused');
      return runAction(github);
    };
    const runCommentWorkflow = () => {
      github.permissions = { contents: 'read', 'pull-requests': 'write', checks: 'write', actions: 'write' };
      return runAction(github, github.createRunCompletedEvent());
    };
    await runCommentWorkflow();
    github.add('comments', 'maintainer', command);
    const rejectedRun = await runForkCheck();
    expect([rejectedRun.status, rejectedRun.jobSummary]).toEqual([1, expect.stringContaining('the second workflow')]);
    expect(rejectedRun.log).not.toContain('contents: read');

    await runCommentWorkflow();
    expect(listQueuedRuns(github)).toEqual([check]);
    expect((await runForkCheck()).status).toBe(0);

    // If the check fails again, the two workflows must not trigger each other in an infinite loop.
    Object.assign(check, { status: 'completed', conclusion: 'failure' });
    expect((await runCommentWorkflow()).writes).not.toContain(RERUN);

    github.comments.at(-1).author = 'accomplice';
    expect((await runForkCheck()).status).toBe(1);
  },
);

test('if the check of a fork already passed, the second workflow does not require `actions: write`', async () => {
  const { github, command } = await createBlockedPullRequest({ from: 'visitor/widgets' });
  github.add('comments', 'maintainer', command);
  github.permissions = { contents: 'read', 'pull-requests': 'write', checks: 'write' };
  const run = await runAction(github, github.createRunCompletedEvent({ conclusion: 'success' }));
  expect([run.status, run.commands, github.checkRuns[0].conclusion]).toEqual([0, [], 'success']);
});

test("after a review on a fork, the second workflow re-runs a check that contradicts the review's run", async () => {
  const { github, command, check } = await createBlockedPullRequest({ from: 'visitor/widgets' });
  github.permissions.checks = 'write';
  const runAfterReview = (conclusion) =>
    runAction(github, github.createRunCompletedEvent({ event: 'pull_request_review', conclusion }));
  github.submitReview('maintainer', 'APPROVED', command);
  await runAfterReview('success');
  expect(listQueuedRuns(github)).toEqual([check]);

  Object.assign(check, { status: 'completed', conclusion: 'success' });
  github.submitReview('maintainer', 'CHANGES_REQUESTED');
  await runAfterReview('failure');
  expect([listQueuedRuns(github), github.checkRuns.at(-1).conclusion]).toEqual([[check], 'failure']);
});
