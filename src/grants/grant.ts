// The grammar of `allowed-tools`.
import { distance } from 'fastest-levenshtein';
import { memoizeInSession } from '../core/cache.ts';
import {
  CLAUDE_CODE_VERSION,
  TOOLS_REQUIRING_PERMISSION,
  TOOLS_WITHOUT_PERMISSION,
} from '../core/facts/claude-code.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import { parseCommandPattern } from './command-patterns.ts';
import { parsePathPattern } from './path-patterns.ts';
import { createInvalidGrant, EMPTY_SCOPE, type GrantScope, ONE_GRANT_PER_COMMAND, type ParsedScope } from './scope.ts';

export interface Grant extends ParsedScope {
  rule: string;
  /** Equal exactly when two grants are equivalent, regardless of syntax: `Bash(ls:*)` and `Bash(ls *)`. */
  key: string;
  /** `mcp` for every MCP tool. */
  tool: string;
  /**
   * A limit that `scope` does not express, such as an agent's name or a regular expression. The grant covers only
   * grants with the same condition.
   */
  condition?: string;
}

/**
 * Text up to a space or comma. Separators between `(` and the next `)` are ignored, without nesting
 * (tools-nested-parens).
 */
const ENTRY = /(?:[^ ,(]+|\([^)]*\)?)+/g;
const FILE_TOOL = /^(?:Read|Edit|Write|NotebookEdit)$/;
const TOOL_NAME = /^[A-Z][a-z][A-Za-z\d]+$/;
const ESCAPE = /\\([()\\])/g;

export function splitGrants(value: unknown): string[] {
  const rules = (Array.isArray(value) ? value : [value])
    .flatMap((item) => (typeof item === 'string' ? (item.match(ENTRY) ?? []) : []))
    .map((rule) => rule.trim())
    .filter(Boolean);
  // tools-star-among
  return rules.includes('*') ? ['*'] : rules;
}

const createNameScope = (pattern = '*'): GrantScope => ({ kind: 'names', pattern: pattern.split('*') });

function parseMcpName(name: string): ParsedScope {
  const [, server = '', ...tool] = name.split('__');
  if (server === '' || server.includes('*')) {
    return createInvalidGrant(
      "matches nothing: a `*` works only after the server's name",
      'Write `mcp__server__tool`.',
    );
  }
  if (name.includes(':')) {
    return createInvalidGrant(
      'matches nothing, because the name of an MCP tool contains no `:`',
      'Write `mcp__server__*` for every tool of a server.',
    );
  }
  return { scope: createNameScope(`${server}__${tool.join('__') || '*'}`) };
}

function parseDomainPattern(pattern: string): ParsedScope {
  return pattern.startsWith('domain:')
    ? { scope: createNameScope(pattern.slice('domain:'.length).trim().toLowerCase()) }
    : createInvalidGrant('names no domain', 'Write `WebFetch(domain:example.com)`.');
}

function parseUnknownTool(tool: string): ParsedScope {
  if (tool === '*') return createInvalidGrant('grants nothing, and cancels every other entry', 'Name each tool.');
  // tools-files-multiedit
  if (tool === 'MultiEdit') return createInvalidGrant('is no longer a tool', 'Use `Edit`, with a path.');
  const knownTools = [...TOOLS_REQUIRING_PERMISSION, ...TOOLS_WITHOUT_PERMISSION];
  const hint = formatDidYouMean(tool, knownTools);
  const isTypo = (): boolean => knownTools.some((name) => distance(name.toLowerCase(), tool.toLowerCase()) <= 1);
  // A later release may have a tool of this name.
  if (TOOL_NAME.test(tool) && !isTypo()) {
    return createInvalidGrant(
      `is not a tool of Claude Code ${CLAUDE_CODE_VERSION}`,
      `Check the name.${hint}`,
      createNameScope(),
    );
  }
  const copilotNote = tool === 'bash' || tool === 'shell' ? ', but in Copilot it allows every shell command' : '';
  return createInvalidGrant(
    `is not a tool that Claude Code knows${copilotNote}`,
    `Tool names are case-sensitive.${hint}`,
  );
}

function parseToolScope(tool: string, rawPattern: string | undefined): ParsedScope {
  // tools-empty-parens, tools-paren-star
  const pattern = rawPattern === '' || rawPattern === '*' ? undefined : rawPattern;
  if (tool === 'Bash' || tool === 'Monitor') return parseCommandPattern(pattern);
  if (tool === 'PowerShell') return parseCommandPattern(pattern?.toLowerCase().replaceAll('\\', '/'));
  if (FILE_TOOL.test(tool)) return parsePathPattern(tool, pattern, rawPattern === undefined);
  // `Skill(dep:*)`, `Skill(dep *)` and `Skill(/deploy)` each load `deploy`.
  if (tool === 'Skill') return { scope: createNameScope(pattern?.replace(/^\//, '').replace(/[ :]\*$/, '*')) };
  if (tool === 'WebFetch' && pattern !== undefined) return parseDomainPattern(pattern);
  if (tool.startsWith('mcp__')) return parseMcpName(tool);
  if (TOOLS_REQUIRING_PERMISSION.has(tool)) return { scope: createNameScope() };
  return TOOLS_WITHOUT_PERMISSION.has(tool) ? { scope: EMPTY_SCOPE } : parseUnknownTool(tool);
}

/** A grant that allows nothing is keyed by `rule`, since its scope does not distinguish it. */
export function createGrant(rule: string, tool: string, parsedScope: ParsedScope): Grant {
  const { scope } = parsedScope;
  return { rule, key: scope.kind === 'nothing' ? rule : `${tool} ${JSON.stringify(scope)}`, tool, ...parsedScope };
}

export const parseGrant = memoizeInSession((rule: string): Grant => {
  const parenthesisIndex = rule.indexOf('(');
  const name = parenthesisIndex < 0 ? rule : rule.slice(0, parenthesisIndex);
  // tools-literal-newlines, tools-unclosed, tools-text-after-close
  if (/[\n\t]/.test(name) || name === '' || (parenthesisIndex >= 0 && !rule.endsWith(')'))) {
    const reason = /[\n\t]/.test(rule)
      ? 'is read as one name, because only spaces and commas separate grants'
      : 'is not of the form `Tool` or `Tool(pattern)`, so it grants nothing';
    return createGrant(rule, name, createInvalidGrant(reason, ONE_GRANT_PER_COMMAND));
  }
  const rawPattern = parenthesisIndex < 0 ? undefined : rule.slice(parenthesisIndex + 1, -1).replace(ESCAPE, '$1');
  return createGrant(rule, name.startsWith('mcp__') ? 'mcp' : name, parseToolScope(name, rawPattern));
});

/** Whether `rule` specifies a path. The host's shell checks accept `Edit(docs/**)`, but not `Edit` or `Edit(*)`. */
export const hasPathPattern = ({ rule }: Grant): boolean => /^(?:Read|Edit)\((?!\*?\))/.test(rule);
