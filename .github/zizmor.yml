rules:
  unpinned-uses:
    config:
      # GitHub's own actions are trusted by tag, as its runners are. Any other must be pinned to a commit.
      policies:
        actions/*: ref-pin
        '*': hash-pin
