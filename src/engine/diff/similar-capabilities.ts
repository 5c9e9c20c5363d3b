// Pairs edited capabilities that have no stable key in common. Never affects the verdict.
import type { Capability } from '../../hosts/capability.ts';
import { splitSettingSubject } from './field-edits.ts';

/** The share of common words above which two commands count as one that was edited. */
const MIN_SIMILARITY = 0.5;
/** Bounds the quadratic comparison. */
const MAX_GROUP_SIZE = 100;

/** Only capabilities with the same group key can be a pair. */
function findGroupKey(capability: Capability): string | undefined {
  if (capability.kind === 'setting') return `setting ${splitSettingSubject(capability.subject)[0]}`;
  return ['hook', 'command', 'server'].includes(capability.kind) ? capability.kind : undefined;
}

const getWords = ({ subject }: Capability): Set<string> => new Set(subject.match(/[\w-]+/g));

function computeSimilarity(
  base: Capability,
  head: Capability,
  [baseWords, headWords]: [Set<string>, Set<string>],
): number {
  // A hook on another event counts as edited only if it runs the same command.
  if (base.kind === 'hook' && head.kind === 'hook' && base.hook.event !== head.hook.event) {
    return base.subject === head.subject ? 1 : 0;
  }
  return baseWords.intersection(headWords).size / baseWords.union(headWords).size;
}

function pairGroup(heads: Capability[], bases: Capability[]): [head: Capability, base: Capability][] {
  const [[firstHead], [firstBase]] = [heads, bases];
  if (firstHead?.kind === 'setting' && firstBase && heads.length + bases.length === 2) return [[firstHead, firstBase]];
  const baseEntries = bases.slice(0, MAX_GROUP_SIZE).map((base) => ({ base, words: getWords(base) }));
  const candidates = heads.slice(0, MAX_GROUP_SIZE).flatMap((head) => {
    const headWords = getWords(head);
    return baseEntries.map(({ base, words }) => ({
      head,
      base,
      score: computeSimilarity(base, head, [words, headWords]),
    }));
  });
  const paired = new Set<Capability>();
  return candidates
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .sort((a, b) => b.score - a.score)
    .filter(({ head, base }) => !paired.has(head) && !paired.has(base) && paired.add(head).add(base))
    .map(({ head, base }) => [head, base]);
}

/** Returns `pairs`, which maps added to removed capabilities, extended by the most similar of the remaining ones. */
export function addSimilarPairs(
  pairs: ReadonlyMap<Capability, Capability>,
  addedCapabilities: readonly Capability[],
  removedCapabilities: readonly Capability[],
): Map<Capability, Capability> {
  const paired = new Set([...pairs].flat());
  const groupUnpaired = (capabilities: readonly Capability[]): Map<string | undefined, Capability[]> =>
    Map.groupBy(
      capabilities.filter((capability) => !paired.has(capability)),
      findGroupKey,
    );
  const removedByKey = groupUnpaired(removedCapabilities);
  const similarPairs = [...groupUnpaired(addedCapabilities)].flatMap(([key, heads]) =>
    key === undefined ? [] : pairGroup(heads, removedByKey.get(key) ?? []),
  );
  return new Map([...pairs, ...similarPairs]);
}
