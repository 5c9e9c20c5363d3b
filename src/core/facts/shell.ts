import { parseWordSet } from '../text/strings.ts';

/**
 * The programs and variables that Claude Code's shell check allows, strips or restricts, as recorded in matches.json.
 */
export const SHELL = {
  readOnlyPrograms: parseWordSet(`
    ls cat echo printf date pwd cd sort jq find sed head tail wc grep rg cut tr uniq which type whoami uname hostname id
    ps basename dirname realpath readlink stat file du df tree diff test [ true false sleep seq nl base64 sha256sum
    column`),
  readOnlyGit: parseWordSet(`
    status log diff show rev-parse rev-list ls-files ls-remote blame describe merge-base shortlog for-each-ref grep
    reflog cat-file`),
  readOnlyCommands: new Set([
    'node --version',
    'node -v',
    'python --version',
    'python3 --version',
    'docker ps',
    'docker images',
    'git remote',
    'git remote -v',
    'git stash list',
    'git worktree list',
  ]) as ReadonlySet<string>,
  /** Plausibly read-only, but never measured. */
  unmeasuredPrograms: parseWordSet(`
    egrep fgrep fd fdfind comm cmp paste rev tac fold fmt expand unexpand od hexdump xxd strings md5sum sha1sum cal
    uptime free nproc groups locale expr getconf pgrep lsof netstat ss man help tput arch claude`),
  /** Programs whose path arguments must be inside the project, regardless of the grant pattern. */
  pathReadingPrograms: parseWordSet(`
    ls cat cd sort jq find sed awk head tail wc grep rg cut uniq stat file diff nl base64 sha256sum column`),
  pathWritingPrograms: parseWordSet('rm rmdir cp mv touch mkdir tee'),
  /** Programs that are denied regardless of the grant pattern. */
  deniedPrograms: parseWordSet('eval source . setsid exec trap watch flock'),
  /**
   * Wrappers that are stripped when no option follows. `timeout`, `nice` and `stdbuf` are also stripped with options.
   */
  transparentWrappers: parseWordSet('time nohup command builtin noglob xargs'),
  /** A read-only command needs a grant when one of these wraps it. */
  wrappersRequiringGrant: parseWordSet('time nohup nice stdbuf'),
  strippedVariables: parseWordSet(`
    NODE_ENV CI LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME TZ TERM NO_COLOR FORCE_COLOR RUST_BACKTRACE RUST_LOG
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS GOARCH CGO_ENABLED`),
} as const;
