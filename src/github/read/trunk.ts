// Finds the branch that a stack of pull requests merges into. Only that branch's config has been merged.
import * as v from 'valibot';
import type { GitHubClient } from '../client.ts';
import { createFatalErrorHandler, isAccessDenied } from '../request-errors.ts';
import { type PullRequestPayload, PullRequestSchema } from '../runner/event.ts';

/** Returns the base of the open pull request from `branch`. A protected branch is a trunk even if it has one. */
async function findLowerBranch({ octokit, repo }: GitHubClient, branch: string): Promise<string | undefined> {
  const { data } = await octokit.rest.pulls.list({ ...repo, state: 'open', head: `${repo.owner}:${branch}` });
  const pull = v
    .parse(v.array(PullRequestSchema), data)
    .find(({ head, base }) => head.ref === branch && head.repo?.full_name === base.repo?.full_name);
  if (!pull) return undefined;
  return (await octokit.rest.repos.getBranch({ ...repo, branch })).data.protected ? undefined : pull.base.ref;
}

async function readTrunk(api: GitHubClient, pull: PullRequestPayload, defaultBranch: string): Promise<string> {
  // An event can predate the stack, and a re-run repeats the event.
  const { data } = await api.octokit.rest.pulls.get({ ...api.repo, pull_number: pull.number });
  const stack = v.parse(PullRequestSchema, data).stack ?? pull.stack;
  if (stack) return stack.base.ref;

  // Pull requests are opened before they are linked as a stack, and linking them may start no run.
  const branches = new Set([pull.base.ref]);
  for (const branch of branches) {
    const lowerBranch = branch === defaultBranch ? undefined : await findLowerBranch(api, branch);
    if (lowerBranch === undefined) return branch;
    branches.add(lowerBranch);
  }
  // The pull requests form a cycle.
  return defaultBranch;
}

/** Returns the trunk of the stack that contains `pull`, or undefined if that is its base branch. */
export async function findTrunk(
  api: GitHubClient,
  pull: PullRequestPayload,
  defaultBranch: string,
): Promise<string | undefined> {
  if (pull.base.ref === defaultBranch) return undefined;
  if (pull.state === 'closed') return pull.stack?.base.ref;
  const trunk = await readTrunk(api, pull, defaultBranch).catch((error: unknown) =>
    isAccessDenied(error) ? pull.stack?.base.ref : createFatalErrorHandler("find the pull request's stack")(error),
  );
  return trunk === pull.base.ref ? undefined : trunk;
}
