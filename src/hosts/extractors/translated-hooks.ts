// Extracts the hooks of other hosts. Handlers may be grouped or listed directly, and may have a command per platform.
import { isRecord } from '../../core/collections.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { parseHooks } from '../../parsers/hooks.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import type { HookCapability } from '../capability.ts';
import type { KeyContext, KeySpec } from '../key-table.ts';
import { formatCommandSetup } from './command-setup.ts';
import { createHookCapability } from './hooks.ts';
import { listGuardRestrictions } from './restrictions.ts';
import { listObjectEntries, listPathItems } from './values.ts';

const TIMEOUT_KEY = /^timeout/;
/** The events whose hooks can block a call, in any host's spelling. */
const GUARD_EVENT = /^(?:preToolUse|permissionRequest|before(?:Tool$|Shell|MCP|(?:Tab)?(?:Read|File)|Submit))/i;

interface Handler {
  event: string;
  matcher: unknown;
  fields: Record<string, unknown>;
  path: JsonPath;
}

function listHandlers({ value, path }: KeyContext, commandKeys: readonly string[]): Handler[] {
  return listObjectEntries(value).flatMap(([event, entries]) =>
    listPathItems(entries, [...path, event]).flatMap(({ value: entry, path: entryPath }) => {
      if (!isRecord(entry)) return [];
      const { hooks, matcher, ...ownFields } = entry;
      const isHandler = hooks === undefined || [...commandKeys, 'url'].some((key) => key in ownFields);
      const items = [
        ...(isHandler ? [{ value: ownFields, path: entryPath }] : []),
        ...listPathItems(hooks, [...entryPath, 'hooks']),
      ];
      return items.flatMap((item) =>
        isRecord(item.value) ? { event, matcher, fields: item.value, path: item.path } : [],
      );
    }),
  );
}

/** Returns each action of `fields` as a handler in Claude Code's shape, with the key that declares the action. */
function listActions(
  fields: Handler['fields'],
  commandKeys: readonly string[],
): { key: string; handler: Handler['fields'] }[] {
  const { args, ...options } = Object.fromEntries(
    Object.entries(fields).filter(([key]) => !commandKeys.includes(key) && !TIMEOUT_KEY.test(key)),
  );
  const commands = commandKeys
    .filter((key) => fields[key] !== undefined && fields[key] !== null)
    .map((key) => {
      const command = [fields[key]].flat().map(stringifyValue).join(' ');
      return {
        key,
        handler: {
          ...options,
          type: 'command',
          command,
          ...(args !== undefined && { [key === 'exec' ? 'args' : 'arguments']: args }),
        },
      };
    });
  const key = ['url', 'tool', 'prompt'].find((name) => typeof options[name] === 'string');
  if (key === undefined && commands.length > 0) return commands;
  const type = typeof options.type === 'string' && options.type !== 'command' ? options.type : 'unknown';
  // A handler without a known action is identified by all of its fields.
  const action = key === undefined ? { prompt: `{ ${Object.keys(fields).join(', ')} }`, fields } : {};
  return [...commands, { key: key ?? 'type', handler: { ...options, ...action, type } }];
}

function extractHandler(
  { event, matcher, fields, path }: Handler,
  { document, limits }: KeyContext,
  commandKeys: readonly string[],
): HookCapability[] {
  if (!limits.acceptCommand(event + toCanonicalJson([matcher, fields]))) return [];
  return listActions(fields, commandKeys).flatMap(({ key, handler }) =>
    parseHooks({ [event]: [{ matcher, hooks: [handler] }] }).map((hook) =>
      createHookCapability({
        ...hook,
        script: formatCommandSetup(fields.cwd, fields.env) + hook.script,
        span: document.getSpan([...path, key]),
      }),
    ),
  );
}

/** Returns the spec of a map from event names to hooks. Each of `commandKeys` is a command. Handlers of `harmlessType` run nothing. */
export const createHooksSpec = (commandKeys: readonly string[], harmlessType?: string): KeySpec => ({
  capabilities: (context) =>
    context.limits
      .truncateItems(listHandlers(context, commandKeys), 'hooks')
      .flatMap((handler) => extractHandler(handler, context, commandKeys))
      .filter(({ hook }) => hook.type !== harmlessType),
  restrictions: ({ value }, capabilities) =>
    listGuardRestrictions(
      capabilities,
      new Set(listObjectEntries(value).flatMap(([event]) => (GUARD_EVENT.test(event) ? event : []))),
    ),
});
