// The schema of `plugin.json`. A marketplace entry accepts the same fields.
import { SERVER_BUNDLE } from '../../../core/facts/claude-code.ts';
import {
  assignSchemaToKeys,
  type Constraint,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { parseWordList } from '../../../core/text/strings.ts';
import { HOOKS, NO_MISNAMED_GUARD, NO_TOP_LEVEL_GUARD } from './hooks.ts';
import { LANGUAGE_SERVERS, MCP_SERVER, MONITORS } from './servers.ts';
import { USER_CONFIG, USER_OPTION } from './user-config.ts';
import {
  ANY_OBJECT,
  createLenientObjectSchema,
  createLenientSchema,
  createPatternConstraint,
  NON_EMPTY_STRING,
  NOT_EMPTY,
  URL_STRING,
} from './values.ts';

const NAME_HELP = 'Use lower-case letters, digits and hyphens, as in `release-notes`.';

/** The syntax of both parts of `plugin@marketplace`. */
export const IDENTIFIER = createPatternConstraint(
  /^[A-Za-z\d][\w.-]*$/,
  'has a character other than letters, digits, `.`, `_` and `-`, or starts with punctuation',
  NAME_HELP,
);

/** plugin-parse-path */
const RELATIVE_PATH: Constraint<string> = {
  ...createPatternConstraint(
    /^\.\//,
    'does not start with `./`',
    'Start the path with `./`, and keep it inside the parent directory of `.claude-plugin`.',
  ),
  correct: (path) => (/^\w[\w./-]*$/.test(path) ? `./${path}` : undefined),
};

const JSON_EXTENSION = createPatternConstraint(/\.json$/, 'is not a `.json` file', 'Name the JSON file itself.');
const PATH: Schema = { string: [RELATIVE_PATH] };
const JSON_PATH: Schema = { string: [RELATIVE_PATH, JSON_EXTENSION] };

/** plugin-agents-folder */
const AGENT_PATH: Schema = {
  string: [
    RELATIVE_PATH,
    createPatternConstraint(
      /\.md$/,
      'is not a `.md` file',
      'List each `.md` file, or remove `agents` and keep them in the `agents` directory.',
    ),
  ],
};

/** plugin-skills-bare-dot */
export const PATH_OR_DOT: Constraint<string> = {
  ...RELATIVE_PATH,
  accepts: (path) => path === '.' || path.startsWith('./'),
};

const SERVERS_PATH: Schema = {
  string: [RELATIVE_PATH, JSON_EXTENSION].map((constraint) => ({
    ...constraint,
    accepts: (path) => SERVER_BUNDLE.test(path) || constraint.accepts(path),
  })),
};

/** Returns a schema for one of `items`, or a list of them. */
const createItemsSchema = (...items: Schema[]): Schema => ({ either: [...items, { list: { either: items } }] });

const COMMAND: Schema = {
  fields: {
    source: PATH,
    allowedTools: STRING_LIST,
    ...assignSchemaToKeys('string', 'content description argumentHint model'),
  },
  constraints: [
    {
      accepts: ({ source, content }) => Boolean(source) !== Boolean(content),
      problem: 'does not have exactly one of `source` and `content`',
      help: 'Give it either the path of a Markdown file, or its text.',
    },
  ],
};

const DEPENDENCY: Schema = {
  either: [
    {
      string: [
        createPatternConstraint(
          /^[A-Za-z\d][\w.-]*(?:@[A-Za-z\d][\w.-]*)?(?:@\^[^@]*)?$/,
          'is not the name of a plugin',
          'Write `name`, `name@marketplace`, or an object with `name` and `version`.',
        ),
      ],
    },
    { fields: assignSchemaToKeys({ string: [IDENTIFIER] }, 'name marketplace'), required: ['name'] },
  ],
};

const CHANNEL: Schema = {
  fields: { server: NON_EMPTY_STRING, displayName: 'string', userConfig: { map: USER_OPTION } },
  required: ['server'],
  unknownKeys: 'reject',
};

const VERSION_RANGE: Schema = {
  string: [
    createPatternConstraint(/^[\s<>=~^v]*(?:[\dxX*]|$)/, 'is not a version range', 'Write a range such as `>=2.1.0`.'),
  ],
};

export const AUTHOR: Schema = {
  fields: { name: NON_EMPTY_STRING, email: 'string', url: 'string' },
  required: ['name'],
};

/** An invalid value invalidates a marketplace entry, but not a manifest. */
export const DISPLAY_FIELDS: Readonly<Record<string, Schema>> = {
  ...assignSchemaToKeys('string', '$schema displayName description repository license'),
  author: AUTHOR,
  homepage: URL_STRING,
  keywords: STRING_LIST,
};

const EXPERIMENTAL_FIELDS: Readonly<Record<string, Schema>> = {
  themes: createItemsSchema(PATH),
  monitors: { either: [JSON_PATH, MONITORS] },
};

const lenientDisplayFields = Object.entries(DISPLAY_FIELDS).map(
  ([key, schema]) => [key, createLenientSchema(schema)] as const,
);

export const MANIFEST: ObjectSchema = {
  fields: {
    name: {
      string: [
        NOT_EMPTY,
        createPatternConstraint(/^[^ ]*$/, 'contains a space', NAME_HELP),
        createPatternConstraint(/^[^@:/\\\s\p{Cc}]*$/u, 'contains `@`, `:`, a slash or a control character', NAME_HELP),
        { ...IDENTIFIER, impact: { code: 'invalid-value', effect: 'cannot install a plugin under this name' } },
      ],
    },
    ...Object.fromEntries(lenientDisplayFields),
    version: 'string',
    defaultEnabled: 'boolean',
    metadata: createLenientSchema(ANY_OBJECT),
    engines: createLenientSchema({ fields: { 'claude-code': VERSION_RANGE } }),
    dependencies: { list: DEPENDENCY },
    optionalDependencies: createLenientSchema({ list: DEPENDENCY }),
    settings: ANY_OBJECT,
    userConfig: USER_CONFIG,
    channels: { list: CHANNEL },
    skills: createItemsSchema({ string: [PATH_OR_DOT] }),
    commands: { either: [createItemsSchema(PATH), { map: COMMAND }] },
    agents: createItemsSchema(AGENT_PATH),
    hooks: createItemsSchema(JSON_PATH, HOOKS),
    mcpServers: createItemsSchema(SERVERS_PATH, { map: MCP_SERVER }),
    lspServers: createItemsSchema(JSON_PATH, LANGUAGE_SERVERS),
    ...assignSchemaToKeys(createItemsSchema(PATH), 'outputStyles workflows'),
    ...EXPERIMENTAL_FIELDS,
    experimental: createLenientObjectSchema({ fields: { ...EXPERIMENTAL_FIELDS, evals: createItemsSchema('string') } }),
    ...assignSchemaToKeys(
      'any',
      'icon binaries types network documentationUrl supportUrl privacyPolicyUrl termsOfServiceUrl',
    ),
  },
  required: ['name'],
  unknownKeys: 'report',
  synonyms: { mcp: 'mcpServers', lsp: 'lspServers', subagents: 'agents', licence: 'license' },
  criticalKeys: Object.fromEntries(
    parseWordList('skills commands agents hooks mcpServers lspServers outputStyles userConfig dependencies').map(
      (key) => [key, 'does not load what it declares'],
    ),
  ),
  constraints: [NO_TOP_LEVEL_GUARD, NO_MISNAMED_GUARD],
};
