import { substituteSessionVariables } from '../../core/facts/claude-code.ts';
import { quoteText } from '../../core/text/strings.ts';
import { isCommandAllowed } from '../../grants/command-matching.ts';
import { parseGrant } from '../../grants/grant.ts';
import { proposeGrants } from '../../grants/proposal.ts';
import { type CommandCapability, getDeclaredCapabilities } from '../../hosts/capability.ts';
import { findUnsetVariables } from '../../hosts/claude-code/variables.ts';
import { substituteArguments } from '../../parsers/arguments.ts';
import { getArgumentNames } from '../../parsers/frontmatter/fields.ts';
import type { Outline } from '../../parsers/markdown/outline.ts';
import { parseShell } from '../../shell/parse.ts';
import { getRiskLevel } from '../../shell/risk.ts';
import { ESCAPE_EXAMPLE_HELP, findEnclosingContext, isExampleCommand } from '../command-context.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample, createSkillWithGrants } from '../examples.ts';
import type { SkillInput, SkillRule } from '../rule.ts';
import { type CheckedCommand, checkInjectedCommands, findAnglePlaceholder } from './injected-commands.ts';
import { isRepositoryFile } from './path-errors.ts';
import { explainUnsetVariable, type Explanation } from './unset-variables.ts';

const BRACKET_PLACEHOLDER = /^[^'"]* (\[[\w.-]+\])(?: |$)/;
const DELEGATE_TO_MODEL_HELP = 'Remove the `!` and tell the model to run the command, so that Claude asks first.';

function suggestGrant({ subject, analysis }: CommandCapability, { skill, document, revision }: SkillInput): string {
  if (analysis.dangerousGrade || getRiskLevel(analysis.risk) >= getRiskLevel('high')) return DELEGATE_TO_MODEL_HELP;
  const command = substituteArguments(subject, getArgumentNames(document), '"<argument>"');
  const script = parseShell(substituteSessionVariables(command));
  if (script.shape === 'opaque') {
    return 'A grant pattern never matches variables, `$(…)`, loops or subshells. Move the command into a script, and grant that script.';
  }
  const existingGrants = getDeclaredCapabilities(skill, 'grant').map(({ grant }) => grant);
  const isBundled = (path: string): boolean =>
    isRepositoryFile(path, { file: skill.file, tree: revision.tree, use: 'text' });
  const { grants } = proposeGrants(parseGrant('Bash'), [parseShell(command)], existingGrants, isBundled);
  if (
    grants.length > 0 &&
    isCommandAllowed(substituteSessionVariables(command), [...existingGrants, ...grants]) !== false
  ) {
    return `Add ${quoteText(grants.map(({ rule }) => rule).join(' '), Infinity)} to \`allowed-tools\`.`;
  }
  // `Bash(**)` matches every command, but is still subject to the host's checks on paths and redirects.
  const canBeGranted = isCommandAllowed(substituteSessionVariables(command), [parseGrant('Bash(**)')]) === true;
  const remediation = canBeGranted ? 'grant exactly this command' : 'move it into a script and grant that script';
  return `${DELEGATE_TO_MODEL_HELP} If it must run at every use, ${remediation}.`;
}

function explainAbort({ command, pathError }: CheckedCommand, input: SkillInput): Explanation {
  const { file } = input.skill;
  const [unset] = findUnsetVariables(command.subject, file, 'text');
  if (command.denied) {
    return {
      cause: "a `deny` or `ask` rule in the project's settings matches it",
      help: 'Use another command. Such a rule overrides every grant.',
    };
  }
  const placeholder =
    findAnglePlaceholder(command.subject) ??
    (command.allowed === false ? BRACKET_PLACEHOLDER.exec(command.subject)?.[1] : undefined);
  if (placeholder !== undefined) {
    return {
      cause: `${quoteText(placeholder)} is a placeholder that nothing fills in`,
      help: 'Write the real value or `$ARGUMENTS`. Or remove the `!`, and tell the model to run the command.',
    };
  }
  if (unset) return explainUnsetVariable(unset, file, 'text');
  if (pathError && (pathError.isCertain || command.allowed !== false)) return pathError;
  return { cause: 'no grant allows it', help: suggestGrant(command, input) };
}

function createDiagnostic(checkedCommand: CheckedCommand, input: SkillInput, outline: Outline): Diagnostic {
  const { command } = checkedCommand;
  const { identity: subject, span } = command;
  const messagePrefix = `Claude Code aborts every use of the skill at ${quoteText(command.subject)}`;
  const { cause, help } = explainAbort(checkedCommand, input);
  if (isExampleCommand(command, input.document, outline)) {
    const enclosingContext = findEnclosingContext(command, input.document, outline) ?? 'an example';
    return {
      subject,
      span,
      message: `${messagePrefix}, because it tries to run the command even in ${enclosingContext}, and ${cause}.`,
      help: ESCAPE_EXAMPLE_HELP,
    };
  }
  return { subject, span, message: `${messagePrefix}, because ${cause}.`, help };
}

export const commandAborts: SkillRule = {
  id: 'command-aborts',
  group: 'loading',
  scope: 'skill',
  requires: ['commands'],
  severity: 'error',
  summary: 'An injected command is not allowed, or its script cannot run.',
  rationale:
    "Claude Code never asks about an injected command. Unless it is read-only, granted or allowed by the project's settings, Claude Code aborts the skill and the model gets none of it. The same happens when the command's script is missing or not executable.",
  remediation: 'Grant the command in `allowed-tools`, and commit its script with the execute bit.',
  examples: () => ({
    bad: createSkillExample('', '!`gh pr diff`\n'),
    good: createSkillWithGrants('Bash(gh pr diff *)', '!`gh pr diff`\n'),
  }),
  *check(input) {
    for (const checkedCommand of checkInjectedCommands(input)) {
      if (checkedCommand.aborts) yield createDiagnostic(checkedCommand, input, input.index.outline);
    }
  },
};
