import { defaults, getOctokitOptions, GitHub } from '@actions/github/lib/utils';
import { retry } from '@octokit/plugin-retry';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../core/version.ts';
import { GraphqlBatcher } from './batch.ts';
import { limitConcurrency, raiseRateLimitErrors, waitForRateLimits } from './rate-limit.ts';

export type Octokit = InstanceType<typeof GitHub>;

/** An API client and the repository that it operates on. */
export interface GitHubClient {
  octokit: Octokit;
  repo: { owner: string; repo: string };
  batcher: GraphqlBatcher;
}

const TIMEOUT_MS = 30_000;
const WRITE_INTERVAL_MS = 1000;

/** Disables retries for a non-idempotent request, whose failed attempt may have taken effect. */
export const NO_RETRY = { request: { retries: 0 } };

const isWriteRequest = ({ method, url }: { method: string; url: string }): boolean =>
  method !== 'GET' && !url.endsWith('/graphql');

/**
 * Replaces Octokit's response parser, which returns a truncated body as text and is several times slower on a large
 * tree. A truncated body becomes a retryable error. Write responses are unused and left to Octokit.
 */
function parseResponses(octokit: Pick<Octokit, 'hook'>): void {
  octokit.hook.wrap('request', async (request, options) => {
    if (isWriteRequest(options)) return request(options);
    options.request = { ...options.request, parseSuccessResponseBody: false };
    const response = await request(options);
    try {
      return { ...response, data: await json(response.data as AsyncIterable<Uint8Array>) };
    } catch {
      throw Object.assign(new Error('the response was incomplete'), { status: 502, request: options });
    }
  });
}

/**
 * Waits one second between writes, as GitHub recommends, unless the server has rate limits disabled (the Enterprise
 * Server default).
 */
function delayWrites(octokit: Pick<Octokit, 'hook'>): void {
  let nextWriteTime = 0;
  octokit.hook.wrap('request', async (request, options) => {
    if (!isWriteRequest(options)) return request(options);
    if (nextWriteTime > Date.now()) await sleep(nextWriteTime - Date.now());
    const response = await request(options);
    if (response.headers['x-ratelimit-limit']) nextWriteTime = Date.now() + WRITE_INTERVAL_MS;
    return response;
  });
}

export function createOctokit(token: string): Octokit {
  const proxyFetch = defaults.request?.fetch as typeof fetch;
  const Client = GitHub.plugin(
    parseResponses,
    raiseRateLimitErrors,
    delayWrites,
    waitForRateLimits,
    limitConcurrency,
    retry,
  );
  const options = getOctokitOptions(token, {
    userAgent: `skillvet/${VERSION}`,
    request: {
      fetch: (url: string, init: RequestInit) => proxyFetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    },
    retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
  });
  return new Client(options);
}

export function createClient(token: string, repo: GitHubClient['repo']): GitHubClient {
  const octokit = createOctokit(token);
  const batcher = new GraphqlBatcher((query, { noRetry }) =>
    octokit.graphql(query, { ...repo, ...(noRetry && NO_RETRY) }),
  );
  return { octokit, repo, batcher };
}
