// Updates the check of a pull request from a run that a comment, a review or another workflow run triggered.
import { formatHeadline } from '../../reporters/markdown.ts';
import { type GitHubClient, NO_RETRY } from '../client.ts';
import { describeRequestError } from '../request-errors.ts';
import { logInfo, type LogMessage } from '../runner/log.ts';
import type { Target } from '../target.ts';
import { CHECK_NAME, formatAttestationId, hasAttestation } from './access.ts';
import { rerunChecks } from './rerun.ts';
import type { Decision } from './verdict.ts';

async function createCheckRun(
  { octokit, repo }: GitHubClient,
  head: string,
  { report }: Decision,
  summary: string,
): Promise<void> {
  await octokit.rest.checks.create({
    ...repo,
    name: CHECK_NAME,
    head_sha: head,
    conclusion: report.verdict === 'pass' ? 'success' : 'failure',
    output: { title: formatHeadline(report), summary },
    ...(report.approval && { external_id: formatAttestationId(report.approval) }),
    ...NO_RETRY,
  });
}

const NOT_FOUND_MESSAGE: LogMessage = {
  level: 'notice',
  text: 'No failed check was found to re-run. If there is one, re-run it yourself.',
};

/** Returns whether the check run was added and is the first to attest the decision's approval. */
async function tryCreateCheckRun(api: GitHubClient, head: string, decision: Decision, summary: string) {
  const { approval } = decision.report;
  try {
    const isNewAttestation = approval !== undefined && !(await hasAttestation(api, head, approval));
    await createCheckRun(api, head, decision, summary);
    return isNewAttestation;
  } catch (error) {
    logInfo(describeRequestError(error, 'add a check to the pull request', 'checks: write'));
    return false;
  }
}

/** Returns messages about the re-runs. A warning means that the check may still contradict the verdict. */
export async function runFollowUp(
  api: GitHubClient,
  { head, pull, followUp }: Target,
  decision: Decision,
  formatSummary: () => string,
): Promise<LogMessage[]> {
  if (!pull || !followUp) return [];
  const { verdict, approval } = decision.report;
  const rerunOutdatedChecks = (): Promise<LogMessage[]> =>
    rerunChecks(api, { head, number: pull.number, workflow: followUp.workflow, verdict });

  switch (followUp.after) {
    case 'comment': {
      if (verdict === 'fail') return [];
      // A re-run that `GITHUB_TOKEN` requests may not trigger the `workflow_run` workflow, so attest the approval first.
      if (approval && pull.isExternal) await tryCreateCheckRun(api, head, decision, formatSummary());
      const messages = await rerunOutdatedChecks();
      return messages.length > 0 ? messages : [NOT_FOUND_MESSAGE];
    }
    case 'review': {
      if (verdict === 'fail') return followUp.mayWithdrawApproval ? rerunOutdatedChecks() : [];
      // This run may have cancelled a pending check in its concurrency group, so look even if nothing was approved.
      const messages = await rerunOutdatedChecks();
      return approval ? messages : messages.filter(({ level }) => level === 'notice');
    }
    case 'run': {
      // A re-run can trigger this workflow again, so re-run at most once per approval.
      const isNewAttestation = await tryCreateCheckRun(api, head, decision, formatSummary());
      const needsRerun = verdict === 'fail' ? followUp.mayWithdrawApproval : isNewAttestation && !followUp.hasPassed;
      return needsRerun ? rerunOutdatedChecks() : [];
    }
  }
}
