// The schema of hooks, in settings, agents and plugins.
import { isRecord } from '../../../core/collections.ts';
import { HOOK_EVENTS } from '../../../core/facts/claude-code.ts';
import {
  assignSchemaToKeys,
  type Constraint,
  createEnumSchema,
  type Impact,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { parseWordSet } from '../../../core/text/strings.ts';
import { getMatcherConstraints, isToolEvent } from './matchers.ts';
import { ANY_OBJECT, STRING_MAP, URL_STRING } from './values.ts';

/** A malformed hook on one of these events invalidates the whole file (settings-parse-bad-guard-hook). */
const FAIL_CLOSED_EVENTS = parseWordSet('PreToolUse PermissionRequest PreSkillShellCommand');

const FREE_FORM_KEYS = parseWordSet('hooks metadata settings experimental');

const HOOK_IGNORED: Impact = { code: 'ineffective-field', effect: 'ignores this hook', isDropped: true };

const TIMEOUT: Schema = {
  number: [
    { accepts: (seconds) => seconds > 0, problem: 'is not above 0', help: 'Write a number of seconds, or remove it.' },
    {
      // Long timeouts in seconds are multiples of a minute, such as 1800 or 3600.
      accepts: (seconds) => seconds < 1000 || seconds % 500 !== 0,
      problem: 'is read as seconds, not milliseconds',
      help: 'Divide the value by 1000.',
      correct: (milliseconds) => milliseconds / 1000,
      impact: { code: 'invalid-value', effect: 'lets this hook run for more than 16 minutes' },
    },
  ],
};

/** settings-hook-matcher-forms */
const NO_CONDITION: Constraint<string> = {
  accepts: (condition) => condition === '',
  problem: 'applies only to events about a tool call',
  help: 'Remove `if`.',
  impact: { code: 'ineffective-field', effect: 'never runs this hook' },
};

/** `condition` is the schema of `if`. */
function createHandlerSchema(condition: Schema): Schema {
  const createVariant = (required: string[], fields: ObjectSchema['fields']): ObjectSchema => ({
    required,
    fields: {
      if: condition,
      timeout: TIMEOUT,
      statusMessage: 'string',
      once: 'boolean',
      ...fields,
    },
  });
  return {
    key: 'type',
    variants: {
      command: createVariant(['command'], {
        command: 'string',
        args: STRING_LIST,
        shell: createEnumSchema('bash powershell'),
        ...assignSchemaToKeys('boolean', 'async asyncRewake'),
      }),
      http: createVariant(['url'], { url: URL_STRING, headers: STRING_MAP, allowedEnvVars: STRING_LIST }),
      mcp_tool: createVariant(['server', 'tool'], { server: 'string', tool: 'string', input: ANY_OBJECT }),
      prompt: createVariant(['prompt'], { prompt: 'string', model: 'string', continueOnBlock: 'boolean' }),
      agent: createVariant(['prompt'], { prompt: 'string', model: 'string' }),
    },
  };
}

const TOOL_EVENT_HANDLER = createHandlerSchema('string');
const OTHER_EVENT_HANDLER = createHandlerSchema({ string: [NO_CONDITION] });

/** If `isLenient`, an invalid group or handler loses only itself (settings-parse-tolerated). */
function createEventSchema(event: string, isLenient: boolean): Schema {
  const isolateSchema = (schema: Schema): Schema => (isLenient ? { schema, impact: HOOK_IGNORED } : schema);
  const group: Schema = {
    fields: {
      matcher: { string: getMatcherConstraints(event) },
      hooks: { list: isolateSchema(isToolEvent(event) ? TOOL_EVENT_HANDLER : OTHER_EVENT_HANDLER) },
    },
    required: ['hooks'],
    missingKeyHelp: 'Write each entry as `{ "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }`.',
  };
  return isolateSchema({ either: [{ list: isolateSchema(group) }, 'null'] });
}

const createEventMap = (isLenient: (event: string) => boolean): ObjectSchema => ({
  fields: Object.fromEntries(HOOK_EVENTS.map((event) => [event, createEventSchema(event, isLenient(event))])),
  unknownKeys: 'reject',
  keyNoun: 'event',
  synonyms: {
    BeforeTool: 'PreToolUse',
    BeforeToolUse: 'PreToolUse',
    AfterTool: 'PostToolUse',
    AfterToolUse: 'PostToolUse',
  },
});

/** A map from event names to matcher groups. */
export const HOOKS: ObjectSchema = {
  ...createEventMap((event) => !FAIL_CLOSED_EVENTS.has(event)),
  unknownKeys: { ...HOOK_IGNORED, effect: 'ignores these hooks' },
};

/** The hooks of a marketplace entry, where any violation invalidates the entry. */
export const STRICT_HOOKS: Schema = createEventMap(() => false);

export const NO_TOP_LEVEL_GUARD: Constraint<Record<string, unknown>> = {
  accepts: (data) => ![...FAIL_CLOSED_EVENTS].some((event) => event in data),
  problem: 'has a guard event outside `hooks`',
  help: 'Move the event into `hooks`.',
};

/** Claude Code also rejects a manifest that has guard hooks under a wrong key. */
export const NO_MISNAMED_GUARD: Constraint<Record<string, unknown>> = {
  ...NO_TOP_LEVEL_GUARD,
  accepts: (data) =>
    Object.entries(data).every(
      ([key, value]) =>
        FREE_FORM_KEYS.has(key) || !isRecord(value) || ![value.PreToolUse, value.PermissionRequest].some(Array.isArray),
    ),
};

const hasNoEvents = (data: Record<string, unknown>): boolean => !HOOK_EVENTS.some((event) => event in data);

/** A plugin's `hooks/hooks.json` (plugin-parse-hooks-unwrapped). */
export const HOOKS_FILE: Schema = {
  fields: { description: 'string', hooks: HOOKS },
  constraints: [
    {
      accepts: (data) => 'hooks' in data || 'modules' in data || hasNoEvents(data),
      problem: 'has events that are not inside `hooks`',
      help: 'Write `{ "hooks": { … } }` around them.',
    },
    NO_TOP_LEVEL_GUARD,
    {
      accepts: (data) => 'hooks' in data || 'modules' in data,
      problem: 'has neither `hooks` nor `modules`',
      help: 'Write `{ "hooks": { … } }`, or delete the file.',
    },
  ],
};
