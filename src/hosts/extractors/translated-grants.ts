// Expresses the permission rules of other hosts in the shared grant model, so that grades and policies apply to them.
import { removeDuplicatesBy } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Wildcard } from '../../core/text/wildcard.ts';
import { collapseSpaces, createCommandScope, createPrefixScope } from '../../grants/command-patterns.ts';
import { convertCommandRegex } from '../../grants/command-regex.ts';
import { coversGrant, doGrantsOverlap } from '../../grants/coverage.ts';
import { gradeGrant } from '../../grants/grade.ts';
import { createGrant, type Grant, parseGrant } from '../../grants/grant.ts';
import { parsePathSet } from '../../grants/path-set.ts';
import { EMPTY_SCOPE, type GrantScope } from '../../grants/scope.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import { getRiskLevel } from '../../shell/risk.ts';
import type { ExtractionResult, GrantCapability, Restriction } from '../capability.ts';
import type { FileContext, KeyContext, KeySpec } from '../key-table.ts';
import { createGrantCapability } from './grants.ts';
import { createRuleRestriction } from './restrictions.ts';
import { listRules } from './values.ts';

const NARROW_RULE_HELP = 'Narrow the rule to the commands, paths or tools that are needed, or remove it.';

/** In all of these functions, `rule` is the text that reports display. */
const createScopedGrant = (rule: string, tool: string, scope: GrantScope): Grant => createGrant(rule, tool, { scope });

/** `equivalent` is a rule in Claude Code's syntax that contains no text from the reviewed file. */
export const createEquivalentGrant = (rule: string, equivalent: string): Grant => ({ ...parseGrant(equivalent), rule });

export const createNoOpGrant = (rule: string): Grant => createScopedGrant(rule, '', EMPTY_SCOPE);

/** `pattern` matches a domain, a skill name or `server__tool`. */
export const createNameGrant = (rule: string, tool: string, pattern = '*'): Grant =>
  createScopedGrant(rule, tool, { kind: 'names', pattern: pattern.split('*') });

/** `pattern` is a glob that is absolute, or relative to the project. */
export function createPathGrant(rule: string, access: 'read' | 'write', pattern: string): Grant {
  const anchoredPattern = pattern
    .replace(/^\$\{?HOME\}?/, '~')
    .replace(/^(?:\.\.(?:\/|$))+/, '/')
    .replace(/^\//, '//');
  const paths = parsePathSet(anchoredPattern);
  return createScopedGrant(rule, access === 'read' ? 'Read' : 'Edit', { kind: 'paths', access, paths });
}

/** Allows `command` with any further arguments. */
export function createPrefixGrant(rule: string, command: string): Grant {
  const prefix = collapseSpaces(command.trim());
  return prefix === ''
    ? createEquivalentGrant(rule, 'Bash')
    : createScopedGrant(rule, 'Bash', createPrefixScope(prefix));
}

function createPatternGrant(rule: string, patterns: Wildcard[]): Grant {
  const broadestPattern = patterns.at(-1) ?? [];
  if (broadestPattern.length > 1 && broadestPattern.join('').trim() === '') return createEquivalentGrant(rule, 'Bash');
  return createScopedGrant(
    rule,
    'Bash',
    createCommandScope(broadestPattern.length > 1 ? 'pattern' : 'exact', ...patterns),
  );
}

/** A `*` in `pattern` matches any text, and a final ` *` is optional. */
export function createWildcardGrant(rule: string, pattern: string): Grant {
  const prefix = /^([^*]*) \*$/.exec(pattern)?.[1];
  return prefix === undefined
    ? createPatternGrant(rule, [collapseSpaces(pattern).split('*')])
    : createPrefixGrant(rule, prefix);
}

/** Limits `grant` by a `condition` that its scope does not express. */
export const addCondition = (grant: Grant, condition: string): Grant => ({
  ...grant,
  key: `${grant.key} if ${condition}`,
  condition: `${grant.condition ?? ''}${condition}`,
});

/** Each alternative of `source` is one grant. The grants may allow more than `source`, so they cover no other grant. */
export const listRegexGrants = (rule: string, source: string): Grant[] =>
  convertCommandRegex(source).map((patterns, _, alternatives) => {
    const label = alternatives.length > 1 ? `${rule} (${patterns.at(-1)?.join('*') ?? ''})` : rule;
    const grant = createPatternGrant(label, patterns);
    // Without repetitions, classes or lookarounds, the conversion is exact.
    return /[*?{[]|(?<!\\s)\+|(?<!\\)\.|\\[^\Wbs]/.test(source.replaceAll('(?:', '('))
      ? addCondition(grant, source)
      : grant;
  });

export type RuleAction = 'allow' | 'ask' | 'deny';

export interface PermissionRule {
  action: RuleAction;
  grant: Grant;
  path: JsonPath;
}

export const createRuleCapability = (
  { grant, path }: Omit<PermissionRule, 'action'>,
  { document, revision }: FileContext,
): GrantCapability => ({
  ...createGrantCapability({ grant, span: document.getSpan(path) }, revision),
  help: NARROW_RULE_HELP,
});

/** Extracts `rules` for a host in which the strictest matching rule applies. */
export function extractStrictestRules(rules: PermissionRule[], context: FileContext): ExtractionResult {
  const result: ExtractionResult = { capabilities: [], restrictions: [] };
  const { limits } = context;
  for (const { action, grant, path } of limits.truncateItems(rules, 'permission rules', LIMITS.settingsRules)) {
    if (!limits.isGrantWithinLimit(grant.rule)) continue;
    if (action === 'allow') result.capabilities.push(createRuleCapability({ grant, path }, context));
    else if (grant.scope.kind !== 'nothing') {
      result.restrictions.push({ ...createRuleRestriction(action, grant), jsonPath: path });
    }
  }
  return result;
}

/** Extracts `rules` for a host in which the last matching rule applies. A rule that later rules cover has no effect. */
export function extractOrderedRules(allRules: PermissionRule[], context: FileContext): ExtractionResult {
  const { limits } = context;
  const rules = limits
    .truncateItems(allRules, 'permission rules')
    .filter(({ grant }) => limits.isGrantWithinLimit(grant.rule));
  const listLaterGrants = (index: number, isIncluded: (rule: PermissionRule) => boolean): Grant[] =>
    rules
      .slice(index + 1)
      .filter(isIncluded)
      .map(({ grant }) => grant);
  const effectiveRules = rules.flatMap((rule, index) => {
    if (
      coversGrant(
        listLaterGrants(index, () => true),
        rule.grant,
      )
    ) {
      return [];
    }
    const { condition } = rule.grant;
    const isException = ({ action, grant }: PermissionRule): boolean =>
      action === 'allow' &&
      (condition === undefined || (grant.condition ?? condition) === condition) &&
      doGrantsOverlap(grant, rule.grant);
    return { ...rule, exceptions: rule.action === 'allow' ? [] : listLaterGrants(index, isException) };
  });
  const exceptionsByGrant = new Map(effectiveRules.map(({ grant, exceptions }) => [grant, exceptions]));
  const { capabilities, restrictions } = extractStrictestRules(effectiveRules, context);
  return {
    capabilities,
    restrictions: restrictions.map((restriction) => ({
      ...restriction,
      exceptions: (restriction.grant && exceptionsByGrant.get(restriction.grant)) ?? [],
    })),
  };
}

/** For a host that allows every call that no rule matches, removing a rule is equivalent to adding its grant. */
export function applyDefaultAllow(restriction: Restriction): Restriction {
  const { grant } = restriction;
  if (!grant) return restriction;
  const riskLevel = getRiskLevel(gradeGrant(grant).risk);
  const isCritical = riskLevel >= getRiskLevel(grant.scope.kind === 'commands' ? 'medium' : 'high');
  return isCritical ? { ...restriction, risk: 'critical' } : restriction;
}

/** Returns the spec of a key whose capabilities and restrictions come from one function. */
export const createKeySpec = (extractKey: (context: KeyContext) => ExtractionResult): KeySpec => ({
  capabilities: (context) => extractKey(context).capabilities,
  restrictions: (context) => extractKey(context).restrictions,
});

/** Returns the spec of a list whose entries all have `action`. `parseRule` converts the host's syntax. */
export const createRuleListSpec = (action: RuleAction, parseRule: (rule: string) => Grant[]): KeySpec =>
  createKeySpec((context) => {
    const { path, value, limits } = context;
    const rules = listRules([value].flat(), path.join('.'), limits).flatMap(({ rule, index }) =>
      parseRule(rule).map((grant) => ({ action, grant, path: [...path, index] })),
    );
    return extractStrictestRules(
      removeDuplicatesBy(rules, ({ grant }) => grant.key),
      context,
    );
  });
