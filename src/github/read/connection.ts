// Pagination of GraphQL connections.
import { SMALL_QUERY_WEIGHT } from '../batch.ts';
import type { GitHubClient } from '../client.ts';

export interface Page<Node> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: Node[];
}

export const PAGE_INFO_FIELDS = 'pageInfo { hasNextPage endCursor }';

export const formatPageArguments = (cursor: string | null): string => `first: 100, after: ${JSON.stringify(cursor)}`;

/**
 * Returns every page of a connection. `formatField` returns a repository field in which the connection has the alias
 * `page`. There are no pages if that field is null.
 */
export async function readPages<ConnectionPage extends Page<unknown>>(
  { batcher }: GitHubClient,
  formatField: (pageArguments: string) => string,
): Promise<ConnectionPage[]> {
  const pages: ConnectionPage[] = [];
  for (;;) {
    const field = formatField(formatPageArguments(pages.at(-1)?.pageInfo.endCursor ?? null));
    const { value } = await batcher.fetchField<{ page: ConnectionPage | null } | null>(field, SMALL_QUERY_WEIGHT);
    if (value?.page) pages.push(value.page);
    if (!value?.page?.pageInfo.hasNextPage) return pages;
  }
}
