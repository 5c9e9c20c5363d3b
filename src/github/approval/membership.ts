// Checks an approver against the logins and teams of `approvals.by`.
import type { Config } from '../../config/config.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Octokit } from '../client.ts';
import { describeRequestFailure, getErrorStatus, isServerError } from '../request-errors.ts';
import { isTeamName, listApproverLists, REJECTION_REASONS } from './messages.ts';

/** `reason` explains why the membership is unknown. */
type Membership = boolean | { reason: string };

async function isTeamMember(octokit: Octokit, team: string, username: string): Promise<boolean> {
  const [org = '', team_slug = ''] = team.split('/');
  try {
    const { data } = await octokit.rest.teams.getMembershipForUserInOrg({ org, team_slug, username });
    // An invitation that was not accepted has the state `pending`.
    return data.state === 'active';
  } catch (error) {
    if (getErrorStatus(error) !== 404) throw error;
    // 404 also means that the team does not exist or is hidden from the token, in which case this request throws.
    await octokit.rest.teams.getByName({ org, team_slug });
    return false;
  }
}

async function readMembership(octokit: Octokit | undefined, team: string, login: string): Promise<Membership> {
  const task = `read the membership of ${quoteText(team)}`;
  if (!octokit) return { reason: `Could not ${task}: the input \`members-token\` is empty.` };
  return isTeamMember(octokit, team, login).catch((error: unknown) => {
    const remediation =
      getErrorStatus(error) === 429 || isServerError(error)
        ? 'Re-run the job later.'
        : "Check the team's name, and that `members-token` can read the organisation's members.";
    return { reason: `${describeRequestFailure(error, task)} ${remediation}` };
  });
}

async function findListRejection(
  membersClient: Octokit | undefined,
  approvers: readonly string[],
  login: string,
): Promise<string | undefined> {
  if (approvers.includes(login.toLowerCase())) return undefined;
  let reason: string = REJECTION_REASONS.notListed;
  for (const team of approvers.filter(isTeamName)) {
    const membership = await readMembership(membersClient, team, login);
    if (membership === true) return undefined;
    if (membership !== false) ({ reason } = membership);
  }
  return reason;
}

/** Returns the rejection reason unless `login` is known to match the list of both the repository and the policy. */
export async function findMembershipRejection(
  membersClient: Octokit | undefined,
  config: Config,
  login: string,
): Promise<string | undefined> {
  for (const approvers of listApproverLists(config)) {
    const reason = await findListRejection(membersClient, approvers, login);
    if (reason !== undefined) return reason;
  }
  return undefined;
}
