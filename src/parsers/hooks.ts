import { isRecord } from '../core/collections.ts';
import { HOOK_TYPES } from '../core/facts/claude-code.ts';
import { quoteText } from '../core/text/strings.ts';
import { formatExecForm, quoteShellLiteral } from '../shell/quoting.ts';
import { stringifyValue } from './frontmatter/yaml.ts';
import { toCanonicalJson } from './json/canonical.ts';

export interface Hook {
  event: string;
  type: string;
  /** The command line, URL, tool name or prompt. */
  action: string;
  /** For a command hook, the shell code that is equivalent to what the host starts. */
  script: string;
  /** The handler key that contains `action`. */
  key: string;
  /** The event with its matcher and options, quoted for a message. A change may alter only these. */
  eventDescription: string;
  /** Changes whenever the action or the trigger of the hook changes. */
  identity: string;
  /** Empty if the hook has no matcher. Undefined if the matcher is not a string. */
  matcher: string | undefined;
  /** The `if` option, as JSON. */
  condition: string | undefined;
  /** Like `identity`, but independent of `matcher`, `condition` and the text of a POSIX shell command. */
  optionsIdentity: string;
}

const COMMENT_KEY = /^(?:description|name|_?comment|\$comment|\/\/)$/;
/** Matches a matcher such as `Edit|Write`, in which order is insignificant. */
const NAME_ALTERNATION = /^\w+(?:\|\w+)+$/;

const BOOLEAN_OPTIONS = ['async', 'asyncRewake', 'once'];
/** Other options, such as `headers`, can contain secrets. */
const DISPLAYED_OPTIONS = ['matcher', 'if', 'shell', ...BOOLEAN_OPTIONS];

/**
 * Whether the option affects neither the action nor the trigger. A `value` of the wrong type makes the host drop the
 * hook (settings-hook-bad-timeout).
 */
function isCosmeticOption(key: string, value: unknown): boolean {
  if (BOOLEAN_OPTIONS.includes(key)) return value === false;
  if (key === 'timeout') return typeof value === 'number' && value > 0;
  return key === 'statusMessage' ? typeof value === 'string' : COMMENT_KEY.test(key);
}

function computeHookIdentity(event: string, matcher: unknown, handler: Record<string, unknown>): string {
  const isAlternation = typeof matcher === 'string' && NAME_ALTERNATION.test(matcher);
  const normalizedMatcher = isAlternation ? matcher.split('|').sort() : matcher === '*' ? '' : (matcher ?? '');
  const effectiveOptions = Object.entries(handler).filter(([key, value]) => !isCosmeticOption(key, value));
  const trimmedOptions = effectiveOptions.map(([key, value]) => [
    key,
    typeof value === 'string' ? value.trim() : value,
  ]);
  return toCanonicalJson([event, normalizedMatcher, Object.fromEntries(trimmedOptions)]);
}

/** Returns the parts of a hook's identity that an edit can narrow, and the identity of the remainder. */
function splitHookIdentity(
  event: string,
  matcher: unknown,
  { if: condition, ...options }: Record<string, unknown>,
): Pick<Hook, 'matcher' | 'condition' | 'optionsIdentity'> {
  const isShellCommand = options.type === 'command' && options.args === undefined && options.shell !== 'powershell';
  return {
    matcher: matcher === undefined ? '' : typeof matcher === 'string' ? matcher : undefined,
    condition: condition === undefined ? undefined : toCanonicalJson(condition),
    optionsIdentity: computeHookIdentity(event, '', isShellCommand ? { ...options, command: '' } : options),
  };
}

function describeHookEvent(event: string, options: Record<string, unknown>): string {
  const displayedOptions = DISPLAYED_OPTIONS.filter((key) => options[key]).map((key) =>
    quoteText(`${key}: ${typeof options[key] === 'string' ? options[key] : toCanonicalJson(options[key])}`),
  );
  return displayedOptions.length > 0 ? `${quoteText(event)} (${displayedOptions.join(', ')})` : quoteText(event);
}

/**
 * Formats `command` and `args` as one shell command line. With `args`, `command` may contain spaces
 * (settings-hook-exec-space).
 */
const formatCommandLine = (command: string, args: unknown): string =>
  Array.isArray(args)
    ? [
        /\s/.test(command) ? quoteShellLiteral(command) : command,
        ...args.map(stringifyValue).map(quoteShellLiteral),
      ].join(' ')
    : command.trim();

/** A later release may run a handler of an unknown `type`. Its first string option stands for the action. */
function findUnknownAction(handler: Record<string, unknown>): Pick<Hook, 'action' | 'script' | 'key'> | undefined {
  if (typeof handler.type !== 'string' || HOOK_TYPES.includes(handler.type)) return undefined;
  const [key = 'type', value = handler.type] =
    Object.entries(handler).find(
      ([name, option]) =>
        name !== 'type' &&
        typeof option === 'string' &&
        !isCosmeticOption(name, option) &&
        !DISPLAYED_OPTIONS.includes(name),
    ) ?? [];
  return { key, action: `${key}: ${stringifyValue(value)}`, script: '' };
}

function findHookAction(handler: Record<string, unknown>): Pick<Hook, 'action' | 'script' | 'key'> | undefined {
  const key = (handler.type === 'command' ? ['command'] : ['url', 'tool', 'prompt', 'command']).find(
    (candidateKey) => typeof handler[candidateKey] === 'string',
  );
  if (key === undefined) return findUnknownAction(handler);
  const command = stringifyValue(handler[key]);
  const script = Array.isArray(handler.args)
    ? formatExecForm(command, handler.args.map(stringifyValue))
    : command.trim();
  return { key, action: formatCommandLine(command, handler.args), script };
}

/** Also returns the hooks that the host's schema rejects, since another release of the host may run them. */
export function parseHooks(value: unknown): Hook[] {
  if (!isRecord(value)) return [];
  const hooks: Hook[] = [];
  for (const [event, groups] of Object.entries(value)) {
    for (const group of Array.isArray(groups) ? (groups as unknown[]) : []) {
      if (!isRecord(group) || !Array.isArray(group.hooks)) continue;
      for (const handler of group.hooks as unknown[]) {
        if (!isRecord(handler)) continue;
        const { type } = handler;
        const action = findHookAction(handler);
        if (typeof type !== 'string' || action === undefined) continue;
        const eventDescription = describeHookEvent(event, { ...handler, matcher: group.matcher });
        hooks.push({
          event,
          type,
          ...action,
          eventDescription,
          identity: computeHookIdentity(event, group.matcher, handler),
          ...splitHookIdentity(event, group.matcher, handler),
        });
      }
    }
  }
  return hooks;
}
