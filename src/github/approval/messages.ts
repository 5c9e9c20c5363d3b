// Approval messages for the summary and the log.
import type { Config } from '../../config/config.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import { formatCodeSpan } from '../../reporters/markdown/escape.ts';
import { joinParagraphs } from '../../reporters/markdown/sections.ts';

export const APPROVAL_COMMAND = '/skillvet approve';
/** Appears in every approval prompt, and distinguishes a copy of the summary from an approval. */
export const APPROVAL_PROMPT_PHRASE = 'comments this line';

export interface Approval {
  by: string;
  digest: string;
  url: string;
}

export const REJECTION_REASONS = {
  bot: 'Only a person can approve.',
  noAccess: 'They have no write access.',
  notListed: 'They are not in `approvals.by`.',
  author: 'They opened the pull request, and `approvals.self` is off.',
  ownToken: 'It was posted with the identity that this check runs as.',
  edited: 'The comment was edited. Post a new one.',
  stale: 'It is outdated: its digest does not match the blocking findings and their files.',
  quoted: 'It only quotes the line. Post the line as a comment of its own.',
  copied: 'It is a copy of the summary. Post the line as a comment of its own.',
  html: 'The comment contains HTML, which could hide the line. Post the line as a comment of its own.',
  malformed: 'The command and its digest must be on a separate line in plain text, not in code or a list.',
  inline: 'It is in an inline thread. Post it on the pull request itself.',
  withdrawn: 'Its review asks for changes, or was dismissed.',
  superseded: 'They requested changes afterwards.',
  dismissed: 'Their latest review was dismissed.',
  staleReview: 'It is outdated: the blocking findings or their files changed after the commit that they reviewed.',
  forcePushed: 'The branch was force-pushed afterwards, so the commit that they reviewed is uncertain. Approve again.',
  baseChanged: 'The base branch was changed afterwards, so they may have reviewed another diff. Approve again.',
  tooManyCommits: 'A bot opened the pull request, and GitHub does not list the authors of all its commits.',
} as const;

const MAX_CHANGED_PATHS = 10;

/** Returns undefined if `changedPaths` is empty. */
export function formatOutdatedReason(changedPaths: readonly string[], approvedCommit: string): string | undefined {
  const paths = formatList(
    changedPaths.map((path) => quoteText(path, 300)),
    MAX_CHANGED_PATHS,
  );
  return paths
    ? `It is outdated: ${paths} changed after commit ${approvedCommit.slice(0, 7)}, which it approved.`
    : undefined;
}

export const formatRejection = (login: string, reason: string): string =>
  `The approval by ${quoteText(login)} does not count. ${reason}`;

interface ApprovalPrompt {
  digest: string;
  config: Pick<Config, 'selfApproval' | 'reviewApproval' | 'approvers' | 'enforced'>;
  author: string | undefined;
  /** The author may be a maintainer, possibly the only one. */
  isInternalAuthor: boolean;
}

/** Returns the distinct `approvals.by` lists of the repository and the policy. An approver must match each of them. */
export const listApproverLists = ({ approvers, enforced }: Pick<Config, 'approvers' | 'enforced'>): string[][] =>
  removeDuplicatesBy(
    [approvers, enforced?.config.approvers].filter((names) => names !== undefined),
    String,
  );

export const isTeamName = (name: string): boolean => name.includes('/');

/** Describes the permitted approvers. Returns an empty string if there are none. */
function formatApprovers({ config, author }: ApprovalPrompt): string {
  const lists = listApproverLists(config);
  if (lists.length === 0) return config.selfApproval ? 'a maintainer' : 'a maintainer other than the author';
  const mayApprove = (name: string): boolean =>
    (config.selfApproval || name !== author?.toLowerCase()) &&
    (isTeamName(name) || lists.every((names) => names.includes(name) || names.some(isTeamName)));
  const formatName = (name: string): string => `${isTeamName(name) ? 'a member of ' : ''}${formatCodeSpan(name)}`;
  const descriptions = lists.map((names) => formatList(names.filter(mayApprove).map(formatName), 5, 'or'));
  if (descriptions.includes('')) return '';
  const [repositoryApprovers = '', policyApprovers] = descriptions;
  return policyApprovers && lists.flat().some(isTeamName)
    ? `${repositoryApprovers} (who must also be ${policyApprovers})`
    : repositoryApprovers;
}

export function formatApprovalPrompt(prompt: ApprovalPrompt): string {
  const { digest, config, isInternalAuthor } = prompt;
  const approverList = formatApprovers(prompt);
  // An organisation's policy may forbid self-approval.
  const soleMaintainerHint =
    isInternalAuthor && !config.selfApproval && !config.enforced
      ? ' The only maintainer? First merge `approvals: { self: true }` into your skillvet config.'
      : '';
  if (!approverList) return `Nobody in \`approvals.by\` can approve this.${soleMaintainerHint}`;
  return joinParagraphs(
    `**To approve this,** ${approverList} ${APPROVAL_PROMPT_PHRASE}:`,
    `\`\`\`text\n${APPROVAL_COMMAND} ${digest}\n\`\`\``,
    `<sub>${config.reviewApproval ? 'An approving review also counts. ' : ''}Re-run the check if it does not restart automatically.${soleMaintainerHint}</sub>`,
  );
}

export const formatApproval = ({ by, digest, url }: Approval, isReview = false): string =>
  `**Approved by ${formatCodeSpan(by)}** in [this ${isReview ? 'review' : 'comment'}](${url}) (digest ${formatCodeSpan(digest)}). ` +
  'A change to these files, or to anything that they run, invalidates it.';
