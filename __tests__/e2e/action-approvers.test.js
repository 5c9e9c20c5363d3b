// Tests who may approve, and how GitHub's own reviews give and withdraw an approval.
import { afterAll, describe, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import {
  createGrantFixture,
  findApprovalCommand,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { MEMBERS_TOKEN, startGitHub, stopGitHubs } from '../support/github/server.js';
import { formatEmail } from '../support/github/store.js';
import { runGit } from '../support/project.js';

afterAll(stopGitHubs);

const APPROVED = 'approved';

/** `files` is the content of a blocked pull request, whose base has `approvals` in its config. */
async function createBlockedPullRequest(approvals = '{}') {
  const config = { '.github/skillvet.yml': `approvals: ${approvals}\n` };
  const files = { ...WIDE_GRANT_FILES, ...config };
  const github = await startGitHub({ ...NARROW_GRANT_FILES, ...config }, files);
  const { jobSummary } = await runAction(github);
  return { github, files, jobSummary, command: findApprovalCommand(jobSummary) };
}

/** Returns `APPROVED` if the check passes, and otherwise the summary's reason for the latest rejection. */
async function runForResult(github, options) {
  const { status, jobSummary } = await runAction(github, options);
  return status === 0 ? APPROVED : /does not count\. (.*)/.exec(jobSummary)?.[1];
}

describe('an approval comment', () => {
  test("is withdrawn by its author's later request for changes, even if that request is dismissed", async () => {
    const { github, command } = await createBlockedPullRequest();
    github.add('comments', 'maintainer', command);
    github.submitReview('maintainer', 'CHANGES_REQUESTED');
    expect(await runForResult(github)).toBe('They requested changes afterwards.');
    github.dismissLastReview();
    expect(await runForResult(github)).toBe('They requested changes afterwards.');
    github.add('comments', 'maintainer', command);
    expect(await runForResult(github)).toBe(APPROVED);
  });

  test("remains valid after another person's request for changes, and a dismissed approving review", async () => {
    const { github, command } = await createBlockedPullRequest();
    github.add('comments', 'maintainer', command);
    github.submitReview('admin', 'CHANGES_REQUESTED');
    github.submitReview('maintainer', 'APPROVED');
    github.dismissLastReview();
    expect(await runForResult(github)).toBe(APPROVED);
  });
});

describe('the writer of a commit', () => {
  const EDITED_SKILL = createGrantFixture('Bash(git *)', 'Edited.\n');
  const UNRELATED_FILE = { 'README.md': 'a' };
  const REJECTED = expect.stringMatching(/^They wrote the commit `\w{7}`/);

  test.each([
    [
      'the author of any commit of a bot',
      'agent[bot]',
      UNRELATED_FILE,
      { author: 'maintainer', committer: 'x' },
      REJECTED,
    ],
    ['the committer for a bot', 'agent[bot]', UNRELATED_FILE, { author: 'x', committer: 'maintainer' }, REJECTED],
    ['the co-author of a bot', 'agent[bot]', UNRELATED_FILE, { author: 'agent', coAuthors: ['maintainer'] }, REJECTED],
    ["the editor of a colleague's blocked skill", 'author', EDITED_SKILL, { author: 'maintainer' }, REJECTED],
    ['the editor of an unrelated file', 'author', UNRELATED_FILE, { author: 'maintainer' }, APPROVED],
    [
      'a reviewer whose suggestion was applied',
      'author',
      EDITED_SKILL,
      { author: 'author', coAuthors: ['maintainer'] },
      APPROVED,
    ],
  ])('can approve only what others wrote: %s', async (_, pullAuthor, edit, identities, expectedResult) => {
    const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
    github.pull.author = pullAuthor;
    github.pushAs({ ...WIDE_GRANT_FILES, ...edit }, identities);
    github.add('comments', 'maintainer', findApprovalCommand((await runAction(github)).jobSummary));
    expect(await runForResult(github)).toEqual(expectedResult);
  });

  test("can approve a bot's pull request after only merging the base into it", async () => {
    const { github, files, command } = await createBlockedPullRequest();
    github.pull.author = 'agent[bot]';
    github.advanceBase({ ...files, ...NARROW_GRANT_FILES, ...UNRELATED_FILE });
    runGit(github.dir, 'merge', '-q', '--no-edit', 'main');
    runGit(github.dir, 'commit', '-q', '--amend', '--no-edit', '--author', `m <${formatEmail('maintainer')}>`);
    github.refresh();
    github.add('comments', 'maintainer', command);
    const run = await runAction(github);
    expect([run.status, run.requests]).toEqual([0, expect.arrayContaining([`GET commits/${github.head}`])]);
    github.limits.commits = 1;
    expect(await runForResult(github)).toContain('does not list the authors of all its commits');
  });

  test('can approve with `approvals.self`', async () => {
    const { github, files, command } = await createBlockedPullRequest('{ self: true }');
    github.pull.author = 'agent[bot]';
    github.pushAs(files, { author: 'maintainer' });
    github.add('comments', 'maintainer', command);
    expect(await runForResult(github)).toBe(APPROVED);
  });
});

describe('an approving review', () => {
  const createReviewedPullRequest = async () => {
    const pullRequest = await createBlockedPullRequest('{ reviews: true }');
    pullRequest.github.submitReview('maintainer', 'APPROVED');
    return pullRequest;
  };

  test("counts only if the base's config enables it and the policy permits it", async () => {
    const { github, files } = await createBlockedPullRequest();
    const config = { '.github/skillvet.yml': 'approvals: { reviews: true }\n' };
    github.push({ ...files, ...config });
    github.submitReview('maintainer', 'APPROVED');
    expect((await runAction(github)).status).toBe(1);
    github.advanceBase({ ...NARROW_GRANT_FILES, ...config });
    const run = await runAction(github);
    expect([run.status, run.jobSummary]).toEqual([0, expect.stringContaining('`maintainer`** in [this review]')]);
    expect((await runAction(github, { inputs: { policy: 'approvals: { by: [maintainer] }' } })).status).toBe(1);
  });

  test('counts for the reviewed content after a push, after a force push and in the merge queue', async () => {
    const { github, files, jobSummary } = await createReviewedPullRequest();
    expect(jobSummary).toContain('An approving review also counts.');
    github.forcePush({ ...files, 'README.md': 'a' });
    github.push({ ...files, 'README.md': 'b' });
    expect(await runForResult(github)).toBe(APPROVED);
    expect(
      await runForResult(github, github.createMergeGroupEvent(github.store.resolveCommit('main'), github.head)),
    ).toBe(APPROVED);
    github.push({ ...files, '.claude/skills/s/run.sh': 'echo a\n' });
    expect(await runForResult(github)).toMatch(/^It is outdated: `.claude\/skills\/s\/run.sh` changed after commit/);
  });

  test.each([
    ['it is dismissed', (github) => github.dismissLastReview(), undefined],
    [
      'its author requests changes',
      (github) => github.submitReview('maintainer', 'CHANGES_REQUESTED'),
      'They requested',
    ],
    [
      "its author's next approval is dismissed",
      (github) => github.submitReview('maintainer', 'APPROVED') && github.dismissLastReview(),
      'Their latest review',
    ],
    [
      'a force push moves it to other content',
      (github, files) => github.forcePush({ ...files, ...createGrantFixture('Bash') }, { movesReviews: true }),
      'The branch was force-pushed',
    ],
    ['the base branch is replaced', (github) => github.changeBase('main'), 'The base branch was changed'],
    ['its author has no write access', (github) => delete github.collaborators.maintainer, 'They have no write'],
    ['its author opened the pull request', (github) => (github.pull.author = 'maintainer'), 'They opened'],
  ])('does not count if %s', async (_, updatePullRequest, expectedReason) => {
    const { github, files } = await createReviewedPullRequest();
    updatePullRequest(github, files);
    expect(await runForResult(github)).toEqual(expectedReason && expect.stringContaining(expectedReason));
  });

  test('re-runs the failed check, and a request for changes re-runs the passed check', async () => {
    const { github } = await createBlockedPullRequest('{ reviews: true }');
    github.permissions.actions = 'write';
    const check = github.addRun();
    const runForReview = (state) => {
      const { id } = github.addRun({ event: 'pull_request_review', status: 'in_progress', conclusion: null });
      return runAction(github, { ...github.submitReview('maintainer', state), env: { GITHUB_RUN_ID: String(id) } });
    };
    expect([(await runForReview('COMMENTED')).status, check.status]).toEqual([1, 'completed']);
    expect([(await runForReview('APPROVED')).status, check.status]).toEqual([0, 'queued']);
    Object.assign(check, { status: 'completed', conclusion: 'success' });
    expect([(await runForReview('CHANGES_REQUESTED')).status, check.status]).toEqual([1, 'queued']);
  });
});

describe('a team in `approvals.by`', () => {
  const inputs = { 'members-token': MEMBERS_TOKEN };

  test('accepts only an active member', async () => {
    const { github, command, jobSummary } = await createBlockedPullRequest('{ by: ["@Acme/security"] }');
    expect(jobSummary).toContain('a member of `acme/security` comments this line');
    github.add('comments', 'maintainer', command);
    for (const [state, expectedResult] of [
      [undefined, 'They are not in `approvals.by`.'],
      ['pending', 'They are not in `approvals.by`.'],
      ['active', APPROVED],
    ]) {
      github.teams['acme/security'] = { maintainer: state };
      expect(await runForResult(github, { inputs })).toBe(expectedResult);
    }
  });

  test('accepts nobody if the membership cannot be read, and no output contains the token', async () => {
    const { github, command } = await createBlockedPullRequest('{ by: [acme/security] }');
    github.add('comments', 'maintainer', command);
    expect(await runForResult(github)).toContain('`acme/security`: the input `members-token` is empty');
    expect(await runForResult(github, { inputs })).toMatch(/Not Found \(404\).*`members-token`/);

    github.fail(/memberships/, 401, `Bad header: ${MEMBERS_TOKEN}`);
    const run = await runAction(github, { inputs: { ...inputs, 'report-file': 'report.json' } });
    expect([run.status, github.summaries[0].body]).toEqual([1, expect.stringContaining('Bad header')]);
    expect(run.log + run.jobSummary + run.file('report.json') + github.summaries[0].body).not.toContain(MEMBERS_TOKEN);
  });

  test("in a policy is narrowed by the repository's list, and never extended", async () => {
    const { github, command } = await createBlockedPullRequest('{ by: [maintainer, author] }');
    github.teams['acme/security'] = { admin: 'active' };
    const options = { inputs: { ...inputs, policy: 'approvals: { by: [acme/security] }' } };
    for (const login of ['admin', 'maintainer']) github.add('comments', login, command);
    expect(await runForResult(github, options)).toBe('They are not in `approvals.by`.');
    expect(github.summaries[0].body).toContain('`maintainer` (who must also be a member of `acme/security`) comments');
    github.teams['acme/security'].maintainer = 'active';
    expect(await runForResult(github, options)).toBe(APPROVED);
  });
});
