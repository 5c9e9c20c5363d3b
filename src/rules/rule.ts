import type { Config, ConfigError } from '../config/config.ts';
import type { Resolution, Severity } from '../core/finding.ts';
import type { Artifact, SkillArtifact } from '../artifacts/artifact.ts';
import type { Resource } from '../artifacts/resources.ts';
import type { Secret } from '../artifacts/secrets.ts';
import type { Source } from '../artifacts/sources/source.ts';
import type { Capability, ChangedScript, Restriction } from '../hosts/capability.ts';
import type { Listing } from '../hosts/claude-code/listing.ts';
import type { ReviewedFile, Revision } from '../hosts/revision.ts';
import type { HostCompatibility } from '../hosts/compatibility.ts';
import type { BodyIndex } from '../parsers/body-index.ts';
import type { BodySize } from '../parsers/body-size.ts';
import type { SkillDocument } from '../parsers/skill-document.ts';
import type { Diagnostic, SharedDiagnostic } from './diagnostic.ts';
import type { RequiredInput } from './requirements.ts';

export type ExampleFiles = Record<string, string | { symlink: string }>;

export interface RuleExamples {
  bad: ExampleFiles;
  good: ExampleFiles;
  /** The base revision, for a rule that checks a change. */
  base?: ExampleFiles;
}

interface RuleMetadata {
  id: string;
  group: 'loading' | 'portability' | 'permissions' | 'cost' | 'policy';
  severity: Severity;
  /** One line. `summary`, `rationale` and `remediation` are Markdown. */
  summary: string;
  rationale: string;
  remediation: string;
  /** On GitHub's scale from 0 to 10. */
  securitySeverity?: number;
  /** The default for the rule's diagnostics. */
  resolution?: Resolution;
  /** Some diagnostics of the rule have a fix. */
  fixable?: true;
  /** A skill that violates the rule is invalid under the standard, and therefore not portable. */
  violatesStandard?: true;
  /** Shown in the reference, and run as tests. */
  examples: () => RuleExamples;
}

/** Selects which expensive suggestions to compute. Neither option affects whether a finding is reported. */
export interface SuggestionOptions {
  /** Compute help that needs the Markdown outline, and fixes that need verification. */
  detailed: boolean;
  /** Propose narrower grants. */
  proposeGrants: boolean;
}

/** The data available to a rule in addition to the checked file. */
export interface RuleContext {
  revision: Revision;
  /** The scanned supporting files. */
  resources: readonly Resource[];
  /** The verdict of each other host, if the file is a skill or a command. */
  hosts: readonly HostCompatibility[];
  index: BodyIndex;
  suggestionOptions: SuggestionOptions;
}

export interface FileInput extends RuleContext {
  artifact: Artifact;
  /** The credentials in the artifact and its resources. Undefined if there is no candidate. */
  secrets?: readonly Secret[] | undefined;
}

export interface SkillInput extends RuleContext {
  skill: SkillArtifact;
  document: SkillDocument;
  bodySize: BodySize;
}

/** Checks each reviewed file, of any kind. */
export interface FileRule extends RuleMetadata {
  scope: 'file';
  /** `check` is skipped unless the file has all of these inputs. */
  requires?: readonly RequiredInput[];
  check(input: FileInput, config: Config): Iterable<Diagnostic>;
  /** For a rule that also reports what a change removes. */
  checkChange?: ChangeRule['check'];
}

/** Checks each skill and command file. */
export interface SkillRule extends RuleMetadata {
  scope: 'skill';
  /** `check` is skipped unless the file has all of these inputs. */
  requires?: readonly RequiredInput[];
  check(input: SkillInput, config: Config): Iterable<Diagnostic>;
  /** For a limit that applies to each skill and to their sum. */
  checkListing?: ListingRule['check'];
}

/** Checks the skill listing of each project. */
export interface ListingRule extends RuleMetadata {
  scope: 'listing';
  check(listing: Listing, config: Config): Iterable<SharedDiagnostic>;
}

export interface ChangeInput {
  /** Undefined for a file that the change adds or activates. */
  base: Artifact | undefined;
  /** Undefined for a file that is deleted. */
  head: Artifact | undefined;
  /** The capabilities of `head` that `base` does not cover, excluding scripts. */
  addedCapabilities: readonly Capability[];
  /** The restrictions of `base` that `head` does not keep. */
  removedRestrictions: readonly Restriction[];
  /** The scripts of `head` that the change affects. */
  changedScripts: readonly ChangedScript[];
}

/** Checks the base and head revisions of each file that a change affects. */
export interface ChangeRule extends RuleMetadata {
  scope: 'change';
  check(input: ChangeInput): Iterable<Diagnostic>;
}

/** One entry in both revisions. At least one of `base` and `head` is defined. */
export interface SourceChange {
  base: Source | undefined;
  head: Source | undefined;
  /** The head revision of the skill that `base` describes. */
  headSkill: ReviewedFile | undefined;
}

/** Checks the declared source of each vendored skill, plugin and marketplace. */
export interface SourceRule extends RuleMetadata {
  scope: 'source';
  /** A diagnostic is new if the change adds or edits the entry. */
  check?(source: Source, config: Config): Iterable<Diagnostic>;
  checkChange?(change: SourceChange): Iterable<Diagnostic>;
}

export interface PolicyFile {
  path: string;
  /** Undefined if the change deletes the file. */
  text: string | undefined;
  configErrors: readonly ConfigError[];
  isChanged: boolean;
}

export interface PolicyRule extends RuleMetadata {
  scope: 'policy';
  check(file: PolicyFile): Iterable<Diagnostic>;
}

/** Has no check of its own. Like any rule, it reports the `HostDiagnostic`s whose `code` is its id. */
export interface HostRule extends RuleMetadata {
  scope: 'host';
}

export type Rule = HostRule | FileRule | SkillRule | ListingRule | ChangeRule | SourceRule | PolicyRule;
