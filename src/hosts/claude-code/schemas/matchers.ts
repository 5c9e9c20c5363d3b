// Finds hook matchers that match nothing (settings-hook-matchers, settings-hook-matcher-forms). A matcher is untrusted,
// so it is inspected but never executed.
import { TOOLS_REQUIRING_PERMISSION, TOOLS_WITHOUT_PERMISSION } from '../../../core/facts/claude-code.ts';
import type { Constraint, Impact } from '../../../core/facts/schema.ts';
import { parseWordSet } from '../../../core/text/strings.ts';

const TOOL_EVENTS = parseWordSet('PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied');
export const isToolEvent = (event: string): boolean => TOOL_EVENTS.has(event);

export const BUILT_IN_TOOLS = [...TOOLS_REQUIRING_PERMISSION, ...TOOLS_WITHOUT_PERMISSION];

/** Returns the built-in tool that equals `name` except for case. */
export const findToolIgnoringCase = (name: string): string | undefined =>
  BUILT_IN_TOOLS.find((tool) => tool.toLowerCase() === name.toLowerCase());

/** Such a matcher is a list of exact names. Any other is a regular expression. */
const NAME_LIST = /^[\w ,|-]+$/;
/** `Bash(git *)`, but not the regular expressions `Write(.*)` and `Task(Create|Update)`. */
const PERMISSION_RULE = /(?:^|\|)\^?[A-Z]\w{1,40}\((?:\.\*)?[a-z/~][^()]{0,500}\)(?![?*{])/;
const EXPRESSION = /==|&&|\btool_(?:name|input)\b/;
const SERVER_NAME = /^mcp__(?:(?!__)[\w-])+$/;

const listNames = (matcher: string): string[] =>
  NAME_LIST.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : [];

function isValidPattern(matcher: string): boolean {
  try {
    return matcher === '*' || new RegExp(matcher) instanceof RegExp;
  } catch {
    return false;
  }
}

const NEVER_RUNS: Impact = { code: 'ineffective-field', effect: 'does not run these hooks for the intended calls' };
const FILTER_HELP =
  'Match the tool\'s name, as in `"matcher": "Bash"`, and filter with `"if": "Bash(git *)"` in the hook.';

const TOOL_MATCHER_CONSTRAINTS: readonly Constraint<string>[] = [
  {
    accepts: (matcher) => !PERMISSION_RULE.test(matcher) && !EXPRESSION.test(matcher),
    problem: "is compared only with the tool's name, not with its input",
    help: FILTER_HELP,
    impact: NEVER_RUNS,
  },
  { accepts: isValidPattern, problem: 'is not a valid regular expression', help: FILTER_HELP, impact: NEVER_RUNS },
  {
    accepts(matcher) {
      const names = new Set(listNames(matcher));
      // Another host's spelling next to a name of Claude Code is intended.
      return BUILT_IN_TOOLS.some((tool) => names.has(tool)) || !names.values().some(findToolIgnoringCase);
    },
    problem: 'is case-sensitive',
    help: "Capitalize the tool's name, as in `Bash`.",
    correct: (matcher) => matcher.replace(/\w+/g, (name) => findToolIgnoringCase(name) ?? name),
    impact: NEVER_RUNS,
  },
  {
    accepts: (matcher) => !listNames(matcher).some((name) => name.includes(' ')),
    problem: 'has a name with a space',
    help: 'Separate the names of tools with `|`.',
    impact: NEVER_RUNS,
  },
  {
    accepts: (matcher) => !listNames(matcher).some((name) => SERVER_NAME.test(name)),
    problem: 'names a server, but must match the whole name of a tool',
    help: 'Append `__.*` to match every tool of the server.',
    impact: NEVER_RUNS,
  },
];

export const getMatcherConstraints = (event: string): readonly Constraint<string>[] =>
  isToolEvent(event) ? TOOL_MATCHER_CONSTRAINTS : [];
