// Schemas for the fields that skillvet reads from each supported event payload.
import * as v from 'valibot';
import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';

export interface WorkflowEvent {
  eventName: string;
  sha: string;
  payload: unknown;
}

const RepositorySchema = v.nullish(v.object({ full_name: v.string() }));
const DefaultBranchSchema = v.object({ default_branch: v.string() });
const BranchSchema = v.object({ sha: v.string(), ref: v.string(), repo: RepositorySchema });

export const PullRequestSchema = v.object({
  number: v.number(),
  state: v.nullish(v.string()),
  merged: v.nullish(v.boolean()),
  user: v.nullish(v.object({ login: v.string() })),
  base: BranchSchema,
  head: v.partial(BranchSchema, ['ref']),
  /** For a stacked pull request, `base.ref` is the branch that the whole stack merges into. */
  stack: v.nullish(v.object({ base: v.object({ ref: v.string() }) })),
});

export type PullRequestPayload = v.InferOutput<typeof PullRequestSchema>;

export const PullRequestEventSchema = v.object({
  pull_request: PullRequestSchema,
  repository: DefaultBranchSchema,
});

export const ReviewEventSchema = v.object({
  ...PullRequestEventSchema.entries,
  review: v.nullish(v.object({ state: v.string() })),
});

export const CommentEventSchema = v.object({
  action: v.string(),
  issue: v.object({ number: v.number(), state: v.nullish(v.string()), pull_request: v.nullish(v.object({})) }),
  comment: v.object({ body: v.nullable(v.string()), user: v.nullable(v.object({ login: v.string() })) }),
  repository: DefaultBranchSchema,
});

export const MergeGroupEventSchema = v.object({
  merge_group: v.object({ base_sha: v.string(), base_ref: v.string(), head_sha: v.string(), head_ref: v.string() }),
});

export const PushEventSchema = v.object({
  ref: v.string(),
  before: v.string(),
  after: v.string(),
  forced: v.optional(v.boolean()),
  repository: DefaultBranchSchema,
});

export const WorkflowRunEventSchema = v.object({
  workflow_run: v.object({
    path: v.optional(v.string()),
    event: v.optional(v.string()),
    conclusion: v.nullish(v.string()),
    head_sha: v.string(),
    head_branch: v.nullable(v.string()),
    head_repository: RepositorySchema,
  }),
  repository: DefaultBranchSchema,
});

export function parsePayload<Schema extends v.GenericSchema>(
  event: WorkflowEvent,
  schema: Schema,
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, event.payload);
  if (success) return output;
  const field = v.getDotPath(issues[0]) ?? 'payload';
  throw new RunError(`The ${quoteText(event.eventName)} event has no valid ${quoteText(field)}.`);
}
