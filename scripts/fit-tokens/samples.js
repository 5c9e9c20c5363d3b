// Reads the calibration texts and counts their features.
import { readFileSync } from 'node:fs';
import { computeTokenCount } from '../../src/core/tokens/scan.ts';
import { MOVES } from './state-machine.js';
import { buildTables, GRAM_SLOTS } from './tables.js';

const unfittedTables = buildTables({ termTokens: new Map(), gramTokens: new Float64Array(GRAM_SLOTS) });

function createReadCountingProxy(table, readCounts) {
  return new Proxy(table, {
    get(target, key) {
      if (key === 'length') return target.length;
      const index = Number(key);
      readCounts[index]++;
      return target[index];
    },
  });
}

/** The features of a text are the table entries that the estimator's scan reads for it. */
function countFeatures(utf8) {
  const moveReads = new Int32Array(MOVES.length);
  const gramReads = new Int32Array(GRAM_SLOTS);
  const tables = {
    byteClasses: unfittedTables.byteClasses,
    moves: createReadCountingProxy(unfittedTables.moves, moveReads),
    grams: createReadCountingProxy(unfittedTables.grams, gramReads),
  };
  computeTokenCount(tables, utf8);

  const termCounts = new Map();
  moveReads.forEach((count, move) => {
    if (count > 0) for (const { name } of MOVES[move].terms) termCounts.set(name, (termCounts.get(name) ?? 0) + count);
  });
  // Slot 0 means "no gram", and its cost must remain zero.
  const slots = Int32Array.from(gramReads.keys()).filter((slot) => slot > 0 && gramReads[slot] > 0);
  return { termCounts, slots, slotCounts: slots.map((slot) => gramReads[slot]) };
}

export function readSamples(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return lines.map((line, index) => {
    const { source, kind, tokens, text } = JSON.parse(line);
    const [repository, file = ''] = source.split(' ');
    const utf8 = Buffer.from(text);
    return { index, repository, file, kind, tokens, text, utf8, ...countFeatures(utf8) };
  });
}
