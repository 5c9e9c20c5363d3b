import { computeTokenCount, scanBytes, type TokenModelTables, UNITS_PER_TOKEN } from './scan.ts';
import { BYTE_CLASSES, GRAMS, MOVES } from './weights.ts';

const IS_BIG_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 0;

function decodeBase64(base64: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}

function decodeInt32Array(base64: string): Int32Array {
  const littleEndian = decodeBase64(base64);
  if (IS_BIG_ENDIAN) Buffer.from(littleEndian).swap32();
  return new Int32Array(littleEndian);
}

const TABLES: TokenModelTables = {
  byteClasses: new Uint8Array(decodeBase64(BYTE_CLASSES)),
  moves: decodeInt32Array(MOVES),
  grams: new Int8Array(decodeBase64(GRAMS)),
};

/** Estimates the token count of `utf8`. Ignores carriage returns and accepts invalid UTF-8. */
export function estimateTokens(utf8: Uint8Array): number {
  return computeTokenCount(TABLES, utf8);
}

/**
 * Returns the offset of the first byte at which the running estimate exceeds `tokenCount`, or the length of `utf8` if
 * none does. The running estimate is not monotonic, so a text whose total is just within `tokenCount` may exceed it
 * near the end.
 */
export function getOffsetAtTokenCount(utf8: Uint8Array, tokenCount: number): number {
  return scanBytes(TABLES, utf8, Math.floor(tokenCount * UNITS_PER_TOKEN)).offset;
}
