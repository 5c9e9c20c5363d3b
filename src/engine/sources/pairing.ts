// Pairs each head source with its base source.
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../artifacts/sources/source.ts';
import { getDirname } from '../../core/text/paths.ts';
import type { ReviewedFile } from '../../hosts/revision.ts';
import type { SourceChange } from '../../rules/rule.ts';

/** `getHeadFile` returns the head revision of a base file, which may have moved. */
export function pairSources(
  baseSources: readonly Source[],
  headSources: readonly Source[],
  getHeadFile: (baseFile: ReviewedFile) => ReviewedFile | undefined,
): SourceChange[] {
  const unpaired = new Set(baseSources);
  const baseByHead = new Map<Source, Source>();
  const getHeadPath = (file: ReviewedFile | undefined): string | undefined => file && (getHeadFile(file) ?? file).path;
  const getEntryPath = ({ declaringFile, sourceFile }: Source): string => getHeadPath(declaringFile) ?? sourceFile.path;
  const getSkillPath = ({ skill }: Source): string | undefined => getHeadPath(skill?.file);

  function pairByKey(getKey: (source: Source) => unknown[] | undefined): void {
    const serializeKey = (source: Source): string | undefined => JSON.stringify(getKey(source));
    const baseSourcesByKey = Map.groupBy(unpaired, serializeKey);
    baseSourcesByKey.delete(undefined);
    for (const head of headSources) {
      const base = baseByHead.has(head) ? undefined : baseSourcesByKey.get(serializeKey(head))?.shift();
      if (base && unpaired.delete(base)) baseByHead.set(head, base);
    }
  }
  pairByKey((source) => [source.kind, source.name, getEntryPath(source), getSkillPath(source), source.origin.name]);
  pairByKey((source) => source.skill && [getEntryPath(source), getSkillPath(source)]);
  // The skill moves to another installer.
  pairByKey((source) => source.skill && [getSkillPath(source)]);
  pairByKey((source) => [source.kind, source.name, getDirname(getEntryPath(source))]);

  const createChange = (base: Source | undefined, head: Source | undefined): SourceChange => ({
    base,
    head,
    headSkill: base?.skill && getHeadFile(base.skill.file),
  });
  return [
    ...headSources.map((head) => createChange(baseByHead.get(head), head)),
    ...Array.from(unpaired, (base) => createChange(base, undefined)),
  ];
}

/** Whether the change adds, removes or edits the entry, as opposed to the files that it describes. */
export const isEntryChanged = ({ base, head }: SourceChange): boolean =>
  !base || !head || !isDeepStrictEqual([base.origin, base.integrity], [head.origin, head.integrity]);
