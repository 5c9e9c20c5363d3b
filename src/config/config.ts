import type { Severity } from '../core/finding.ts';
import type { Span } from '../core/text/lines.ts';
import type { OtherHostId } from '../hosts/skill-loader.ts';

export const CONFIG_PATH = '.github/skillvet.yml';
export const PORTABILITY_LEVELS = ['off', 'warn', 'error'] as const;
export const FAIL_ON_LEVELS = ['error', 'warning', 'never'] as const;

export type PathMatcher = (path: string) => boolean;
/** A path matcher with its source pattern in `glob`. */
export type Glob = PathMatcher & { glob: string };

/** A validation error in a config file. */
export interface ConfigError {
  subject: string;
  message: string;
  help: string;
  span: Span;
}

/** The properties of a rule that a config can refer to. */
export interface RuleIdentity {
  id: string;
  group: string;
}

export interface IgnoreEntry {
  rule: string;
  reason: string;
  matches: Glob;
  subject?: string | undefined;
  /** The last day on which the entry applies, as YYYY-MM-DD in UTC. */
  until?: string | undefined;
}

export interface Config {
  portability: (typeof PORTABILITY_LEVELS)[number];
  failOn: (typeof FAIL_ON_LEVELS)[number];
  /** The other hosts that must find and load every skill. */
  hosts: OtherHostId[];
  include: Glob[];
  exclude: Glob[];
  /** Application code, which is never an input. Includes the policy's entries. */
  projectCode: Glob[];
  rules: Partial<Record<string, Severity | 'off' | undefined>>;
  maxBodyLines: number;
  model: string;
  price: number | undefined;
  maxBodyTokens: number | undefined;
  maxListingTokens: number | undefined;
  deny: string[];
  /** Undefined if every source is allowed. A source must also match the list in `enforced`. */
  allowedSources: Glob[] | undefined;
  ignore: IgnoreEntry[];
  selfApproval: boolean;
  /** Whether an approving GitHub review counts as an approval. */
  reviewApproval: boolean;
  /**
   * The lowercase logins and `organisation/team` names that may approve. Empty if nobody may; undefined if every
   * maintainer may. An approver must also match the list in `enforced`, since only GitHub can intersect teams.
   */
  approvers: string[] | undefined;
  /**
   * An organisation's policy. It is already merged into the values above, except for its `include`, `exclude` and
   * `ignore`.
   */
  enforced: EnforcedPolicy | undefined;
}

/** The part of an organisation's policy that a repository cannot override. */
export interface EnforcedPolicy {
  /** The policy without the repository's settings. */
  config: Config;
  /** The ids of the rules that the policy configures, or enables through another setting. */
  rules: ReadonlySet<string>;
}

/** The settings that an Action input or a command-line flag can override. */
export interface ConfigOverrides {
  portability?: Config['portability'] | undefined;
  failOn?: Config['failOn'] | undefined;
}

export const DEFAULT_CONFIG: Config = {
  portability: 'warn',
  failOn: 'error',
  hosts: [],
  include: [],
  exclude: [],
  projectCode: [],
  rules: {},
  maxBodyLines: 500,
  model: 'claude-opus-5-6',
  price: undefined,
  maxBodyTokens: undefined,
  maxListingTokens: undefined,
  deny: [],
  allowedSources: undefined,
  ignore: [],
  selfApproval: false,
  reviewApproval: false,
  approvers: undefined,
  enforced: undefined,
};
