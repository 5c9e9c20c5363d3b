// The agents whose files are reviewed, and the directories from which they load skills.
import { removeDuplicates } from '../collections.ts';
import { getDirname } from '../text/paths.ts';

export type HostId = 'claude-code' | 'codex' | 'cursor' | 'gemini' | 'copilot' | 'opencode';

/** Relative to the host's working directory. */
export const SKILL_DIRECTORIES: Record<HostId, readonly string[]> = {
  'claude-code': ['.claude/skills'],
  codex: ['.agents/skills', '.codex/skills'],
  cursor: ['.cursor/skills'],
  gemini: ['.agents/skills', '.gemini/skills'],
  copilot: ['.agents/skills', '.claude/skills', '.github/skills'],
  opencode: ['.agents/skills', '.claude/skills', '.opencode/skills', '.opencode/skill'],
};

const HOST_DIRECTORIES = removeDuplicates(Object.values(SKILL_DIRECTORIES).flat().map(getDirname));

/** The source of a regular expression that matches the parent of any skills directory, such as `.claude`. */
export const HOST_DIRECTORY_PATTERN = `(?:${HOST_DIRECTORIES.map((name) => RegExp.escape(name)).join('|')})`;

/** The variables that hosts set to the project directory, or substitute in a command. */
export const PROJECT_VARIABLES = [
  'CLAUDE_PROJECT_DIR',
  'GEMINI_PROJECT_DIR',
  'GEMINI_CWD',
  'CURSOR_PROJECT_DIR',
  'COPILOT_PROJECT_DIR',
  'ROOT_WORKTREE_PATH',
  'CODEX_WORKTREE_PATH',
  'CODEX_SOURCE_TREE_PATH',
  'GITHUB_WORKSPACE',
  'workspaceFolder',
  'workspacePath',
];

/** The same for the root directory of a plugin or extension. */
export const PLUGIN_VARIABLES = [
  'CLAUDE_PLUGIN_ROOT',
  'PLUGIN_ROOT',
  'CURSOR_PLUGIN_ROOT',
  'COPILOT_PLUGIN_ROOT',
  'extensionPath',
];
