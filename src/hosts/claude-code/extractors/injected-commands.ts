// Extracts injected commands and determines whether Claude Code runs them.
import { removeDuplicates, removeDuplicatesBy } from '../../../core/collections.ts';
import { substituteSessionVariables } from '../../../core/facts/claude-code.ts';
import { getDirname, joinPath } from '../../../core/text/paths.ts';
import { isCommandAllowed, isCommandDenied, type PermissionVerdict } from '../../../grants/command-matching.ts';
import { collapseSpaces } from '../../../grants/command-patterns.ts';
import { doGrantsOverlap } from '../../../grants/coverage.ts';
import { type Grant, parseGrant } from '../../../grants/grant.ts';
import { substituteArguments } from '../../../parsers/arguments.ts';
import { getArgumentNames } from '../../../parsers/frontmatter/fields.ts';
import type { SkillDocument } from '../../../parsers/skill-document.ts';
import { analyzeCommand, type CommandAnalysis } from '../../../shell/command-analysis.ts';
import { parseShell } from '../../../shell/parse.ts';
import { getRiskLevel, type Grade } from '../../../shell/risk.ts';
import type { CommandCapability } from '../../capability.ts';
import type { LoadPath } from '../../discovered-file.ts';
import { isTrueInEverySession, listSessionSettings, type ReviewedFile, type Revision } from '../../revision.ts';
import { findUnsetVariables } from '../variables.ts';
import { applyPluginShadowing } from './plugin/programs.ts';

/** Expands `${CLAUDE_SKILL_DIR}` relative to `${CLAUDE_PROJECT_DIR}`, so that both forms of a path match. */
export const expandSkillDirectory = (text: string, { path, project }: LoadPath): string =>
  text.replaceAll('${CLAUDE_SKILL_DIR}', () =>
    joinPath('${CLAUDE_PROJECT_DIR}', getDirname(path).slice(project ? project.length + 1 : 0)),
  );

/**
 * A variable that Claude Code does not substitute is an ordinary shell variable, which no pattern allows
 * (body-plugin-root-echo).
 */
function normalizeForPermissionCheck(text: string, file: ReviewedFile): string {
  const unsetOccurrences = removeDuplicatesBy(findUnsetVariables(text, file, 'text'), ({ rawText }) => rawText);
  const normalizedText = unsetOccurrences.reduce(
    (result, { rawText, variable }) => result.replaceAll(rawText, () => `$CLAUDE_${variable}`),
    text,
  );
  return expandSkillDirectory(normalizedText, file.loadPaths[0]);
}

/** Arguments are substituted before the permission check. Returns null if the result depends on them. */
function checkToolPermission(
  command: string,
  grants: readonly Grant[],
  argumentNames: readonly string[],
  tool: string,
): PermissionVerdict {
  const [withoutArguments, withArguments] = [
    substituteArguments(command, argumentNames, '').trim(),
    substituteArguments(command, argumentNames, 'argument').trim(),
  ];
  const verdict = isCommandAllowed(withoutArguments, grants, tool);
  if (withArguments === withoutArguments) return verdict;
  if (isCommandAllowed(withArguments, grants, tool) !== verdict) return null;
  const pattern = parseGrant(`${tool}(${substituteArguments(command, argumentNames, '*')})`);
  const { commands, shape } = parseShell(withArguments);
  const isSimple = commands.length === 1 && shape === 'plain';
  return verdict === false && isSimple && grants.some((grant) => doGrantsOverlap(grant, pattern)) ? null : verdict;
}

/** Returns `command` expanded with no arguments and with one argument. */
const listCommandVariants = (command: string, document: SkillDocument): string[] =>
  removeDuplicates(
    ['', 'argument'].map((argument) => substituteArguments(command, getArgumentNames(document), argument).trim()),
  );

/** Words, pipes and semicolons, which PowerShell and Bash parse identically. */
const POWERSHELL_COMPATIBLE = /^(?:[\w\s./:=|;*~-]|2>\$null|"[\w %./:-]*"|'[\w %./:-]*')*$/;

/** Analyzes both variants of `command` together, since each may reference different scripts. */
function analyzeInjectedCommand(document: SkillDocument, command: string): CommandAnalysis {
  const variants = listCommandVariants(command, document);
  const analysis = analyzeCommand(variants.join('\n'));
  const isParsable = document.data.shell !== 'powershell' || POWERSHELL_COMPATIBLE.test(analysis.source);
  // Check each variant separately too: an unclosed quote or here-document in one would consume the other.
  const isReadOnly =
    isParsable && analysis.isReadOnly && variants.every((variant) => analyzeCommand(variant).isReadOnly);
  return { ...analysis, isReadOnly };
}

/**
 * Serializes the parts of the key that `identity` omits: whitespace in quotes and here-documents, placeholder
 * expansion, and the shell.
 */
function serializeCommandSemantics(document: SkillDocument, rawCommand: string): string {
  const commands = listCommandVariants(rawCommand, document).flatMap((variant) => parseShell(variant).commands);
  return JSON.stringify([
    document.data.shell === 'powershell',
    commands.map(({ assignments, words, inputText }) => [
      [...assignments, ...words].map(({ value }) => value),
      inputText,
    ]),
  ]);
}

/** A command that is not known to be read-only is at least `high`, since it runs without a prompt. */
function gradeInjectedCommand({ risk, dangerousGrade, isReadOnly }: CommandAnalysis): Grade {
  if (isReadOnly) return { risk: 'low', reason: 'runs at every invocation, and only reads' };
  const reason = `runs at every invocation${dangerousGrade ? `, and ${dangerousGrade.reason}` : ''}`;
  return { risk: getRiskLevel(risk) < getRiskLevel('high') ? 'high' : risk, reason };
}

function checkCommandPermission(document: SkillDocument, command: string, grants: readonly Grant[]): PermissionVerdict {
  const checkTool = (tool: string): PermissionVerdict =>
    checkToolPermission(command, grants, getArgumentNames(document), tool);
  if (document.data.shell !== 'powershell') return checkTool('Bash');
  // Without PowerShell installed, the host falls back to Bash.
  return checkTool('Bash') === true || checkTool('PowerShell') === true ? true : null;
}

const SPACE_AROUND_LINE_BREAK = / ?\n\s*/g;

/** All grants apply, because `disallowed-tools` does not affect injected commands. */
export function extractInjectedCommands(
  file: ReviewedFile,
  document: SkillDocument,
  revision: Revision,
): CommandCapability[] {
  if (document.commands.length === 0) return [];
  const [loadPath] = file.loadPaths;
  const sessions = listSessionSettings(file, revision);
  const grants = [
    ...document.grants.map(({ grant }) => parseGrant(normalizeForPermissionCheck(grant.rule, file))),
    ...sessions.flatMap((settings) => (settings ? [...settings.allow, ...settings.autoApproved] : [])),
  ];
  const isValidated = isTrueInEverySession(sessions, (settings) => settings.isValidated);
  const skipped = isValidated && isTrueInEverySession(sessions, ({ shellDisabled }) => shellDisabled);
  return document.commands.map(({ command: rawCommand, span, block }) => {
    const command = substituteSessionVariables(expandSkillDirectory(rawCommand, loadPath));
    const verdict = checkCommandPermission(
      document,
      substituteSessionVariables(normalizeForPermissionCheck(rawCommand, file)),
      grants,
    );
    const denied = isTrueInEverySession(sessions, ({ deny }) => isCommandDenied(command, deny));
    const allowed = denied && verdict !== false ? (isValidated ? false : null) : verdict;
    const identity = collapseSpaces(rawCommand).replace(SPACE_AROUND_LINE_BREAK, '\n');
    const analysis = applyPluginShadowing(analyzeInjectedCommand(document, command), revision);
    return {
      kind: 'command',
      key: `command ${identity} ${serializeCommandSemantics(document, rawCommand)} ${String(analysis.isReadOnly)}`,
      subject: rawCommand,
      ...gradeInjectedCommand(analysis),
      trigger: 'automatic',
      span,
      isActive: allowed !== false && !skipped,
      analysis,
      identity,
      block,
      allowed,
      denied,
      skipped,
    };
  });
}
