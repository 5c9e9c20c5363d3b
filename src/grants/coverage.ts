// Compares grants by the calls that they allow. Coverage is reported only if it is proved.
import { memoizeInSession } from '../core/cache.ts';
import { removeDuplicates } from '../core/collections.ts';
import { getBasename, isAbsoluteOrHomePath } from '../core/text/paths.ts';
import { coversWildcard, hasWildcardOverlap, type Wildcard } from '../core/text/wildcard.ts';
import { consumeBudget } from '../core/session-state.ts';
import { parseShell, WILDCARD_PLACEHOLDER } from '../shell/parse.ts';
import { isCommandAllowed, unwrapCommand } from './command-matching.ts';
import { type Grant, hasPathPattern } from './grant.ts';
import { coversPaths, doPathsOverlap } from './path-set.ts';
import type { CommandScope } from './scope.ts';

/** Bash rules also apply to Monitor, but not the reverse (tools-disallowed-bash-reaches-monitor). */
const appliesToTool = (broadGrant: Grant, narrowGrant: Grant): boolean =>
  broadGrant.tool === narrowGrant.tool || (broadGrant.tool === 'Bash' && narrowGrant.tool === 'Monitor');

/** Also true for a grant that allows nothing new, such as reading inside the project. */
export const isNoOpGrant = ({ scope }: Grant): boolean =>
  scope.kind === 'nothing' || (scope.kind === 'paths' && scope.access === 'read' && scope.paths.anchor === 'project');

/** Whether `candidates` together allow every call that `narrowGrant` allows. */
export function coversGrant(candidates: readonly Grant[], narrowGrant: Grant): boolean {
  consumeBudget('grantComparisons', candidates.length);
  const grants = candidates.filter(({ condition }) => condition === undefined || condition === narrowGrant.condition);
  const { scope } = narrowGrant;
  if (scope.kind === 'nothing' || grants.some(({ key }) => key === narrowGrant.key)) return true;
  if (scope.kind === 'paths') {
    return grants.some(
      ({ scope: broadScope }) =>
        broadScope.kind === 'paths' && broadScope.access === scope.access && coversPaths(broadScope.paths, scope.paths),
    );
  }
  const sameToolGrants = grants.filter((grant) => appliesToTool(grant, narrowGrant));
  if (scope.kind === 'names') {
    return sameToolGrants.some(
      ({ scope: broadScope }) => broadScope.kind === 'names' && coversWildcard(broadScope.pattern, scope.pattern),
    );
  }

  const broadScopes = sameToolGrants
    .map(({ scope: broadScope }) => broadScope)
    .filter((broadScope) => broadScope.kind === 'commands');
  if (broadScopes.some(({ form }) => form === 'all')) return true;
  if (scope.form === 'all') return false;
  const isCovered = (pattern: Wildcard): boolean =>
    broadScopes.some(({ patterns }) => patterns.some((broadPattern) => coversWildcard(broadPattern, pattern)));
  if (!scope.patterns.every(isCovered)) return false;
  if (scope.form === 'pattern') return true;
  // An exact grant also allows what no pattern does: compound commands, substitutions, `find -exec`.
  const command = scope.patterns[0]?.[0] ?? '';
  const hasIdenticalGrant = broadScopes.some(
    ({ form, patterns: [firstPattern] }) => form === 'exact' && firstPattern?.[0] === command,
  );
  return (
    hasIdenticalGrant ||
    (!parseShell(command).hasSyntaxError &&
      removeDuplicates(sameToolGrants.map(({ tool }) => tool)).some(
        (tool) => isCommandAllowed(command, sameToolGrants, tool) === true,
      ))
  );
}

/** Whether some call is allowed by both `a` and `b`. */
export function doGrantsOverlap(a: Grant, b: Grant): boolean {
  consumeBudget('grantComparisons', 1);
  const [scopeA, scopeB] = [a.scope, b.scope];
  if (scopeA.kind === 'paths' && scopeB.kind === 'paths') {
    return scopeA.access === scopeB.access && doPathsOverlap(scopeA.paths, scopeB.paths);
  }
  if (!appliesToTool(a, b) && !appliesToTool(b, a)) return false;
  if (scopeA.kind === 'names' && scopeB.kind === 'names') return hasWildcardOverlap(scopeA.pattern, scopeB.pattern);
  if (scopeA.kind !== 'commands' || scopeB.kind !== 'commands') return false;
  const [patternsA, patternsB] = [expandCommandPatterns(scopeA), expandCommandPatterns(scopeB)];
  return patternsA.some((pattern) => patternsB.some((otherPattern) => hasWildcardOverlap(pattern, otherPattern)));
}

/**
 * Returns `patterns`, plus each part of an exact compound command, and each command without its assignments, wrappers
 * and directory.
 */
export const expandCommandPatterns = memoizeInSession(({ form, patterns }: CommandScope): Wildcard[] => {
  const unwrappedPatterns = patterns.flatMap((segments) => {
    const { commands } = parseShell(segments.join(WILDCARD_PLACEHOLDER));
    return commands.slice(0, form === 'exact' ? undefined : 1).flatMap((simpleCommand) => {
      const [program, ...args] = unwrapCommand({ ...simpleCommand, assignments: [] });
      if (!program) return [];
      const name = isAbsoluteOrHomePath(program.value) ? getBasename(program.value) : program.value;
      return [[name, ...args.map(({ value }) => value)].join(' ').split(WILDCARD_PLACEHOLDER)];
    });
  });
  return [...patterns, ...unwrappedPatterns];
});

/** In `disallowed-tools`, variables are not replaced (skill-dir, project-dir). */
const isEffectiveDenial = ({ rule, error }: Grant): boolean => !error && !rule.includes('${CLAUDE_');

const isBareToolName = ({ rule, tool }: Grant): boolean => rule === tool;

/**
 * Whether the `disallowed` entries block every call that Claude could make under `grant`. They never block an injected
 * command. The recordings are the tools-disallowed-* cases.
 */
export function isGrantDisallowed(disallowed: readonly Grant[], grant: Grant): boolean {
  const denials = disallowed.filter(isEffectiveDenial);
  const removesTool = denials.some((denial) => isBareToolName(denial) && denial.tool === grant.tool);
  switch (grant.scope.kind) {
    case 'commands':
      // Bash entries also block Monitor (bash-reaches-monitor, bash-leaves-monitor).
      return (
        removesTool ||
        coversGrant(
          denials.filter(({ tool }) => tool === 'Bash'),
          grant,
        )
      );
    case 'paths':
      // A grant with a path also applies to other tools (edit-leaves-path, read-leaves-path), as does a disallowed
      // entry with a path (edit-path).
      return (removesTool && !hasPathPattern(grant)) || coversGrant(denials.filter(hasPathPattern), grant);
    case 'names':
      // skill, skill-named
      return (
        removesTool ||
        (grant.tool !== 'WebFetch' && !grant.rule.includes('*') && denials.some(({ rule }) => rule === grant.rule))
      );
    case 'nothing':
      return false;
  }
}
