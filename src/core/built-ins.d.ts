// Narrows the types of built-in functions.
interface MapConstructor {
  /** No group is empty, which the standard declaration does not express. */
  groupBy<K, T>(items: Iterable<T>, getKey: (item: T, index: number) => K): Map<K, [T, ...T[]]>;
}
