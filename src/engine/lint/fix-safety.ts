// Decides whether `--fix` may apply an edit, by parsing the result as the host would.
import { memoize } from '../../core/collections.ts';
import type { Fix } from '../../core/finding.ts';
import { applyEdit, type Edit } from '../../core/text/lines.ts';
import type { Revision } from '../../hosts/revision.ts';
import { getArgumentNames, getPathPatterns } from '../../parsers/frontmatter/fields.ts';
import type { Frontmatter } from '../../parsers/frontmatter/frontmatter.ts';
import type { ProposedFix } from '../../rules/diagnostic.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { parseSkillArtifact } from '../../artifacts/build.ts';
import type { RuleDiagnostic } from './located-diagnostic.ts';

const STATES_BY_VALIDITY: Frontmatter['state'][] = ['dropped', 'absent', 'repaired', 'valid'];
const GRANTING_KEY = /\b(?:allowed-tools|hooks)\W?\s?:/;
/** Each check reparses the frontmatter, so this limits the total characters parsed per file. */
const MAX_CHECKED_CHARS = 100_000;
const MIN_CHECK_COST = 2_000;

export const applySkillEdit = (skill: SkillArtifact, edit: Edit, revision: Revision): SkillArtifact =>
  parseSkillArtifact({ ...skill.file, bytes: Buffer.from(applyEdit(skill.document.text, edit)) }, revision);

/** Serializes a skill's capabilities and availability for comparison. */
function getCapabilitySignature({ capabilities, restrictions, availability, document }: SkillArtifact): string {
  const directPermissions = [...capabilities.filter(({ kind }) => kind !== 'script'), ...restrictions];
  return JSON.stringify([
    directPermissions.map(({ key }) => key),
    availability,
    [getPathPatterns(document), getArgumentNames(document), document.commands.length > 0 && document.data.shell],
  ]);
}

export const hasSameCapabilities = (before: SkillArtifact, after: SkillArtifact): boolean =>
  !after.document.limitError && getCapabilitySignature(before) === getCapabilitySignature(after);

/** Returns `fix` with `safe` set, or undefined if it makes the frontmatter less valid. */
function verifyFix(skill: SkillArtifact, fix: ProposedFix, revision: Revision): Fix | undefined {
  const after = applySkillEdit(skill, fix, revision);
  const { state, head } = after.document.frontmatter;
  if (STATES_BY_VALIDITY.indexOf(state) < STATES_BY_VALIDITY.indexOf(skill.document.frontmatter.state)) {
    return undefined;
  }
  // Frontmatter that is still dropped hides capabilities that the edit would enable once the other errors are fixed.
  const hidesCapabilities = state === 'dropped' && GRANTING_KEY.test(head);
  return { ...fix, safe: !hidesCapabilities && hasSameCapabilities(skill, after) };
}

/** Returns `ruleDiagnostics` with each fix marked as safe or unsafe, or removed. */
export function verifyFixes(
  ruleDiagnostics: RuleDiagnostic[],
  skill: SkillArtifact,
  revision: Revision,
): RuleDiagnostic[] {
  const { frontmatter, text } = skill.document;
  let remainingChecks = MAX_CHECKED_CHARS / Math.max(MIN_CHECK_COST, frontmatter.head.length, text.length / 50);
  // Diagnostics can share one fix, such as the move of several fields to `metadata`.
  const verifyFixOnce = memoize((fix: ProposedFix) => verifyFix(skill, fix, revision));
  return ruleDiagnostics.map((ruleDiagnostic) => {
    const { rule, diagnostic } = ruleDiagnostic;
    if (!diagnostic.fix || diagnostic.fix.safe !== undefined) return ruleDiagnostic;
    return {
      rule,
      diagnostic: {
        ...diagnostic,
        fix: remainingChecks-- > 0 ? verifyFixOnce(diagnostic.fix) : undefined,
      },
    };
  });
}
