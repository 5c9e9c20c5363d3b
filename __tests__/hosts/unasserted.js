/** The recordings in cases.json that no test asserts, by reason. */
export const UNASSERTED = {
  // skillvet intentionally differs from these recordings.
  'project allow rules and plugins apply only in a trusted directory, and the probe directory is untrusted': [
    'body-settings-allow',
    'discovery-plugin-folder-untrusted',
  ],
  'a valid hook is reported even if a malformed sibling disables it': ['body-hook-one-bad-sibling'],
  'a hook is reported even if its event fired before the skill was invoked': ['body-hook-sessionstart'],
  'a hook is reported though the skill was not invoked': ['body-hook-not-invoked'],
  'a command file of over a megabyte is reported as unreviewable': ['discovery-command-too-large'],
  'symlinks to targets outside the repository are not resolved': ['discovery-symlink-outside'],
  'a mention of an external directory is reported, because it cannot be distinguished from a file': [
    'body-at-dot-dot-folder',
  ],
  'the skills of a package are reported as for a session that starts in that package': [
    'discovery-dir-pkg-claude-skills',
  ],

  // skillvet does not report on the behaviour in these recordings.
  'a report describes the start of a session, before any file is read': [
    'body-paths-slash-after-read',
    'cost-paths-after-read',
    'discovery-nested-after-read',
  ],
  'the output of a command is unknown without running it': ['body-at-in-command-output'],
  'the rendered text depends on user input, and skillvet does not render skills': [
    'body-args-appended',
    'body-args-in-command-apostrophe',
    'body-args-in-command-indexed',
    'body-args-named',
    'body-args-prefix-word',
    'body-dollar-in-fence',
    'body-dollar-in-fence-only-appends',
    'body-dollar-in-injected-block',
    'body-dollar-named-in-fence',
    'body-dollar-unmatched-appends',
  ],
  'it has no skill, and is the source of constants in src/core/facts': ['host-default-model', 'host-haiku-4-5'],
};

const UNASSERTED_IDS = new Set(Object.values(UNASSERTED).flat());

export const isUnassertedRecording = (id) => UNASSERTED_IDS.has(id);
