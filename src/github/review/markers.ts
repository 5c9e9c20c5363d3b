import { createHash } from 'node:crypto';
import type { Post } from '../read/conversation.ts';

export const MARKER_START = '<!-- skillvet:';

type MarkerKind = 'summary' | 'review' | 'finding' | 'fixed';

/** Hashes untrusted `text` for use in a marker. */
export const createMarkerTag = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

export const formatMarker = (kind: MarkerKind, tags: readonly string[] = []): string =>
  `${MARKER_START}${[kind, ...tags].join(' ')} -->\n`;

/**
 * Returns the tags of a post's marker. Anyone can paste a marker, so it is accepted only at the start of a post by the
 * token's account.
 */
export function parseMarkerTags({ isByViewer, body }: Post, kind: MarkerKind): string[] | undefined {
  const prefix = `${MARKER_START}${kind} `;
  if (!isByViewer || !body.startsWith(prefix)) return undefined;
  return body.slice(prefix.length, body.indexOf('-->')).split(' ').filter(Boolean);
}
