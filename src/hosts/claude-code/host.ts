// The files that Claude Code reads.
import { SKILL_DIRECTORIES } from '../../core/facts/hosts.ts';
import type { FileSpec, Host } from '../host.ts';
import { discoverCommands } from './discovery/commands.ts';
import { PLUGIN_DISCOVERY } from './discovery/plugin-components.ts';
import { AGENT_FILE } from './extractors/agent.ts';
import { LOOP_FILE, SCHEDULED_TASKS_FILE, WORKFLOW_FILE } from './extractors/automation.ts';
import { MCP_FILE } from './extractors/mcp.ts';
import { MEMORY_FILE } from './extractors/memory.ts';
import { MISPLACED_FILES } from './extractors/misplaced.ts';
import { PLUGIN_FILES } from './extractors/plugin/plugin-file.ts';
import { SETTINGS_FILE } from './extractors/settings.ts';
import { UNKNOWN_CODE_FILE } from './extractors/unknown-code.ts';

/** `SKILL_FEATURES` extracts the capabilities of a skill or command, since its body declares some of them. */
const SKILL_FILE: FileSpec = {
  kind: 'skill',
  patterns: SKILL_DIRECTORIES['claude-code'],
  format: 'frontmatter',
  discover({ skills }, match) {
    skills.discoverSkills({ ...match, placement: 'loaded', nestedPlacement: 'too-deep' });
  },
};

const COMMAND_FILE: FileSpec = {
  kind: 'command',
  patterns: ['.claude/commands'],
  format: 'frontmatter',
  discover({ search }, { host, resolvedPath, project }) {
    discoverCommands(search, resolvedPath, { host, placement: 'loaded', project });
  },
};

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  files: [
    SKILL_FILE,
    COMMAND_FILE,
    SETTINGS_FILE,
    AGENT_FILE,
    MEMORY_FILE,
    MCP_FILE,
    SCHEDULED_TASKS_FILE,
    WORKFLOW_FILE,
    LOOP_FILE,
    ...PLUGIN_FILES,
    ...MISPLACED_FILES,
    UNKNOWN_CODE_FILE,
  ],
  plugins: PLUGIN_DISCOVERY,
};
