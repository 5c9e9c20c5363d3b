import { afterAll, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import { findApprovalCommand, HOOK_CHAIN, NARROW_GRANT_FILES, WIDE_GRANT_FILES } from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { runGit } from '../support/project.js';

afterAll(stopGitHubs);

async function createBlockedPullRequest(base = NARROW_GRANT_FILES, head = WIDE_GRANT_FILES) {
  const github = await startGitHub(base, head);
  await runAction(github);
  return { github, command: findApprovalCommand(github.summaries[0].body) };
}

const runForVerdict = async (github, options) => (await runAction(github, options)).outputs.verdict;

test('an approval passes the check, and every output includes the approver and the approved finding', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.add('comments', 'maintainer', `Needed for releases.\r\n${command}\r\n`);
  const run = await runAction(github, { inputs: { 'report-file': 'report.json' } });
  expect([run.status, run.outputs.verdict]).toEqual([0, 'pass']);
  expect(JSON.parse(run.file('report.json'))).toMatchObject({ verdict: 'pass', approval: { by: 'maintainer' } });
  for (const summary of [github.summaries[0].body, run.jobSummary]) {
    expect(summary).toMatch(/✅ skillvet: 1 approved problem[^]*Bash\(git \*\)[^]*Approved by `maintainer`/);
    expect(findApprovalCommand(summary)).toBeUndefined();
  }
});

test('an approval is accepted in a submitted review, but not in a pending or dismissed review', async () => {
  const { github, command } = await createBlockedPullRequest();
  for (const state of ['PENDING', 'DISMISSED', 'CHANGES_REQUESTED']) github.add('reviews', 'admin', command, { state });
  expect(await runForVerdict(github)).toBe('fail');
  github.add('reviews', 'admin', command, { state: 'APPROVED' });
  expect(await runForVerdict(github, { event: 'pull_request_review' })).toBe('pass');
});

test('the summary states the reason for each rejected approval', async () => {
  const { github, command } = await createBlockedPullRequest();
  const summary = github.summaries[0].body;
  const attempts = {
    author: [() => github.add('comments', 'author', command), 'They opened the pull request'],
    visitor: [() => github.add('comments', 'visitor', command), 'They have no write access'],
    editor: [() => github.add('comments', 'editor', command, { edited: true }), 'The comment was edited'],
    late: [() => github.add('comments', 'late', command.slice(0, -1)), 'It is outdated'],
    'app[bot]': [() => github.add('comments', 'app[bot]', command), 'Only a person'],
    quoter: [() => github.add('comments', 'quoter', summary.replace(/^/gm, '> ')), 'It only quotes the line'],
    copier: [() => github.add('comments', 'copier', summary), 'It is a copy of the summary'],
    coder: [() => github.add('comments', 'coder', `\`${command}\``), 'The command and its digest must'],
    replier: [() => github.addReply(github.threads[0], 'replier', command), 'It is in an inline thread'],
    critic: [() => github.add('reviews', 'critic', command, { state: 'CHANGES_REQUESTED' }), 'Its review asks'],
  };
  for (const [login, [postApproval]] of Object.entries(attempts)) {
    if (login !== 'visitor') github.collaborators[login] = 'write';
    postApproval();
  }
  expect(await runForVerdict(github)).toBe('fail');
  for (const [login, [, reason]] of Object.entries(attempts)) {
    expect(github.summaries[0].body).toContain(`The approval by \`${login}\` does not count. ${reason}`);
  }
  expect(github.summaries[0].body).not.toContain('by `github-actions');
});

test('accepts an approval command that follows a quoted summary', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.add('comments', 'maintainer', `${github.summaries[0].body.replace(/^/gm, '> ')}\n\n${command}`);
  expect(await runForVerdict(github)).toBe('pass');
});

test('an approver must match `approvals.by` case-insensitively and have write access', async () => {
  const config = { '.github/skillvet.yml': 'approvals: { by: [release-OWNER, author, former] }\n' };
  const { github, command } = await createBlockedPullRequest(
    { ...NARROW_GRANT_FILES, ...config },
    { ...WIDE_GRANT_FILES, ...config },
  );
  expect(github.summaries[0].body).toContain('`release-owner` or `former` comments this line');
  github.collaborators['Release-Owner'] = 'write';
  for (const login of ['admin', 'former']) github.add('comments', login, command);
  expect(await runForVerdict(github)).toBe('fail');
  expect(github.summaries[0].body).toMatch(/`former` .* no write access[^]*`admin` .* not in `approvals.by`/);
  github.add('comments', 'Release-Owner', command);
  expect(await runForVerdict(github)).toBe('pass');
});

test('rejects an approval from the account of the token, or when the permission lookup fails', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.viewer = 'admin';
  github.add('comments', 'admin', command);
  github.add('comments', 'maintainer', command);
  github.fail(/permission$/, 403, 'Resource not accessible by integration');
  const run = await runAction(github);
  expect(run.status).toBe(1);
  expect(run.jobSummary).toMatch(/Could not look up their access[^]*`admin` does not count/);
});

test('the summary suggests `approvals.self`, which applies only from the base config', async () => {
  const config = { '.github/skillvet.yml': 'approvals: { self: true }\n' };
  const { github, command } = await createBlockedPullRequest(NARROW_GRANT_FILES, { ...WIDE_GRANT_FILES, ...config });
  expect(github.summaries[0].body).toContain('The only maintainer? First merge `approvals: { self: true }`');
  github.add('comments', 'author', command);
  expect(await runForVerdict(github)).toBe('fail');
  github.advanceBase({ ...NARROW_GRANT_FILES, ...config });
  expect(await runForVerdict(github)).toBe('pass');
});

test('an approval remains valid after an unrelated push, after a rebase and in the merge queue', async () => {
  const { github, command } = await createBlockedPullRequest();
  github.add('comments', 'maintainer', command);
  github.push({ ...WIDE_GRANT_FILES, 'unrelated.txt': 'x' });
  const tip = github.advanceBase({ ...NARROW_GRANT_FILES, 'later.txt': 'y' });
  runGit(github.dir, 'rebase', '-q', 'main');
  github.refresh();
  expect(await runForVerdict(github)).toBe('pass');

  runGit(github.dir, 'checkout', '-qb', 'queue', 'main');
  runGit(github.dir, 'merge', '-q', '--no-ff', '-m', 'queue', 'change');
  const event = github.createMergeGroupEvent(tip, github.store.resolveCommit('queue'));
  const run = await runAction(github, event);
  expect([run.status, run.writes]).toEqual([0, []]);
  github.comments.pop();
  expect(await runForVerdict(github, event)).toBe('fail');
});

test('an approved hook is marked as approved, and no output asks for a review of it', async () => {
  const { github, command } = await createBlockedPullRequest(NARROW_GRANT_FILES, HOOK_CHAIN);
  expect(github.threads[0].body).toMatch(/\(blocking\)[^]*maintainer/);
  github.add('comments', 'maintainer', command);
  const run = await runAction(github);
  expect(github.threads[0].body).toContain('✅ **hook-command** (approved)');
  expect(github.summaries[0].body).toMatch(/^- ✅ .*npm run check/m);
  for (const text of [github.threads[0].body, github.summaries[0].body, run.jobSummary, run.log]) {
    expect(text).not.toMatch(/have a maintainer|a maintainer approves|❌/);
  }
});

test.each([
  ['a push', 'push', { 'tools/lib.sh': 'echo b\n' }, 'tools/lib.sh'],
  ['a force push', 'forcePush', { 'tools/lib.sh': 'echo b\n' }, 'tools/lib.sh'],
  [
    'an edit to a task',
    'push',
    { 'package.json': '{"scripts":{"check":"sh tools/check.sh -x"}}' },
    'package.json#check',
  ],
])('an approval that is outdated by %s names only the changed input', async (_, method, edits, name) => {
  const { github, command } = await createBlockedPullRequest(NARROW_GRANT_FILES, HOOK_CHAIN);
  const approvedCommit = github.head.slice(0, 7);
  github.add('comments', 'maintainer', command);
  github[method]({ ...HOOK_CHAIN, ...edits });
  github.push({ ...HOOK_CHAIN, ...edits, 'README.md': 'unrelated\n' });
  expect(await runForVerdict(github)).toBe('fail');
  expect(github.summaries[0].body).toContain(`It is outdated: \`${name}\` changed after commit ${approvedCommit}`);
});
