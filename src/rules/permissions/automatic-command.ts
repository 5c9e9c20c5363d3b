import { quoteCommand } from '../../core/text/strings.ts';
import { getActiveCapabilities, getDeclaredCapabilities } from '../../hosts/capability.ts';
import { findUnsetVariables } from '../../hosts/claude-code/variables.ts';
import { createSkillWithGrants } from '../examples.ts';
import { isFatalPathError } from '../loading/injected-commands.ts';
import { type CommandOrigin, findPathError } from '../loading/path-errors.ts';
import type { FileRule } from '../rule.ts';

/**
 * Whether `command` fails because a variable in its script's path has no value. A change that only sets the variable
 * leaves the script unchanged, whereas one that adds the script or its execute bit is `automatic-script-changed`.
 */
const failsOnUnsetVariable = (command: string, origin: CommandOrigin): boolean =>
  findUnsetVariables(command, origin.file, origin.use).length > 0 && isFatalPathError(findPathError(command, origin));

export const automaticCommand: FileRule = {
  id: 'automatic-command',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  resolution: 'review',
  securitySeverity: 8,
  summary: 'An injected command, or a command in the settings or a plugin, is not known to be read-only.',
  rationale:
    'Such a command runs automatically, before the model or the user sees anything. skillvet accepts it only if it knows every part of it to be read-only. A script, a task or an unknown program can do anything.',
  remediation:
    'Use a command that only reads, or ask the model to run it. If it is required, a maintainer approves it once.',
  examples: () => ({
    bad: createSkillWithGrants('Bash(make changes)', '!`make changes`\n'),
    good: createSkillWithGrants('Bash(make changes)', 'Run `make changes` first.\n'),
  }),
  *check({ artifact, revision: { tree } }) {
    const origin = { file: artifact.file, tree, use: 'text' } as const;
    for (const { subject, key, identity, span, analysis, isActive, skipped } of getDeclaredCapabilities(
      artifact,
      'command',
    )) {
      // `dangerous-command` reports an active command that is known to be dangerous.
      if (skipped || analysis.isReadOnly || (isActive && analysis.dangerousGrade)) continue;
      yield {
        subject: identity,
        content:
          isActive && !failsOnUnsetVariable(subject, origin) ? key : `${key} ${isActive ? 'failing' : 'ungranted'}`,
        // User settings may grant the command, so it must still be reported when `command-aborts` is off.
        coveredBy: { rule: 'command-aborts', subject: identity },
        span,
        message: `${quoteCommand(subject)} runs automatically at every use of the skill, and is not known to be read-only.`,
        help: "A maintainer approves the command if it is safe on every user's machine. Otherwise remove the `!`, and ask the model to run it.",
      };
    }
    for (const { subject, key, reason, span, analysis, command } of getActiveCapabilities(artifact, 'setting')) {
      if (command === undefined || analysis?.isReadOnly) continue;
      yield {
        subject,
        content: key,
        span,
        message: `${quoteCommand(subject)} ${reason}, and is not known to be read-only.`,
        help: "A maintainer approves the command if it is safe on every user's machine. Otherwise remove it.",
      };
    }
  },
};
