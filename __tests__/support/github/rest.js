// The REST endpoints that the Action uses, with GitHub's limits and error responses.
import { ACCESS_DENIED_MESSAGE, throwHttpError } from './http-error.js';
import { parseHunks } from './store.js';

const throwNotFound = () => throwHttpError(404, 'Not Found');

function validateBody(body, limit = 65_536) {
  if (!body) throwHttpError(422, 'Body cannot be blank');
  if (body.length > limit) throwHttpError(422, `Body is too long (maximum is ${limit} characters)`);
  return body;
}

function listChangedFiles(github, base, head) {
  const mergeBase =
    github.store.findMergeBase(base, head) ?? throwHttpError(404, `No common ancestor between ${base} and ${head}.`);
  const files = github.store
    .diffCommits(mergeBase, head)
    .map((file) => (file.patch?.length > github.limits.patch ? { ...file, patch: undefined } : file));
  return { mergeBase, files };
}

function requireDiff({ diffStatus }) {
  if (diffStatus) throwHttpError(diffStatus, 'Server Error: Sorry, this diff is taking too long to generate.');
}

function listPullFiles(github) {
  requireDiff(github);
  return listChangedFiles(github, github.store.resolveCommit(github.pull.base), github.head).files;
}

function validateAnchor(files, { path, line, side, start_line, start_side }) {
  const hunks = parseHunks(files.find(({ filename }) => filename === path)?.patch);
  const findHunk = (lineNumber) => hunks.find(({ start, count }) => lineNumber >= start && lineNumber < start + count);
  if (side !== 'RIGHT' || !findHunk(line)) {
    throwHttpError(422, 'Pull request review thread line must be part of the diff');
  }
  if (start_line === undefined) return;
  if (start_side !== 'RIGHT' || start_line >= line) throwHttpError(422, 'start line must precede the end line');
  if (findHunk(start_line) !== findHunk(line)) {
    throwHttpError(422, 'start line must be part of the same hunk as the line');
  }
}

function createReview(github, { body: { commit_id, event, body, comments = [] } }) {
  if (commit_id !== github.head) throwHttpError(422, 'The commit is not part of the pull request');
  const files = listPullFiles(github);
  for (const comment of comments) {
    validateBody(comment.body);
    validateAnchor(files, comment);
  }
  const state = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' }[event] ?? 'PENDING';
  const review = github.add('reviews', github.viewer, validateBody(body), { state });
  for (const comment of comments) {
    github.add('threads', github.viewer, comment.body, { ...comment, commit_id, replies: [] });
  }
  return review;
}

function compareCommits(github, { params: [basehead], query }) {
  const [base, head] = basehead.split('...').map((ref) => github.store.resolveCommit(ref) ?? throwNotFound());
  const { mergeBase, files } = listChangedFiles(github, base, head);
  const commits = { base_commit: { sha: base }, merge_base_commit: { sha: mergeBase } };
  if (Number(query.get('page') ?? 1) > 1) return commits;
  requireDiff(github);
  return { ...commits, files: files.slice(0, 300) };
}

function getTree(github, { params: [sha], query }) {
  const recursive = query.has('recursive');
  const limit = recursive ? github.limits.tree : github.limits.directory;
  const entries = github.store.listTreeEntries(sha, { recursive, limit }) ?? throwNotFound();
  const addUrl = (entry) => ({ ...entry, url: `${github.apiUrl}/repos/acme/widgets/git/${entry.type}s/${entry.sha}` });
  return { sha, tree: entries.slice(0, limit).map(addUrl), truncated: entries.length > limit };
}

function getBlob(github, { params: [sha] }) {
  const blob = github.store.readBlob(sha) ?? throwNotFound();
  return { sha, size: blob.length, encoding: 'base64', content: blob.toString('base64').replace(/.{60}/g, '$&\n') };
}

function listPulls(github, { query }) {
  const repo = { full_name: 'acme/widgets' };
  const pulls = [
    ...(github.pull.state === 'OPEN' ? [github.getPullPayload()] : []),
    ...github.otherPulls.map(({ number, head, base }) => ({
      number,
      head: { ref: head, sha: github.store.resolveCommit(head), repo },
      base: { ref: base, sha: github.store.resolveCommit(base), repo },
    })),
  ];
  return pulls.filter(({ head }) => query.get('head') === `${head.repo.full_name.split('/')[0]}:${head.ref}`);
}

const getBranch = (github, { params: [name] }) => ({ name, protected: github.protectedBranches.includes(name) });

const getCommit = ({ store }, { params: [sha] }) => ({
  sha,
  files: store.diffCommits(store.resolveCommit(`${sha}^`), sha).slice(0, 300),
});

const getTeam = (github, { params: [org, slug] }) => github.teams[`${org}/${slug}`] ?? throwNotFound();

const getMembership = (github, request) => ({ state: getTeam(github, request)[request.params[2]] ?? throwNotFound() });

const getById = (records, id) => records.find((record) => record.id === Number(id)) ?? throwNotFound();

const createEditHandler =
  (collectionName) =>
  (github, { params: [id], body }) =>
    Object.assign(getById(github[collectionName], id), { body: validateBody(body.body), edited: true });

const createDeleteHandler =
  (collectionName) =>
  (github, { params: [id] }) => {
    github[collectionName].splice(github[collectionName].indexOf(getById(github[collectionName], id)), 1);
  };

const createComment = (github, { body }) => github.add('comments', github.viewer, validateBody(body.body));

const createCheckRun = (github, { body }) =>
  github.add('checkRuns', github.viewer, validateBody(body.output.summary, 65_535), body);

const getPermission = (github, { params: [login] }) => ({ permission: github.collaborators[login] ?? 'read' });

function listCheckRuns(github, { params: [sha], query }) {
  const check_runs = github.checkRuns.filter(
    ({ head_sha, name }) => head_sha === sha && name === query.get('check_name'),
  );
  return { total_count: check_runs.length, check_runs };
}

function listRuns(github, { query }) {
  const workflow_runs = github.runs.filter(({ head_sha }) => head_sha === query.get('head_sha')).toReversed();
  return { total_count: workflow_runs.length, workflow_runs };
}

function listJobs(github, { params: [id] }) {
  const { step, conclusion } = getById(github.runs, id);
  // A run that was cancelled before it started has no jobs.
  const jobs = step ? [{ steps: [{ name: step, conclusion }] }] : [];
  return { total_count: jobs.length, jobs };
}

function rerunWorkflow(github, { params: [id] }) {
  const run = getById(github.runs, id);
  if (run.status !== 'completed') throwHttpError(403, 'This workflow is already running');
  if (run.isExpired) throwHttpError(403, 'Unable to retry this workflow run because it was created over a month ago');
  Object.assign(run, { status: 'queued', conclusion: null });
}

function rerunFailedJobs(github, request) {
  const { step, conclusion } = getById(github.runs, request.params[0]);
  if (!step || conclusion === 'success') throwHttpError(403, 'This workflow run has no failed jobs');
  rerunWorkflow(github, request);
}

/** Each route: method and path, required permission, success status, and handler. */
const ROUTES = [
  ['GET compare/(.+)', 'contents', 200, compareCommits],
  ['GET git/trees/(\\w+)', 'contents', 200, getTree],
  ['GET git/blobs/(\\w+)', 'contents', 200, getBlob],
  ['GET collaborators/([^/]+)/permission', 'metadata', 200, getPermission],
  ['GET branches/(.+)', 'contents', 200, getBranch],
  ['GET commits/(\\w+)', 'contents', 200, getCommit],
  ['GET /orgs/([^/]+)/teams/([^/]+)', 'metadata', 200, getTeam],
  ['GET /orgs/([^/]+)/teams/([^/]+)/memberships/([^/]+)', 'metadata', 200, getMembership],
  ['GET pulls', 'pull-requests', 200, listPulls],
  ['GET pulls/7', 'pull-requests', 200, (github) => github.getPullPayload()],
  ['GET pulls/7/files', 'pull-requests', 200, (github) => listPullFiles(github).slice(0, 3000)],
  ['POST pulls/7/reviews', 'pull-requests', 200, createReview],
  ['PATCH pulls/comments/(\\d+)', 'pull-requests', 200, createEditHandler('threads')],
  ['DELETE pulls/comments/(\\d+)', 'pull-requests', 204, createDeleteHandler('threads')],
  ['POST issues/7/comments', 'pull-requests', 201, createComment],
  ['PATCH issues/comments/(\\d+)', 'pull-requests', 200, createEditHandler('comments')],
  ['DELETE issues/comments/(\\d+)', 'pull-requests', 204, createDeleteHandler('comments')],
  ['POST check-runs', 'checks', 201, createCheckRun],
  ['GET commits/(\\w+)/check-runs', 'checks', 200, listCheckRuns],
  ['GET actions/runs', 'actions', 200, listRuns],
  ['GET actions/runs/(\\d+)/jobs', 'actions', 200, listJobs],
  ['POST actions/runs/(\\d+)/rerun-failed-jobs', 'actions', 201, rerunFailedJobs],
  ['POST actions/runs/(\\d+)/rerun', 'actions', 201, rerunWorkflow],
];

function paginateItems(items, url) {
  const pageSize = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const page = Number(url.searchParams.get('page') ?? 1);
  const nextUrl = new URL(url);
  nextUrl.searchParams.set('page', page + 1);
  const headers = page * pageSize < items.length ? { link: `<${nextUrl}>; rel="next"` } : {};
  return { data: items.slice((page - 1) * pageSize, page * pageSize), headers };
}

export function handleRestRequest(github, { method, route, url, body }) {
  for (const [pattern, scope, status, handler] of ROUTES) {
    const match = new RegExp(`^${pattern}$`).exec(route);
    if (!match) continue;
    if (!github.hasPermission(method === 'GET' ? 'read' : 'write', scope)) throwHttpError(403, ACCESS_DENIED_MESSAGE);
    const data = handler(github, { params: match.slice(1).map(decodeURIComponent), query: url.searchParams, body });
    return { status, ...(Array.isArray(data) ? paginateItems(data, url) : { data }) };
  }
  return throwNotFound();
}
