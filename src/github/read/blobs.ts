import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';
import { computeBlobId } from '../../snapshot/snapshot.ts';
import type { GitHubClient } from '../client.ts';
import { createFatalErrorHandler } from '../request-errors.ts';

export interface BlobRef {
  id: string;
  size: number;
  /** One path with this content, used in error messages. */
  path: string;
}

/** GraphQL truncates a blob's text at this size. */
const MAX_TEXT_BYTES = 512_000;
const QUERY_CAPACITY = { blobs: 250, bytes: 3_000_000 };
/** The fraction of a query's capacity that prefetched blobs may use. */
const PREFETCH_WEIGHT = 0.8;

const hasText = ({ size }: BlobRef): boolean => size > 0 && size <= MAX_TEXT_BYTES;

const getQueryWeight = ({ size }: BlobRef): number => Math.max(1 / QUERY_CAPACITY.blobs, size / QUERY_CAPACITY.bytes);

/** Fetches blobs in batches, and returns only content that hashes to the requested object id. */
export class BlobStore {
  private readonly api: GitHubClient;
  private readonly texts = new Map<string, Promise<string>>();
  private readonly contents = new Map<string, Promise<Buffer>>();

  constructor(api: GitHubClient) {
    this.api = api;
  }

  getContent(blob: BlobRef): Promise<Buffer> {
    const content =
      this.contents.get(blob.id) ??
      this.fetchContent(blob).catch(createFatalErrorHandler(`read ${quoteText(blob.path)}`));
    this.contents.set(blob.id, content);
    return content;
  }

  /** Adds as many of `blobs` as fit in `PREFETCH_WEIGHT` to the next query, in order. */
  prefetchBlobs(blobs: Iterable<BlobRef>): void {
    let remainingWeight = PREFETCH_WEIGHT;
    for (const blob of blobs) {
      if (!hasText(blob) || this.texts.has(blob.id)) continue;
      remainingWeight -= getQueryWeight(blob);
      if (remainingWeight < 0) return;
      const text = this.fetchText(blob);
      // A failure matters only if the blob is read, in which case `getContent` reports it.
      text.catch(() => undefined);
      this.texts.set(blob.id, text);
    }
  }

  private async fetchContent(blob: BlobRef): Promise<Buffer> {
    const { id, path } = blob;
    const text = Buffer.from(hasText(blob) ? await (this.texts.get(id) ?? this.fetchText(blob)) : '');
    if (computeBlobId(text, id) === id) return text;
    // GraphQL returns no text for a binary file and re-encodes invalid UTF-8, so fall back to REST.
    const { data } = await this.api.octokit.rest.git.getBlob({ ...this.api.repo, file_sha: id });
    const bytes = Buffer.from(data.content, 'base64');
    if (computeBlobId(bytes, id) === id) return bytes;
    throw new RunError(`GitHub sent content for ${quoteText(path)} that does not match its object id. Re-run the job.`);
  }

  private async fetchText(blob: BlobRef): Promise<string> {
    const field = `object(oid: "${blob.id}") { ... on Blob { text } }`;
    const { value } = await this.api.batcher.fetchField<{ text: string | null } | null>(field, getQueryWeight(blob));
    return value?.text ?? '';
  }
}
