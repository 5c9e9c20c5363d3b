// These tests run concurrently because they mostly wait for retry delays.
import { afterAll, expect, test } from '@jest/globals';
import { runAction } from '../support/github/runner.js';
import {
  createGrantFixture,
  findApprovalCommand,
  generateSkills,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { startGitHub, stopGitHubs, TOKEN } from '../support/github/server.js';

afterAll(stopGitHubs);

const SAFE_CHANGE = createGrantFixture('Bash(git log *)');

async function runWithServerSetup(configureServer, head = WIDE_GRANT_FILES, options = {}) {
  const github = await startGitHub(NARROW_GRANT_FILES, head);
  configureServer(github);
  return { github, ...(await runAction(github, options)) };
}

const countMatchingRequests = (requests, pattern) => requests.filter((route) => pattern.test(route)).length;

test.concurrent.each([
  ['a persistent server error', (github) => github.fail(/compare/, 503, 'Unavailable', 9), 'Unavailable (503)'],
  ['a missing permission', (github) => delete github.permissions.contents, '`contents: read`'],
  ['a revoked token', (github) => github.fail(/./, 401, 'Bad credentials', 9), 'Check the `github-token` input'],
  [
    'a directory too large to list',
    (github) => Object.assign(github.limits, { tree: 0, directory: 0 }),
    'GitHub lists only part of the tree',
  ],
  [
    'duplicate paths in the tree',
    (github) =>
      github.intercept(/git\/trees/, (getDefaultResponse) => {
        const { status, data } = getDefaultResponse();
        return { status, data: { ...data, tree: [...data.tree, data.tree.at(-1)] } };
      }),
    'GitHub lists two files as `.claude/skills/s/SKILL.md`',
  ],
  [
    'a partial response',
    (github) =>
      github.intercept(
        /graphql/,
        (getDefaultResponse) => ({
          status: 200,
          data: { ...getDefaultResponse().data, errors: [{ message: 'Timeout' }] },
        }),
        9,
      ),
    'Timeout',
  ],
  [
    'content that does not match the requested object id',
    (github) => {
      github.intercept(/graphql/, (getDefaultResponse) => ({
        status: 200,
        raw: JSON.stringify(getDefaultResponse().data).replace('git log', 'git tag'),
      }));
      github.intercept(/git\/blobs/, () => ({ status: 200, data: { content: 'b3RoZXI=' } }));
    },
    'does not match its object id',
  ],
  [
    'a rate limit that lasts an hour',
    (github) => {
      const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.round(Date.now() / 1000) + 3600 };
      github.intercept(/compare/, () => ({ status: 403, headers, data: { message: 'API rate limit exceeded' } }));
    },
    'API rate limit exceeded (403). Re-run the job later.',
  ],
])('a safe change fails if it cannot be read: %s', async (_, configureServer, cause) => {
  const run = await runWithServerSetup(configureServer, SAFE_CHANGE);
  expect([run.status, run.outputs.verdict, run.writes]).toEqual([1, 'fail', []]);
  expect(run.commands).toMatchObject([{ name: 'error', message: expect.stringContaining(cause) }]);
  expect(run.jobSummary).toContain('skillvet could not run');
  expect(run.log).not.toMatch(/^\s+at /m);
});

test.concurrent('retries a failed read, a truncated response and a short rate limit', async () => {
  const run = await runWithServerSetup((github) => {
    github.fail(/compare/, 502, 'Bad Gateway', 2);
    github.intercept(/graphql/, () => ({ status: 200, raw: '{"data": {"repository": {' }), 2);
    const data = { message: 'You have exceeded a secondary rate limit.' };
    github.intercept(/reviews/, () => ({ status: 403, headers: { 'retry-after': '1' }, data }));
  });
  expect([run.outputs.errors, run.github.reviews.length, run.github.summaries.length]).toEqual(['1', 1, 1]);
  expect(run.log).toContain('Waiting 1 second.');
});

test.concurrent.each([
  ['RATE_LIMITED', ''],
  ['RATE_LIMIT', ''],
  ['RATE_LIMIT', '/api/v3'],
])('retries a GraphQL error of type %s after the rate limit resets, with the API prefix "%s"', async (type, prefix) => {
  const run = await runWithServerSetup((github) => {
    github.prefix = prefix;
    github.intercept(/graphql/, () => ({
      status: 200,
      headers: { 'x-ratelimit-reset': Math.ceil(Date.now() / 1000) + 1 },
      data: { errors: [{ type, message: 'API rate limit already exceeded.' }] },
    }));
  }, SAFE_CHANGE);
  expect([run.status, run.log]).toEqual([0, expect.stringContaining('rate limit is reached. Waiting')]);
});

test.concurrent.each([
  ['a 429 with any message', /compare/, 429, { message: 'Too Many Requests' }],
  ['a 403 with any message', /POST issues/, 403, { message: 'Slow down.' }],
  ['a 503', /git\/trees/, 503, { message: 'Unavailable' }],
  ['a GraphQL error without a type', /graphql/, 200, { errors: [{ message: 'Please wait a few minutes.' }] }],
  ['a GraphQL response with only a message', /graphql/, 200, { message: 'You have exceeded a secondary rate limit.' }],
])('waits for the `retry-after` of %s', async (_, pattern, status, data) => {
  const run = await runWithServerSetup(
    (github) => github.intercept(pattern, () => ({ status, data, headers: { 'retry-after': '2' } })),
    SAFE_CHANGE,
  );
  expect([run.status, run.commands, run.github.summaries.length]).toEqual([0, [], 1]);
  expect(run.log).toContain('Waiting 2 seconds.');
});

test.concurrent('a request is not repeated if its `retry-after` exceeds the timeout', async () => {
  const response = { status: 503, data: { message: 'Unavailable' }, headers: { 'retry-after': '3600' } };
  const run = await runWithServerSetup((github) => github.intercept(/compare/, () => response), SAFE_CHANGE);
  expect([run.status, countMatchingRequests(run.requests, /compare/)]).toEqual([1, 1]);
});

test.concurrent.each([422, 500])(
  'when the diff request returns %i, the check continues without the diff',
  async (status) => {
    const failDiffRequests = (github) => (github.diffStatus = status);
    const unrelatedRun = await runWithServerSetup(failDiffRequests, { ...NARROW_GRANT_FILES, 'other.txt': 'x' });
    expect([unrelatedRun.status, unrelatedRun.commands]).toEqual([0, []]);

    const { github, outputs, log } = await runWithServerSetup(failDiffRequests);
    expect([outputs.errors, github.threads]).toEqual(['1', []]);
    expect(log).toContain('Could not read the diff for inline comments');
    github.add('comments', 'maintainer', findApprovalCommand(github.summaries[0].body));
    expect((await runAction(github)).status).toBe(0);
  },
);

// A response with an unexpected shape simulates an internal error.
test.concurrent.each([
  ['a read', /git\/trees/, {}],
  ['the permission lookup of an approver', /permission/, null],
])(
  'an internal error in %s is reported as a bug without a retry, with its stack trace in the debug log',
  async (_, pattern, data) => {
    const { github } = await runWithServerSetup(() => {});
    github.add('comments', 'maintainer', findApprovalCommand(github.summaries[0].body));
    github.intercept(pattern, () => ({ status: 200, data }), 9);
    const run = await runAction(github);
    expect([run.status, run.outputs.verdict, countMatchingRequests(run.requests, pattern)]).toEqual([1, 'fail', 1]);
    expect(run.jobSummary).toContain('This is a bug in skillvet');
    expect(run.log).toMatch(/^::debug::TypeError.*\n::debug::\s+at /m);
    expect(run.log).not.toMatch(/^\s+at |Re-run the job later/m);
  },
);

test.concurrent('a query that times out is retried in smaller batches', async () => {
  const run = await runWithServerSetup((github) => github.fail(/graphql/, 502, 'Timeout'), {
    ...NARROW_GRANT_FILES,
    ...generateSkills(60),
  });
  expect([run.status, run.outputs.skills, countMatchingRequests(run.requests, /graphql/)]).toEqual([0, '60', 4]);
});

test.concurrent.each([
  ['took effect', true, 2],
  ['did not take effect', false, 4],
])('a failed POST that %s results in one review and one summary', async (_, tookEffect, expectedPostCount) => {
  const { github, writes } = await runWithServerSetup((github) => {
    for (const pattern of [/POST pulls/, /POST issues/]) {
      github.intercept(pattern, (getDefaultResponse) => {
        if (tookEffect) getDefaultResponse();
        return { status: 502, data: { message: 'Bad Gateway' } };
      });
    }
  });
  expect([github.reviews.length, github.threads.length, github.summaries.length]).toEqual([1, 1, 1]);
  expect(writes).toHaveLength(expectedPostCount);
});

test.concurrent('when GitHub rejects the review, the summary includes its findings', async () => {
  const run = await runWithServerSetup(
    (github) => github.fail(/reviews/, 422, 'Unprocessable'),
    createGrantFixture('Bash(rm *)'),
  );
  expect([run.status, run.github.threads]).toEqual([0, []]);
  expect(run.github.summaries[0].body.split('<details>')[0]).toContain('risky-grant');
  expect(run.log).toContain('Could not post the inline comments: Unprocessable (422).');
});

test.concurrent.each(['read', 'none'])('with `pull-requests: %s`, the verdict is unchanged', async (level) => {
  const run = await runWithServerSetup((github) => (github.permissions['pull-requests'] = level), SAFE_CHANGE);
  expect(run.status).toBe(0);
  expect(run.commands).toMatchObject([{ name: 'warning', message: expect.stringContaining('`pull-requests: write`') }]);
});

test.concurrent('a report that cannot be saved does not change the verdict', async () => {
  const run = await runWithServerSetup(() => {}, SAFE_CHANGE, { inputs: { 'report-file': '.' } });
  expect(run.status).toBe(0);
  expect(run.commands).toMatchObject([{ name: 'warning', message: expect.stringContaining('Could not write .:') }]);
});

test.concurrent.each([/compare/, /reviews/])(
  'a token in the error response of %s is redacted from the log and the summary',
  async (pattern) => {
    const run = await runWithServerSetup((github) =>
      github.fail(pattern, 422, `Bad header: ${TOKEN}\n::add-mask::x`, 2),
    );
    expect(run.log).toContain('Bad header: ***');
    expect(run.log + run.jobSummary).not.toContain(TOKEN);
    expect(run.commands.map(({ name }) => name)).not.toContain('add-mask');
  },
);

test.concurrent('throttled writes succeed when the server sends a rate limit header', async () => {
  const run = await runWithServerSetup((github) => (github.headers = { 'x-ratelimit-limit': '1000' }));
  expect(run.writes).toEqual(['POST pulls/7/reviews', 'POST issues/7/comments']);
});
