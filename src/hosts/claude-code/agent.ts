// Validates agent files as Claude Code does, and formats their entries in the agent listing.
import { MAX_SKILL_BYTES } from '../../core/facts/claude-code.ts';
import { getBasename } from '../../core/text/paths.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
import { splitGrants } from '../../grants/grant.ts';
import { getStringField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { type Header, parseHeader } from '../../parsers/header.ts';
import type { ValidationError } from '../../parsers/json/document.ts';
import type { ReviewedFile } from '../revision.ts';
import { findFileViolation } from '../schema/validator.ts';
import { HOOKS } from './schemas/hooks.ts';

const FILE_START_SPAN = { start: 0, end: 0 };
const INVALID_NAME = /^-|:/;
const MEMORY_SCOPES: readonly unknown[] = ['user', 'project', 'local'];
const MEMORY_TOOLS = ['Write', 'Edit', 'Read'];

export const isPluginAgent = ({ loadPaths }: ReviewedFile): boolean => loadPaths[0].pluginRoot !== undefined;

export const hasMemory = ({ data }: Header): boolean => MEMORY_SCOPES.includes(data.memory);

/** Claude Code skips a file larger than `MAX_SKILL_BYTES` (agent-discovery). */
function findSizeError({ bytes }: ReviewedFile): ValidationError | undefined {
  if (bytes.length <= MAX_SKILL_BYTES) return undefined;
  const cause = `it is larger than ${formatInteger(MAX_SKILL_BYTES)} bytes`;
  return { cause, help: 'Move most of it into files that the agent reads when it needs them.', span: FILE_START_SPAN };
}

export function findFrontmatterError({ frontmatter: { state, error, block } }: Header): ValidationError | undefined {
  if (state === 'absent') {
    const help = 'Start the file with `---` on its first line, a `name`, a `description` and another `---`.';
    return { cause: 'it does not start with frontmatter', help, span: FILE_START_SPAN };
  }
  if (state !== 'dropped') return undefined;
  const offset = error?.offset ?? block.start;
  const help = 'Put each value that contains `: ` or spans lines in quotes, or in an indented block after `|`.';
  return { cause: 'its frontmatter is not valid YAML', help, span: { start: offset, end: offset } };
}

function findStringFieldError(header: Header, key: string): ValidationError | undefined {
  const value = header.data[key];
  if (typeof value === 'string' && value !== '') return undefined;
  if (value === undefined) {
    return { cause: `it has no ${quoteText(key)}`, help: `Add a ${quoteText(key)}.`, span: FILE_START_SPAN };
  }
  const cause = `its ${quoteText(key)} is ${value === '' || value === null ? 'empty' : 'not a string'}`;
  return { cause, help: 'Write it as a quoted string.', span: getValueSpan(header, key) };
}

function findNameError(header: Header): ValidationError | undefined {
  if (!INVALID_NAME.test(getStringField(header, 'name') ?? '')) return undefined;
  const help = 'Use lower-case letters, digits and inner hyphens.';
  return { cause: 'its `name` contains `:` or starts with `-`', help, span: getValueSpan(header, 'name') };
}

function findAgentHooksError(header: Header): ValidationError | undefined {
  const { hooks } = header.data;
  if (hooks === undefined || hooks === null) return undefined;
  const violation = findFileViolation(hooks, HOOKS);
  if (!violation) return undefined;
  const name = ['hooks', ...violation.path.filter((key) => typeof key === 'string')].join('.');
  return {
    cause: `${quoteText(name)} ${violation.problem}`,
    help: violation.help,
    span: getValueSpan(header, 'hooks'),
  };
}

/**
 * Returns the error that makes Claude Code skip the agent (agent-required-fields). A plugin agent always loads
 * (plugin-agent-fields).
 */
export function findAgentError(file: ReviewedFile): ValidationError | undefined {
  const header = parseHeader(file.bytes);
  if (isPluginAgent(file) || file.readError || header.frontmatterLimitError) return undefined;
  return (
    findSizeError(file) ??
    findFrontmatterError(header) ??
    findStringFieldError(header, 'name') ??
    findNameError(header) ??
    findStringFieldError(header, 'description') ??
    findAgentHooksError(header)
  );
}

/** For a plugin agent, the name is prefixed with the load path's `name`, as in `plugin:directory`. */
export function getAgentName(file: ReviewedFile): string {
  const [loadPath] = file.loadPaths;
  const name = getStringField(parseHeader(file.bytes), 'name') ?? getBasename(loadPath.path).replace(/\.md$/, '');
  return isPluginAgent(file) ? `${loadPath.name}:${name}` : name;
}

/** Formats the `Tools:` part of the listing entry (agent-listing, agent-memory-project). */
function formatListedTools(header: Header): string {
  const declaredTools = splitGrants(header.data.tools).filter((tool) => tool !== '*');
  const disallowed = new Set(splitGrants(header.data.disallowedTools));
  if (declaredTools.length === 0) {
    return disallowed.size > 0 ? `All tools except ${[...disallowed].join(', ')}` : 'All tools';
  }
  const memoryTools = hasMemory(header) ? MEMORY_TOOLS.filter((tool) => !declaredTools.includes(tool)) : [];
  return [...declaredTools, ...memoryTools].filter((tool) => !disallowed.has(tool)).join(', ') || 'None';
}

/** Returns null if the agent does not load. The description is neither escaped nor truncated (agent-listing-long). */
export function formatAgentListingEntry(file: ReviewedFile): string | null {
  const header = parseHeader(file.bytes);
  if (file.readError || header.frontmatterLimitError || findAgentError(file)) return null;
  const name = getAgentName(file);
  const { description } = header.data;
  const text =
    typeof description === 'string'
      ? description.replaceAll('\\n', '\n')
      : `Agent from ${name.split(':', 1).join()} plugin`;
  return `- ${name}: ${text} (Tools: ${formatListedTools(header)})`;
}
