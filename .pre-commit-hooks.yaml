- id: skillvet
  name: skillvet
  description: Checks the staged changes to Claude Code skills, settings, agents, MCP servers and plugins.
  entry: skillvet check --staged
  language: node
  # pre-commit's filters never see a deleted file, and a hook's script or a symlink's target can be anywhere.
  always_run: true
  pass_filenames: false
- id: skillvet-all
  name: skillvet (all files)
  description: Checks every file in the working tree, changed or not.
  entry: skillvet check
  language: node
  always_run: true
  pass_filenames: false
