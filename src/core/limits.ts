/**
 * Resource limits, far above real usage. A file that exceeds one is reported as `unreviewable-content`; see
 * docs/limits.md.
 */
export const LIMITS = {
  /** The size of any file other than a SKILL.md or command file. */
  fileBytes: 25_000_000,
  frontmatterChars: 65_536,
  yamlDepth: 32,
  /** The number of aliases to one YAML anchor. */
  yamlAliases: 100,
  /** The number of frontmatter values after alias expansion. */
  yamlValues: 100_000,
  /** The number of grants, `disallowed-tools` entries, hooks or injected commands in one skill, counted separately. */
  items: 500,
  /** The length of one grant. */
  grantChars: 2_000,
  /** The length of one hook or injected command. */
  commandChars: 10_000,
  /** The total length of one skill's hooks and injected commands. */
  totalCommandChars: 50_000,
  /** The number of rules in each of a settings file's `allow`, `ask` and `deny` lists. */
  settingsRules: 5_000,
  /** `Skill(…)` grants multiplied by skills in a repository. Exceeding it aborts the run. */
  skillGrantMatches: 20_000_000,
  filesPerSkill: 10_000,
  /**
   * Files of all skills that contain symlinks or nested skills, counted once per skill. Exceeding it aborts the run.
   */
  sharedFiles: 100_000,
  /** The length of a shell script whose dependencies are resolved. */
  shellScriptChars: 1_000_000,
  /** Import or subprocess calls in one JavaScript or Python file. Exceeding it aborts the run. */
  callsPerScript: 50_000,
  /** Dependency resolution steps per revision and host, at about one step per command. Exceeding it aborts the run. */
  resolverSteps: 1_000_000,
  /** The size of a changed script whose effects and diff are computed. A larger one is listed without them. */
  comparedScriptBytes: 1_000_000,
  /** The total length of such scripts per run. Further scripts are listed without effects and diff. */
  comparedScriptChars: 10_000_000,
  /** Analysis steps per revision of a script. Exceeding it marks the script's effects as incomplete. */
  effectSteps: 300_000,
  /** The number of findings listed individually per rule and skill. */
  findingsPerRule: 500,
  /** Findings per run, including ignored and pre-existing ones. Exceeding it aborts the run. */
  totalFindings: 50_000,
  /** Hooks, injected commands and other command lines per run. Exceeding it aborts the run. */
  totalCommands: 25_000,
  /** Pairs of permission rules compared per run. Exceeding it aborts the run. */
  grantComparisons: 10_000_000,
  /** Directory entries visited per repository, counted once per symlink path to them. Exceeding it aborts the run. */
  discoverySteps: 2_000_000,
} as const;
