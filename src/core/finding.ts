import type { Edit } from './text/lines.ts';

export const SEVERITIES = ['error', 'warning', 'notice'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Fix extends Edit {
  description: string;
  /**
   * True if the fix changes neither the skill's capabilities nor who can invoke it. `--fix` applies only safe fixes.
   */
  safe: boolean;
}

/**
 * How a finding is resolved, if not by an edit that its help describes. `review`: a person reads the reported text and
 * decides. `keep`: the reported text normally stays as it is.
 */
export type Resolution = 'review' | 'keep';

export interface Finding {
  rule: string;
  severity: Severity;
  /** True if the base has no equivalent finding. Always true without a base. */
  new: boolean;
  /** True if the finding is new and its severity is at or above `fail-on`. */
  blocking: boolean;
  /** Set if an organisation's policy enforces the rule, so the repository's config cannot suppress the finding. */
  enforced?: true;
  resolution?: Resolution;
  /** The resolved path, relative to the repository root. May be a symlink, a submodule or a deleted file. */
  path: string;
  line: number;
  column: number;
  endLine: number;
  /** Exclusive. */
  endColumn: number;
  /** One line of prose. Here and in `help`, untrusted text is enclosed in single backticks; see `quoteText`. */
  message: string;
  help: string;
  /** The item that the finding concerns, such as a grant or a field. `ignore` entries match this value. */
  subject: string;
  /** The `path` of the owning skill; null if the owner is not a skill. */
  skill: string | null;
  /** The `path` of the owning skill or other reviewed file; null for the config file. */
  owner: string | null;
  /** Unique within a report, and stable when lines move or the message changes. Contains untrusted text. */
  fingerprint: string;
  fix?: Fix;
}
