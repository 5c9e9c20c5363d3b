// Names, paths and limits that a new release of Claude Code can change. `npm run probe` shows what changed; see
// docs/hosts.md.
import { parseWordList, parseWordSet } from '../text/strings.ts';
import { STANDARD_FIELDS } from './agent-skills.ts';

export const CLAUDE_CODE_VERSION = '2.1.358';

export const CLAUDE_FIELDS = parseWordSet(`
  when_to_use argument-hint arguments disable-model-invocation user-invocable background disallowed-tools
  disallowedTools model effort context agent hooks paths shell`);

export const isKnownField = (key: string): boolean => STANDARD_FIELDS.has(key) || CLAUDE_FIELDS.has(key);

export const FIELD_CHOICES: Readonly<Record<string, readonly string[]>> = {
  effort: parseWordList('low medium high xhigh max'),
  context: parseWordList('fork inline'),
  shell: parseWordList('bash powershell'),
};
export const MODEL_ALIASES = parseWordList('inherit default best sonnet opus haiku fable opusplan');
export const BUILT_IN_AGENTS = parseWordList('Explore Plan general-purpose');

export const HOOK_TYPES = parseWordList('command http mcp_tool prompt agent');
export const HOOK_EVENTS = parseWordList(`
  PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionDenied Notification
  UserPromptSubmit UserPromptExpansion SessionStart SessionEnd Setup Stop StopFailure SubagentStart SubagentStop
  PreCompact PostCompact TeammateIdle TaskCreated TaskCompleted InstructionsLoaded ConfigChange CwdChanged FileChanged
  WorktreeCreate WorktreeRemove Elicitation ElicitationResult Interrupt PreModelSwitch PostModelSwitch DirectoryAdded
  MessageDisplay PreSkillShellCommand`);

/** Built-in commands. A skill whose `name` equals one of them is listed without that alias. */
export const CORE_COMMANDS = parseWordSet(`
  add-dir agents auto-mode-setup autocompact background branch btw bug cd clear color compact config context
  copy diff doctor effort exit export fast feedback focus fork goal heapdump help hooks ide init insights keybindings
  list-agents login logout mcp memory mobile model passes permissions plan plugin powerup radio recap release-notes
  reload-plugins reload-skills rename resume rewind sandbox scroll-speed security-review setup-bedrock setup-vertex
  skills status statusline stickers subtask tasks team-onboarding terminal-setup theme tui usage workflows`);

const OTHER_BUILT_IN_COMMANDS = parseWordSet(`
  advisor artifacts autofix-pr batch chrome claude-api code-review cost dataviz debug deep-research design-login design-sync
  desktop fewer-permission-prompts import install-github-app install-slack-app loop pr-comments privacy-settings
  remote-control remote-env review run run-skill-generator schedule simplify stats stop teleport ultraplan ultrareview
  upgrade usage-credits verify vim voice web-setup`);

export const isBuiltInCommand = (name: string): boolean => CORE_COMMANDS.has(name) || OTHER_BUILT_IN_COMMANDS.has(name);

/** Claude Code skips a SKILL.md that is larger than this. */
export const MAX_SKILL_BYTES = 1_000_000;

export const LISTING = {
  /** Maximum length of one entry's description, in characters. */
  maxDescription: 1536,
  fallbackDescription: 100,
  /** The listing budget as a fraction of `contextChars` (one million tokens at three characters each). */
  budgetFraction: 0.01,
  contextChars: 3_000_000,
  bundledChars: 6450,
  /** The part of `bundledChars` that Claude Code drops before it drops a project skill's description. */
  evictableBundledChars: 134,
  /** Characters of bundled entries that are still listed when `disableBundledSkills` is set. */
  remainingBundledChars: 275,
} as const;

export const COMPACTION = { tokensPerSkill: 5000, totalTokens: 25_000 } as const;

export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';
/** A marketplace file at any other path does not load (plugin-marketplace-file, plugin-marketplace-bare). */
export const MARKETPLACE_FILE = '.claude-plugin/marketplace.json';

export type JsonComponent = 'hooks' | 'mcp' | 'lsp' | 'monitors' | 'settings';

/**
 * For each JSON component of a plugin: its default `file`, and the manifest `keys` that reference more files or define
 * it inline (plugin-inline).
 */
export const PLUGIN_COMPONENTS: readonly { part: JsonComponent; file: string; keys: string[][] }[] = [
  { part: 'hooks', file: 'hooks/hooks.json', keys: [['hooks']] },
  { part: 'mcp', file: '.mcp.json', keys: [['mcpServers']] },
  { part: 'lsp', file: '.lsp.json', keys: [['lspServers']] },
  { part: 'monitors', file: 'monitors/monitors.json', keys: [['monitors'], ['experimental', 'monitors']] },
  { part: 'settings', file: 'settings.json', keys: [['settings']] },
];

/** Matches the path of an MCP server archive, which `mcpServers` may reference. */
export const SERVER_BUNDLE = /\.(?:mcpb|dxt)$/i;

/**
 * Tools that prompt for permission, or whose behavior is unknown. This set and the next hold `BUILTIN_TOOL_NAMES` of
 * @anthropic-ai/claude-agent-sdk 0.3.358 and the tool names of older releases.
 */
export const TOOLS_REQUIRING_PERMISSION = parseWordSet(`
  Bash Monitor PowerShell Read Edit Write NotebookEdit WebFetch WebSearch Workflow Skill Artifact ExitPlanMode
  ShareOnboardingGuide ClaudeDesign Projects SendFeedback SetGoal ProposeGoal OfferChromeSetup propose_skills`);

/** Tools that need no grant, so granting one has no effect. */
export const TOOLS_WITHOUT_PERMISSION = parseWordSet(`
  Agent Task ListAgents ListPeers ReportFindings ScheduleWakeup ToolSearch CronCreate CronDelete CronList EnterWorktree
  ExitWorktree SendMessage TaskStop TaskCreate TaskGet TaskList TaskUpdate TaskOutput AskUserQuestion EndConversation
  EnterPlanMode ListMcpResourcesTool ListMcpResources ReadMcpResourceTool ReadMcpResource ReadMcpResourceDirTool
  ReadMcpResourceDir LSP PushNotification ReadNotifications RemoteTrigger SendUserFile SendUserMessage Brief
  ShowOnboardingRolePicker SubagentHandback TodoWrite WaitForMcpServers Glob Grep LS NotebookRead TodoRead BashOutput
  KillShell KillBash SlashCommand TeamCreate TeamDelete`);

/**
 * Variables that Claude Code substitutes in a skill's text, whose value is known only in a session and is not a
 * repository path.
 */
const SESSION_VARIABLE = /\$\{(?:CLAUDE_(?:SESSION_ID|EFFORT|PLUGIN_DATA)|user_config\.\w+)\}/g;

export const substituteSessionVariables = (text: string): string => text.replace(SESSION_VARIABLE, 'value');

const DIRECTORY_VARIABLE_PREFIX = /^\$\{?CLAUDE_(SKILL_DIR|PROJECT_DIR|PLUGIN_ROOT)\}?(?:\/|$)/;

export type DirectoryVariable = 'SKILL_DIR' | 'PROJECT_DIR' | 'PLUGIN_ROOT';

/**
 * Splits `path` into its leading directory variable (with or without braces) and the path relative to that directory.
 */
export function splitDirectoryVariable(path: string): {
  variable: DirectoryVariable | undefined;
  relativePath: string;
} {
  const [prefix = '', variable] = DIRECTORY_VARIABLE_PREFIX.exec(path) ?? [];
  return { variable: variable as DirectoryVariable | undefined, relativePath: path.slice(prefix.length) };
}
