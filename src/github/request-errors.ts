import { RunError } from '../core/errors.ts';
import { truncateText } from '../core/text/strings.ts';
import { redactTokens } from './runner/log.ts';

export type WorkflowPermission =
  | 'actions: write'
  | 'checks: read'
  | 'checks: write'
  | 'contents: read'
  | 'pull-requests: read'
  | 'pull-requests: write';

/** A failed request, as Octokit reports it. A GraphQL error has `errors` and may have partial `data`. */
export interface RequestError extends Error {
  request: unknown;
  status?: number;
  response?: { headers?: Record<string, string | number | undefined> };
  errors?: { type?: string; path?: (string | number)[] }[];
  data?: unknown;
}

/** Any other thrown value is a `RunError` or a bug, and is never retried or handled as a request error. */
export const isRequestError = (error: unknown): error is RequestError => error instanceof Error && 'request' in error;

export const RATE_LIMIT_MESSAGE = /rate limit|abuse detection/i;

const GRAPHQL_STATUS: Partial<Record<string, number>> = { FORBIDDEN: 403, NOT_FOUND: 404 };

/**
 * Returns the HTTP status or its GraphQL equivalent: 500 for a dropped connection, 429 for a rate limit, undefined if
 * `error` is not a request error.
 */
export function getErrorStatus(error: unknown): number | undefined {
  if (!isRequestError(error)) return undefined;
  const { 'retry-after': retryAfter, 'x-ratelimit-remaining': remainingCount } = error.response?.headers ?? {};
  const hasRateLimitHeaders = error.status === 403 && (retryAfter !== undefined || remainingCount === '0');
  if (hasRateLimitHeaders || RATE_LIMIT_MESSAGE.test(error.message)) return 429;
  return error.status ?? GRAPHQL_STATUS[error.errors?.[0]?.type ?? ''] ?? 500;
}

/** GitHub responds with 403 or 404 when the token lacks access. */
export const isAccessDenied = (error: unknown): boolean =>
  getErrorStatus(error) === 403 || getErrorStatus(error) === 404;

export const isServerError = (error: unknown): boolean => (getErrorStatus(error) ?? 0) >= 500;

function formatRemediation(error: unknown, permission: WorkflowPermission | undefined): string {
  if (permission && isAccessDenied(error)) return ` Check that the workflow's permissions include \`${permission}\`.`;
  if (getErrorStatus(error) === 401) return ' Check the `github-token` input.';
  return getErrorStatus(error) === 429 || isServerError(error) ? ' Re-run the job later.' : '';
}

const LINK_TO_DOCS = / - https:\S+$/;

/** Formats "Could not `task`" with the cause. Rethrows `error` if it is not a request error. */
export function describeRequestFailure(error: unknown, task: string): string {
  if (!isRequestError(error)) throw error;
  const cause =
    truncateText(redactTokens(error.message).replace(LINK_TO_DOCS, '').replace(/\s+/g, ' '), 300) || 'no reason given';
  return `Could not ${task}: ${cause}${error.status ? ` (${error.status})` : ''}.`;
}

/** Like `describeRequestFailure`, with a remediation for a request that used `github-token`. */
export const describeRequestError = (error: unknown, task: string, permission?: WorkflowPermission): string =>
  describeRequestFailure(error, task) + formatRemediation(error, permission);

/** Returns a `catch` handler that throws a `RunError`, for a read that the verdict depends on. */
export const createFatalErrorHandler =
  (task: string, permission: WorkflowPermission = 'contents: read') =>
  (error: unknown): never => {
    throw new RunError(describeRequestError(error, task, permission));
  };
