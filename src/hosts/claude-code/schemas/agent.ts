// The schema of an agent's frontmatter. `findAgentError` checks the fields that decide whether the agent loads.
import { FIELD_CHOICES, MODEL_ALIASES } from '../../../core/facts/claude-code.ts';
import {
  assignSchemaToKeys,
  createEnumSchema,
  type Impact,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { HOOKS } from './hooks.ts';
import { MCP_SERVER } from './servers.ts';
import { createIneffectiveSchema, createLenientSchema } from './values.ts';

/** YAML reads a key without a value as null, which Claude Code treats as absent. */
const createOptionalSchema = (...options: Schema[]): Schema => createLenientSchema({ either: [...options, 'null'] });

const NAME_LIST = createOptionalSchema('string', STRING_LIST);

const MODEL: Schema = {
  string: [
    {
      accepts: (model) =>
        model === '' ||
        /claude|[:/@]/.test(model) ||
        MODEL_ALIASES.includes(model.toLowerCase().replace(/\[1m\]$/, '')),
      problem: 'is neither an alias nor the ID of a Claude model',
      help: 'Write `inherit`, `sonnet`, `opus`, `haiku` or a model ID.',
      impact: { code: 'invalid-value', effect: 'may fail to start this agent' },
    },
  ],
};

const SERVER_IGNORED: Impact = { code: 'invalid-value', effect: 'ignores this server' };

const PROJECT_AGENT: ObjectSchema = {
  fields: {
    ...assignSchemaToKeys('any', 'name description color'),
    ...assignSchemaToKeys(NAME_LIST, 'tools disallowedTools skills'),
    model: createOptionalSchema(MODEL),
    effort: createOptionalSchema({ choices: FIELD_CHOICES.effort ?? [] }, 'number'),
    maxTurns: createOptionalSchema('count', {
      string: [
        {
          accepts: (text) => /^[1-9]\d*$/.test(text),
          problem: 'is not an integer above 0',
          help: 'Correct the value, or remove it.',
        },
      ],
    }),
    memory: createOptionalSchema(createEnumSchema('user project local')),
    background: createOptionalSchema('boolean', createEnumSchema('true false')),
    isolation: createOptionalSchema(createEnumSchema('worktree remote')),
    initialPrompt: createOptionalSchema('string'),
    permissionMode: createOptionalSchema(
      createEnumSchema('default manual acceptEdits plan dontAsk auto bypassPermissions'),
    ),
    mcpServers: createOptionalSchema({
      list: { either: ['string', { map: { schema: MCP_SERVER, impact: SERVER_IGNORED } }] },
    }),
    hooks: { either: [HOOKS, 'null'] },
    ...assignSchemaToKeys('any', 'omitClaudeMd experimental'),
  },
  unknownKeys: 'report',
  synonyms: { 'allowed-tools': 'tools', 'denied-tools': 'disallowedTools', 'max-iterations': 'maxTurns' },
  // agent-allowed-tools
  criticalKeys: { tools: 'gives the agent all tools', disallowedTools: 'lets the agent use those tools' },
};

/** plugin-agent-fields */
const PLUGIN_AGENT: ObjectSchema = {
  ...PROJECT_AGENT,
  fields: {
    ...PROJECT_AGENT.fields,
    name: createOptionalSchema('string'),
    description: createOptionalSchema('string', 'number'),
    ...assignSchemaToKeys(
      createIneffectiveSchema(
        "is not supported in a plugin's agent",
        "Remove it. Declare hooks and servers in the plugin's `hooks/hooks.json` and `.mcp.json`.",
      ),
      'hooks mcpServers permissionMode',
    ),
  },
};

export const getAgentSchema = (isInPlugin: boolean): Schema => (isInPlugin ? PLUGIN_AGENT : PROJECT_AGENT);
