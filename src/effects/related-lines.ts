// Finds the lines that determine the arguments of an effect. The result only orders an excerpt, so it is heuristic.

const MAX_STATEMENT_LINES = 6;
const CONTINUED_LINE = /[([{,\\]$/;
const ASSIGNED_NAME = /^\s*(?:(?:export|local|readonly|const|let|var) ){0,2}(\w+)(?:: \w+)? ?\+?=(?!=)/;

/**
 * Returns the indexes of the statements that start at `effectIndexes` in `lines`, and those of the assignments to
 * the names that they use.
 */
export function collectRelatedLines(lines: readonly string[], effectIndexes: Iterable<number>): Set<number> {
  const indexes = new Set<number>();
  for (const start of effectIndexes) {
    for (let index = start; index < start + MAX_STATEMENT_LINES; index++) {
      indexes.add(index);
      if (!CONTINUED_LINE.test(lines[index]?.trimEnd() ?? '')) break;
    }
  }
  const names = new Set<string | undefined>(indexes.values().flatMap((index) => lines[index]?.match(/\w+/g) ?? []));
  for (const [index, line] of lines.entries()) {
    if (names.has(ASSIGNED_NAME.exec(line)?.[1])) indexes.add(index);
  }
  return indexes;
}
