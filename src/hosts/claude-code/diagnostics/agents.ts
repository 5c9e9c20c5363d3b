// Finds the mistakes in an agent that loads.
import { memoizeInSession } from '../../../core/cache.ts';
import { removeDuplicates } from '../../../core/collections.ts';
import { isBuiltInCommand } from '../../../core/facts/claude-code.ts';
import { LIMITS } from '../../../core/limits.ts';
import { formatDidYouMean } from '../../../core/text/closest-match.ts';
import { formatList, quoteText } from '../../../core/text/strings.ts';
import { splitGrants } from '../../../grants/grant.ts';
import {
  createValueLocator,
  findField,
  getStringField,
  getStringListField,
} from '../../../parsers/frontmatter/fields.ts';
import { type Header, parseHeader } from '../../../parsers/header.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import type { FileContext } from '../../key-table.ts';
import type { Revision } from '../../revision.ts';
import { listViolations, toDiagnostic } from '../../schema/diagnostics.ts';
import { isFileViolation } from '../../schema/validator.ts';
import { findAgentError, findFrontmatterError, getAgentName, isPluginAgent } from '../agent.ts';
import { indexSkillsByName } from '../extractors/agent-skills.ts';
import { getAgentSchema } from '../schemas/agent.ts';
import { BUILT_IN_TOOLS, findToolIgnoringCase } from '../schemas/matchers.ts';
import { addPluginToolPrefix, PLUGIN_PREFIX_CAUSE } from './plugin-tools.ts';

/** A plugin's agent loads even without frontmatter (plugin-agent-fields). */
function findPluginAgentError(header: Header): HostDiagnostic | undefined {
  const error = findFrontmatterError(header);
  if (error && header.frontmatter.state === 'dropped') {
    const message = `Claude Code ignores all fields and gives the agent all tools, because ${error.cause}.`;
    return { code: 'frontmatter-ignored', subject: 'block', span: error.span, message, help: error.help };
  }
  if ((header.data.description ?? header.data.when_to_use ?? '') !== '') return undefined;
  return {
    code: 'missing-description',
    subject: 'description',
    message: 'The agent has no description, so the model cannot tell when to use it.',
    help: error?.help ?? 'Add `description:` to the frontmatter. Say what the agent does and when to use it.',
  };
}

function listFieldErrors({ document, file }: FileContext, header: Header): HostDiagnostic[] {
  return listViolations(document, getAgentSchema(isPluginAgent(file)))
    .filter((violation) => !isFileViolation(violation))
    .map((violation) => {
      const { path, correction } = violation;
      const diagnostic = { ...toDiagnostic(document, violation, 'Claude Code'), fix: undefined };
      const keySpan = path.length === 1 ? findField(header, String(path[0]))?.keySpan : undefined;
      if (!keySpan || !correction || !('key' in correction)) return diagnostic;
      const fix = {
        ...keySpan,
        text: correction.key,
        description: `Rename to ${quoteText(correction.key)}`,
        safe: false,
      };
      return { ...diagnostic, span: keySpan, fix };
    });
}

/** Tools of earlier releases, which are harmless next to their successors. */
const REMOVED_TOOLS = new Set(['MultiEdit']);

const isKnownTool = (name: string): boolean =>
  name === '*' || name.startsWith('mcp__') || BUILT_IN_TOOLS.includes(name);

/** agent-unknown-tools */
function* listToolErrors(key: string, header: Header, { file, revision }: FileContext): Generator<HostDiagnostic> {
  const tools = removeDuplicates(splitGrants(header.data[key]).map((rule) => rule.split('(', 1).join()));
  const locateValue = createValueLocator(header, key);
  const unknownTools = tools.filter((name) => !isKnownTool(name) && !REMOVED_TOOLS.has(name));
  const [firstTool] = unknownTools;
  if (firstTool !== undefined) {
    const names = formatList(unknownTools.map((name) => quoteText(name)));
    const hasNoTool = key === 'tools' && unknownTools.length === tools.length;
    // A well-formed name may be a tool of a later release.
    const isCertain =
      hasNoTool || unknownTools.some((name) => findToolIgnoringCase(name) ?? !/^[A-Z][A-Za-z]+$/.test(name));
    yield {
      code: 'invalid-value',
      subject: `${key}: unknown`,
      span: locateValue(firstTool),
      message: `Claude Code has no tool named ${names}, so ${hasNoTool ? 'the agent does not start' : `that part of ${quoteText(key)} has no effect`}.`,
      help: `Tool names are case-sensitive, and an MCP tool is \`mcp__server__tool\`.${formatDidYouMean(firstTool, BUILT_IN_TOOLS)}`,
      ...(!isCertain && { severity: 'notice' }),
    };
  }
  const hasPrefixedTool = tools.some((name) => name.startsWith('mcp__plugin_'));
  for (const tool of hasPrefixedTool ? [] : tools) {
    const prefixedTool = addPluginToolPrefix(tool, file, revision);
    if (prefixedTool === undefined) continue;
    yield {
      code: 'ineffective-field',
      subject: `${key}: prefix`,
      span: locateValue(tool),
      message: `${quoteText(tool)} does not match the plugin's own server, because ${PLUGIN_PREFIX_CAUSE}.`,
      help: `Write ${quoteText(prefixedTool)}, and likewise for its other tools.`,
    };
    return;
  }
}

/** A name with a prefix refers to a plugin, which may be installed from elsewhere. */
function listMissingSkills(header: Header, { revision }: FileContext): HostDiagnostic[] {
  const locateValue = createValueLocator(header, 'skills');
  return removeDuplicates(getStringListField(header, 'skills', /[\s,]+/))
    .filter((name) => !name.includes(':') && !isBuiltInCommand(name) && !indexSkillsByName(revision).has(name))
    .slice(0, LIMITS.findingsPerRule + 1)
    .map((name) => ({
      code: 'invalid-value',
      subject: `skills: ${name}`,
      span: locateValue(name),
      message: `The skill ${quoteText(name)} is not in the repository, so the agent starts without it unless the user has one of that name.`,
      help: `Add the skill, or correct the name.${formatDidYouMean(name, indexSkillsByName(revision).keys())}`,
    }));
}

const indexAgentsByName = memoizeInSession(({ files }: Revision) =>
  Map.groupBy(
    files.filter(
      (file) => file.loadPaths[0].host === 'claude-code' && file.loadPaths[0].kind === 'agent' && !findAgentError(file),
    ),
    (file) => JSON.stringify([file.loadPaths[0].project, getAgentName(file)]),
  ),
);

function listNameCollisions(header: Header, { file, revision }: FileContext): HostDiagnostic[] {
  const name = getAgentName(file);
  const [first] = indexAgentsByName(revision).get(JSON.stringify([file.loadPaths[0].project, name])) ?? [];
  if (!first || first.path === file.path || getStringField(header, 'name') === undefined) return [];
  return [
    {
      code: 'name-collision',
      subject: name,
      span: findField(header, 'name')?.keySpan,
      message: `${quoteText(first.path)} is also named ${quoteText(name)}, so Claude Code loads only one of the two agents.`,
      help: 'Rename one of them.',
    },
  ];
}

export function listAgentErrors(context: FileContext): HostDiagnostic[] {
  const { file } = context;
  const header = parseHeader(file.bytes);
  // In an inferred plugin, the directory may belong to another tool.
  if (file.loadPaths[0].isInferred) return [];
  const loadError = isPluginAgent(file) ? findPluginAgentError(header) : undefined;
  return [
    ...(loadError ? [loadError] : []),
    ...listFieldErrors(context, header),
    ...listToolErrors('tools', header, context),
    ...listToolErrors('disallowedTools', header, context),
    ...listMissingSkills(header, context),
    ...listNameCollisions(header, context),
  ];
}
