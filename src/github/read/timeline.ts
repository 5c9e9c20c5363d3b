// Reads the events of a pull request that change the meaning of an earlier review.
import type { GitHubClient } from '../client.ts';
import { type Page, PAGE_INFO_FIELDS, readPages } from './connection.ts';

/** Times are in milliseconds since the epoch. Each list is in chronological order. */
export interface Timeline {
  forcePushes: { time: number; before: string | undefined; after: string | undefined }[];
  /** When the base branch was replaced by another, or force-pushed. */
  baseChangeTimes: number[];
  /** The ids of the dismissed reviews that were approvals. */
  dismissedApprovalIds: Set<number>;
}

type EventNode =
  | {
      __typename: 'HeadRefForcePushedEvent';
      createdAt: string;
      beforeCommit: { oid: string } | null;
      afterCommit: { oid: string } | null;
    }
  | { __typename: 'ReviewDismissedEvent'; previousReviewState: string; review: { fullDatabaseId: string } | null }
  | {
      __typename: 'BaseRefChangedEvent' | 'BaseRefForcePushedEvent' | 'AutomaticBaseChangeSucceededEvent';
      createdAt: string;
    };

const EVENT_TYPES = `HEAD_REF_FORCE_PUSHED_EVENT, REVIEW_DISMISSED_EVENT, BASE_REF_CHANGED_EVENT,
  BASE_REF_FORCE_PUSHED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT`;
const EVENT_FIELDS = `__typename
  ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
  ... on ReviewDismissedEvent { previousReviewState review { fullDatabaseId } }
  ... on BaseRefChangedEvent { createdAt }
  ... on BaseRefForcePushedEvent { createdAt }
  ... on AutomaticBaseChangeSucceededEvent { createdAt }`;

export async function readTimeline(api: GitHubClient, pullNumber: number): Promise<Timeline> {
  const pages = await readPages<Page<EventNode>>(
    api,
    (pageArguments) => `pullRequest(number: ${pullNumber}) {
      page: timelineItems(${pageArguments}, itemTypes: [${EVENT_TYPES}]) { ${PAGE_INFO_FIELDS} nodes { ${EVENT_FIELDS} } } }`,
  );
  const timeline: Timeline = { forcePushes: [], baseChangeTimes: [], dismissedApprovalIds: new Set() };
  for (const event of pages.flatMap(({ nodes }) => nodes)) {
    if (event.__typename === 'HeadRefForcePushedEvent') {
      const { createdAt, beforeCommit, afterCommit } = event;
      timeline.forcePushes.push({ time: Date.parse(createdAt), before: beforeCommit?.oid, after: afterCommit?.oid });
    } else if (event.__typename !== 'ReviewDismissedEvent') {
      timeline.baseChangeTimes.push(Date.parse(event.createdAt));
    } else if (event.review && event.previousReviewState === 'APPROVED') {
      timeline.dismissedApprovalIds.add(Number(event.review.fullDatabaseId));
    }
  }
  return timeline;
}
