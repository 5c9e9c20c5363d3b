// Parses a rule under `permissions` in a settings file.
import { getRiskLevel } from '../shell/risk.ts';
import { gradeGrant } from './grade.ts';
import { createGrant, type Grant, parseGrant } from './grant.ts';
import { createInvalidGrant, EMPTY_SCOPE, ONE_GRANT_PER_COMMAND, type ParsedScope } from './scope.ts';

const ONE_RULE_PER_ENTRY = 'Give each rule its own entry in the list, such as `"Bash(git log *)"`.';

/** Returns the scope and error of `grant` in a settings file, if they differ from those in a skill. */
function findSettingsOverride(grant: Grant): ParsedScope | undefined {
  const { rule, tool, scope, error } = grant;
  // settings-allow-inert-rules
  if (rule === '*') return createInvalidGrant('matches no tool', 'Name each tool.');
  if (rule === 'Bash()') return createInvalidGrant('names no command', 'Put a command between the parentheses.');
  if (/[\s,]/.test(tool)) {
    return createInvalidGrant('matches no tool, because an entry is never split or trimmed', ONE_RULE_PER_ENTRY);
  }
  // settings-allow-paths
  if (rule.includes('${CLAUDE_')) {
    // Claude can still use the variable name literally, so a rule that is dangerous with any value keeps its scope.
    const isDangerous = getRiskLevel(gradeGrant(grant).risk) >= getRiskLevel('high');
    const reason = 'does not match the path, because variables are not replaced in settings';
    return createInvalidGrant(reason, 'Write the path relative to the project.', isDangerous ? scope : EMPTY_SCOPE);
  }
  return error?.remediation === ONE_GRANT_PER_COMMAND
    ? createInvalidGrant(error.reason, ONE_RULE_PER_ENTRY, scope)
    : undefined;
}

export function parseSettingsRule(rule: string): Grant {
  const grant = parseGrant(rule);
  const override = findSettingsOverride(grant);
  return override ? createGrant(rule, grant.tool, override) : grant;
}
