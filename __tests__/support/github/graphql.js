// Executes queries against GitHub's published schema, so that an invalid field or type fails as it does on GitHub.
import { buildClientSchema, graphqlSync, responsePathAsArray } from 'graphql';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../project.js';
import { ACCESS_DENIED_MESSAGE } from './http-error.js';

const introspection = fs.readFileSync(path.join(ROOT, 'node_modules/@octokit/graphql-schema/schema.json'), 'utf8');
const schema = buildClientSchema(JSON.parse(introspection), { assumeValid: true });

const MAX_TEXT_BYTES = 512_000;

function throwGraphqlError(type, message) {
  throw Object.assign(new Error(message), { type });
}

const createConnection =
  (nodes) =>
  ({ first, after }) => {
    if (!(first >= 1 && first <= 100)) {
      throwGraphqlError('EXCESSIVE_PAGINATION', 'You must provide a `first` between 1 and 100.');
    }
    const start = Number(after ?? 0);
    const page = nodes.slice(start, start + first);
    const end = start + page.length;
    const pageInfo = { hasNextPage: end < nodes.length, endCursor: page.length > 0 ? String(end) : null };
    return { nodes: page, totalCount: nodes.length, pageInfo };
  };

const createActorNode = (login) => ({
  __typename: login.endsWith('[bot]') ? 'Bot' : 'User',
  login: login.replace('[bot]', ''),
});

const createCommentNode = ({ id, author, body, edited, state, createdAt, commit_id }) => ({
  state,
  createdAt,
  submittedAt: createdAt,
  commit: commit_id && { oid: commit_id },
  fullDatabaseId: String(id),
  url: `https://github.test/acme/widgets/pull/7#comment-${id}`,
  author: createActorNode(author),
  body,
  lastEditedAt: edited ? '2027-01-01T00:00:00Z' : null,
});

function createThreadNode(github, comment) {
  const { line, startLine } = github.locateComment(comment);
  const comments = createConnection([comment, ...comment.replies].map(createCommentNode));
  return { line, startLine, isOutdated: line === null, isResolved: comment.resolved ?? false, comments };
}

const createGitActorNode = (login) => ({ user: login && { login } });

function createCommitConnection(github) {
  const nodes = github.store
    .listCommits(github.store.resolveCommit(github.pull.base), github.head)
    .map(({ id, committedDate, parentCount, committer, authors }) => ({
      commit: {
        oid: id,
        committedDate,
        parents: { totalCount: parentCount },
        committer: createGitActorNode(committer),
        authors: createConnection(authors.map(createGitActorNode)),
      },
    }));
  return (args) => ({ ...createConnection(nodes.slice(0, github.limits.commits))(args), totalCount: nodes.length });
}

/** Converts a type name such as `BaseRefChangedEvent` to its `itemTypes` value. */
const toItemType = (typeName) => typeName.replace(/\B[A-Z]/g, '_$&').toUpperCase();

const createQueueEntryNode = ({ number, base, head }) => ({
  pullRequest: { number },
  baseCommit: { oid: base },
  headCommit: { oid: head },
});

function resolvePullRequest(github, number) {
  if (!github.hasPermission('read', 'pull-requests')) throwGraphqlError('FORBIDDEN', ACCESS_DENIED_MESSAGE);
  const otherPull = github.otherPulls.find((pull) => pull.number === number);
  if (otherPull) {
    const emptyConnection = createConnection([]);
    return {
      ...resolvePullRequest(github, 7),
      comments: createConnection((otherPull.comments ?? []).map(createCommentNode)),
      ...Object.fromEntries(
        ['reviews', 'reviewThreads', 'commits', 'timelineItems'].map((name) => [name, emptyConnection]),
      ),
    };
  }
  if (number !== 7) throwGraphqlError('NOT_FOUND', `Could not resolve to a PullRequest with the number of ${number}.`);
  return {
    state: github.pull.state,
    headRefOid: github.head,
    baseRefName: github.pull.base,
    author: createActorNode(github.pull.author),
    comments: createConnection(github.comments.map(createCommentNode)),
    reviews: (args) =>
      createConnection(
        github.reviews.filter(({ state }) => args.states?.includes(state) ?? true).map(createCommentNode),
      )(args),
    commits: (args) => createCommitConnection(github)(args),
    timelineItems: (args) =>
      createConnection(github.timeline.filter(({ __typename }) => args.itemTypes.includes(toItemType(__typename))))(
        args,
      ),
    reviewThreads: createConnection(github.threads.map((comment) => createThreadNode(github, comment))),
  };
}

const createTreeEntryNode = ({ path, mode, sha, size = 0 }) => ({
  name: path,
  mode: parseInt(mode, 8),
  oid: sha,
  size,
});

/**
 * Resolving each field of 300,000 entries takes seconds, so `records` is written into the result after the query
 * completes.
 */
const createDeferredList = (records) => (_, deferredWrites, info) => {
  const fieldNames = info.fieldNodes[0].selectionSet.selections.map(({ name }) => name.value);
  function pickFields(record) {
    const picked = {};
    for (const name of fieldNames) picked[name] = record[name];
    return picked;
  }
  const pathKeys = responsePathAsArray(info.path.prev);
  deferredWrites.push(
    (data) => (pathKeys.reduce((node, key) => node[key], data)[info.path.key] = records.map(pickFields)),
  );
  return [];
};

function resolveGitObject(github, oid) {
  if (!github.hasPermission('read', 'contents')) throwGraphqlError('FORBIDDEN', ACCESS_DENIED_MESSAGE);
  const entries = github.store.readDirectory(oid);
  if (entries) {
    return {
      __typename: 'Tree',
      oid,
      entries: createDeferredList(entries.slice(0, github.limits.directory).map(createTreeEntryNode)),
    };
  }
  const bytes = github.store.readBlob(oid);
  // As on GitHub, `text` is lossy: null for a binary file, truncated at `MAX_TEXT_BYTES`, and always valid UTF-8.
  const getText = () => (bytes.includes(0) ? null : bytes.toString('utf8', 0, MAX_TEXT_BYTES));
  return bytes && { __typename: 'Blob', oid, text: getText };
}

export function handleGraphqlRequest(github, { body: { query, variables } }) {
  const repository = {
    object: ({ oid, expression }) => resolveGitObject(github, oid ?? github.store.resolveObjectId(expression)),
    pullRequest: ({ number }) => resolvePullRequest(github, number),
    mergeQueue: ({ branch }) =>
      branch === 'main' ? { entries: createConnection(github.queueEntries.map(createQueueEntryNode)) } : null,
  };
  const rootValue = {
    viewer: { login: github.viewer },
    repository: ({ owner, name }) =>
      `${owner}/${name}` === 'acme/widgets'
        ? repository
        : throwGraphqlError('NOT_FOUND', 'Could not resolve to a Repository.'),
  };
  const deferredWrites = [];
  const { data, errors } = graphqlSync({
    schema,
    source: query,
    variableValues: variables,
    rootValue,
    contextValue: deferredWrites,
  });
  for (const applyWrite of deferredWrites) applyWrite(data);
  return {
    status: 200,
    data: {
      data,
      errors: errors?.map(({ message, path, originalError }) => ({ message, path, type: originalError?.type })),
    },
  };
}
