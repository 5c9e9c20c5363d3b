// Builds the report entries for sources.
import type { Source } from '../../artifacts/sources/source.ts';
import { removeDuplicatesBy } from '../../core/collections.ts';
import type { SourceChange } from '../../rules/rule.ts';
import { isEntryChanged } from '../sources/pairing.ts';
import type { Review } from './build.ts';
import type { SkillSource, SourceReport } from './report.ts';

const buildSkillSource = ({ origin, sourceFile, declaringFile, matchesLock }: Source): SkillSource => ({
  name: origin.name,
  ref: origin.ref ?? origin.pin ?? null,
  lockFile: declaringFile ? null : sourceFile.path,
  matchesLock: matchesLock ?? null,
});

function getEntryChange(change: SourceChange): SourceReport['change'] {
  if (!change.base) return 'added';
  return isEntryChanged(change) ? 'modified' : null;
}

/** Returns `review` with the remote sources of `changes`. Of several entries for one skill, the first applies. */
export function addSourceReports(review: Review, changes: readonly SourceChange[]): Review {
  const reports = changes.flatMap((change): SourceReport[] => {
    const { head } = change;
    if (!head || head.origin.isLocal) return [];
    return [
      {
        kind: head.kind,
        name: head.name,
        path: head.sourceFile.path,
        skill: head.skill?.file.path ?? null,
        change: review.compared ? getEntryChange(change) : null,
        source: buildSkillSource(head),
        pin: head.origin.pin ?? null,
      },
    ];
  });
  const reportsBySkill = Map.groupBy(reports, ({ skill }) => skill);
  return {
    ...review,
    skills: review.skills.map((skill) => ({ ...skill, source: reportsBySkill.get(skill.path)?.[0].source ?? null })),
    sources: removeDuplicatesBy(reports, ({ name, path, skill, source }) => `${skill ?? path} ${name} ${source.name}`),
  };
}
