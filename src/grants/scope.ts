// The calls that a permission rule allows.
import type { Wildcard } from '../core/text/wildcard.ts';
import type { PathSet } from './path-set.ts';

export type GrantScope =
  | { kind: 'nothing' }
  | CommandScope
  | { kind: 'paths'; access: 'read' | 'write'; paths: PathSet }
  /** Domains, skills or MCP tools. For other tools, `pattern` matches everything. */
  | { kind: 'names'; pattern: Wildcard };

export interface CommandScope {
  kind: 'commands';
  /** `all` skips the host's checks on paths, redirects and substitutions. `exact` matches the entire command line. */
  form: 'all' | 'exact' | 'pattern';
  patterns: Wildcard[];
}

/** Explains why an entry does not allow what it appears to allow. */
export interface GrantError {
  /** A verb phrase that follows the entry. */
  reason: string;
  remediation: string;
}

export interface ParsedScope {
  scope: GrantScope;
  error?: GrantError;
}

export const EMPTY_SCOPE: GrantScope = { kind: 'nothing' };
export const ONE_GRANT_PER_COMMAND =
  'Write one grant for each command, separated by spaces: `Bash(git log *) Bash(npm test)`.';

export const createInvalidGrant = (
  reason: string,
  remediation: string,
  scope: GrantScope = EMPTY_SCOPE,
): ParsedScope => ({
  scope,
  error: { reason, remediation },
});
