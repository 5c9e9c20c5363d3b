// Parses the permission rules of Cursor.
import type { Grant } from '../../grants/grant.ts';
import {
  createNameGrant,
  createNoOpGrant,
  createPathGrant,
  createPrefixGrant,
  createWildcardGrant,
} from '../extractors/translated-grants.ts';

/** Parses `git`, `git status` or `npm:install*`. Without a colon, `pattern` allows any further arguments. */
export function parseShellPattern(pattern: string, rule = pattern): Grant {
  const [, program, args] = /^([^\s:]+):([^]*)$/.exec(pattern) ?? [];
  if (program !== undefined && args !== undefined) return createWildcardGrant(rule, `${program} ${args}`);
  return pattern.includes('*') ? createWildcardGrant(rule, pattern) : createPrefixGrant(rule, pattern);
}

/** Parses `server:tool`. */
export function parseMcpPattern(pattern: string, rule = pattern): Grant {
  const [server = '', tool = '*'] = pattern.split(':').map((name) => name.trim());
  return createNameGrant(rule, 'mcp', `${server}__${tool}`);
}

/** Parses an entry of `permissions.allow` or `permissions.deny` in `cli.json`. */
export function parseCliRule(rule: string): Grant {
  const [, tool = '', rawPattern = ''] = /^([^(]*)(?:\(([^]*)\))?/.exec(rule.trim()) ?? [];
  const pattern = rawPattern.trim() || '*';
  switch (tool.trim()) {
    case 'Shell':
    case 'Bash':
      return parseShellPattern(pattern, rule);
    case 'Read':
      return createPathGrant(rule, 'read', pattern);
    case 'Write':
      return createPathGrant(rule, 'write', pattern);
    case 'WebFetch':
      return createNameGrant(rule, 'WebFetch', pattern.toLowerCase());
    case 'Mcp':
      return parseMcpPattern(pattern, rule);
    case '':
      return createNoOpGrant(rule);
    default:
      return createNameGrant(rule, `cursor ${tool}`, pattern);
  }
}
