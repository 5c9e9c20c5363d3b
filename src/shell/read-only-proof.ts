// Proves that an entire script is read-only. A script without a proof counts as not read-only.
import { parseWordSet } from '../core/text/strings.ts';
import { assessInvocation } from './invocation.ts';
import { joinWords, type ShellScript, type SimpleCommand, type Word } from './parse.ts';
import { mayBeSecretPath } from './secrets.ts';
import { isSafeShellAssignment, isSecretName } from './variables.ts';

/** Commands that print a revision, branch, directory, date or number: never an option or code. */
const IDENTIFIER_COMMANDS = [
  /^git (?:describe|merge-base|symbolic-ref|rev-parse|rev-list|branch|tag)(?: (?:[\w@][\w@{}~^./*-]*|-(?:q|\d+)|--(?:tags|abbrev(?:=\d+|-ref)?|short(?:=\d+)?|show-(?:current|toplevel)|git-(?:common-)?dir|verify|quiet|always|count|fork-point|max-(?:count|parents)=\d+|sort=[\w:-]+|match|list)|\$\w+))*$/,
  /^git config (?:--get )?user\.(?:name|email)$/,
  /^git log -1 --(?:format|pretty)=%(?:[Hh]|[ac]t)$/,
  /^gh (?:pr|repo) view(?: \d+)? --json \w+ (?:-q|--jq) \.(?:number|baseRefName|headRefName|headRefOid|nameWithOwner|name|owner\.login|defaultBranchRef\.name)$/,
  /^date(?: -u)?(?: -[dv] ?[\w +-]+)? \+(?:%[YmdHMSFTs][-_:/TZ]?)+$/,
  /^(?:pwd|whoami|wc -[lcw]|echo(?: \w[\w~^./-]*)?)$/,
];
/** Filters that only drop lines or remove a fixed prefix. */
const TRUNCATING_FILTER =
  /^(?:(?:head|tail) -n? ?\d+|sort(?: -[rVnu]+)?|tr -d \W+|sed s([@|#/])\^?(?:refs|origin|remotes|[/\\])+\1\1|cut -d ?\/ -f ?\d-?)$/;
/** `read`, or a `cd` that can put a space into `$PWD`. */
const ARBITRARY_TEXT_ASSIGNMENT =
  /^(?:(?:builtin|command) )*(?:read\b|(?:cd|pushd) (?![\w./~-]+$|\$\{?\w+\}?[\w./-]*$|\$\(git ))/;
const PLAIN_ASSIGNMENT = /^\w+=(?:[\w./~][\w./~^@:-]*)?$/;
const SUBSTITUTION_ONLY = /^\w+=\$\([^()]*\)$/;
/** `$NAME`, `${NAME}` or `${NAME:-word}`, but not `$_` or `$-`, whose values the script controls. */
const PLAIN_VARIABLE =
  /^\$(?!\{?(?:BASH|ZSH|match|MATCH))(?:[A-Za-z\d?#@*$]\w*|\{[A-Za-z\d]\w*(?::?[-+][\w./~][\w./~-]*|:?-)?\})$/;
/** `${!name}`, `${name@P}`, `${name[index]}`, `${name:=value}` and `${name:offset}` with more than numbers. */
const UNSAFE_EXPANSION = /^\$\{(?:[!(]|#?\w+(?:@|\[|:?=|:(?![-+?]|[\d :-]+\}$)))/;
/** An array index, an assignment, or a variable whose value the script controls. */
const UNSAFE_ARITHMETIC = /[[\\']|(?<![=!<>])=(?!=)|[<>]{2}=|\b(?:_|BASH\w*|\w*PWD)\b/;
const SUBSTITUTION = /\$\([a-z]+ [^()]*\)/g;
const NETWORK_DEVICE = /^\/dev\/(?:tcp|udp)\//;
const NON_DISCLOSING_EXPANSION = /\$\{\w+:?\+\w[\w ]*\}|\$\{#\w+\}/g;
/** Programs that print no file content. */
const METADATA_PROGRAMS = parseWordSet(
  'ls test [ stat echo printf which basename dirname realpath readlink wc du df cd',
);
const FILE_LISTING_COMMAND = /^(?:git (?:check-ignore|ls-files|status) |find (?![^]*-exec))/;
const PATTERN_FIRST_PROGRAMS = parseWordSet('grep egrep rg jq yq sed awk');
const PATTERN_OPTION = / (?:-[a-zA-Z]*[ef]|--(?:regexp|file|expression))/;

function isIdentifierCommand(command: SimpleCommand): boolean {
  let source = command;
  while (typeof source.pipedFrom === 'object' && TRUNCATING_FILTER.test(joinWords(source.words))) {
    source = source.pipedFrom;
  }
  return IDENTIFIER_COMMANDS.some((pattern) => pattern.test(joinWords(source.words)));
}

const listShellAssignments = ({ commands, loopAssignments }: ShellScript): Word[] => [
  ...loopAssignments,
  ...commands.flatMap(({ assignments, words }) => (words.length === 0 ? assignments : [])),
];

/** Whether the values of the variables and substitutions in `script` are outside its author's control. */
function hasPredictableExpansions(script: ShellScript): boolean {
  const isPlainAssignment = ({ value, dynamic }: Word): boolean =>
    PLAIN_ASSIGNMENT.test(value) || (dynamic && SUBSTITUTION_ONLY.test(value));
  return (
    script.substitutedCommands.every(isIdentifierCommand) &&
    listShellAssignments(script).every(isPlainAssignment) &&
    script.variables.every((variable) => PLAIN_VARIABLE.test(variable)) &&
    !script.commands.some(({ words }) => ARBITRARY_TEXT_ASSIGNMENT.test(joinWords(words)))
  );
}

/** Lists the arguments that may be files whose content the command prints. */
function listPrintedFiles(words: readonly Word[]): readonly Word[] {
  const [program, ...args] = words;
  const line = joinWords(words);
  if (METADATA_PROGRAMS.has(program?.value ?? '') || FILE_LISTING_COMMAND.test(line)) return [];
  const takesPatternFirst = PATTERN_FIRST_PROGRAMS.has(program?.value ?? '') && !PATTERN_OPTION.test(line);
  const pattern = takesPatternFirst ? args.find(({ value }) => !value.startsWith('-')) : undefined;
  return args.filter((word) => word !== pattern);
}

function mayPrintSecret({ words }: SimpleCommand): boolean {
  if (words[0]?.value === 'test' || words[0]?.value === '[') return false;
  return (
    words.some(({ value, dynamic }) => dynamic && usesSecretVariable(value)) ||
    listPrintedFiles(words).some(({ value }) => mayBeSecretPath(value))
  );
}

const usesSecretVariable = (text: string): boolean =>
  (text.replace(NON_DISCLOSING_EXPANSION, '').match(/\$\{?\w+/g) ?? []).some(isSecretName);

function isReadOnlyCommand(command: SimpleCommand, isPredictable: boolean): boolean {
  if (command.words.length === 0) return true;
  const words = [...command.assignments, ...command.words].map((word) =>
    word.dynamic && !isPredictable ? { ...word, unpredictable: true } : word,
  );
  const hasSecretInput = usesSecretVariable(command.inputText ?? '');
  return (
    !hasSecretInput &&
    !mayPrintSecret(command) &&
    assessInvocation({ words, openPrefix: undefined, trailingText: '' }).isReadOnly === true
  );
}

export function isReadOnlyScript(script: ShellScript): boolean {
  if (script.hasSyntaxError || script.hasUnsafeSyntax || script.outputFiles.length > 0) return false;
  if (script.variables.some((variable) => UNSAFE_EXPANSION.test(variable))) return false;
  const isPredictable = hasPredictableExpansions(script);
  const isSafeInput = ({ value, dynamic }: Word): boolean =>
    (!dynamic || isPredictable) && !NETWORK_DEVICE.test(value) && !mayBeSecretPath(value);
  const isSafeAssignment = ({ value }: Word): boolean =>
    isSafeShellAssignment(value) && !usesSecretVariable(value) && !mayBeSecretPath(value.slice(value.indexOf('=') + 1));
  return (
    script.arithmetic.every(
      (expression) => isPredictable && !UNSAFE_ARITHMETIC.test(expression.replace(SUBSTITUTION, '')),
    ) &&
    script.inputFiles.every(isSafeInput) &&
    listShellAssignments(script).every(isSafeAssignment) &&
    script.commands.every((command) => isReadOnlyCommand(command, isPredictable))
  );
}
