// Keeps requests within GitHub's rate limits. Octokit's throttling plugin is not used, because it obeys `retry-after`
// only for one wording of the error message.
import type { GitHub } from '@actions/github/lib/utils';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../core/text/strings.ts';
import { getErrorStatus, isRequestError, RATE_LIMIT_MESSAGE, type RequestError } from './request-errors.ts';
import { logInfo } from './runner/log.ts';

type Octokit = InstanceType<typeof GitHub>;

const MAX_CONCURRENT_REQUESTS = 10;
/** The maximum total time that a run waits for rate limits. */
const RATE_LIMIT_TIMEOUT_MS = 180_000;
/** GitHub's recommendation for a rate limit response that has no reset time. */
const DEFAULT_DELAY_MS = 60_000;
const MIN_DELAY_MS = 1000;

/** Returns the time to wait after `error`, or undefined if the response does not ask for a delay. */
function findDelayMs(error: RequestError): number | undefined {
  const headers = error.response?.headers ?? {};
  // `retry-after` is a number of seconds or an HTTP date.
  const retryAfter = String(headers['retry-after']);
  const requestedMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  if (!Number.isNaN(requestedMs)) return Math.max(MIN_DELAY_MS, requestedMs);
  if (getErrorStatus(error) !== 429) return undefined;
  const resetMs = Number(headers['x-ratelimit-reset']) * 1000 - Date.now();
  // Every response has the reset time of the primary limit, which is irrelevant to a secondary limit.
  const isPrimaryLimit = headers['x-ratelimit-remaining'] === '0' || !/secondary|abuse/i.test(error.message);
  return isPrimaryLimit && !Number.isNaN(resetMs) ? Math.max(0, resetMs) + MIN_DELAY_MS : DEFAULT_DELAY_MS;
}

/** GraphQL reports a rate limit with status 200, and by an error type, a message or a header. Converts it to a 429. */
export function raiseRateLimitErrors(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.after('request', (response, request) => {
    if (!request.url.endsWith('/graphql')) return;
    const body = (response.data ?? {}) as { errors?: { type?: string; message?: string }[]; message?: string };
    const errors = body.errors ?? (body.message === undefined ? [] : [{ message: body.message }]);
    const rateLimitError = errors.find(
      ({ type = '', message = '' }) =>
        type.startsWith('RATE_LIMIT') || RATE_LIMIT_MESSAGE.test(message) || 'retry-after' in response.headers,
    );
    if (rateLimitError) throw Object.assign(new Error(rateLimitError.message), { status: 429, request, response });
  });
}

export function limitConcurrency(octokit: Pick<Octokit, 'hook'>): void {
  const waitingRequests: (() => void)[] = [];
  let unfinishedCount = 0;
  octokit.hook.wrap('request', async (request, options) => {
    if (++unfinishedCount > MAX_CONCURRENT_REQUESTS) {
      await new Promise<void>((resolve) => waitingRequests.push(resolve));
    }
    try {
      return await request(options);
    } finally {
      unfinishedCount--;
      waitingRequests.shift()?.();
    }
  });
}

/**
 * Suspends all requests for the time that an error response specifies, and repeats a request that was rate-limited.
 * If the delay exceeds `RATE_LIMIT_TIMEOUT_MS`, every later request fails with the same error without being sent.
 */
export function waitForRateLimits(octokit: Pick<Octokit, 'hook'>): void {
  let resumeTime = 0;
  let deadline: number | undefined;
  let timeoutError: RequestError | undefined;
  octokit.hook.wrap('request', async (request, options) => {
    for (;;) {
      while (resumeTime > Date.now()) await sleep(resumeTime - Date.now());
      if (timeoutError) throw timeoutError;
      try {
        return await request(options);
      } catch (error) {
        if (!isRequestError(error)) throw error;
        const delayMs = findDelayMs(error);
        if (delayMs === undefined) throw error;
        deadline ??= Date.now() + RATE_LIMIT_TIMEOUT_MS;
        if (Date.now() + delayMs > deadline) throw (timeoutError = error);
        resumeTime = Math.max(resumeTime, Date.now() + delayMs);
        logInfo(`GitHub's rate limit is reached. Waiting ${formatCount(Math.ceil(delayMs / 1000), 'second')}.`);
        // A write that returned a server error may have taken effect, so its caller decides whether to retry.
        if (getErrorStatus(error) !== 429) throw error;
      }
    }
  });
}
