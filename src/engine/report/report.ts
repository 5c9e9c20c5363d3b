import type { UnresolvedReason } from '../../resolver/reference.ts';
import type { HostId } from '../../core/facts/hosts.ts';
import type { Finding } from '../../core/finding.ts';
import type { ScriptComparison } from '../../effects/effect.ts';
import type { OtherHostId, HostSupport } from '../../hosts/skill-loader.ts';
import type { Risk } from '../../shell/risk.ts';
import type { PermissionChange } from '../diff/permission-changes.ts';

export interface TokenCounts {
  /** The listing entry, sent in every conversation. */
  listing: number;
  /** The text after the frontmatter, sent on each invocation. */
  body: number;
  /** The other text files, sent when the model reads them. */
  resources: number;
  /** The `@` attachments, sent in full on each invocation. */
  attached: number;
}

/** One action that can run without a permission prompt. */
export interface CapabilityReport {
  kind: 'grant' | 'hook' | 'command' | 'server' | 'setting' | 'attachment' | 'script' | 'plugin';
  subject: string;
  risk: Risk;
  /**
   * A verb phrase that follows the subject, such as "can run any command". Uses the same quoting as `Finding.message`.
   */
  reason: string;
  /** Whether the capability runs automatically or at the model's request. */
  trigger: 'automatic' | 'model';
  /** The line that declares the capability, or the command that references it. */
  line: number;
  /** For a script, its dependency chain, outermost first: `npm run lint`, `package.json#lint`. */
  via: string[];
}

/** A reviewed file that is not a skill or a command file. */
export interface FileReport {
  path: string;
  /** The host that reads the file. A file that several hosts read has an entry for each. */
  host: HostId;
  kind: 'settings' | 'agent' | 'mcp' | 'plugin' | 'memory';
  /** Null without a base. A removed file has no capabilities. */
  change: SkillReport['change'];
  /** The highest risk among `capabilities`. */
  risk: Risk;
  /** Sorted by descending risk. */
  capabilities: CapabilityReport[];
  /** Files, symlinks and submodules that could not be read. Any entry makes `risk` critical. */
  unreviewed: string[];
  /** The paths that load the file, including through symlinks. An `ignore` entry must match all of them. */
  loadedFrom: string[];
  /** For an agent, its entry in the listing sent in every conversation; otherwise null. */
  listing: string | null;
  tokens: { listing: number };
  /** The file at the merge base; null if it did not exist. */
  base: { path: string; tokens: { listing: number } } | null;
}

/** The configuration behind the verdict, and what the review omitted. */
export interface Coverage {
  /** The path of the effective config file; null if there is none, or with `--no-config`. */
  config: string | null;
  /** True if an organisation's policy also applies. */
  policy: boolean;
  /** Skills and files that `exclude` omitted from the review. With a base, only those that the change affects. */
  excluded: string[];
  /** The `project-code` globs of the config and the policy. */
  projectCode: string[];
  /** One item per finding that an `ignore` entry suppressed. */
  ignored: { rule: string; path: string }[];
  /** The ids of the rules that the config explicitly disables. */
  rulesOff: string[];
}

/** The declared origin of a vendored skill or a plugin. */
export interface SkillSource {
  /** The name that `sources.allow` matches, such as `acme/skills` or `git.example.com/acme/skills`. */
  name: string;
  /** The branch, tag, version or commit. */
  ref: string | null;
  /** Null if the skill's metadata, a marketplace or a settings file declares the source. */
  lockFile: string | null;
  /** Whether the committed files have the hash in the lock file. Null without a hash. It does not prove the origin. */
  matchesLock: boolean | null;
}

export interface SourceReport {
  /** A `package` is a dependency whose skills the lock file does not name. */
  kind: 'skill' | 'plugin' | 'marketplace' | 'package';
  name: string;
  /** The file that declares the source. */
  path: string;
  /** The `path` of the skill; null if it is not committed, or for another kind. */
  skill: string | null;
  /** Null without a base, or if the change edits only the skill's files. */
  change: 'added' | 'modified' | null;
  source: SkillSource;
  /** The commit, exact version or archive hash. */
  pin: string | null;
}

export interface SkillReport {
  /** The resolved path, relative to the repository root. */
  path: string;
  name: string;
  kind: 'skill' | 'command';
  /** Null without a base. A removed skill has no grants, commands, lines or tokens; `base` has its previous values. */
  change: 'added' | 'modified' | 'renamed' | 'removed' | null;
  loaded: boolean;
  /** Set if the skill is published, as in a plugin or marketplace, and Claude Code loads it once it is installed. */
  installable?: true;
  /** Null for a command file, to which the standard does not apply. */
  portable: boolean | null;
  /** The causes of non-portability: field names such as `context`, or rule ids. */
  portabilityGaps: string[];
  /**
   * A human-readable label, such as "standard", "all but Copilot" or "Claude Code fields: context". Null if `portable`
   * is null.
   */
  portability: string | null;
  hosts: Partial<Record<OtherHostId, HostSupport>>;
  listing: string | null;
  /** The state at session start, like `listing`: false until a file matches the skill's `paths`. */
  userInvocable: boolean;
  modelInvocable: boolean;
  bodyLines: number;
  /** The highest risk among `capabilities`. */
  risk: Risk;
  /** `reason` is a verb phrase that follows the grant, such as "can run any command". */
  grants: { rule: string; risk: Risk; reason: string }[];
  /** Injected commands. `allowed` is null if the host's permission decision is unknown. */
  commands: { command: string; allowed: boolean | null }[];
  /** The active grants, hooks, commands, attachments, scripts and plugin files, sorted by descending risk. */
  capabilities: CapabilityReport[];
  /** Files, symlinks and submodules that could not be read. Any entry makes `risk` critical. */
  unreviewed: string[];
  /** The paths that load the skill, including through symlinks. An `ignore` entry must match all of them. */
  loadedFrom: string[];
  /** Null unless a lock file or the skill's metadata names a source outside this repository. */
  source: SkillSource | null;
  tokens: TokenCounts;
  /** Input cost of the body on the configured model. */
  dollarsPer1000Uses: number;
  /**
   * `cutLine` is the last line retained after compaction, or null if all are. `share` is the skill's fraction of all
   * retained skill tokens.
   */
  compaction: { cutLine: number | null; share: number };
  /** The largest sections of a body that exceeds the line limit, by descending token count. */
  heaviestSections: { title: string; line: number; tokens: number }[];
  /** The skill at the merge base; null if it did not exist. */
  base: { path: string; bodyLines: number; tokens: TokenCounts } | null;
  /** Critical grants that the base already had, if this change edits the skill's instructions. */
  instructionsChangedUnder: string[];
  /** Scripts and executables that this change adds to the skill's directory, relative to it. Empty without a base. */
  addedScripts: string[];
}

/** The skill listing of one `.claude` directory, including unchanged skills. */
export interface ListingReport {
  /** Such as `.claude` or `apps/web/.claude`. */
  folder: string;
  /** The host's character budget for this directory, after subtracting its bundled skills. */
  budget: number;
  /** The characters that the directory's entries require. */
  used: number;
  /** `used` at the merge base; null without a base. */
  baseUsed: number | null;
  tokens: number;
  /** Names of the skills whose descriptions the host would drop. */
  dropped: string[];
}

/** A script that the change adds or edits, or makes a command run. */
export interface ScriptChangeReport extends ScriptComparison {
  path: string;
  /** The name of the task, for a file that defines several, such as package.json. */
  task: string | null;
  /** `reached`: the script is unchanged, but did not run with this trigger before. All its effects count as added. */
  change: 'added' | 'modified' | 'reached';
  /** `granted`: a grant names the script. `bundled`: a skill or plugin only contains it. */
  trigger: 'automatic' | 'granted' | 'bundled';
  /** True if an automatic command may run the script, but is not known to: it has an unresolved reference, or only names it. */
  conservative: boolean;
  /** The script's execute bit, if the change sets or clears it. */
  executable: boolean | null;
  /** The path of an earlier entry with the same content in both revisions, and the same effects. */
  copyOf: string | null;
  /** The reviewed file that runs or bundles the script, or the directory of its plugin. */
  owner: string;
}

/** Something that an automatic command runs, but whose files cannot be determined. */
export interface UnresolvedReport {
  path: string;
  line: number;
  /** The source text of the command, import or call. */
  text: string;
  reason: UnresolvedReason;
  /** The file that declares the automatic command. */
  owner: string;
  /** True if the change adds the reference, edits its script, or adds a command that reaches it. Always true without a base. */
  affected: boolean;
}

/** The JSON report. Every output format is rendered from it. */
export interface Report {
  version: 1;
  verdict: 'pass' | 'fail';
  /** True if there was a base, so `skills` contains only changed skills. */
  compared: boolean;
  skills: SkillReport[];
  /** With a base, only those whose capabilities or listing entry changed, or that have a new finding. */
  files: FileReport[];
  permissionChanges: PermissionChange[];
  /** In descending order of effect. Empty without a base. */
  scriptChanges: ScriptChangeReport[];
  /** For every automatic command at the head, changed or not. Sorted by path, then line. */
  unresolved: UnresolvedReport[];
  /** The sources outside this repository. With a base, only those whose entry or skill changed. */
  sources: SourceReport[];
  /** Sorted by path, then position. */
  findings: Finding[];
  /** The number of findings that `ignore` entries suppressed. */
  ignored: number;
  coverage: Coverage;
  /** The listings of the directories that contain a reported skill. */
  listings: ListingReport[];
  /** `price` is USD per million input tokens. `asOf` dates the built-in table; null when the config sets the price. */
  pricing: { model: string; price: number; asOf: string | null };
  /** Notices about the run, such as an expired `ignore` entry. Uses the same quoting as `Finding.message`. */
  notes: string[];
}
