import type { Post, Thread } from '../read/conversation.ts';
import type { LineRange } from '../read/hunks.ts';
import { type CommentDraft, formatFixedBody } from './inline.ts';
import { createMarkerTag, parseMarkerTags } from './markers.ts';

export type PositionedDraft = CommentDraft & { range: LineRange };

/** An update to one of skillvet's inline comments. An undefined `body` deletes the comment. */
export interface CommentUpdate {
  id: number;
  body: string | undefined;
}

export interface ReviewPlan {
  /** The comments of a new review. */
  newComments: PositionedDraft[];
  /** Drafts that already have a thread in the diff. */
  existingComments: CommentDraft[];
  updates: CommentUpdate[];
}

const MAX_INLINE_COMMENTS = 30;

/** GitHub may normalize line endings and trim the stored body. */
export const hasSameBody = (post: Post, body: string): boolean =>
  post.body.replaceAll('\r\n', '\n').trim() === body.trim();

const hasPosition = (draft: CommentDraft): draft is PositionedDraft => draft.range !== undefined;

const hasReplies = ({ replies }: Thread): boolean => replies.length > 0;

const hasSameRange = ({ range }: Thread, draft: CommentDraft): boolean =>
  range !== undefined && range.first === draft.range?.first && range.last === draft.range.last;

/** Returns, for each finding of `draft`, whether `thread` already reports it. */
function checkReportedFindings(thread: Thread, draft: CommentDraft): boolean[] {
  const tags = parseMarkerTags(thread, 'finding') ?? [];
  return draft.findings.map(({ fingerprint }) => tags.includes(createMarkerTag(fingerprint)));
}

/**
 * Returns whether `thread` can be reused for `draft`. A new finding is never added to a resolved or outdated thread. A
 * comment cannot move, so a new finding on other lines also gets a new comment, unless that would discard a reply.
 */
function canReuseThread(thread: Thread, draft: CommentDraft): boolean {
  if (checkReportedFindings(thread, draft).every(Boolean)) return true;
  if (thread.resolved || !thread.range) return false;
  return !hasPosition(draft) || hasSameRange(thread, draft) || hasReplies(thread);
}

/** Deletes an obsolete thread. A thread with replies is retained, and marked as fixed once its findings are gone. */
function planThreadRemoval(thread: Thread, draft: CommentDraft | undefined): CommentUpdate[] {
  if (!hasReplies(thread)) return [{ id: thread.id, body: undefined }];
  return draft && checkReportedFindings(thread, draft).includes(true)
    ? []
    : [{ id: thread.id, body: formatFixedBody(thread.body) }];
}

function planThreadUpdate(thread: Thread, draft: CommentDraft): CommentUpdate[] {
  const body = hasSameRange(thread, draft) ? draft.body : draft.text;
  return hasSameBody(thread, body) || hasSameBody(thread, draft.body) ? [] : [{ id: thread.id, body }];
}

/** Computes the minimal writes that make skillvet's `threads` match `drafts`. */
export function planReview(drafts: readonly CommentDraft[], threads: readonly Thread[]): ReviewPlan {
  const draftsByKey = new Map(drafts.map((draft) => [draft.key, draft]));
  const unmatchedDrafts = new Set(drafts);
  const existingComments: CommentDraft[] = [];
  const updates: CommentUpdate[] = [];
  // If two threads match one draft, retain the one with replies.
  for (const thread of threads.toSorted((a, b) => Number(hasReplies(b)) - Number(hasReplies(a)))) {
    const key = parseMarkerTags(thread, 'finding')?.[0];
    if (key === undefined) continue;
    const draft = draftsByKey.get(key);
    if (draft && unmatchedDrafts.has(draft) && canReuseThread(thread, draft)) {
      unmatchedDrafts.delete(draft);
      if (thread.range) existingComments.push(draft);
      updates.push(...planThreadUpdate(thread, draft));
    } else updates.push(...planThreadRemoval(thread, draft));
  }
  const remainingCapacity = Math.max(0, MAX_INLINE_COMMENTS - (drafts.length - unmatchedDrafts.size));
  return {
    newComments: [...unmatchedDrafts].filter(hasPosition).slice(0, remainingCapacity),
    existingComments,
    updates,
  };
}
