/** The literal segments between wildcards: `a*b` is ['a', 'b']. A wildcard matches any text. */
export type Wildcard = readonly string[];

/** Matches each of `segments` at its first occurrence in `text`. This never backtracks, whatever the pattern. */
export function matchesWildcard(segments: Wildcard, text: string): boolean {
  const prefix = segments[0] ?? '';
  const suffix = segments.at(-1) ?? '';
  if (segments.length === 1) return text === prefix;
  if (!text.startsWith(prefix) || !text.endsWith(suffix)) return false;
  let offset = prefix.length;
  for (let index = 1; index < segments.length - 1; index++) {
    const segment = segments[index] ?? '';
    const matchIndex = text.indexOf(segment, offset);
    if (matchIndex < 0) return false;
    offset = matchIndex + segment.length;
  }
  return offset <= text.length - suffix.length;
}

/**
 * True if `outerPattern` matches every text that `innerPattern` matches. NUL replaces each inner wildcard, since only a
 * wildcard can match it.
 */
export const coversWildcard = (outerPattern: Wildcard, innerPattern: Wildcard): boolean =>
  !outerPattern.some((segment) => segment.includes('\0')) && matchesWildcard(outerPattern, innerPattern.join('\0'));

/** True if some text matches both `a` and `b`. */
export function hasWildcardOverlap(a: Wildcard, b: Wildcard): boolean {
  const [aFirst = '', bFirst = '', aLast = '', bLast = ''] = [a[0], b[0], a.at(-1), b.at(-1)];
  if (a.length === 1) return matchesWildcard(b, aFirst);
  if (b.length === 1) return matchesWildcard(a, bFirst);
  return (aFirst.startsWith(bFirst) || bFirst.startsWith(aFirst)) && (aLast.endsWith(bLast) || bLast.endsWith(aLast));
}
