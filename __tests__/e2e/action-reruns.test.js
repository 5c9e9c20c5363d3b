import { afterAll, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import { createGrantFixture, NARROW_GRANT_FILES, WIDE_GRANT_FILES } from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { formatSkillText, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

async function createReviewedPullRequest(head = WIDE_GRANT_FILES) {
  const github = await startGitHub(NARROW_GRANT_FILES, head);
  await runAction(github);
  return github;
}

test('a re-run writes nothing, and a push that shifts lines only edits the summary', async () => {
  const github = await createReviewedPullRequest();
  expect((await runAction(github)).writes).toEqual([]);
  github.push({ [SKILL]: formatSkillText('license: MIT\nallowed-tools: Bash(git *)') });
  expect((await runAction(github)).writes).toEqual(['PATCH issues/comments']);
  expect([github.reviews.length, github.threads.length, github.summaries.length]).toEqual([1, 1, 1]);
});

test('reverting the last skill change edits the summary and deletes the comment', async () => {
  const github = await createReviewedPullRequest();
  github.push({ ...NARROW_GRANT_FILES, 'other.txt': 'x' });
  const run = await runAction(github);
  expect([run.status, run.writes]).toEqual([0, ['PATCH issues/comments', 'DELETE pulls/comments']]);
  expect(github.summaries[0].body).toContain('✅ skillvet: no skill or permission changed');
});

test('a fixed finding with a reply is marked once, and gets a new comment if it recurs', async () => {
  const github = await createReviewedPullRequest();
  github.addReply(github.threads[0], 'author', 'Will narrow it.');
  github.push(createGrantFixture('Bash(git log *)'));
  await runAction(github);
  expect(github.threads).toMatchObject([{ body: expect.stringMatching(/Fixed[^]*> .*`Bash\(git \*\)`/) }]);
  expect((await runAction(github)).writes).toEqual([]);
  github.push(WIDE_GRANT_FILES);
  await runAction(github);
  expect(github.threads.map(({ body }) => body.includes('Fixed'))).toEqual([true, false]);
});

test('findings of one rule in one file share a comment, which is updated when they change', async () => {
  const github = await createReviewedPullRequest(createGrantFixture('Bash(git *) Bash(node *)'));
  expect(github.threads).toMatchObject([{ body: expect.stringMatching(/Bash\(git \*\)[^]*Bash\(node \*\)/) }]);

  github.push(createGrantFixture('Bash(node *)'));
  expect((await runAction(github)).writes).toEqual(['PATCH issues/comments', 'PATCH pulls/comments']);
  expect(github.threads[0].body).not.toContain('Bash(git *)');

  github.push(createGrantFixture('Bash(python3 *)'));
  await runAction(github);
  expect(github.threads).toMatchObject([{ commit_id: github.head, body: expect.stringContaining('python3') }]);
});

const createTwoGrantSkill = (secondGrant) => createGrantFixture(`\n  - Bash(git *)\n  - ${secondGrant}`);

test.each([
  ['outdated', {}, createGrantFixture('Bash(git *) Bash(node *)')],
  ['resolved', { resolved: true }, createTwoGrantSkill('Bash(node *)')],
])('a new finding gets a new comment, and is not edited into a thread that is %s', async (_, state, nextFiles) => {
  const github = await createReviewedPullRequest(createTwoGrantSkill('Grep'));
  const existingThread = Object.assign(github.threads[0], state);
  const { body } = existingThread;
  github.addReply(existingThread, 'author', 'That one is needed.');
  github.push(nextFiles);
  await runAction(github);
  expect(github.threads).toMatchObject([{ body }, { commit_id: github.head, body: expect.stringContaining('node') }]);
  expect((await runAction(github)).writes).toEqual([]);
});

test('a finding whose thread is outdated is listed in the summary', async () => {
  const github = await createReviewedPullRequest({ [SKILL]: formatSkillText('', 'See [it](gone.md).\n') });
  const getUncollapsedSummary = () => github.summaries[0].body.split('<details>')[0];
  expect(getUncollapsedSummary()).not.toContain('broken-link');
  github.push({ [SKILL]: formatSkillText('', 'Read [it](gone.md).\n') });
  await runAction(github);
  expect(getUncollapsedSummary()).toContain('broken-link');
});

test.each([
  ['its head commit has changed', (github) => github.push(createGrantFixture('Bash'))],
  ['it is merged', (github) => (github.pull.state = 'MERGED')],
  ['its base is another branch', (github) => (github.pull.base = 'release')],
])('a run writes nothing to a pull request when %s', async (_, updatePullRequest) => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  const payload = { pull_request: github.getPullPayload() };
  updatePullRequest(github);
  const run = await runAction(github, { payload });
  expect([run.status, run.writes]).toEqual([1, []]);
  expect(run.log).toContain('Nothing was posted');
});

test('a comment with a copied marker is not treated as a skillvet comment', async () => {
  const github = await createReviewedPullRequest();
  const [summary] = github.comments;
  const [thread] = github.threads;
  summary.author = 'github-actions';
  thread.author = 'other-app[bot]';
  github.add('comments', github.viewer, `Another workflow quotes ${summary.body}`);
  expect((await runAction(github)).writes).toEqual(['POST pulls/7/reviews', 'POST issues/7/comments']);
});

test('finds existing skillvet comments after the first page, including with a personal access token', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.viewer = 'release-account';
  const threadFields = { path: SKILL, line: 4, commit_id: github.head, replies: [] };
  for (let index = 0; index < 230; index++) github.add('comments', 'author', 'A remark.');
  for (let index = 0; index < 120; index++) github.add('threads', 'author', 'A remark.', threadFields);
  await runAction(github);
  expect((await runAction(github)).writes).toEqual([]);
});

test('deletes duplicate comments from concurrent runs', async () => {
  const github = await createReviewedPullRequest();
  github.comments.push({ ...github.comments[0], id: 6_000_000_001 });
  github.threads.push({ ...github.threads[0], id: 6_000_000_002 });
  expect((await runAction(github)).writes).toEqual(['DELETE issues/comments', 'DELETE pulls/comments']);
  expect([github.summaries.length, github.threads.length]).toEqual([1, 1]);
});
