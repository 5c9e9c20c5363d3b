// Parses the pattern inside `Bash(…)`. The recordings are in matches.json, unless a comment names another.
import type { Wildcard } from '../core/text/wildcard.ts';
import { parseShell } from '../shell/parse.ts';
import {
  type CommandScope,
  createInvalidGrant,
  EMPTY_SCOPE,
  type GrantError,
  type GrantScope,
  ONE_GRANT_PER_COMMAND,
  type ParsedScope,
} from './scope.ts';

const TWO_GRANTS = /\)[\s;]*\w+\(/;
const ALTERNATION = /\*\s*,|^[^\s"']*(?:\w\|\w|\{.*,)/;
/** `command:x`, a whole command in quotes, or the regex `.*`. */
const UNSUPPORTED_SYNTAX = /^command:|^(["'])[^"'/]* [^"']*\1$|^\.\*$/;
const VARIABLE_WITHOUT_BRACES = /\$CLAUDE_(?:SKILL|PROJECT)_DIR/;
const NO_COMMAND = /^\s*(?::\*)?$/;
const UNESCAPED_STAR = /(?<!\\)\*/;

const SURROUNDING_SPACE_ERROR = createInvalidGrant(
  'matches nothing, because of a space before or after its command',
  'Remove the space.',
);

export const collapseSpaces = (text: string): string => text.replace(/[ \t]+/g, ' ');

export const createCommandScope = (form: CommandScope['form'], ...patterns: Wildcard[]): GrantScope => ({
  kind: 'commands',
  form,
  patterns,
});
export const createPrefixScope = (command: string): GrantScope =>
  createCommandScope('pattern', [command], [`${command} `, '']);
const isCompound = (pattern: string): boolean => /[;&|]/.test(pattern) && parseShell(pattern).commands.length > 1;

function findPatternError(pattern: string): GrantError | undefined {
  // tools-semicolons, tools-no-separator
  if (TWO_GRANTS.test(pattern)) {
    return {
      reason: 'allows neither command, because only spaces and commas separate grants',
      remediation: ONE_GRANT_PER_COMMAND,
    };
  }
  // tools-comma-in-parens-legacy, tools-pipe-in-parens, tools-braces-in-parens
  if (ALTERNATION.test(pattern)) {
    return { reason: 'is one literal pattern, not a choice of commands', remediation: ONE_GRANT_PER_COMMAND };
  }
  // tools-param-command, tools-quotes-inside, tools-paren-dot-star
  if (UNSUPPORTED_SYNTAX.test(pattern)) {
    return { reason: 'is matched literally, so it allows no real command', remediation: ONE_GRANT_PER_COMMAND };
  }
  // tools-skill-dir
  if (VARIABLE_WITHOUT_BRACES.test(pattern)) {
    return {
      reason: 'matches nothing, because the variable is replaced only when it has braces',
      remediation: 'Write `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PROJECT_DIR}`.',
    };
  }
  return undefined;
}

/** `prefix` is the text before a trailing `:*`. Any `*` in it is literal. */
function parsePrefixPattern(prefix: string): ParsedScope {
  if (prefix.includes('*')) {
    return createInvalidGrant(
      'treats its first `*` as plain text, because it ends in `:*`',
      'Remove the `:*`. A `*` also matches spaces.',
    );
  }
  if (prefix !== prefix.trim()) return SURROUNDING_SPACE_ERROR;
  return { scope: isCompound(prefix) ? createCommandScope('exact', [prefix]) : createPrefixScope(prefix) };
}

function parseWildcardPattern(pattern: string, hasPatternError: boolean): ParsedScope {
  const segments = collapseSpaces(pattern.trim()).split(UNESCAPED_STAR);
  const [firstSegment = '', secondSegment] = segments;
  if (secondSegment === undefined) {
    return pattern === pattern.trim() ? { scope: createCommandScope('exact', [pattern]) } : SURROUNDING_SPACE_ERROR;
  }
  // A trailing ` *` is optional only if it is the only wildcard.
  const isPrefix = segments.length === 2 && secondSegment === '' && firstSegment.endsWith(' ');
  const scope = isPrefix
    ? createPrefixScope(firstSegment.slice(0, -1))
    : createCommandScope(
        'pattern',
        segments.map((segment) => segment.replaceAll('\\*', '*')),
      );
  if (hasPatternError || !isCompound(pattern)) return { scope };
  const reason = 'never matches a compound command, because Claude Code checks each part separately';
  return createInvalidGrant(reason, ONE_GRANT_PER_COMMAND, isCompound(`${firstSegment}x`) ? EMPTY_SCOPE : scope);
}

/** An undefined `pattern` matches every command. */
export function parseCommandPattern(pattern: string | undefined): ParsedScope {
  if (pattern === undefined) return { scope: createCommandScope('all', ['', '']) };
  if (NO_COMMAND.test(pattern)) return createInvalidGrant('names no command', ONE_GRANT_PER_COMMAND);
  const error = findPatternError(pattern);
  const parsedScope = pattern.endsWith(':*')
    ? parsePrefixPattern(collapseSpaces(pattern.slice(0, -2)))
    : parseWildcardPattern(pattern, error !== undefined);
  return error ? { ...parsedScope, error } : parsedScope;
}
