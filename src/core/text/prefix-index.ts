import { compareText } from './strings.ts';

/** A half-open range of indices. */
type IndexRange = readonly [start: number, end: number];

/** Finds the values whose key is a prefix of a query, or starts with it. */
export class PrefixIndex<T> {
  private readonly entries: readonly (readonly [key: string, value: T])[];
  private readonly rangesByKey = new Map<string, IndexRange>();
  private readonly keyLengths = new Set<number>();

  constructor(entries: readonly (readonly [key: string, value: T])[]) {
    this.entries = entries.toSorted(([a], [b]) => compareText(a, b));
    this.entries.forEach(([key], index) => {
      this.rangesByKey.set(key, [this.rangesByKey.get(key)?.[0] ?? index, index + 1]);
      this.keyLengths.add(key.length);
    });
  }

  /** Returns the match count, and the matches as a lazy sequence. */
  findMatches(query: string): { count: number; values: Iterable<T> } {
    const ranges: IndexRange[] = [
      [
        this.countLeadingKeys((key) => key < query),
        this.countLeadingKeys((key) => key < query || key.startsWith(query)),
      ],
    ];
    for (const length of this.keyLengths) {
      const range = length < query.length && this.rangesByKey.get(query.slice(0, length));
      if (range) ranges.push(range);
    }
    return { count: ranges.reduce((sum, [start, end]) => sum + end - start, 0), values: this.generateValues(ranges) };
  }

  private *generateValues(ranges: readonly IndexRange[]): Generator<T> {
    for (const [start, end] of ranges) {
      for (let index = start; index < end; index++) {
        const entry = this.entries[index];
        if (entry) yield entry[1];
      }
    }
  }

  /** A binary search. The keys that satisfy `predicate` must sort before all others. */
  private countLeadingKeys(predicate: (key: string) => boolean): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (predicate(this.entries[middle]?.[0] ?? '')) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
