// Proposes the narrowest grants that cover the commands that a skill uses. Omits any grant that is uncertain.
import { removeDuplicates } from '../core/collections.ts';
import { LIMITS } from '../core/limits.ts';
import { isAbsoluteOrHomePath } from '../core/text/paths.ts';
import { parseWordSet } from '../core/text/strings.ts';
import { scanArguments } from '../shell/arguments.ts';
import { type Assessment, SCRIPT_NAME } from '../shell/assessment.ts';
import { assessInvocation } from '../shell/invocation.ts';
import { joinWords, type ShellScript, type SimpleCommand, type Word } from '../shell/parse.ts';
import { assessCommands } from '../shell/pipelines.ts';
import { findProgramByName } from '../shell/programs/index.ts';
import { getRiskLevel, type Grade, type Risk } from '../shell/risk.ts';
import { ASSIGNMENT } from '../shell/variables.ts';
import { matchesSimpleCommand, unwrapCommand } from './command-matching.ts';
import { coversGrant } from './coverage.ts';
import { gradeGrant } from './grade.ts';
import { type Grant, parseGrant } from './grant.ts';
import { evaluateWithoutGrant } from './host-read-only.ts';

export interface GrantProposal {
  /** Each grant is for a known program or a bundled script, and is graded at most medium. */
  grants: Grant[];
  /** The names of the commands that `grants` do not cover, such as `git push`. Claude prompts before it runs them. */
  uncoveredCommands: string[];
}

type BundledScriptPredicate = (script: string) => boolean;

const MAX_PREFIX_WORDS = 6;
/** Excludes characters that would split or widen a grant. */
const LITERAL = /^(?:[\w@%+=:./~-]|\$\{CLAUDE_\w+\})+$/;
const PLACEHOLDER =
  /^(?!HEAD$)[A-Z][A-Z\d_]*$|\.\.\.$(?<!\/\.\.\.)|path\/to|X\.Y|[a-z]My[A-Z]|\b(?:your|my|some)[-_]|\b(?:foo|bar|xxx|example)\b/;
/** A version, a number, a date or an object id: a value that the next invocation replaces. */
const ONE_TIME_VALUE = /(?:^|[=@:/_-])(?:v?\d+(?:\.\d+)+|\d{2,}$|\d{4}-\d\d|(?=[a-f]*\d)[\da-f]{7,}$)|^v?\d+$/;
/** In these programs, the value of a `MESSAGE_OPTION` is free text. Elsewhere, `-m` can name a module. */
const MESSAGE_PROGRAMS = parseWordSet('gh git glab hg jj svn');
const MESSAGE_OPTION = /^(?:-[a-z]*m|--(?:message|title|body|notes|description|comment|reason))$/;
/** Options, and the names of remotes and branches that a project uses permanently. */
const PERMANENT_GIT_WORD =
  /^(?:-.*|\.|HEAD.*|(?:(?:origin|upstream)\/)?(?:main|master|develop|trunk)|origin|upstream)$/;
const GIT_REF_COMMANDS = parseWordSet('branch checkout cherry-pick fetch merge pull rebase revert switch tag worktree');
const COMMAND_NAME = /^[a-z][\w:-]*$/;
/** Builtins that act on the shell itself, so a grant for one allows no program. */
const BUILTINS = parseWordSet(`
  . : alias bind break builtin cd command compgen complete continue declare dirs enable eval exec exit export fc hash local
  mapfile popd pushd read readarray readonly return set shift source trap typeset unset wait`);
/** A wildcard after one of these programs matches far more than the one file or process that the skill specifies. */
const ARBITRARY_TARGET_PROGRAMS = parseWordSet('chmod chown cp kill killall mv pkill');

/** Whether the word at `index` is the same in every invocation of the command. */
function isConstantWord({ text, value }: Word, index: number, words: readonly Word[]): boolean {
  const option = /^(-[\w-]+)=/.exec(value)?.[1] ?? words[index - 1]?.value ?? '';
  const isMessage = MESSAGE_PROGRAMS.has(words[0]?.value ?? '') && MESSAGE_OPTION.test(option);
  const isOneTimeValue =
    index > 0 && ONE_TIME_VALUE.test(value) && !SCRIPT_NAME.test(value) && value !== assessWords(words).task;
  return LITERAL.test(text.replace(/^"(.*)"$/, '$1')) && !PLACEHOLDER.test(value) && !isMessage && !isOneTimeValue;
}
const assessWords = (words: readonly Word[], openPrefix?: string): Assessment =>
  assessInvocation({ words, openPrefix, trailingText: '' });
const isHighRisk = ({ risk }: Grade): boolean => getRiskLevel(risk) >= getRiskLevel('high');

/** Whether the tables list the program and its subcommand, or `isBundledScript` accepts the script. */
function isKnownCommand(words: readonly Word[], isBundledScript: BundledScriptPredicate): boolean {
  const { script, task, words: [name, ...args] = [] } = assessWords(words);
  if (!name || ASSIGNMENT.test(words[0]?.value ?? '')) return false;
  if (script !== undefined && task === undefined) return isBundledScript(script);
  // The tables ignore case, but `Make sure that…` is a sentence.
  const program = COMMAND_NAME.test(name.value) ? findProgramByName(name.value) : undefined;
  if (!program || program.operand === 'command') return false;
  const needsSubcommand = program.subcommands && !program.operand && !program.defaultSubcommand;
  return !needsSubcommand || scanArguments(program, args).next.kind !== 'operand';
}

/** Counts the words of the command name: 2 for `git push`, even if `git *` has no higher risk. */
const countNameWords = ([program, next]: readonly Word[]): number =>
  findProgramByName(program?.value ?? '')?.subcommands && COMMAND_NAME.test(next?.text ?? '') ? 2 : 1;

/** Whether a git command contains the name of a branch or tag that serves one task, such as `feature/login`. */
const hasExampleRefName = ([program, subcommand, ...args]: readonly Word[]): boolean =>
  program?.value === 'git' &&
  GIT_REF_COMMANDS.has(subcommand?.value ?? '') &&
  args.slice(subcommand?.value === 'worktree' ? 1 : 0).some(({ value }) => !PERMANENT_GIT_WORD.test(value));

/** Returns the shortest prefix grant with the lowest risk, or an exact grant if its risk is lower. */
function findNarrowestGrant(words: readonly Word[]): Grant | undefined {
  const firstVariableIndex = words.findIndex((word, index) => !isConstantWord(word, index, words));
  const length = Math.min(firstVariableIndex < 0 ? words.length : firstVariableIndex, MAX_PREFIX_WORDS);
  const texts = words.slice(0, length).map(({ text }) => text);
  const prefixes = texts.map((_, index) => `${texts.slice(0, index + 1).join(' ')} *`).slice(countNameWords(words) - 1);
  const isFixed =
    length === words.length &&
    !hasExampleRefName(words) &&
    !words.some(({ value }) => isAbsoluteOrHomePath(value)) &&
    assessWords(words).risk === 'low';
  const candidates = [...prefixes, ...(isFixed ? [texts.join(' ')] : [])].map((pattern) =>
    parseGrant(`Bash(${pattern})`),
  );
  const findCandidateByRisk = (risk: Risk): Grant | undefined =>
    candidates.find((grant) => !grant.error && gradeGrant(grant).risk === risk);
  return (
    findCandidateByRisk('low') ??
    (ARBITRARY_TARGET_PROGRAMS.has(texts[0] ?? '') ? undefined : findCandidateByRisk('medium'))
  );
}

/** Collects the dangerous commands, the commands piped to or from them, and any download in the same script. */
function collectDangerousCommands(script: ShellScript): Set<SimpleCommand> {
  const assessedCommands = assessCommands(script);
  const dangerousCommands = new Set(
    assessedCommands
      .filter(({ contextualAssessment }) => isHighRisk(contextualAssessment) || contextualAssessment.effect === 'code')
      .map(({ command }) => command),
  );
  if (dangerousCommands.size === 0) return dangerousCommands;
  for (const { command, standaloneAssessment } of assessedCommands) {
    if (standaloneAssessment.effect === 'fetch') dangerousCommands.add(command);
  }
  for (const command of dangerousCommands) {
    if (typeof command.pipedFrom === 'object') dangerousCommands.add(command.pipedFrom);
  }
  for (const command of script.commands) {
    if (typeof command.pipedFrom === 'object' && dangerousCommands.has(command.pipedFrom)) {
      dangerousCommands.add(command);
    }
  }
  return dangerousCommands;
}

function needsGrant(command: SimpleCommand): boolean {
  const words = unwrapCommand(command);
  return (
    command.words.length > 0 && !BUILTINS.has(command.words[0]?.value ?? '') && evaluateWithoutGrant(words) !== 'yes'
  );
}

/** Returns undefined for a line that may be prose or program output. */
function getCommandDisplayName({ words }: SimpleCommand): string | undefined {
  const name = words[0]?.value ?? '';
  const isCommand = COMMAND_NAME.test(name)
    ? findProgramByName(name) !== undefined || words.some(({ value }) => /^--?[a-z]/.test(value))
    : SCRIPT_NAME.test(name) && LITERAL.test(name);
  return isCommand ? joinWords(words.slice(0, countNameWords(words))) : undefined;
}

/** Proposes narrow grants to replace `broadGrant`, for the commands in `scripts` that `otherGrants` do not allow. */
export function proposeGrants(
  broadGrant: Grant,
  scripts: readonly ShellScript[],
  otherGrants: readonly Grant[],
  isBundledScript: BundledScriptPredicate,
): GrantProposal {
  const matchesAnyGrant = (grants: readonly Grant[], command: SimpleCommand): boolean =>
    grants.some((grant) => matchesSimpleCommand(grant, command));
  const usedCommands = scripts
    .flatMap(({ commands }) => commands)
    .slice(0, LIMITS.items)
    .filter(
      (command) =>
        needsGrant(command) && matchesSimpleCommand(broadGrant, command) && !matchesAnyGrant(otherGrants, command),
    );
  const dangerousCommands = scripts.flatMap((script) => [...collectDangerousCommands(script)]).filter(needsGrant);
  const excludedCommands = new Set([
    ...dangerousCommands,
    ...scripts.flatMap(({ commands, hasSyntaxError }) => (hasSyntaxError ? commands : [])),
  ]);
  const candidates = usedCommands
    .filter((command) => !excludedCommands.has(command) && isKnownCommand(unwrapCommand(command), isBundledScript))
    .flatMap((command) => findNarrowestGrant(unwrapCommand(command)) ?? []);
  const safeGrants = [...new Map(candidates.map((grant) => [grant.key, grant])).values()].filter(
    (grant) =>
      coversGrant([broadGrant], grant) &&
      !coversGrant([grant], broadGrant) &&
      !dangerousCommands.some((command) => matchesSimpleCommand(grant, command)),
  );
  const grants = safeGrants.filter(
    (grant) =>
      !coversGrant(
        safeGrants.filter(({ key }) => key !== grant.key),
        grant,
      ),
  );
  const unmatchedCommands = usedCommands.filter((command) => !matchesAnyGrant(grants, command));
  return {
    grants,
    uncoveredCommands: removeDuplicates(unmatchedCommands.flatMap((command) => getCommandDisplayName(command) ?? [])),
  };
}
