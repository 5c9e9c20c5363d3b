const GRAM_LENGTH = 4;

function listGrams(texts: readonly string[]): string[] {
  const grams: string[] = [];
  for (const text of texts) {
    for (let end = GRAM_LENGTH; end <= text.length; end++) grams.push(text.slice(end - GRAM_LENGTH, end));
  }
  return grams;
}

/** An n-gram index of values that each require a set of substrings. A value is stored under its rarest n-gram. */
export class SubstringIndex<T> {
  /** The key '' has the values whose substrings are all shorter than an n-gram. */
  private readonly entriesByGram: Map<string, { value: T }[]>;

  constructor(entries: readonly (readonly [substrings: readonly string[], value: T])[]) {
    const gramEntries = entries.map(([substrings, value]) => ({ grams: listGrams(substrings), value }));
    const counts = new Map<string, number>();
    for (const { grams } of gramEntries) for (const gram of grams) counts.set(gram, (counts.get(gram) ?? 0) + 1);
    const getCount = (gram: string): number => counts.get(gram) ?? Infinity;
    this.entriesByGram = Map.groupBy(gramEntries, ({ grams }) =>
      grams.reduce((rarest, gram) => (getCount(gram) < getCount(rarest) ? gram : rarest), ''),
    );
  }

  /** Returns a superset of the values whose substrings each occur in one of `texts`. */
  findCandidates(texts: readonly string[]): Set<T> {
    const candidates = new Set<T>();
    for (const gram of ['', ...listGrams(texts)]) {
      for (const { value } of this.entriesByGram.get(gram) ?? []) candidates.add(value);
    }
    return candidates;
  }
}
