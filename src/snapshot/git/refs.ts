// Resolves user-supplied refs to commit ids, or suggests how to fetch them.
import { RunError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';
import { runGitSync } from './process.ts';

/** A revision that is not a branch name, such as `main~2` or a commit id, and so cannot be passed to `git fetch`. */
const REVISION_EXPRESSION = /[~^@]|\.\.|^[\da-f]{7,}$|^(?:FETCH_|ORIG_)?HEAD$/;

export const findCommitId = (root: string, ref: string): string | undefined =>
  runGitSync(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);

const isShallowClone = (root: string): boolean => runGitSync(root, ['rev-parse', '--is-shallow-repository']) === 'true';

function formatFetchSuggestion(root: string, flag: string, ref: string, isShallow: boolean): string {
  if (REVISION_EXPRESSION.test(ref)) return isShallow ? ' Run `git fetch --unshallow`.' : '';
  const branch = ref.replace(/^origin\//, '');
  const option = quoteText(`${flag} origin/${branch}`);
  if (!isShallow && findCommitId(root, `origin/${branch}`)) return ` Did you mean ${option}?`;
  if (!runGitSync(root, ['config', '--get', 'remote.origin.url'])) return '';
  const fetchCommand = `git fetch ${isShallow ? '--unshallow ' : ''}origin ${branch}:refs/remotes/origin/${branch}`;
  return ` Run ${quoteText(fetchCommand, 300)}, then pass ${option}.`;
}

export function requireCommit(root: string, flag: '--base' | '--head', ref: string): string {
  const id = findCommitId(root, ref);
  if (id !== undefined) return id;
  const isShallow = isShallowClone(root);
  const message = `${quoteText(ref)} is not a branch, tag or commit in this${isShallow ? ' shallow' : ''} clone.`;
  throw new RunError(message + formatFetchSuggestion(root, flag, ref, isShallow));
}

function explainMissingMergeBase(root: string, base: string, head: string | undefined): string {
  if (head !== undefined) requireCommit(root, '--head', head);
  else if (!findCommitId(root, 'HEAD')) {
    return 'This branch has no commit yet, so there is nothing to compare with. Run skillvet without --base.';
  }
  requireCommit(root, '--base', base);
  if (!isShallowClone(root)) return `${quoteText(base)} and ${quoteText(head ?? 'HEAD')} have no commit in common.`;
  const suggestion = formatFetchSuggestion(root, '--base', base, true);
  return `This clone is too shallow to contain the merge base with ${quoteText(base)}.${suggestion}`;
}

/** Returns an empty list if git fails, because explainMissingMergeBase produces a better message. */
function listRangeCommits(root: string, range: string): string[] {
  try {
    return runGitSync(root, ['rev-parse', '--revs-only', '--end-of-options', range])?.split('\n') ?? [];
  } catch {
    return [];
  }
}

/** `head` defaults to the checked-out commit. */
export function resolveCommitRange(
  root: string,
  base: string,
  head: string | undefined,
): { head: string; tip: string; mergeBase: string } {
  // One git process prints both commits, then each merge base prefixed with `^`.
  const range = `${base}^{commit}...${head ?? 'HEAD'}^{commit}`;
  const [headId, tip, mergeBase] = listRangeCommits(root, range);
  if (headId && tip && mergeBase?.startsWith('^')) return { head: headId, tip, mergeBase: mergeBase.slice(1) };
  throw new RunError(explainMissingMergeBase(root, base, head));
}
