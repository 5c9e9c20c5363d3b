export const HELP_TEXT = `skillvet reviews Claude Code skills, settings, agents, MCP servers and plugins:
do they work, are they portable, what may Claude do without asking, and what
do they cost?

Usage
  skillvet [check] [path…]       check everything, or only what is at the paths
  skillvet permissions [path…]   what Claude may do without asking, by risk
                                 (the paths may be several repositories)
  skillvet tokens [path…]        token costs, most expensive first
  skillvet hosts [path…]         which other coding agents load each skill
  skillvet hook                  for a Claude Code hook: check the edited file
  skillvet lsp [--stdio]         a language server, for editors
  skillvet explain [rule…]       what a rule reports and why, or list all rules
  skillvet init --action <owner/repo@ref> [--solo]
                                 write the GitHub workflow; --solo also lets a
                                 sole maintainer approve their own changes

What to check
  --base <ref>           only what changed since the merge base with <ref>,
                         uncommitted work included, using the config of <ref>
  --head <ref>           this commit instead of the working tree
  --staged               the git index, compared with HEAD or with --base

Configuration
  --config <file>        use this file instead of .github/skillvet.yml
  --no-config            ignore the project's config, to vet others' skills
  --policy <file>        an organisation's policy, which no config can weaken
  --portability <level>  off, warn (default) or error
  --fail-on <level>      error (default), warning or never

Output
  --format <name>        terminal (default), json or markdown; for check also
                         compact, sarif or github
  -q, --quiet            show errors only
  --rule <id>            show every finding of this rule only; can be repeated

Fixes
  --fix                  apply the fixes that change no permission
  --dry-run              with --fix: print the diff and write nothing

  -h, --help             show this text
  -v, --version          show the version

Examples
  skillvet --base origin/main    preview the review of a pull request
  skillvet --fix .claude/skills/deploy
  skillvet explain unrestricted-grant

Exit status: 0 passed, 1 blocked, 2 could not run.
`;
