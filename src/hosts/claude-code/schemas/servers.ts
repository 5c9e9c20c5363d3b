// The schemas of MCP servers, language servers and monitors.
import { isRecord } from '../../../core/collections.ts';
import {
  assignSchemaToKeys,
  type Constraint,
  createEnumSchema,
  type Impact,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { createPatternConstraint, HTTPS_URL, NON_EMPTY_STRING, NOT_EMPTY, STRING_MAP, VALID_URL } from './values.ts';

const SERVER_IGNORED: Impact = { code: 'entry-ignored', effect: 'ignores this server', isDropped: true };
const SERVER_FAILS: Impact = { code: 'broken-server', effect: 'cannot start this server' };

const ARGUMENTS_HELP = 'Put only the program in `command`, and its arguments in `args`.';
/** A bare program name that is followed by an argument. A path may contain spaces. */
const COMMAND_WITH_ARGUMENTS = /^[\w.-]+ +\S/;

const COMMON_FIELDS = { timeout: 'count', alwaysLoad: 'boolean' } as const;

/** mcp-entry-fields */
const LOCAL_SERVER: ObjectSchema = {
  fields: {
    ...COMMON_FIELDS,
    command: {
      string: [
        NOT_EMPTY,
        {
          accepts: (command) => !COMMAND_WITH_ARGUMENTS.test(command),
          problem: 'is not split at spaces',
          help: ARGUMENTS_HELP,
          impact: SERVER_FAILS,
        },
      ],
    },
    args: STRING_LIST,
    env: STRING_MAP,
  },
  required: ['command'],
};

const REMOTE_SERVER: ObjectSchema = {
  fields: {
    ...COMMON_FIELDS,
    url: {
      string: [
        { ...VALID_URL, accepts: (url) => url === '' || url.includes('${') || URL.canParse(url), impact: SERVER_FAILS },
      ],
    },
    headers: STRING_MAP,
    headersHelper: 'string',
    oauth: {
      fields: { clientId: 'string', callbackPort: 'count', authServerMetadataUrl: HTTPS_URL, scopes: NON_EMPTY_STRING },
    },
  },
  required: ['url'],
  synonyms: { serverUrl: 'url', httpUrl: 'url' },
};

export const MCP_SERVER: Schema = {
  key: 'type',
  variants: {
    stdio: LOCAL_SERVER,
    http: REMOTE_SERVER,
    'streamable-http': REMOTE_SERVER,
    sse: REMOTE_SERVER,
    ws: REMOTE_SERVER,
  },
  findDefault: (server) => ('url' in server && !('command' in server) ? undefined : 'stdio'),
};

/** In a file, an invalid server loses only itself (mcp-parse-tolerated). */
const SERVER_MAP: Schema = { map: { schema: MCP_SERVER, impact: SERVER_IGNORED } };

export const MCP_FILE_SCHEMA: Schema = { fields: { mcpServers: SERVER_MAP } };

/** A plugin's file needs no `mcpServers` wrapper (plugin-inline). */
export const getPluginServersSchema = (data: Readonly<Record<string, unknown>>): Schema =>
  'mcpServers' in data ? MCP_FILE_SCHEMA : SERVER_MAP;

const NO_SPACES = createPatternConstraint(/^(?:\/|[^ ]*$)/, 'contains a space', ARGUMENTS_HELP);

/** One invalid server invalidates its file (plugin-lsp-invalid-sibling). */
export const LANGUAGE_SERVERS: Schema = {
  map: {
    fields: {
      command: { string: [NOT_EMPTY, NO_SPACES] },
      extensionToLanguage: {
        map: NON_EMPTY_STRING,
        keys: createPatternConstraint(/^\../, 'is not a file extension', 'Start it with a dot, as in `.go`.'),
        constraints: [
          { accepts: (map) => Object.keys(map).length > 0, problem: 'is empty', help: 'Write `{ ".go": "go" }`.' },
        ],
      },
      args: STRING_LIST,
      transport: createEnumSchema('stdio socket'),
      env: STRING_MAP,
      workspaceFolder: 'string',
      maxRestarts: {
        number: [
          {
            accepts: (count) => Number.isInteger(count) && count >= 0,
            problem: 'is not an integer of 0 or more',
            help: 'Correct the value, or remove it.',
          },
        ],
      },
      ...assignSchemaToKeys('any', 'initializationOptions settings'),
      ...assignSchemaToKeys('count', 'startupTimeout shutdownTimeout requestTimeout'),
      ...assignSchemaToKeys('boolean', 'restartOnCrash diagnostics'),
    },
    required: ['command', 'extensionToLanguage'],
    unknownKeys: 'reject',
  },
};

const UNIQUE_NAMES: Constraint<unknown[]> = {
  accepts: (monitors) => new Set(monitors.map((monitor) => isRecord(monitor) && monitor.name)).size === monitors.length,
  problem: 'has two monitors of the same name',
  help: 'Rename one of them.',
};

export const MONITORS: Schema = {
  list: {
    fields: {
      ...assignSchemaToKeys(NON_EMPTY_STRING, 'name command description'),
      when: {
        string: [
          createPatternConstraint(
            /^(?:always$|on-skill-invoke:.)/,
            'is not a known trigger',
            'Write `always` or `on-skill-invoke:<skill>`.',
          ),
        ],
      },
    },
    required: ['name', 'command', 'description'],
    unknownKeys: 'reject',
  },
  listConstraints: [UNIQUE_NAMES],
};
