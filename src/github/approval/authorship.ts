// Rejects an approval by a person who wrote the change without opening the pull request.
import { quoteText } from '../../core/text/strings.ts';
import type { GitHubClient } from '../client.ts';
import { type Commit, type CommitList, readChangedPaths } from '../read/commits.ts';
import type { Conversation } from '../read/conversation.ts';
import { REJECTION_REASONS } from './messages.ts';

/** Each commit costs one request. Further commits are assumed to change the approved files. */
const MAX_INSPECTED_COMMITS = 20;

interface AuthorshipContext {
  conversation: Conversation;
  commitList: CommitList;
  /** Whether the approval would cover the file at `path`. */
  isApprovedPath: (path: string) => boolean;
}

function hasContributor({ author, committer, coAuthors }: Commit, login: string, conversation: Conversation): boolean {
  // GitHub makes a reviewer the co-author when the pull request's author applies their suggestion.
  const isAppliedSuggestion = conversation.isHumanAuthor && author === conversation.author;
  return login === author || login === committer || (coAuthors.includes(login) && !isAppliedSuggestion);
}

/**
 * Returns the rejection reason if `login` wrote a commit that changes an approved file. If a bot opened the pull
 * request, the writers of its commits are its real authors, so any commit except a merge is a reason.
 */
export async function findAuthorshipRejection(
  api: GitHubClient,
  { conversation, commitList, isApprovedPath }: AuthorshipContext,
  login: string,
): Promise<string | undefined> {
  const { isHumanAuthor } = conversation;
  if (!isHumanAuthor && !commitList.isComplete) return REJECTION_REASONS.tooManyCommits;
  const commits = commitList.commits.filter((commit) => hasContributor(commit, login, conversation));
  for (const [index, { id, isMerge }] of commits.entries()) {
    const shouldInspect = (isHumanAuthor || isMerge) && index < MAX_INSPECTED_COMMITS;
    const paths = shouldInspect ? await readChangedPaths(api, id) : undefined;
    if (paths?.some(isApprovedPath) ?? true) {
      return `They wrote the commit ${quoteText(id.slice(0, 7))}, and \`approvals.self\` is off.`;
    }
  }
  return undefined;
}
