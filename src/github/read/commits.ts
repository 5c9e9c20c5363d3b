// Reads who wrote the commits of a pull request.
import type { GitHubClient } from '../client.ts';
import { type Page, PAGE_INFO_FIELDS, readPages } from './connection.ts';

/** A login is undefined if the email address belongs to no GitHub account. */
export interface Commit {
  id: string;
  /** The committer date, in milliseconds since the epoch. */
  committedAt: number;
  isMerge: boolean;
  author: string | undefined;
  committer: string | undefined;
  /** From `Co-authored-by` trailers. */
  coAuthors: (string | undefined)[];
}

export interface CommitList {
  commits: Commit[];
  /** False if GitHub omitted commits; it lists at most 250. */
  isComplete: boolean;
}

interface GitActorNode {
  user: { login: string } | null;
}

interface CommitNode {
  oid: string;
  committedDate: string;
  parents: { totalCount: number };
  committer: GitActorNode | null;
  /** The author, followed by the co-authors. */
  authors: { nodes: GitActorNode[] };
}

const COMMIT_FIELDS =
  'oid committedDate parents(first: 1) { totalCount } committer { user { login } } authors(first: 100) { nodes { user { login } } }';
/** GitHub's page size for the files of a commit. */
const MAX_LISTED_FILES = 300;

function toCommit({ oid, committedDate, parents, committer, authors }: CommitNode): Commit {
  const [author, ...coAuthors] = authors.nodes.map(({ user }) => user?.login);
  return {
    id: oid,
    committedAt: Date.parse(committedDate),
    isMerge: parents.totalCount > 1,
    author,
    committer: committer?.user?.login,
    coAuthors,
  };
}

export async function readCommits(api: GitHubClient, pullNumber: number): Promise<CommitList> {
  const pages = await readPages<Page<{ commit: CommitNode }> & { totalCount: number }>(
    api,
    (pageArguments) => `pullRequest(number: ${pullNumber}) {
      page: commits(${pageArguments}) { totalCount ${PAGE_INFO_FIELDS} nodes { commit { ${COMMIT_FIELDS} } } } }`,
  );
  const commits = pages.flatMap(({ nodes }) => nodes.map(({ commit }) => toCommit(commit)));
  return { commits, isComplete: commits.length === pages[0]?.totalCount };
}

/** Returns the paths in which `commit` differs from its first parent, or undefined if the list may be truncated. */
export async function readChangedPaths({ octokit, repo }: GitHubClient, commit: string): Promise<string[] | undefined> {
  const { files } = (await octokit.rest.repos.getCommit({ ...repo, ref: commit })).data;
  if (!files || files.length >= MAX_LISTED_FILES) return undefined;
  return files.flatMap(({ filename, previous_filename }) => [filename, previous_filename ?? filename]);
}
