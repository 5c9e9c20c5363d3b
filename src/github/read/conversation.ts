import { SMALL_QUERY_WEIGHT } from '../batch.ts';
import type { GitHubClient } from '../client.ts';
import { formatPageArguments, type Page, PAGE_INFO_FIELDS } from './connection.ts';
import type { LineRange } from './hunks.ts';

/** A comment, or the text of a review. */
export interface Post {
  id: number;
  body: string;
  url: string;
  /** The login, with `[bot]` for a bot. */
  author: string;
  /** False for a bot or a deleted account. */
  isHumanAuthor: boolean;
  /** Whether the author is the account of this run's token. */
  isByViewer: boolean;
  edited: boolean;
  /** When the post became visible, in milliseconds since the epoch. */
  createdAt: number;
}

export interface Review extends Post {
  state: 'APPROVED' | 'COMMENTED' | 'CHANGES_REQUESTED' | 'DISMISSED';
  /** The reviewed commit according to GitHub. Undefined if it no longer exists. */
  commit: string | undefined;
}

/** The first comment of an inline thread. */
export interface Thread extends Post {
  /**
   * The thread's lines at the current head. Undefined if those lines have changed and GitHub marks the thread as
   * outdated.
   */
  range: LineRange | undefined;
  resolved: boolean;
  replies: Post[];
}

export interface Conversation {
  number: number;
  open: boolean;
  head: string;
  baseRef: string;
  author: string | undefined;
  /** False if a bot or a deleted account opened the pull request. */
  isHumanAuthor: boolean;
  comments: Post[];
  /** Submitted reviews only. */
  reviews: Review[];
  threads: Thread[];
  /** In milliseconds since the epoch. */
  readAt: number;
}

const CONNECTION_NAMES = ['comments', 'reviews', 'threads'] as const;
type ConnectionName = (typeof CONNECTION_NAMES)[number];

const POST_FIELDS = 'fullDatabaseId url body createdAt lastEditedAt author { __typename login }';

function buildPullRequestField(pullNumber: number, cursors: Record<ConnectionName, string | null>): string {
  return `pullRequest(number: ${pullNumber}) {
    state headRefOid baseRefName author { __typename login }
    comments(${formatPageArguments(cursors.comments)}) { ${PAGE_INFO_FIELDS} nodes { ${POST_FIELDS} } }
    reviews(${formatPageArguments(cursors.reviews)}, states: [APPROVED, COMMENTED, CHANGES_REQUESTED, DISMISSED]) {
      ${PAGE_INFO_FIELDS} nodes { state submittedAt commit { oid } ${POST_FIELDS} }
    }
    threads: reviewThreads(${formatPageArguments(cursors.threads)}) {
      ${PAGE_INFO_FIELDS} nodes { line startLine isOutdated isResolved comments(first: 100) { nodes { ${POST_FIELDS} } } }
    }
  }`;
}

interface PostNode {
  fullDatabaseId: string;
  url: string;
  body: string;
  createdAt: string;
  lastEditedAt: string | null;
  author: { __typename: string; login: string } | null;
}

interface ReviewNode extends PostNode {
  state: Review['state'];
  submittedAt: string | null;
  commit: { oid: string } | null;
}

interface ThreadNode {
  line: number | null;
  startLine: number | null;
  isOutdated: boolean;
  isResolved: boolean;
  comments: { nodes: PostNode[] };
}

interface PullNode {
  state: string;
  headRefOid: string;
  baseRefName: string;
  author: PostNode['author'];
  comments: Page<PostNode>;
  reviews: Page<ReviewNode>;
  threads: Page<ThreadNode>;
}

function toPost(
  { fullDatabaseId, url, body, createdAt, lastEditedAt, author: account }: PostNode,
  viewer: string,
): Post {
  const { __typename: type, login = 'ghost' } = account ?? {};
  // The viewer's login has the `[bot]` suffix, but an author's login does not.
  const author = type === 'Bot' && !login.endsWith('[bot]') ? `${login}[bot]` : login;
  const edited = lastEditedAt !== null;
  return {
    id: Number(fullDatabaseId),
    body,
    url,
    author,
    isHumanAuthor: type === 'User',
    isByViewer: author === viewer,
    edited,
    createdAt: Date.parse(createdAt),
  };
}

/** A review's `createdAt` is when its draft was started. */
const toReview = (node: ReviewNode, viewer: string): Review => ({
  ...toPost({ ...node, createdAt: node.submittedAt ?? node.createdAt }, viewer),
  state: node.state,
  commit: node.commit?.oid,
});

function toThreads({ line, startLine, isOutdated, isResolved, comments }: ThreadNode, viewer: string): Thread[] {
  const [firstPost, ...replies] = comments.nodes.map((node) => toPost(node, viewer));
  const range = line === null || isOutdated ? undefined : { first: startLine ?? line, last: line };
  return firstPost ? [{ ...firstPost, range, resolved: isResolved, replies }] : [];
}

/**
 * Reads a pull request's state, comments, reviews and threads. Takes one query unless a connection has several pages.
 */
export async function readConversation({ batcher }: GitHubClient, pullNumber: number): Promise<Conversation> {
  const posts: Pick<Conversation, ConnectionName> = { comments: [], reviews: [], threads: [] };
  const cursors: Record<ConnectionName, string | null> = { comments: null, reviews: null, threads: null };
  const readAt = Date.now();
  for (;;) {
    const { value: pull, viewer } = await batcher.fetchField<PullNode>(
      buildPullRequestField(pullNumber, cursors),
      SMALL_QUERY_WEIGHT,
    );
    posts.comments.push(...pull.comments.nodes.map((node) => toPost(node, viewer)));
    posts.reviews.push(...pull.reviews.nodes.map((node) => toReview(node, viewer)));
    posts.threads.push(...pull.threads.nodes.flatMap((node) => toThreads(node, viewer)));
    if (!CONNECTION_NAMES.some((connection) => pull[connection].pageInfo.hasNextPage)) {
      const { state, headRefOid: head, baseRefName: baseRef, author } = pull;
      const isHumanAuthor = author?.__typename === 'User';
      return {
        number: pullNumber,
        open: state === 'OPEN',
        head,
        baseRef,
        author: author?.login,
        isHumanAuthor,
        ...posts,
        readAt,
      };
    }
    for (const connection of CONNECTION_NAMES) {
      cursors[connection] = pull[connection].pageInfo.endCursor ?? cursors[connection];
    }
  }
}
