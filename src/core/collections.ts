export const sumValues = <T>(items: readonly T[], getValue: (item: T) => number): number =>
  items.reduce((total, item) => total + getValue(item), 0);

export const removeDuplicates = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/**
 * Calls `compute` once per argument, or per `getKey` of it. Use it inside a function or object; at module level, use
 * `memoizeInSession`.
 */
export function memoize<K, V>(compute: (argument: K) => V, getKey?: (argument: K) => unknown): (argument: K) => V {
  const cache = new Map<unknown, V>();
  return (argument) => {
    const key = getKey ? getKey(argument) : argument;
    const cached = cache.get(key);
    if (cached !== undefined || cache.has(key)) return cached as V;
    const result = compute(argument);
    cache.set(key, result);
    return result;
  };
}

/** Like `memoize`, but keeps only the results of the last `count` computed arguments. */
export function memoizeRecent<K, V>(count: number, compute: (argument: K) => V): (argument: K) => V {
  let entries: { argument: K; result: V }[] = [];
  return (argument) => {
    const cachedEntry = entries.find((entry) => entry.argument === argument);
    if (cachedEntry) return cachedEntry.result;
    const result = compute(argument);
    entries = [{ argument, result }, ...entries].slice(0, count);
    return result;
  };
}

/** Returns a function that numbers the distinct keys that it is called with. */
export function createIdAssigner<K>(): (key: K) => number {
  let nextId = 0;
  return memoize<K, number>(() => nextId++);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Returns the first item of `items` for each distinct key. */
export function removeDuplicatesBy<T>(items: readonly T[], getKey: (item: T) => unknown): T[] {
  if (items.length < 2) return [...items];
  const seenKeys = new Set<unknown>();
  return items.filter((item) => {
    const key = getKey(item);
    return !seenKeys.has(key) && seenKeys.add(key);
  });
}
