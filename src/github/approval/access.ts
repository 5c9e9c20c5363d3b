// Checks whether an approver has write access.
import type { GitHubClient } from '../client.ts';
import { describeRequestError, isAccessDenied } from '../request-errors.ts';
import { type Approval, REJECTION_REASONS } from './messages.ts';

type ApprovalClaim = Pick<Approval, 'by' | 'digest'>;

/** The name of the check run that the `workflow_run` workflow adds to a pull request. */
export const CHECK_NAME = 'skillvet';

/**
 * Requires only the Metadata permission, which every token has. The API reports maintain as `write` and triage as
 * `read`.
 */
export async function hasWriteAccess({ octokit, repo }: GitHubClient, username: string): Promise<boolean> {
  const { data } = await octokit.rest.repos.getCollaboratorPermissionLevel({ ...repo, username });
  return data.permission === 'admin' || data.permission === 'write';
}

/** Returns the `external_id` of the check run with which the `workflow_run` workflow attests an approval. */
export const formatAttestationId = ({ by, digest }: ApprovalClaim): string => `approved ${digest} by ${by}`;

/** A fork controls its job names, but only a token with `checks: write` can set an `external_id`. */
export async function hasAttestation(
  { octokit, repo }: GitHubClient,
  head: string,
  approval: ApprovalClaim,
): Promise<boolean> {
  const { data } = await octokit.rest.checks.listForRef({ ...repo, ref: head, check_name: CHECK_NAME, per_page: 100 });
  return data.check_runs.some(({ external_id }) => external_id === formatAttestationId(approval));
}

/**
 * Returns the rejection reason if the approver's write access is missing or unverifiable. A fork's token may be denied
 * the lookup.
 */
export async function findAccessRejection(
  api: GitHubClient,
  head: string,
  approval: ApprovalClaim,
): Promise<string | undefined> {
  try {
    return (await hasWriteAccess(api, approval.by)) ? undefined : REJECTION_REASONS.noAccess;
  } catch (error) {
    const failureMessage = describeRequestError(error, 'look up their access');
    if (!isAccessDenied(error)) return failureMessage;
    return hasAttestation(api, head, approval).then(
      (isAttested) =>
        isAttested ? undefined : `${failureMessage} For a fork, the second workflow in skillvet's recipes looks it up.`,
      (attestationError: unknown) =>
        `${failureMessage} ${describeRequestError(attestationError, 'read the attestation of the `workflow_run` workflow', 'checks: read')}`,
    );
  }
}
