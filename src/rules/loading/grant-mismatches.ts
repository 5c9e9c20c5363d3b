// Finds shell grants that were written for a command in the body but do not match it. The host compares text, not
// resolved paths.
import { LIMITS } from '../../core/limits.ts';
import { getLinePrefix } from '../../core/text/lines.ts';
import { getBasename } from '../../core/text/paths.ts';
import { matchesSimpleCommand, unwrapCommand } from '../../grants/command-matching.ts';
import type { Grant } from '../../grants/grant.ts';
import { evaluateWithoutGrant } from '../../grants/host-read-only.ts';
import type { GrantCapability } from '../../hosts/capability.ts';
import { INLINE_CODE, type Outline } from '../../parsers/markdown/outline.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import { SCRIPT_NAME } from '../../shell/assessment.ts';
import { assessInvocation } from '../../shell/invocation.ts';
import type { SimpleCommand } from '../../shell/parse.ts';
import { parseDocumentedCommand, parseShellBlocks } from '../shell-blocks.ts';

/** A grant for which the body has a similar command, but no exact match. */
export interface MismatchCandidate {
  capability: GrantCapability;
  /** The file name of the grant's script, or else the prefix of a command that is longer than the grant allows. */
  searchText: string;
  isScript: boolean;
}

const MAX_CANDIDATES = 20;
const MAX_OCCURRENCES = 50;
const BEFORE_COMMAND = /(?:^|[`$|&;(])\s*$/;
const AFTER_EXACT_COMMAND = /^(?:\s*(?:[`|&;#)\n]|\d?>)|\s*$)/;
const AFTER_PREFIX = /^(?:[\s`]|$)/;

function hasCommand(body: string, commandPrefix: string, terminator: RegExp): boolean {
  let offset = body.indexOf(commandPrefix);
  for (let occurrenceCount = 0; offset >= 0 && occurrenceCount < MAX_OCCURRENCES; occurrenceCount++) {
    const followingText = body.slice(offset + commandPrefix.length, offset + commandPrefix.length + 20);
    if (BEFORE_COMMAND.test(getLinePrefix(body, offset)) && terminator.test(followingText)) return true;
    offset = body.indexOf(commandPrefix, offset + commandPrefix.length);
  }
  return false;
}

function matchCandidate(capability: GrantCapability, body: string): MismatchCandidate[] {
  const { grant, analysis } = capability;
  const { scope } = grant;
  if (grant.tool !== 'Bash' || grant.error || scope.kind !== 'commands' || scope.form === 'all') return [];
  const commandPrefix = scope.patterns[0]?.[0]?.trimEnd() ?? '';
  const script = getBasename(analysis?.steps[0]?.script ?? '');
  const isScript = SCRIPT_NAME.test(script);
  const isExact = scope.form === 'exact';
  // `Bash(npm run test:*)` means `npm run test *`, which `npm run test:unit` does not match.
  const extendedPrefix = isExact ? `${commandPrefix} ` : `${commandPrefix}:`;
  const searchText = isScript ? script : extendedPrefix;
  if (commandPrefix === '' || !body.includes(searchText)) return [];
  return hasCommand(body, commandPrefix, isExact ? AFTER_EXACT_COMMAND : AFTER_PREFIX)
    ? []
    : [{ capability, searchText, isScript }];
}

/** Fast pre-check, used before any Markdown or shell is parsed. */
export const listMismatchCandidates = (
  grants: readonly GrantCapability[],
  { body }: SkillDocument,
): MismatchCandidate[] => grants.flatMap((capability) => matchCandidate(capability, body)).slice(0, MAX_CANDIDATES);

const formatCommand = (command: SimpleCommand): string =>
  unwrapCommand(command)
    .map(({ text }) => text)
    .join(' ');

function isIntendedCommand({ searchText, isScript }: MismatchCandidate, command: SimpleCommand): boolean {
  if (!isScript) return formatCommand(command).startsWith(searchText);
  return (
    getBasename(assessInvocation({ words: command.words, openPrefix: undefined, trailingText: '' }).script ?? '') ===
    searchText
  );
}

/** Lists the commands in shell blocks, and in code spans that contain more than a file name. */
function listDocumentedCommands(
  document: SkillDocument,
  outline: Outline,
  candidates: readonly MismatchCandidate[],
): SimpleCommand[] {
  const isCandidate = (code: string): boolean =>
    /\s|^\.\/|^\$/.test(code) && candidates.some(({ searchText }) => code.includes(searchText));
  const codeSpans = [...document.body.matchAll(INLINE_CODE)]
    .filter(({ index }) => document.body[index - 1] !== '!')
    .map((match) => match[2] ?? '')
    .filter(isCandidate)
    .slice(0, LIMITS.items);
  return [...parseShellBlocks(document, outline), ...codeSpans.map(parseDocumentedCommand)].flatMap(
    ({ commands }) => commands,
  );
}

/**
 * Pairs each candidate that matches no command in the body with an intended command that `allowedGrants` does not
 * allow.
 */
export function findGrantMismatches(
  candidates: readonly MismatchCandidate[],
  allowedGrants: readonly Grant[],
  document: SkillDocument,
  outline: Outline,
): [GrantCapability, string][] {
  const commands = listDocumentedCommands(document, outline, candidates).slice(0, LIMITS.items);
  const requiresPrompt = (command: SimpleCommand): boolean =>
    evaluateWithoutGrant(unwrapCommand(command)) === 'no' &&
    !allowedGrants.some((grant) => matchesSimpleCommand(grant, command));
  return candidates.flatMap((candidate): [GrantCapability, string][] => {
    const { capability } = candidate;
    if (commands.some((command) => matchesSimpleCommand(capability.grant, command))) return [];
    const unmatchedCommand = commands.find(
      (command) => isIntendedCommand(candidate, command) && requiresPrompt(command),
    );
    return unmatchedCommand ? [[capability, formatCommand(unmatchedCommand).replaceAll('$placeholder', '…')]] : [];
  });
}
