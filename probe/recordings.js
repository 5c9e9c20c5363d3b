// Reads the recordings, compares new observations with them, and writes them back.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

export const getCaseLabel = ({ id, rule, command }) => id ?? `match ${rule} | ${command}`;

export function openRecordings({ dir, only, write }) {
  const files = new Map();
  const counts = { measured: 0, differing: 0, failed: 0 };
  const loadCases = (file) => {
    if (!files.has(file)) files.set(file, JSON.parse(fs.readFileSync(file, 'utf8')));
    return files.get(file);
  };
  return {
    /** Returns the cases that `--only` selects, from every file named `name` under `dir`. */
    select(name) {
      const matchingFiles = fs.readdirSync(dir, { recursive: true }).filter((file) => path.basename(file) === name);
      return matchingFiles
        .sort()
        .flatMap((file) => loadCases(path.join(dir, file)))
        .filter((testCase) => new RegExp(only).test(getCaseLabel(testCase)));
    },

    /** Compares each key of `actual` with the same key of `recorded`. With `--write`, updates `recorded`. */
    compare(label, recorded, actual) {
      counts.measured++;
      if (Object.keys(actual).every((key) => isDeepStrictEqual(recorded[key], actual[key]))) return;
      counts.differing++;
      if (write) Object.assign(recorded, actual);
      else console.log(`DIFFERS ${label}: now ${JSON.stringify(actual)}`);
    },

    fail(label, error) {
      counts.failed++;
      console.log(`FAILED ${label}: ${error.message}`);
    },

    /** Returns the exit status. */
    close() {
      for (const [file, cases] of write ? files : []) {
        fs.writeFileSync(file, `[\n${cases.map((testCase) => JSON.stringify(testCase)).join(',\n')}\n]\n`);
      }
      console.log(`${counts.measured} measured, ${counts.differing} differ from the record, ${counts.failed} failed`);
      return counts.failed > 0 || (counts.differing > 0 && !write) ? 1 : 0;
    },
  };
}
