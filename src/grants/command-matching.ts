// Determines whether the host runs a shell command without a permission prompt. The recordings are in matches.json.
import { posix } from 'node:path';
import { SHELL } from '../core/facts/shell.ts';
import { isAbsoluteOrHomePath } from '../core/text/paths.ts';
import { matchesWildcard } from '../core/text/wildcard.ts';
import { parseShell, type SimpleCommand, type Word } from '../shell/parse.ts';
import { collapseSpaces } from './command-patterns.ts';
import { type Grant, hasPathPattern } from './grant.ts';
import { combineDecisions, evaluateWithoutGrant, type PermissionDecision } from './host-read-only.ts';
import { coversPaths, createProjectPathSet, type PathSet } from './path-set.ts';
import type { CommandScope } from './scope.ts';

/** Null if the host's behavior is unknown. */
export type PermissionVerdict = boolean | null;

const WRAPPER_OPTION_WITH_VALUE = /^-[sknioe]$/;
const HOST_DIRECTORY_VARIABLE = /^\$\{CLAUDE_(?:PROJECT_DIR|SKILL_DIR|PLUGIN_ROOT)\}/;
const HOME_PREFIX = /^(?:~|\$HOME)(?:\/|$)/;
const PARENT_DIRECTORY_PREFIX = /^\.\.(?:\/|$)/;
const PATTERN_FIRST_PROGRAM = /^(?:grep|rg|sed|awk|jq)$/;
const FIND_ACTION = /^-(?:exec|execdir|ok|okdir|delete|fprint)/;
const AWK_SYSTEM = /\bsystem\s*\(/;

/** Counts the leading `words` that form a wrapper that the host strips. */
function countWrapperWords(words: readonly Word[]): number {
  const getWordValue = (index: number): string => words[index]?.value ?? '';
  const name = getWordValue(0);
  if (name !== 'timeout' && name !== 'nice' && name !== 'stdbuf') {
    return SHELL.transparentWrappers.has(name) && !getWordValue(1).startsWith('-') ? 1 : 0;
  }
  let length = 1;
  while (getWordValue(length).startsWith('-')) length += WRAPPER_OPTION_WITH_VALUE.test(getWordValue(length)) ? 2 : 1;
  return name === 'timeout' ? length + 1 : length;
}

/** Returns the command's words without the assignments and wrappers that the host strips. */
export function unwrapCommand({ assignments, words }: SimpleCommand): Word[] {
  const firstRetainedIndex = assignments.findIndex(
    ({ text }) => !SHELL.strippedVariables.has(text.split('=')[0] ?? ''),
  );
  if (firstRetainedIndex >= 0) return [...assignments.slice(firstRetainedIndex), ...words];
  let unwrappedWords = words;
  for (
    let length = countWrapperWords(unwrappedWords);
    length > 0 && length < unwrappedWords.length;
    length = countWrapperWords(unwrappedWords)
  ) {
    unwrappedWords = unwrappedWords.slice(length);
  }
  return unwrappedWords;
}

export function listCommandVariants(command: SimpleCommand): string[] {
  const joinRawWords = (words: Word[]): string => words.map(({ text }) => text).join(' ');
  const unwrappedWords = unwrapCommand(command);
  return [
    joinRawWords([...command.assignments, ...command.words]),
    joinRawWords(unwrappedWords),
    `${unwrappedWords[0]?.value ?? ''} ${joinRawWords(unwrappedWords.slice(1))}`.trim(),
  ];
}

/** Whether the grant's pattern matches `simpleCommand`, one part of a compound command. */
export function matchesSimpleCommand({ scope }: Grant, simpleCommand: SimpleCommand): boolean {
  return (
    scope.kind === 'commands' &&
    (scope.form === 'all' || matchesAnyPattern(scope.patterns, listCommandVariants(simpleCommand)))
  );
}

const matchesAnyPattern = (patterns: readonly (readonly string[])[], variants: string[]): boolean =>
  patterns.some((pattern) => variants.some((text) => matchesWildcard(pattern, text)));

function resolveArgumentPath({ value }: Word): PathSet {
  const path = posix.normalize(value.replace(HOST_DIRECTORY_VARIABLE, '.'));
  if (HOME_PREFIX.test(path)) return { anchor: 'home', segments: path.split('/').slice(1) };
  const isOutsideProject = isAbsoluteOrHomePath(path) || PARENT_DIRECTORY_PREFIX.test(path);
  return isOutsideProject ? { anchor: 'root', segments: path.split('/').filter(Boolean) } : createProjectPathSet(path);
}

function canAccessPath(word: Word, access: 'read' | 'write', grants: readonly Grant[]): boolean {
  const pathSet = resolveArgumentPath(word);
  if (access === 'read' && pathSet.anchor === 'project') return true;
  return grants
    .filter(hasPathPattern)
    .some(({ scope }) => scope.kind === 'paths' && scope.access === access && coversPaths(scope.paths, pathSet));
}

function listPathArguments(program: string, args: readonly Word[]): Word[] {
  const operands = args.filter(({ value }) => !value.startsWith('-'));
  if (PATTERN_FIRST_PROGRAM.test(program)) return operands.slice(1);
  // `find` and `cut` have option values that look like paths.
  if (program === 'find') return operands.slice(0, 1);
  return program === 'cut' ? operands.filter(({ value }) => value !== '/') : operands;
}

/**
 * `rm *`, `cp *` and `cat *` do not allow paths outside the project (tools-bash-reach-star-space-star,
 * body-ungranted-cat-outside).
 */
function arePathsAccessible([program, ...args]: Word[], grants: readonly Grant[]): boolean {
  const name = program?.value ?? '';
  const access = SHELL.pathWritingPrograms.has(name) ? 'write' : 'read';
  if (access === 'read' && !SHELL.pathReadingPrograms.has(name)) return true;
  return listPathArguments(name, args).every(
    (word) => resolveArgumentPath(word).anchor === 'project' || canAccessPath(word, access, grants),
  );
}

function requiresExactGrant(unwrappedWords: Word[]): boolean {
  const [name = '', ...args] = unwrappedWords.map(({ value }) => value);
  if (name === 'find') return args.some((arg) => FIND_ACTION.test(arg));
  return name === 'awk' ? args.some((arg) => AWK_SYSTEM.test(arg)) : SHELL.deniedPrograms.has(name);
}

function matchesCommandScope(
  { form, patterns }: CommandScope,
  simpleCommand: SimpleCommand,
  unwrappedWords: Word[],
): boolean {
  if (!matchesAnyPattern(patterns, listCommandVariants(simpleCommand))) return false;
  if (form === 'exact') return true;
  // A wildcard that completes a path does not match `..`.
  const completesPath = patterns.some((segments) => segments.length > 1 && segments[0]?.endsWith('/'));
  return (
    !requiresExactGrant(unwrappedWords) &&
    !(completesPath && unwrappedWords.some(({ value }) => value.includes('/../')))
  );
}

function evaluateSimpleCommand(
  simpleCommand: SimpleCommand,
  scopes: readonly CommandScope[],
  grants: readonly Grant[],
): PermissionDecision {
  const unwrappedWords = unwrapCommand(simpleCommand);
  if (!arePathsAccessible(unwrappedWords, grants)) return 'no';
  if (scopes.some((scope) => matchesCommandScope(scope, simpleCommand, unwrappedWords))) return 'yes';
  const wrappers = simpleCommand.words.slice(0, Math.max(0, simpleCommand.words.length - unwrappedWords.length));
  return wrappers.some(({ value }) => SHELL.wrappersRequiringGrant.has(value))
    ? 'no'
    : evaluateWithoutGrant(unwrappedWords);
}

function evaluateCommand(command: string, grants: readonly Grant[], tool: string): PermissionDecision {
  const scopes = grants.flatMap((grant) => (grant.tool === tool && grant.scope.kind === 'commands' ? grant.scope : []));
  // tools-bash-reach-bare
  if (scopes.some(({ form }) => form === 'all')) return 'yes';

  const script = parseShell(command);
  if (!script.outputFiles.every((word) => canAccessPath(word, 'write', grants))) return 'no';
  if (scopes.some(({ form, patterns }) => form === 'exact' && patterns[0]?.[0] === command)) return 'yes';
  // body-ungranted-substitution
  if (script.shape === 'opaque' || !script.inputFiles.every((word) => canAccessPath(word, 'read', grants))) return 'no';

  const programs = script.commands.map((simpleCommand) => unwrapCommand(simpleCommand)[0]?.value);
  if (programs.includes('cd') && programs.includes('git')) return 'no';
  // A single command is compared with an exact grant without whitespace normalization.
  const hasExtraWhitespace = script.commands.length === 1 && collapseSpaces(command) !== command;
  const applicableScopes = hasExtraWhitespace ? scopes.filter(({ form }) => form !== 'exact') : scopes;
  const certainty = script.hasSyntaxError || script.shape === 'doubtful' ? 'unknown' : 'yes';
  return combineDecisions([
    certainty,
    ...script.commands.map((simpleCommand) => evaluateSimpleCommand(simpleCommand, applicableScopes, grants)),
  ]);
}

export function isCommandAllowed(command: string, grants: readonly Grant[], tool = 'Bash'): PermissionVerdict {
  const decision = evaluateCommand(command, grants, tool);
  return decision === 'unknown' ? null : decision === 'yes';
}

/** Whether a deny or ask rule matches any part of `command`. */
export function isCommandDenied(command: string, denyRules: readonly Grant[]): boolean {
  const rules = denyRules.filter(({ tool }) => tool === 'Bash');
  return (
    rules.length > 0 &&
    parseShell(command).commands.some((simpleCommand) =>
      rules.some((rule) => matchesSimpleCommand(rule, simpleCommand)),
    )
  );
}
