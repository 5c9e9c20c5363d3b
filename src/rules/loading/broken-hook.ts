import { removeDuplicatesBy } from '../../core/collections.ts';
import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { createSkillWithHook, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { FileRule } from '../rule.ts';
import { findHookDefect } from './hook-defects.ts';
import { type CommandOrigin, findPathError } from './path-errors.ts';
import { isForClaudeCode } from './target-host.ts';
import type { Explanation } from './unset-variables.ts';

/** A suffix that suppresses the failure without providing a fallback. */
const IGNORES_FAILURE = /\|\| *(?:true|:|exit \d)$/;
const EXISTENCE_CHECK = /(?:\btest|\[|command -v) /;
/** In `args`, the host replaces only the form with braces (settings-hook-paths), and there is no shell. */
const UNEXPANDED_ARGUMENT = / '\$(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT))\//;

function findHookError(command: string, origin: CommandOrigin): Explanation | undefined {
  const name = UNEXPANDED_ARGUMENT.exec(command)?.[1];
  if (name !== undefined && !command.includes(" '-c' ") && !command.includes(' -c ')) {
    return {
      cause: `\`$${name}\` is not replaced in \`args\` or between single quotes`,
      help: `Write \`\${${name}}\` in \`args\`, and use double quotes in a command.`,
    };
  }
  const error = EXISTENCE_CHECK.test(command) ? undefined : findPathError(command.replace(IGNORES_FAILURE, ''), origin);
  // A missing data file may have been written by an earlier hook.
  return error?.role === 'data' && !error.isCertain ? undefined : error;
}

const SCRIPT = { [`${EXAMPLE_DIRECTORY}/check.sh`]: 'git diff --check\n' };

export const brokenHook: FileRule = {
  id: 'broken-hook',
  group: 'loading',
  scope: 'file',
  requires: ['hooks'],
  severity: 'warning',
  summary: 'A hook cannot run as written, or its result is lost.',
  rationale:
    "A hook starts in Claude's current directory, and `CLAUDE_SKILL_DIR` has no value there. Claude Code continues when a hook cannot start, so a hook that should block a tool call blocks nothing. So does a hook that exits with status 1. The rule also reports CRLF line endings, unquoted directory variables, variables that Claude Code does not set, and JSON output of the wrong shape.",
  remediation:
    'Start the path with `${CLAUDE_PROJECT_DIR}`, or with `${CLAUDE_PLUGIN_ROOT}` for a file of the skill or plugin. Commit the script with its execute bit.',
  examples: () => ({
    bad: { ...createSkillWithHook('sh ${CLAUDE_SKILL_DIR}/check.sh'), ...SCRIPT },
    good: { ...createSkillWithHook('sh "${CLAUDE_PLUGIN_ROOT}/check.sh"'), ...SCRIPT },
  }),
  *check({ artifact, revision: { tree } }) {
    const { file } = artifact;
    const hooks = getActiveCapabilities(artifact, 'hook').filter(
      ({ hook, isDropped }) => hook.type === 'command' && !isDropped,
    );
    if (!isForClaudeCode(artifact)) return;
    const origin = { file, tree, use: 'hook' } as const;
    for (const capability of removeDuplicatesBy(hooks, ({ subject }) => subject)) {
      const { hook, span } = capability;
      const error = findHookError(hook.script, origin);
      const defect = error ? { ...error, effect: 'fails' } : findHookDefect(capability, artifact, origin);
      if (!defect) continue;
      const { effect, cause, ...details } = defect;
      yield {
        subject: hook.action,
        content: error ? undefined : effect,
        span,
        message: `This ${quoteText(hook.event)} hook ${effect}, because ${cause}.`,
        ...details,
      };
    }
  },
};
