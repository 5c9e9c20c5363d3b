/** Costs are integers in units of 1/`UNITS_PER_TOKEN` token. */
export const UNITS_PER_TOKEN = 64;

/** Bit masks that select an n-gram from the last four bytes. The most recent byte is the least significant. */
export const GRAM_MASKS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0xff00, 0xffff00, 0xffffff00);

/** The fitted model: a state machine over byte classes that assigns base costs, plus n-gram corrections. */
export interface TokenModelTables {
  /** Each byte's column in `moves`. */
  byteClasses: Uint8Array;
  /** The transition table: one row per state, the initial state first; see `packMove`. */
  moves: Int32Array;
  /** A cost correction per hashed n-gram. The length is a power of two. */
  grams: Int8Array;
}

/**
 * Packs a state transition into 32 bits: 16 for `units`, 3 for `maskIndex` (into `GRAM_MASKS`) and 13 for the offset
 * `nextRow`.
 */
export function packMove(units: number, maskIndex: number, nextRow: number): number {
  if (nextRow > 0x1fff) {
    throw new RangeError('The state machine has too many transitions to pack: nextRow exceeds 0x1fff.');
  }
  return (units << 16) | (maskIndex << 13) | nextRow;
}

/** Sums the cost of `utf8`, stopping at the first byte at which it exceeds `limit` units. */
export function scanBytes(
  tables: TokenModelTables,
  utf8: Uint8Array,
  limit: number,
): { offset: number; units: number } {
  // The loop reads locals only: V8 would fetch a module's constants again for every byte.
  const CARRIAGE_RETURN = 13;
  const HASH_MULTIPLIER = 0x9e3779b1 | 0;
  const MIN_UNITS_PER_BYTE = 2;
  const { byteClasses, moves, grams } = tables;
  const { length } = utf8;
  const { imul } = Math;
  const masks = GRAM_MASKS;
  const hashShift = Math.clz32(grams.length - 1);

  let row = 0;
  let recentBytes = 0;
  let units = 0;
  let minimumUnits = 0;
  let offset = 0;
  for (; offset < length; offset++) {
    const byte = utf8[offset] ?? 0;
    if (byte === CARRIAGE_RETURN) continue;
    const move = moves[row + (byteClasses[byte] ?? 0)] ?? 0;
    row = move & 0x1fff;
    recentBytes = (recentBytes << 8) | byte;
    const gram = recentBytes & (masks[(move >> 13) & 7] ?? 0);
    units += (move >> 16) + (grams[imul(gram, HASH_MULTIPLIER) >>> hashShift] ?? 0);
    // Corrections can be negative and repeat indefinitely, so enforce a minimum cost per byte.
    minimumUnits += MIN_UNITS_PER_BYTE;
    if (units < minimumUnits) units = minimumUnits;
    if (units > limit) break;
  }
  return { offset, units };
}

/** Returns the token count of `utf8`, rounded up. */
export function computeTokenCount(tables: TokenModelTables, utf8: Uint8Array): number {
  // No byte costs eight tokens. A limit of Infinity would slow the loop with a floating-point comparison.
  const unreachableLimit = utf8.length * 8 * UNITS_PER_TOKEN;
  return Math.ceil(scanBytes(tables, utf8, unreachableLimit).units / UNITS_PER_TOKEN);
}
