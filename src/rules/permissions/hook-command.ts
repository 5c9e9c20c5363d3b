import { formatList, quoteCommand, quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import type { ArtifactKind } from '../../hosts/discovered-file.ts';
import { parseHookFields } from '../../hosts/extractors/hooks.ts';
import { createSkillWithGrants, createSkillWithHook } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const MESSAGE_PREFIX_BY_KIND: Partial<Record<ArtifactKind, string>> = {
  skill: 'Once the skill is used, its',
  command: 'Once the command is used, its',
  agent: 'While the agent runs, its',
};

const DROPPED_PREFIX = 'It is ignored as written. Once it takes effect, this';

const VERB_BY_HOOK_TYPE: Partial<Record<string, string>> = {
  command: 'runs',
  http: "sends the event's data to",
  mcp_tool: 'calls the MCP tool',
  prompt: 'prompts a model with',
  agent: 'starts an agent with',
};

const describeSentVariables = (names: unknown): string =>
  Array.isArray(names) && names.length > 0
    ? ` Its headers can contain ${formatList(
        names.map((name) => quoteText(`$${String(name)}`)),
        10,
      )}.`
    : '';

export const hookCommand: FileRule = {
  id: 'hook-command',
  group: 'permissions',
  scope: 'file',
  requires: ['hooks'],
  severity: 'error',
  resolution: 'review',
  securitySeverity: 9,
  summary: 'A skill, an agent, the settings or a plugin defines a hook.',
  rationale:
    'A hook runs with no grant and no prompt, even in a directory that the user has not trusted. It sees the environment, the API key included, and some hooks can approve tool calls. The hooks of a skill stay active after its turn.',
  remediation: 'Read what the hook runs. If it is required, a maintainer approves it once.',
  examples: () => ({
    bad: createSkillWithHook('npm run lint'),
    good: createSkillWithGrants('Bash(npm run lint)', 'Finish with `npm run lint`.\n'),
  }),
  *check({ artifact }) {
    for (const { hook, key, span, isDropped } of getActiveCapabilities(artifact, 'hook')) {
      const { eventDescription, type, action } = hook;
      yield {
        subject: action,
        content: key,
        span,
        message: `${isDropped ? DROPPED_PREFIX : (MESSAGE_PREFIX_BY_KIND[artifact.kind] ?? 'This')} hook on ${eventDescription} ${VERB_BY_HOOK_TYPE[type] ?? `has the unknown type ${quoteText(type)}, and may run`} ${quoteCommand(action)} without asking.${describeSentVariables(parseHookFields(hook).allowedEnvVars)}`,
        help: "A maintainer approves the hook if it is safe on every user's machine. Otherwise remove it.",
      };
    }
  },
};
