import { removeDuplicatesBy } from '../../core/collections.ts';
import { type CommandCapability, getDeclaredCapabilities } from '../../hosts/capability.ts';
import type { SkillInput } from '../rule.ts';
import { findPathError, type RequiredPathError } from './path-errors.ts';
import { isForClaudeCode } from './target-host.ts';

export interface CheckedCommand {
  command: CommandCapability;
  pathError: RequiredPathError | undefined;
  /** Claude Code is certain to abort the skill at this command. */
  aborts: boolean;
}

/** Returns a final word such as `<files>`, which is a syntax error in the shell (skill-placeholder-angle). */
export const findAnglePlaceholder = (command: string): string | undefined =>
  /^[^\n#]* (<[\w-]+>)$/.exec(command.trim())?.[1];

/** body-script-not-executable, body-script-fails-in-pipe */
export const isFatalPathError = (error: RequiredPathError | undefined): boolean =>
  error !== undefined && error.isCertain && error.failsCommand && error.role !== 'data';

/** Checks each distinct injected command that Claude Code tries to run. */
export function checkInjectedCommands({ skill, document, revision: { tree } }: SkillInput): CheckedCommand[] {
  if (!isForClaudeCode(skill)) return [];
  const isBash = document.data.shell !== 'powershell';
  const commands = getDeclaredCapabilities(skill, 'command').filter(({ skipped }) => !skipped);
  return removeDuplicatesBy(commands, ({ identity }) => identity).map((command) => {
    const pathError = isBash ? findPathError(command.subject, { file: skill.file, tree, use: 'text' }) : undefined;
    return {
      command,
      pathError,
      aborts:
        command.allowed === false ||
        isFatalPathError(pathError) ||
        (isBash && findAnglePlaceholder(command.subject) !== undefined),
    };
  });
}
