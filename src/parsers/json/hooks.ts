// Parses the `hooks` of a JSON file or an agent, with the JSON path of each.
import { isRecord } from '../../core/collections.ts';
import type { DocumentLimits } from '../document.ts';
import { type Hook, parseHooks } from '../hooks.ts';
import type { DeclaredHook } from '../skill-document.ts';
import { toCanonicalJson } from './canonical.ts';
import { getJsonValue, type StructuredDocument, type JsonPath } from './document.ts';

interface HookHandler {
  event: string;
  matcher: unknown;
  value: unknown;
  /** Relative to `hooks`. */
  path: JsonPath;
}

const getArrayItems = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function listEventHandlers(event: string, groups: unknown): HookHandler[] {
  return getArrayItems(groups).flatMap((group, groupIndex) => {
    if (!isRecord(group)) return [];
    const { matcher, hooks } = group;
    return getArrayItems(hooks).map((value, index) => ({
      event,
      matcher,
      value,
      path: [event, groupIndex, 'hooks', index],
    }));
  });
}

const parseHandler = ({ event, matcher, value }: HookHandler): Hook[] =>
  parseHooks({ [event]: [{ matcher, hooks: [value] }] });

const listHandlers = (events: unknown): HookHandler[] =>
  isRecord(events) ? Object.entries(events).flatMap(([event, groups]) => listEventHandlers(event, groups)) : [];

/** Returns the hooks of the event map `events` that are at or below one of `paths`. */
export function listHooksAtPaths(events: unknown, paths: readonly JsonPath[]): Hook[] {
  const serializedPaths = new Set(paths.map((path) => JSON.stringify(path)));
  const isSelected = (path: JsonPath): boolean =>
    serializedPaths.has(JSON.stringify(path)) || (path.length > 0 && isSelected(path.slice(0, -1)));
  return listHandlers(events)
    .filter(({ path }) => isSelected(path))
    .flatMap(parseHandler);
}

/** Returns the hooks in the event map at `path`. */
export function parseJsonHooks(document: StructuredDocument, path: JsonPath, limits: DocumentLimits): DeclaredHook[] {
  const handlers = listHandlers(getJsonValue(document, path));
  return limits.truncateItems(handlers, 'hooks').flatMap((handler) => {
    if (!limits.acceptCommand(handler.event + toCanonicalJson(handler.matcher ?? ''))) return [];
    return parseHandler(handler)
      .filter(({ action, type }) => type !== 'command' || limits.acceptCommand(action))
      .map((hook) => ({ ...hook, span: document.getSpan([...path, ...handler.path, hook.key]) }));
  });
}
