// Creates grant capabilities. A Skill grant loads skills without a prompt, so it inherits the risk of those skills.
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates, sumValues } from '../../core/collections.ts';
import { RunError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoteText } from '../../core/text/strings.ts';
import { matchesWildcard, type Wildcard } from '../../core/text/wildcard.ts';
import { analyzeGrant, gradeGrant } from '../../grants/grade.ts';
import { type Grant, parseGrant } from '../../grants/grant.ts';
import { DocumentLimits } from '../../parsers/document.ts';
import { getStringField } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import { parseHooks } from '../../parsers/hooks.ts';
import { type DeclaredGrant, parseFrontmatterGrants } from '../../parsers/skill-document.ts';
import { compareByRiskDescending, getHighestRisk, getRiskLevel, type Grade } from '../../shell/risk.ts';
import type { GrantCapability } from '../capability.ts';
import type { CapabilityExtractor } from '../key-table.ts';
import { getDisplayName, isSkillFile, type ReviewedFile, type Revision } from '../revision.ts';
import { listRules } from './values.ts';

interface LoadableSkill {
  names: string[];
  /** The patterns of this skill's Skill grants. */
  skillPatterns: Wildcard[];
  /** The highest-risk result of loading this skill. Its `reason` follows "loads". */
  grade: Grade | undefined;
}

/**
 * Returns the skill name pattern of a grant. Undefined for a bare `Skill`, which also loads the user's skills and has a
 * fixed grade.
 */
const findSkillPattern = ({ tool, scope, rule }: Grant): Wildcard | undefined =>
  tool === 'Skill' && scope.kind === 'names' && !/^Skill(?:\(\*?\))?$/.test(rule) ? scope.pattern : undefined;

const matchesSkillName = (pattern: Wildcard, { names }: LoadableSkill): boolean =>
  names.some((name) => matchesWildcard(pattern, name));

/** Returns the grants that plugin manifests declare for a command. Their spans refer to the manifest. */
export function listManifestGrants({ loadPaths }: ReviewedFile, limits: DocumentLimits): DeclaredGrant[] {
  const declaredGrants = loadPaths.flatMap(({ entry }) => entry?.grants ?? []);
  return limits
    .truncateItems(declaredGrants, 'grants')
    .filter(({ rule }) => limits.isGrantWithinLimit(rule))
    .map(({ rule, span }) => ({ grant: parseGrant(rule), span }));
}

function createLoadableSkill(file: ReviewedFile): LoadableSkill {
  const header = parseHeader(file.bytes);
  const name = quoteText(getDisplayName(file));
  const grants = [
    ...parseFrontmatterGrants(header, new DocumentLimits()),
    ...listManifestGrants(file, new DocumentLimits()),
  ].map(({ grant }) => grant);
  const grades = [
    ...parseHooks(header.data.hooks).map(({ action }): Grade => ({
      risk: 'critical',
      reason: `${name}, whose hook runs ${quoteText(action, 60)}`,
    })),
    ...grants
      .filter((grant) => !findSkillPattern(grant))
      .map((grant) => ({
        risk: gradeGrant(grant).risk,
        reason: `${name}, whose ${quoteText(grant.rule)} ${gradeGrant(grant).reason}`,
      })),
  ];
  const prefixedNames = file.loadPaths.flatMap(({ prefix, name: skillName }) =>
    prefix === undefined ? [] : prefix + skillName,
  );
  return {
    names: removeDuplicates([
      ...file.loadPaths.map((loadPath) => loadPath.name),
      ...prefixedNames,
      getStringField(header, 'name') ?? getDisplayName(file),
    ]),
    skillPatterns: grants.map(findSkillPattern).filter((pattern) => pattern !== undefined),
    grade: grades.sort(compareByRiskDescending).find(({ risk }) => getRiskLevel(risk) > getRiskLevel('low')),
  };
}

const getSkillRiskLevel = ({ grade }: LoadableSkill): number => getRiskLevel(grade?.risk ?? 'none');

/** Returns every skill with its highest transitive risk, in descending order of risk. */
const listLoadableSkills = memoizeInSession(({ files }: Revision): LoadableSkill[] => {
  const skills = files.filter(isSkillFile).map(createLoadableSkill);
  const loaders = skills.filter(({ skillPatterns }) => skillPatterns.length > 0);
  if (sumValues(loaders, ({ skillPatterns }) => skillPatterns.length) * skills.length > LIMITS.skillGrantMatches) {
    throw new RunError(
      'The skills have too many `Skill(…)` grants to follow them all. Use fewer, or exclude some skills.',
    );
  }
  // Propagate grades from the highest risk down, so that each skill is updated once.
  for (const risk of ['critical', 'high', 'medium'] as const) {
    const queue = skills.filter(({ grade }) => grade?.risk === risk);
    for (const skill of queue) {
      for (const loader of loaders) {
        if (
          getSkillRiskLevel(loader) >= getRiskLevel(risk) ||
          !loader.skillPatterns.some((pattern) => matchesSkillName(pattern, skill))
        ) {
          continue;
        }
        loader.grade = skill.grade;
        queue.push(loader);
      }
    }
  }
  return skills.sort((a, b) => getSkillRiskLevel(b) - getSkillRiskLevel(a));
});

/**
 * `Skill(name)` and `Skill(prefix:*)` take the highest grade of the matching skills. Other grants are graded by `grant`
 * only.
 */
function gradeGrantInRevision(revision: Revision, grant: Grant): Grade {
  const directGrade = gradeGrant(grant);
  const pattern = findSkillPattern(grant);
  const riskiestSkill = pattern && listLoadableSkills(revision).find((skill) => matchesSkillName(pattern, skill));
  if (!pattern || !riskiestSkill) return directGrade;
  const inheritedGrade: Grade = riskiestSkill.grade
    ? { risk: riskiestSkill.grade.risk, reason: `loads ${riskiestSkill.grade.reason}` }
    : { risk: 'low', reason: 'loads a skill that has no risky grant' };
  // A prefix can also match skills from outside the repository.
  return pattern.length > 1 ? getHighestRisk(inheritedGrade, [directGrade]) : inheritedGrade;
}

export const createGrantCapability = (
  { grant, span }: DeclaredGrant,
  revision: Revision,
  isActive = true,
): GrantCapability => ({
  kind: 'grant',
  key: `grant ${grant.key}`,
  subject: grant.rule,
  ...gradeGrantInRevision(revision, grant),
  trigger: 'model',
  span,
  isActive,
  analysis: analyzeGrant(grant),
  grant,
});

/** Returns an extractor for a list of allow rules. `parseRule` converts the host's syntax to the shared model. */
export const createGrantExtractor =
  (parseRule: (rule: string) => Grant): CapabilityExtractor =>
  ({ document, path, value, limits, revision }) =>
    listRules(value, String(path.at(-1)), limits).map(({ rule, index }) =>
      createGrantCapability({ grant: parseRule(rule), span: document.getSpan([...path, index]) }, revision),
    );
