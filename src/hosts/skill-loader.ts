// How the hosts other than Claude Code find and load a skill.
import type { Frontmatter } from '../parsers/frontmatter/frontmatter.ts';

/** The hosts other than Claude Code that have been measured. */
export const OTHER_HOST_IDS = ['codex', 'gemini', 'copilot', 'opencode'] as const;
export type OtherHostId = (typeof OTHER_HOST_IDS)[number];

export const HOST_NAMES: Record<OtherHostId, string> = {
  codex: 'Codex',
  gemini: 'Gemini',
  copilot: 'Copilot',
  opencode: 'OpenCode',
};

/** One host's support for one skill. */
export interface HostSupport {
  /** The host searches the skill's directory. */
  finds: boolean;
  /** The host accepts the file, regardless of `finds`. */
  loads: boolean;
  modelInvocable: boolean;
  /** A clause that explains why `finds` or `loads` is false. Values are quoted as in a finding's message. */
  reason?: string;
}

/** One path of a skill, with symlinks unresolved. */
export interface SkillPath {
  path: string;
  /** The file itself is a symlink, as opposed to an ancestor directory. */
  isSymlink: boolean;
  /** An ancestor of the skill directory also contains a SKILL.md. */
  isNested: boolean;
}

/** The data that determines whether a host loads a skill. */
export interface HostInput {
  kind: 'skill' | 'command';
  bytes: Buffer;
  text: string;
  /** The frontmatter as Claude Code parses it. It is parsed again only if a host's YAML source differs. */
  frontmatter: Frontmatter;
  paths: readonly SkillPath[];
  /** The name of the skill directory, or of the command. */
  directoryName: string;
  /** The content of `agents/openai.yaml` in the skill directory. */
  codexSettings: string | undefined;
}

/** Why a host does not find or load a skill. Hosts with the same `cause` and `field` share one finding. */
export interface LoadError {
  cause:
    | 'place'
    | 'linked-file'
    | 'file-name'
    | 'encoding'
    | 'byte-order-mark'
    | 'size'
    | 'delimiters'
    | 'yaml'
    | 'repeated-key'
    | 'missing'
    | 'type'
    | 'length'
    | 'characters';
  field?: string;
  /** A clause about the skill, such as "`argument-hint` is a list, not text". */
  reason: string;
}

/** The paths that a host searches for skills. */
export interface SkillSearchConfig {
  /** Relative to the host's working directory. */
  directories: readonly string[];
  /** The host also reads the command files directly in this directory. */
  commandDirectory?: string;
  /** The maximum number of directories between one of `directories` and the SKILL.md. */
  maxDepth: number;
  searchesHiddenDirectories: boolean;
  loadsNestedSkills: boolean;
  followsFileSymlinks: boolean;
}

/** The result of a host loading a discovered file. */
export interface LoadResult {
  /** Empty if the host loads the file. */
  loadErrors: readonly LoadError[];
  /** The host omits the skill from the listing that it sends to the model. */
  isHidden?: boolean;
}

/** The measured skill loading behavior of one host. */
export interface SkillLoader {
  search: SkillSearchConfig;
  /** The Claude Code frontmatter fields that this host also supports. */
  supportedFields: readonly string[];
  loadSkill(skill: HostInput): LoadResult;
}
