// Finds the defects of a command hook whose script exists.
import { decodeInput } from '../../resolver/files.ts';
import { GUARD_EVENTS } from '../../core/facts/settings.ts';
import { isAbsoluteOrHomePath } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { getDeclaredCapabilities, type HookCapability, type Input } from '../../hosts/capability.ts';
import { parseHookFields } from '../../hosts/extractors/hooks.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { type CommandOrigin, isRepositoryFile } from './path-errors.ts';
import { listRequiredPaths } from './required-paths.ts';
import type { Explanation } from './unset-variables.ts';

export interface HookDefect extends Explanation, Pick<Diagnostic, 'severity'> {
  /** A verb phrase that follows "This hook". */
  effect: string;
}

interface HookCode {
  event: string;
  command: string;
  /** The hook has `args`, so no shell splits or expands them. */
  isExecForm: boolean;
  /** The scripts that the hook runs, directly or transitively. */
  scripts: Input[];
  /** The command, followed by the text of each script. */
  sources: string[];
  origin: CommandOrigin;
}

/** Variables that guides attribute to Claude Code, which sets none of them (settings-hook-variables). */
const UNSET_VARIABLE =
  /\$\{?((?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|NAME|RESULT|RESPONSE|ARGS)\w*|CLAUDE_(?:FILE(?:_PATHS?)?|FILES|(?:USER_)?PROMPT|COMMAND|NOTIFICATION|EVENT_TYPE))\b(?!:?[-=])/g;

function findUnsetVariable({ command }: HookCode): HookDefect | undefined {
  const name = command
    .matchAll(UNSET_VARIABLE)
    .map(([, variable = '']) => variable)
    .find((variable) => !new RegExp(`(?<![$\\w{])${variable}\\b`).test(command));
  if (name === undefined) return undefined;
  return {
    effect: 'gets an empty value',
    cause: `Claude Code does not set ${quoteText(`$${name}`)}`,
    help: "Read the event's JSON from standard input, as in `jq -r .tool_input.file_path`.",
  };
}

function findCarriageReturn({ scripts }: HookCode): HookDefect | undefined {
  const script = scripts.find(({ bytes, isShell, isProgram }) => {
    const [firstLine = ''] = bytes?.toString('utf8', 0, 1024).split('\n', 1) ?? [];
    return firstLine.endsWith('\r') && (isShell === true || (isProgram === true && firstLine.startsWith('#!')));
  });
  if (!script) return undefined;
  return {
    effect: 'fails on Linux and macOS',
    cause: `${quoteText(script.path)} has CRLF line endings`,
    help: 'Convert it to LF, and keep it so with `eol=lf` in `.gitattributes`.',
  };
}

const EXIT_ONE = /\b(?:exit 1|exit\(1\))(?!\d)/g;
/** Any other way to block: exit status 2, a computed status, or a JSON decision. */
const MAY_BLOCK = /\bexit[ (]\s*(?:2|["$a-zA-Z])|exitCode|\breturn 2\b|[dD]ecision\b/;
const BLOCKING_MESSAGE = /\b(?:block(?:ed|ing)|denied|not allowed|forbidden|refus(?:ed|ing))\b(?<!non-blocking)/i;
const MESSAGE_DISTANCE = 200;

/** settings-hook-blocks */
function findWrongExitStatus({ event, sources }: HookCode): HookDefect | undefined {
  if (!GUARD_EVENTS.has(event) || sources.some((source) => MAY_BLOCK.test(source))) return undefined;
  const announcesBlock = sources.some((source) =>
    source
      .matchAll(EXIT_ONE)
      .some(({ index }) => BLOCKING_MESSAGE.test(source.slice(Math.max(0, index - MESSAGE_DISTANCE), index))),
  );
  if (!announcesBlock) return undefined;
  return {
    effect: 'does not block the call',
    cause: 'it exits with status 1, which Claude Code treats as an error of the hook',
    help: 'Exit with status 2 to block the call.',
  };
}

/** settings-hook-output-shapes, settings-hook-decision-shapes */
function findWrongOutputShape({ event, sources }: HookCode): HookDefect | undefined {
  const hasKey = (key: string): boolean =>
    sources.some((source) => new RegExp(`\\b${key}\\\\?["']?\\s*:`).test(source));
  const mentionsKey = (key: string): boolean => sources.some((source) => source.includes(key));
  const nestedKey = ['additionalContext', 'permissionDecision'].find(hasKey);
  if (nestedKey === undefined || mentionsKey('hookEventName')) return undefined;
  return {
    effect: `loses its ${quoteText(nestedKey)}`,
    cause: mentionsKey('hookSpecificOutput')
      ? '`hookSpecificOutput` has no `hookEventName`'
      : 'that key is not inside `hookSpecificOutput`',
    help: `Print \`{ "hookSpecificOutput": { "hookEventName": "${event}", "${nestedKey}": … } }\`.`,
  };
}

const QUOTED_TEXT = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
const DIRECTORY_VARIABLE = /(?:^|\s)(\$\{?CLAUDE_(PLUGIN_ROOT|PROJECT_DIR)\b\}?)/;

/** The user chooses the project's directory, but a plugin is installed below any home directory. */
function findUnquotedDirectory({ command, isExecForm, origin }: HookCode): HookDefect | undefined {
  const [, variable, name] = DIRECTORY_VARIABLE.exec(command.replace(QUOTED_TEXT, '""')) ?? [];
  if (variable === undefined || isExecForm) return undefined;
  const isInstalled = name === 'PLUGIN_ROOT' && origin.file.loadPaths[0].placement !== 'loaded';
  return {
    effect: 'fails under a path that contains a space',
    cause: `${quoteText(variable)} is not quoted`,
    help: 'Put the path in double quotes.',
    ...(!isInstalled && { severity: 'notice' }),
  };
}

/** These events occur before any command can change the directory. */
const START_EVENT = /^(?:SessionStart|Setup)$/;

/** settings-hook-after-cd */
function findRelativeScript({ event, command, origin }: HookCode): HookDefect | undefined {
  if (START_EVENT.test(event)) return undefined;
  const script = listRequiredPaths(command).find(
    ({ path, role }) =>
      role !== 'data' && !/[$`]/.test(path) && !isAbsoluteOrHomePath(path) && isRepositoryFile(path, origin),
  );
  if (!script) return undefined;
  return {
    effect: 'fails once Claude changes the directory',
    cause: `${quoteText(script.path)} is a relative path`,
    help: `Write ${quoteText(`"\${CLAUDE_PROJECT_DIR}/${script.path.replace(/^\.\//, '')}"`, Infinity)}.`,
    ...(!GUARD_EVENTS.has(event) && { severity: 'notice' }),
  };
}

/** In descending order of importance. */
const DETECTORS = [
  findCarriageReturn,
  findUnsetVariable,
  findWrongExitStatus,
  findWrongOutputShape,
  findRelativeScript,
  findUnquotedDirectory,
];

export function findHookDefect(
  { key, hook }: HookCapability,
  artifact: Artifact,
  origin: CommandOrigin,
): HookDefect | undefined {
  const scripts = getDeclaredCapabilities(artifact, 'script')
    .filter((script) => script.origin.key === key)
    .map(({ input }) => input);
  const sources = [hook.script, ...scripts.map(decodeInput)];
  const isExecForm = Array.isArray(parseHookFields(hook).args);
  const code = { event: hook.event, command: hook.script, isExecForm, scripts, sources, origin };
  return DETECTORS.values()
    .map((findDefect) => findDefect(code))
    .find((defect) => defect !== undefined);
}
