// A mock GitHub server on the loopback interface, with one repository (acme/widgets) and its pull request 7.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { commitFiles, createRepository, removeScratchDirectories, runGit } from '../project.js';
import { handleGraphqlRequest } from './graphql.js';
import { ACCESS_DENIED_MESSAGE, MockHttpError, throwHttpError } from './http-error.js';
import { handleRestRequest } from './rest.js';
import { formatEmail, GitStore } from './store.js';

export const TOKEN = 'loopback-token-0123456789';
/** The only token that can read teams. */
export const MEMBERS_TOKEN = 'loopback-members-9876543210';
export const WORKFLOW = '.github/workflows/skills.yml';

const servers = [];

class MockGitHub {
  viewer = 'github-actions[bot]';
  permissions = { contents: 'read', 'pull-requests': 'write' };
  collaborators = { author: 'write', maintainer: 'write', admin: 'admin' };
  pull = { state: 'OPEN', base: 'main', author: 'author', from: 'acme/widgets' };
  /** Other open pull requests, as `{ number, head, base }` with branch names, and optionally `comments`. */
  otherPulls = [];
  protectedBranches = [];
  /** The membership state by login, for each team that `MEMBERS_TOKEN` can see. */
  teams = {};
  /** The merge queue of `main`, as `{ number, base, head }` with commit ids. */
  queueEntries = [];
  /** The maximum entries in a recursive tree and in one directory, characters in a patch, and listed commits. */
  limits = { tree: 100_000, directory: 100_000, patch: 200_000, commits: 250 };
  /** `/api/v3` for Enterprise Server. */
  prefix = '';
  /** If set, every diff request fails with this status. */
  diffStatus = undefined;
  latencyMs = 0;
  /** Sent with every response. */
  headers = {};

  comments = [];
  reviews = [];
  threads = [];
  /** Timeline events, as GraphQL nodes. */
  timeline = [];
  checkRuns = [];
  /** Workflow runs. */
  runs = [];
  /** Such as `GET git/trees/…` or `POST graphql Batch`. */
  requests = [];

  #interceptors = [];
  // Exceeds 32 bits, as real ids do.
  #nextId = 5_000_000_000;

  #clockMs = Date.parse('2027-01-01T00:00:00Z');

  constructor(dir) {
    this.dir = dir;
    this.store = new GitStore(dir);
    this.refresh();
  }

  /** Call after changing the branch `change` with git. */
  refresh() {
    this.head = runGit(this.dir, 'rev-parse', 'change');
  }

  /** Makes `files` the pull request's content. */
  push(files) {
    this.head = commitFiles(this.dir, files);
  }

  /** Makes `files` the content of `main`, and returns the commit. */
  advanceBase(files) {
    runGit(this.dir, 'checkout', '-q', 'main');
    const sha = commitFiles(this.dir, files);
    runGit(this.dir, 'checkout', '-q', 'change');
    return sha;
  }

  /** Returns a time that is one second after the previous one. */
  #createTimestamp() {
    return new Date((this.#clockMs += 1000)).toISOString();
  }

  /** Commits `files` with the given logins as the author and the committer. */
  pushAs(files, { author, committer = author, coAuthors = [] }) {
    this.push(files);
    const trailers = coAuthors.map((login) => `Co-authored-by: ${login} <${formatEmail(login)}>`);
    const options = ['--author', `${author} <${formatEmail(author)}>`, '-m', 'change', '-m', trailers.join('\n')];
    runGit(
      this.dir,
      '-c',
      `user.email=${formatEmail(committer)}`,
      'commit',
      '-q',
      '--amend',
      '--allow-empty',
      ...options,
    );
    this.refresh();
  }

  /** Replaces the pull request's commits with one that has `files`. With `movesReviews`, earlier reviews follow it. */
  forcePush(files, { movesReviews = false } = {}) {
    const beforeCommit = { oid: this.head };
    runGit(this.dir, 'reset', '-q', '--hard', this.pull.base);
    this.push(files);
    this.#addEvent('HeadRefForcePushedEvent', { beforeCommit, afterCommit: { oid: this.head } });
    if (movesReviews) for (const review of this.reviews) review.commit_id = this.head;
  }

  changeBase(branch) {
    this.pull.base = branch;
    this.#addEvent('BaseRefChangedEvent');
  }

  #addEvent(__typename, fields) {
    this.timeline.push({ __typename, createdAt: this.#createTimestamp(), ...fields });
  }

  #createReviewEvent(action, { state }) {
    const payload = { action, review: { state: state.toLowerCase() }, pull_request: this.getPullPayload() };
    return { event: 'pull_request_review', payload };
  }

  /** Reviews the current head, and returns the event that it causes, for `runAction`. */
  submitReview(login, state, body = '') {
    return this.#createReviewEvent('submitted', this.add('reviews', login, body, { state }));
  }

  /** Dismisses the last review, and returns the event that it causes, for `runAction`. */
  dismissLastReview() {
    const review = this.reviews.findLast(({ state }) => state !== 'COMMENTED');
    const fields = { previousReviewState: review.state, review: { fullDatabaseId: String(review.id) } };
    this.#addEvent('ReviewDismissedEvent', fields);
    return this.#createReviewEvent('dismissed', Object.assign(review, { state: 'DISMISSED' }));
  }

  add(collectionName, author, body, extra = {}) {
    const createdAt = this.#createTimestamp();
    const record = { id: this.#nextId++, author, body, createdAt, commit_id: this.head, ...extra };
    this[collectionName].push(record);
    return record;
  }

  /** Adds a workflow run at the current head; by default, a failed skillvet check. */
  addRun(fields = {}) {
    const id = this.#nextId++;
    this.runs.push({
      id,
      path: WORKFLOW,
      event: 'pull_request',
      head_sha: this.head,
      status: 'completed',
      conclusion: 'failure',
      step: 'Run acme/skillvet@v1',
      pull_requests: this.pull.from === 'acme/widgets' ? [{ number: 7 }] : [],
      html_url: `https://github.test/acme/widgets/actions/runs/${id}`,
      ...fields,
    });
    return this.runs.at(-1);
  }

  addReply(thread, author, body) {
    thread.replies.push({ id: this.#nextId++, author, body, createdAt: this.#createTimestamp() });
  }

  /** Returns the lines of an inline comment at the current head, or null values if those lines have changed. */
  locateComment({ path, line, start_line = line, commit_id }) {
    const [firstLine, lastLine] = [start_line, line].map((lineNumber) =>
      this.store.trackLine(path, lineNumber, commit_id, this.head),
    );
    return firstLine && lastLine
      ? { line: lastLine, startLine: firstLine < lastLine ? firstLine : null }
      : { line: null, startLine: null };
  }

  hasPermission(level, scope) {
    return [level, 'write'].includes({ metadata: 'read', ...this.permissions }[scope]);
  }

  get summaries() {
    return this.comments.filter(({ author, body }) => author === this.viewer && body.includes('skillvet:summary'));
  }

  getPullPayload() {
    return {
      number: 7,
      state: this.pull.state === 'OPEN' ? 'open' : 'closed',
      user: { login: this.pull.author },
      base: { ref: this.pull.base, sha: this.store.resolveCommit(this.pull.base), repo: { full_name: 'acme/widgets' } },
      head: { ref: 'change', sha: this.head, repo: { full_name: this.pull.from } },
      stack: this.pull.trunk && { base: { ref: this.pull.trunk } },
    };
  }

  /** Posts a comment, and returns the event that it causes, for `runAction`. */
  postComment(login, body) {
    this.add('comments', login, body);
    const issue = { number: 7, state: this.getPullPayload().state, pull_request: {} };
    return { event: 'issue_comment', payload: { action: 'created', issue, comment: { body, user: { login } } } };
  }

  /** Returns the `workflow_run` event that follows the first workflow, for `runAction`. */
  createRunCompletedEvent(fields = {}) {
    const workflowRun = {
      path: WORKFLOW,
      head_sha: this.head,
      head_branch: 'change',
      head_repository: { full_name: this.pull.from },
    };
    return { event: 'workflow_run', payload: { workflow_run: { ...workflowRun, ...fields } } };
  }

  /** Returns the event of a merge queue that tests `head_sha` on top of `base_sha`, for `runAction`. */
  createMergeGroupEvent(base_sha, head_sha) {
    const refs = { base_ref: 'refs/heads/main', head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${base_sha}` };
    return { event: 'merge_group', payload: { merge_group: { base_sha, head_sha, ...refs } } };
  }

  /**
   * Routes the next `times` requests that match `pattern` to `respond(handleRequest, request)`. `handleRequest()` runs
   * the default handler.
   */
  intercept(pattern, respond, times = 1) {
    this.#interceptors.push({ pattern, respond, times });
  }

  fail(pattern, status, message, times = 1) {
    this.intercept(pattern, () => throwHttpError(status, message), times);
  }

  #dispatchRequest(incoming, body) {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const isGraphql = method === 'POST' && url.pathname === (this.prefix ? '/api/graphql' : '/graphql');
    const path = isGraphql
      ? `graphql ${/query (\w+)/.exec(body.query)?.[1]}`
      : url.pathname.replace(`${this.prefix}/repos/acme/widgets/`, '');
    const request = { method, route: `${method} ${path}`, url, body, headers };
    this.requests.push(request.route);
    const handleRequest = () => (isGraphql ? handleGraphqlRequest : handleRestRequest)(this, request);
    const interceptor = this.#interceptors.find(({ pattern, times }) => times > 0 && pattern.test(request.route));
    try {
      const isTeamRequest = path.startsWith(`${this.prefix}/orgs/`);
      if (isTeamRequest && headers.authorization === `token ${TOKEN}`) throwHttpError(403, ACCESS_DENIED_MESSAGE);
      if (headers.authorization !== `token ${isTeamRequest ? MEMBERS_TOKEN : TOKEN}`) {
        throwHttpError(401, 'Bad credentials');
      }
      if (!interceptor) return handleRequest();
      interceptor.times--;
      return interceptor.respond(handleRequest, request);
    } catch (error) {
      if (!(error instanceof MockHttpError)) throw error;
      return { status: error.status, data: { message: error.message } };
    }
  }

  async listen() {
    const server = http.createServer(async (incoming, response) => {
      const body = JSON.parse((await text(incoming)) || '{}');
      const { status, data, headers, raw = JSON.stringify(data) } = this.#dispatchRequest(incoming, body);
      if (this.latencyMs) await sleep(this.latencyMs);
      response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...this.headers, ...headers });
      response.end(raw);
    });
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.port = server.address().port;
    return this;
  }

  get apiUrl() {
    return `http://127.0.0.1:${this.port}${this.prefix}`;
  }
}

/** Serves the branches `main` and `change` of a repository as a pull request. */
export const serveRepository = (dir) => new MockGitHub(dir).listen();

/** Serves a pull request that turns the files `base` into `head`. Call `stopGitHubs` in `afterAll`. */
export const startGitHub = (base, head) => serveRepository(createRepository(base, head));

export function stopGitHubs() {
  for (const server of servers.splice(0)) server.close();
  removeScratchDirectories();
}
