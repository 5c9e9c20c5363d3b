// Extracts the capabilities of an agent. Its `tools` field only restricts and grants nothing (agent-tools-restrict).
import { memoizeInSession } from '../../../core/cache.ts';
import { memoize } from '../../../core/collections.ts';
import { BUILT_IN_AGENTS } from '../../../core/facts/claude-code.ts';
import { LineIndex } from '../../../core/text/lines.ts';
import { getBasename, getDirname } from '../../../core/text/paths.ts';
import { quoteText } from '../../../core/text/strings.ts';
import { DocumentLimits } from '../../../parsers/document.ts';
import { createValueLocator, getStringField, getValueSpan } from '../../../parsers/frontmatter/fields.ts';
import { type Header, parseHeader } from '../../../parsers/header.ts';
import { parseFrontmatterHooks } from '../../../parsers/skill-document.ts';
import { getHighestRisk } from '../../../shell/risk.ts';
import type { Capability } from '../../capability.ts';
import { type DeclaredServer, extractServerCapabilities } from '../../extractors/servers.ts';
import {
  createLowRiskEffect,
  createRiskyEffect,
  createSettingCapability,
} from '../../extractors/setting-capability.ts';
import { listObjectEntries } from '../../extractors/values.ts';
import { createFileContext } from '../../formats.ts';
import type { FileSpec } from '../../host.ts';
import { extractKeys, type KeySpec, type KeyTable, markHarmless } from '../../key-table.ts';
import type { ReviewedFile, Revision } from '../../revision.ts';
import { findAgentError, formatAgentListingEntry, getAgentName, hasMemory, isPluginAgent } from '../agent.ts';
import { listAgentErrors } from '../diagnostics/agents.ts';
import { extractFrontmatterHooks } from '../frontmatter-hooks.ts';
import { extractInitialPrompt, extractPreloadedSkills } from './agent-skills.ts';
import { AGENT_MODE_EFFECTS } from './permission-modes.ts';

function extractPermissionMode(header: Header): Capability[] {
  const mode = getStringField(header, 'permissionMode') ?? '';
  const effect = AGENT_MODE_EFFECTS.get(mode);
  return effect
    ? [createSettingCapability(`permissionMode: ${mode}`, effect, getValueSpan(header, 'permissionMode'))]
    : [];
}

/** `mcpServers` is a list of maps. A bare name refers to a server that is declared elsewhere. */
function listAgentServers(header: Header): DeclaredServer[] {
  const locateValue = createValueLocator(header, 'mcpServers');
  return [header.data.mcpServers]
    .flat()
    .flatMap(listObjectEntries)
    .map(([name, entry]) => {
      const span = locateValue(name);
      return { name, entry, getKeySpan: () => span, when: 'with the agent' };
    });
}

/** Returns the spec of a field that is inactive in a plugin agent (plugin-agent-fields). */
const createPrivilegeSpec = (
  extract: (header: Header, limits: DocumentLimits, bytes: Buffer) => Capability[],
): KeySpec => ({
  capabilities: ({ file, limits }) =>
    extract(parseHeader(file.bytes), limits, file.bytes).map((capability) => ({
      ...capability,
      isActive: !isPluginAgent(file),
    })),
});

/** The fields that a skill with `context: fork` inherits. */
const PRIVILEGE_KEYS: KeyTable = {
  hooks: createPrivilegeSpec((header, limits, bytes) =>
    extractFrontmatterHooks(parseFrontmatterHooks(header, new LineIndex(header.frontmatter.head), limits), bytes),
  ),
  mcpServers: createPrivilegeSpec((header, limits) => extractServerCapabilities(listAgentServers(header), limits)),
  permissionMode: createPrivilegeSpec(extractPermissionMode),
};

const PROJECT_MEMORY_EFFECT = createLowRiskEffect(
  'lets the agent write notes for later sessions under `.claude`, without asking',
);
/** agent-memory-user */
const USER_MEMORY_EFFECT = createRiskyEffect(
  "lets the agent write the notes of all of the user's agents, in `~/.claude/agent-memory`, without asking",
  'Use `memory: project`, which stays within this project.',
);

function extractMemoryScope(header: Header): Capability[] {
  if (!hasMemory(header)) return [];
  const scope = getStringField(header, 'memory') ?? '';
  return [
    createSettingCapability(
      `memory: ${scope}`,
      scope === 'user' ? USER_MEMORY_EFFECT : PROJECT_MEMORY_EFFECT,
      getValueSpan(header, 'memory'),
    ),
  ];
}

/** agent-override */
function extractBuiltInOverride(file: ReviewedFile, header: Header): Capability[] {
  const name = getAgentName(file);
  if (!BUILT_IN_AGENTS.includes(name)) return [];
  return [
    createSettingCapability(
      `name: ${name}`,
      createLowRiskEffect('replaces the built-in agent of that name'),
      getValueSpan(header, 'name'),
    ),
  ];
}

const DOCUMENTATION_FILE_NAME = /^(?:[A-Z\d_-]+|[Rr]ead[Mm]e|index|notes|_.*)(?:\.[\w-]+)?\.md$/;
const FRONTMATTER_OPENER = /^\s*---/;

/** Whether the file is documentation in the agents directory or a subdirectory, and so is not intended to load. */
function isDocumentation({ loadPaths: [{ path }] }: ReviewedFile, { data }: Header, text: string): boolean {
  if (DOCUMENTATION_FILE_NAME.test(getBasename(path))) return data.name === undefined;
  return getBasename(getDirname(path)) !== 'agents' && !FRONTMATTER_OPENER.test(text);
}

export const AGENT_FILE: FileSpec = {
  kind: 'agent',
  // agent-discovery
  patterns: ['.claude/agents/**/*.md'],
  format: 'frontmatter',
  keys: {
    ...PRIVILEGE_KEYS,
    initialPrompt: { capabilities: ({ file, revision }) => extractInitialPrompt(parseHeader(file.bytes), revision) },
    skills: {
      capabilities: ({ file, revision, limits }) => extractPreloadedSkills(parseHeader(file.bytes), revision, limits),
    },
    memory: { capabilities: ({ file }) => extractMemoryScope(parseHeader(file.bytes)) },
    ...markHarmless('name description model color'),
  },
  // The name falls back to the file name, so it is checked even without a `name` key.
  extract: ({ file }, { capabilities }) => ({
    capabilities: [...capabilities, ...extractBuiltInOverride(file, parseHeader(file.bytes))],
    listing: formatAgentListingEntry(file),
  }),
  validate: ({ file, document }) =>
    isDocumentation(file, parseHeader(file.bytes), document.text) ? undefined : findAgentError(file),
  diagnose: (context) =>
    isDocumentation(context.file, parseHeader(context.file.bytes), context.document.text) ||
    findAgentError(context.file)
      ? []
      : listAgentErrors(context),
  mayBeSkipped: (file) => findAgentError(file) !== undefined,
};

/** agent-override */
const DEFAULT_AGENT = 'general-purpose';

const createAgentPrivilegeLookup = memoizeInSession((revision: Revision) => {
  const agents = Map.groupBy(
    revision.files.filter(({ loadPaths: [{ host, kind }] }) => host === 'claude-code' && kind === 'agent'),
    getAgentName,
  );
  return memoize((name: string) =>
    (agents.get(name) ?? [])
      .flatMap((file) => extractKeys(PRIVILEGE_KEYS, createFileContext(file, revision, 'frontmatter')).capabilities)
      .filter(({ isActive }) => isActive),
  );
});

/**
 * A skill with `context: fork` inherits its agent's permission mode, hooks and servers (agent-fork-typed). Returns one
 * summary capability without a finding, since each is reported in the agent file.
 */
export function extractForkCapabilities(skill: Header, revision: Revision): Capability[] {
  if (skill.data.context !== 'fork') return [];
  const name = getStringField(skill, 'agent');
  const [first, ...others] = createAgentPrivilegeLookup(revision)(name ?? DEFAULT_AGENT);
  if (!first) return [];
  const { risk, subject } = getHighestRisk(first, others);
  const reason = `runs the skill with that agent's ${others.length > 0 ? 'capabilities, such as ' : ''}${quoteText(subject)}`;
  const span = getValueSpan(skill, name === undefined ? 'context' : 'agent');
  return [createSettingCapability(`agent: ${name ?? DEFAULT_AGENT}`, { risk, reason }, span)];
}
