// The schema of `marketplace.json`.
import {
  assignSchemaToKeys,
  type Constraint,
  createEnumSchema,
  type Impact,
  type ObjectSchema,
  type Schema,
  STRING_LIST,
} from '../../../core/facts/schema.ts';
import { isRecord } from '../../../core/collections.ts';
import { parseWordSet } from '../../../core/text/strings.ts';
import { STRICT_HOOKS } from './hooks.ts';
import { AUTHOR, DISPLAY_FIELDS, IDENTIFIER, MANIFEST, PATH_OR_DOT } from './manifest.ts';
import {
  createLenientObjectSchema,
  createLenientSchema,
  createPatternConstraint,
  HTTPS_URL,
  NON_EMPTY_STRING,
  NOT_EMPTY,
  STRING_MAP,
  URL_STRING,
  VALUE_IGNORED,
} from './values.ts';

const ENTRY_IGNORED: Impact = { code: 'entry-ignored', effect: 'cannot install this plugin', isDropped: true };

const GIT_FIELDS: ObjectSchema['fields'] = {
  ref: 'string',
  sha: {
    string: [
      createPatternConstraint(
        /^[\da-f]{40}$/,
        'is not a full commit hash',
        'Write all 40 lower-case digits, or use `ref`.',
      ),
    ],
  },
};

const REMOTE_SOURCE: Schema = {
  key: 'source',
  variants: {
    github: { fields: { repo: 'string', ...GIT_FIELDS }, required: ['repo'], synonyms: { repository: 'repo' } },
    url: { fields: { url: 'string', ...GIT_FIELDS }, required: ['url'] },
    'git-subdir': { fields: { url: 'string', path: NON_EMPTY_STRING, ...GIT_FIELDS }, required: ['url', 'path'] },
    npm: { fields: { package: 'string', version: 'string', registry: URL_STRING }, required: ['package'] },
    archive: {
      fields: {
        url: HTTPS_URL,
        sha256: {
          string: [
            createPatternConstraint(/^[\da-f]{64}$/i, 'is not a SHA-256 digest', 'Write all 64 hexadecimal digits.'),
          ],
        },
      },
      required: ['url'],
    },
    command: {
      fields: { command: NON_EMPTY_STRING, timeout: 'count', mode: createEnumSchema('copy link') },
      required: ['command'],
    },
  },
};

const NO_PARENT_SEGMENT: Constraint<string> = {
  accepts: (path) => !path.split(/[/\\]/).includes('..'),
  problem: 'contains `..`',
  help: 'Write the path relative to the parent directory of `.claude-plugin`.',
};

/** plugin-plugin-root */
const BARE_NAME_OR_PATH: Constraint<string> = {
  ...PATH_OR_DOT,
  accepts: (source) => /^\w[\w.-]*$/.test(source) || PATH_OR_DOT.accepts(source),
};

const SIGNAL_LIST: Schema = { list: { string: [{ ...NOT_EMPTY, impact: VALUE_IGNORED }] } };

const RELEVANCE: ObjectSchema = {
  fields: {
    topic: { string: [{ ...NOT_EMPTY, impact: VALUE_IGNORED }] },
    signals: { fields: assignSchemaToKeys(SIGNAL_LIST, 'cli hosts filesRead cwd') },
  },
  constraints: [
    {
      accepts: ({ signals }) =>
        isRecord(signals) && Object.values(signals).some((signal) => [signal].flat().length > 0),
      problem: 'has no signal',
      help: 'Add a list such as `cli`, `hosts` or `filesRead` to `signals`.',
      impact: VALUE_IGNORED,
    },
  ],
};

const createEntrySchema = (pathConstraint: Constraint<string>): Schema => ({
  impact: ENTRY_IGNORED,
  schema: {
    ...MANIFEST,
    fields: {
      ...MANIFEST.fields,
      ...DISPLAY_FIELDS,
      name: { string: [NOT_EMPTY, IDENTIFIER] },
      source: { either: [{ string: [NO_PARENT_SEGMENT, pathConstraint] }, REMOTE_SOURCE] },
      hooks: {
        either: [
          STRICT_HOOKS,
          {
            impact: { code: 'ineffective-field', effect: 'does not load these hooks' },
            schema: {
              forbidden: {
                problem: 'is not an inline object, which is the only form that a marketplace entry supports',
                help: "Move the hooks to the plugin's `hooks/hooks.json`, or name the file in its `plugin.json`.",
              },
            },
          },
        ],
      },
      ...assignSchemaToKeys('string', 'category headersHelper'),
      tags: STRING_LIST,
      strict: 'boolean',
      headers: STRING_MAP,
      relevance: createLenientObjectSchema(RELEVANCE),
    },
    required: ['name', 'source'],
    constraints: [],
    synonyms: { ...MANIFEST.synonyms, path: 'source' },
  },
});

const ANTHROPIC_NAMES = parseWordSet(`
  claude-code-marketplace claude-code-plugins claude-plugins-official anthropic-marketplace anthropic-plugins
  agent-skills anthropic-agent-skills life-sciences knowledge-work-plugins claude-for-legal
  claude-for-financial-services financial-services-plugins first-party-plugins claude-tag-plugins claude-community
  claude-plugins-community healthcare anthropic-plugin-directory claude-plugin-directory`);
const INTERNAL_NAME =
  /^(?:inline|builtin|skills-dir|synced|claude-plugin-test|npm|pip|uv|cargo|github|gh|claudeai-.*)$/i;
const IMPERSONATING_NAME =
  /official[\W_]*(?:anthropic|claude)|(?:anthropic|claude)[\W_]*official|^(?:anthropic|claude)[\W_]*(?:marketplace|plugins)/i;

const isAnthropicName = (name: string): boolean => ANTHROPIC_NAMES.has(name.toLowerCase().replace(/[._]/g, '-'));

const RENAME_HELP = 'Choose another name, such as one that starts with your organization.';

const MARKETPLACE_NAME: Constraint<string>[] = [
  NOT_EMPTY,
  IDENTIFIER,
  {
    accepts: (name) => !INTERNAL_NAME.test(name) && (isAnthropicName(name) || !IMPERSONATING_NAME.test(name)),
    problem: 'is reserved, or resembles the name of an official marketplace',
    help: RENAME_HELP,
  },
];

const NOT_ANTHROPIC_NAME: Constraint<string> = {
  accepts: (name) => !isAnthropicName(name),
  problem: 'is reserved for Anthropic',
  help: RENAME_HELP,
  impact: { code: 'invalid-value', effect: 'accepts this marketplace only from `github.com/anthropics`' },
};

/** The schema depends on `data`: `metadata.pluginRoot` permits bare sources, and `renames` refers to entries. */
export function getMarketplaceSchema({ metadata, owner, plugins, renames }: Readonly<Record<string, unknown>>): Schema {
  const hasPluginRoot = isRecord(metadata) && typeof metadata.pluginRoot === 'string';
  const isAnthropic = isRecord(owner) && typeof owner.name === 'string' && /\banthropic\b/i.test(owner.name);
  const names = new Set([
    ...[plugins].flat().map((entry) => isRecord(entry) && entry.name),
    ...Object.keys(renames ?? {}),
  ]);
  const knownName: Constraint<string> = {
    accepts: (name) => names.has(name),
    problem: 'names a plugin that is not in `plugins`',
    help: 'Write the current name, or `null` for a removed plugin.',
  };
  return {
    fields: {
      name: { string: isAnthropic ? MARKETPLACE_NAME : [...MARKETPLACE_NAME, NOT_ANTHROPIC_NAME] },
      owner: AUTHOR,
      plugins: { list: createEntrySchema(hasPluginRoot ? BARE_NAME_OR_PATH : PATH_OR_DOT) },
      ...assignSchemaToKeys('string', '$schema version description'),
      metadata: { fields: assignSchemaToKeys('string', 'pluginRoot version description') },
      forceRemoveDeletedPlugins: 'boolean',
      allowCrossMarketplaceDependenciesOn: STRING_LIST,
      renames: createLenientSchema({ map: { either: [{ string: [knownName] }, 'null'] } }),
    },
    required: ['name', 'owner', 'plugins'],
    unknownKeys: 'report',
    synonyms: { author: 'owner' },
  };
}
