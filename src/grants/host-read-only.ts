// The commands that Claude Code runs without a grant, as recorded in matches.json under the empty rule. This is the
// host's list; skillvet's own read-only proof is in shell/read-only-proof.ts.
import { SHELL } from '../core/facts/shell.ts';
import { listOperands } from '../shell/options.ts';
import { joinWords, type Word } from '../shell/parse.ts';
/** `unknown` if no recording shows Claude Code's behavior. */
export type PermissionDecision = 'yes' | 'no' | 'unknown';

export const toDecision = (isAllowed: boolean): PermissionDecision => (isAllowed ? 'yes' : 'no');

export function combineDecisions(decisions: readonly PermissionDecision[]): PermissionDecision {
  if (decisions.includes('no')) return 'no';
  return decisions.includes('unknown') ? 'unknown' : 'yes';
}

const GIT_WRITES_OR_RUNS = /^--(?:output|ext-diff|upload-pack|porcelain=)|@\{u/;
const CHANGES_REF = /^(?:-[dDmMcCfu]|--(?:delete|move|copy|force|set|unset|edit))/;
const FILTERS_REFS = /^--(?:contains|merged|no-merged|points-at|sort|format)/;
const SED_IN_PLACE = /^(?:-[a-zA-Z]*i|--in-place)/;
const SED_PRINTS_LINES = /^(?:\d+(?:,\d+)?p;?)+$/;
const SED_SUBSTITUTES = /^s\/[^/]*\/[^/]*\/[gi]*$/;
const DOCKER_QUERY = /^(?:ps|images|logs|inspect)$/;
/** Options that make an otherwise read-only program require a grant. */
const GRANT_REQUIRING_OPTIONS = new Map([
  ['sort', /^(?:-[a-z]*o|--output|--compress)/],
  ['rg', /^--pre(?:=|$)/],
  ['find', /^-(?:exec|ok|delete|fprint|fls)/],
]);

const hasMatchingArgument = (args: readonly string[], pattern: RegExp): boolean =>
  args.some((arg) => pattern.test(arg));

function evaluateGitRefCommand(args: readonly string[]): PermissionDecision {
  if (hasMatchingArgument(args, CHANGES_REF)) return 'no';
  if (listOperands(args).length === 0 || args.includes('--list') || args.includes('-l')) return 'yes';
  return hasMatchingArgument(args, FILTERS_REFS) ? 'unknown' : 'no';
}

function evaluateGitCommand([subcommand = '', ...args]: readonly string[]): PermissionDecision {
  if (hasMatchingArgument(args, GIT_WRITES_OR_RUNS)) return 'no';
  switch (subcommand) {
    case 'config':
      return toDecision(args[0] === '--get');
    case 'stash':
      return args[0] === 'show' ? 'unknown' : 'no';
    case 'branch':
    case 'tag':
      return evaluateGitRefCommand(args);
    default:
      return toDecision(SHELL.readOnlyGit.has(subcommand));
  }
}

function evaluateSedCommand(args: readonly string[]): PermissionDecision {
  if (hasMatchingArgument(args, SED_IN_PLACE)) return 'no';
  const [script = '', ...files] = listOperands(args);
  if (args.includes('-n') && SED_PRINTS_LINES.test(script)) return 'yes';
  if (files.length > 0) return 'no';
  return SED_SUBSTITUTES.test(script) ? 'yes' : 'unknown';
}

/** An unquoted word such as the placeholder `[files]`, which the shell expands as a glob (skill-placeholder-brackets). */
const isBracketPattern = ({ text }: Word): boolean => /^\[[\w.-]+\]$/.test(text);

export function evaluateWithoutGrant(words: readonly Word[]): PermissionDecision {
  if (SHELL.readOnlyCommands.has(joinWords(words))) return 'yes';
  const [program = '', ...args] = words.map(({ value }) => value);
  if (program === 'git') return words.some(isBracketPattern) ? 'no' : evaluateGitCommand(args);
  if (program === 'sed') return evaluateSedCommand(args);
  if (program === 'docker') return DOCKER_QUERY.test(args[0] ?? '') ? 'unknown' : 'no';
  if (program === 'uniq') return toDecision(listOperands(args).length === 0);
  if (SHELL.unmeasuredPrograms.has(program)) return 'unknown';
  const option = GRANT_REQUIRING_OPTIONS.get(program);
  return toDecision(SHELL.readOnlyPrograms.has(program) && !(option && hasMatchingArgument(args, option)));
}
