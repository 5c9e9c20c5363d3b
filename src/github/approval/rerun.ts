// Re-runs the check of a pull request, because only the original workflow run can change its status.
import { setTimeout as sleep } from 'node:timers/promises';
import { removeDuplicatesBy } from '../../core/collections.ts';
import { formatList } from '../../core/text/strings.ts';
import { type GitHubClient, NO_RETRY } from '../client.ts';
import { describeRequestError, isServerError } from '../request-errors.ts';
import type { LogMessage } from '../runner/log.ts';

export interface RerunTarget {
  head: string;
  number: number;
  /** The path of the workflow file that runs the check, if known. */
  workflow: string | undefined;
  /** The current verdict. The runs that have another result are re-run. */
  verdict: 'pass' | 'fail';
}

interface WorkflowRun {
  id: number;
  path: string;
  event: string;
  status: string | null;
  conclusion: string | null;
  html_url: string;
  pull_requests: { number: number }[] | null;
}

/** A run in progress cannot be re-run, and may have read the comments before the approval was posted. */
const POLL_DELAYS_SECONDS = [2, 4, 8, 16, 30, 30, 30];
/** The conclusions that contradict each verdict. */
const OUTDATED_CONCLUSIONS: Record<RerunTarget['verdict'], readonly (string | null)[]> = {
  pass: ['failure', 'cancelled', 'timed_out', 'action_required'],
  fail: ['success'],
};
const HEAD_CHANGED_MESSAGE = 'Nothing was re-run, because a push has started a new check.';
const MANUAL_RERUN_MESSAGE = "Re-run the pull request's check yourself.";

const createWarning = (text: string): LogMessage => ({ level: 'warning', text });

const createRerunFailureWarning = (error: unknown): LogMessage =>
  createWarning(`${describeRequestError(error, 're-run the check', 'actions: write')} ${MANUAL_RERUN_MESSAGE}`);

/**
 * Returns the newest run per workflow and pull request event, except the current run. For a fork, a run's
 * `pull_requests` is empty.
 */
async function fetchLatestRuns({ octokit, repo }: GitHubClient, { head, number }: RerunTarget): Promise<WorkflowRun[]> {
  const request = { ...repo, head_sha: head, per_page: 100 };
  const runs: WorkflowRun[] = await octokit.paginate(octokit.rest.actions.listWorkflowRunsForRepo, request);
  const pullRequestRuns = runs
    .filter(({ event }) => event.startsWith('pull_request'))
    .filter(({ pull_requests: pulls }) => !pulls?.length || pulls.some((pull) => pull.number === number))
    .sort((a, b) => b.id - a.id);
  return removeDuplicatesBy(pullRequestRuns, ({ path, event }) => `${event} ${path}`).filter(
    ({ id }) => id !== Number(process.env.GITHUB_RUN_ID),
  );
}

/**
 * Whether a step of `run` is skillvet, and caused the failure if the run failed. GitHub names an unnamed step after
 * the action that it uses.
 */
async function hasSkillvetStep({ octokit, repo }: GitHubClient, run: WorkflowRun): Promise<boolean> {
  const request = { ...repo, run_id: run.id, per_page: 100 };
  const jobs = await octokit.paginate(octokit.rest.actions.listJobsForWorkflowRun, request);
  return jobs
    .flatMap((job) => job.steps ?? [])
    .some(
      ({ name, conclusion }) => /skillvet/i.test(name) && (run.conclusion !== 'failure' || conclusion === 'failure'),
    );
}

/**
 * Returns the runs whose result contradicts the verdict, or that are still in progress after polling. The check may be
 * in another workflow, such as one that an organisation requires. A queued run has not read the approvals yet.
 */
async function fetchOutdatedRuns(api: GitHubClient, target: RerunTarget): Promise<WorkflowRun[]> {
  const isTargetWorkflow = ({ path }: WorkflowRun): boolean => path.split('@')[0] === target.workflow;
  const isCheckInProgress = (run: WorkflowRun): boolean => isTargetWorkflow(run) && run.status === 'in_progress';
  let runs = await fetchLatestRuns(api, target);
  for (const seconds of POLL_DELAYS_SECONDS) {
    if (!runs.some(isCheckInProgress)) break;
    await sleep(seconds * 1000);
    runs = await fetchLatestRuns(api, target);
  }
  const outdatedRuns = runs.filter(
    (run) => isCheckInProgress(run) || OUTDATED_CONCLUSIONS[target.verdict].includes(run.conclusion),
  );
  const isSkillvetRun = await Promise.all(
    outdatedRuns.map(async (run) => isTargetWorkflow(run) || hasSkillvetStep(api, run)),
  );
  return outdatedRuns.filter((_, index) => isSkillvetRun[index]);
}

/** Requests a re-run of `run`. Returns a warning if none was started. */
async function startRerun({ octokit, repo }: GitHubClient, run: WorkflowRun): Promise<LogMessage | undefined> {
  if (run.status !== 'completed') {
    return createWarning(`The check ${run.html_url} is still running. Re-run it if its result differs from this one.`);
  }
  // A re-run would bypass the approval that the repository requires for a new contributor's workflows.
  if (run.conclusion === 'action_required') {
    return createWarning(`The check ${run.html_url} has not started, because a maintainer must approve the run.`);
  }
  const request = { ...repo, run_id: run.id, ...NO_RETRY };
  const { reRunWorkflow, reRunWorkflowFailedJobs } = octokit.rest.actions;
  const response =
    run.conclusion === 'success'
      ? reRunWorkflow(request)
      : reRunWorkflowFailedJobs(request).catch((error: unknown) => {
          if (run.conclusion !== 'cancelled' || isServerError(error)) throw error;
          // A run that was cancelled before it started has no failed jobs.
          return reRunWorkflow(request);
        });
  return response.then(() => undefined, createRerunFailureWarning);
}

/** Returns a notice that lists the re-runs, and a warning for each check that still needs a manual step. */
export async function rerunChecks(api: GitHubClient, target: RerunTarget): Promise<LogMessage[]> {
  const { octokit, repo } = api;
  try {
    const runs = await fetchOutdatedRuns(api, target);
    if (runs.length === 0) return [];
    // A re-run for an old commit could cancel the run for the new commit in the same concurrency group.
    const { data: pull } = await octokit.rest.pulls.get({ ...repo, pull_number: target.number });
    if (pull.head.sha !== target.head) return [{ level: 'notice', text: HEAD_CHANGED_MESSAGE }];

    const warnings: LogMessage[] = [];
    const rerunUrls: string[] = [];
    for (const run of runs) {
      const warning = await startRerun(api, run);
      if (warning) warnings.push(warning);
      else rerunUrls.push(run.html_url);
    }
    if (rerunUrls.length === 0) return warnings;
    return [{ level: 'notice', text: `Re-running the check: ${formatList(rerunUrls)}` }, ...warnings];
  } catch (error) {
    return [createRerunFailureWarning(error)];
  }
}
