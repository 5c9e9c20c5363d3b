// Batches the GraphQL fields that are requested in one event loop iteration into shared queries.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sumValues } from '../core/collections.ts';
import { isRequestError, isServerError } from './request-errors.ts';

/** Sends a query that has the variables `$owner` and `$repo`. With `noRetry`, a failure is not retried. */
type SendQuery = (query: string, options: { noRetry: boolean }) => Promise<QueryData>;

interface QueryData {
  viewer: { login: string } | null;
  repository: Record<string, unknown> | null;
}

export interface FieldResult<Value> {
  value: Value;
  /** The login of the token's account. */
  viewer: string;
}

interface FieldRequest {
  field: string;
  weight: number;
  resolve(result: FieldResult<unknown>): void;
  reject(error: unknown): void;
}

/** GitHub's query timeout is ten seconds. A failed query is retried in parts of at most this weight. */
export const SMALL_QUERY_WEIGHT = 1 / 8;

function packRequests(requests: readonly FieldRequest[], capacity: number): FieldRequest[][] {
  const queries: FieldRequest[][] = [];
  let weight = 0;
  for (const request of requests) {
    const lastQuery = queries.at(-1);
    weight += request.weight;
    if (lastQuery && weight <= capacity) lastQuery.push(request);
    else {
      queries.push([request]);
      weight = request.weight;
    }
  }
  return queries;
}

const formatAlias = (index: number): string => `q${index}`;

function buildQuery(requests: readonly FieldRequest[]): string {
  const fields = requests.map(({ field }, index) => `${formatAlias(index)}: ${field}`).join('\n');
  return `query Batch($owner: String!, $repo: String!) {
    viewer { login } repository(owner: $owner, name: $repo) { ${fields} } }`;
}

/** An error whose path names a field rejects that field's request. Any other error rejects all `requests`. */
function settleRequests(requests: readonly FieldRequest[], data: QueryData | null | undefined, error?: unknown): void {
  const failedAliases = new Set(isRequestError(error) ? error.errors?.map(({ path }) => path?.[1]) : []);
  const viewer = data?.viewer?.login ?? '';
  for (const [index, request] of requests.entries()) {
    const alias = formatAlias(index);
    if (!data?.repository || failedAliases.has(undefined) || failedAliases.has(alias)) request.reject(error);
    else request.resolve({ value: data.repository[alias], viewer });
  }
}

export class GraphqlBatcher {
  private readonly send: SendQuery;
  private pendingRequests: FieldRequest[] = [];

  constructor(send: SendQuery) {
    this.send = send;
  }

  /** Fetches a `field` of the repository. `weight` is the fraction of one query's capacity that the field uses. */
  fetchField<Value>(field: string, weight: number): Promise<FieldResult<Value>> {
    if (this.pendingRequests.length === 0) void this.flushPendingRequests();
    const result = new Promise<FieldResult<unknown>>((resolve, reject) =>
      this.pendingRequests.push({ field, weight, resolve, reject }),
    );
    return result as Promise<FieldResult<Value>>;
  }

  private async flushPendingRequests(): Promise<void> {
    await nextTurn();
    for (const requests of packRequests(this.pendingRequests.splice(0), 1)) void this.executeQuery(requests);
  }

  private async executeQuery(requests: FieldRequest[]): Promise<void> {
    const isSplittable = requests.length > 1 && sumValues(requests, ({ weight }) => weight) > SMALL_QUERY_WEIGHT;
    try {
      settleRequests(requests, await this.send(buildQuery(requests), { noRetry: isSplittable }));
    } catch (error) {
      if (isSplittable && isServerError(error)) {
        for (const part of packRequests(requests, SMALL_QUERY_WEIGHT)) void this.executeQuery(part);
      } else {
        settleRequests(
          requests,
          isRequestError(error) ? (error.data as QueryData | null | undefined) : undefined,
          error,
        );
      }
    }
  }
}
