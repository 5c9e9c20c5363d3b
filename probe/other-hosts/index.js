import path from 'node:path';
import { HOSTS } from './hosts.js';
import { collectStrings, observeBatch } from './session.js';

/** Small enough that Codex lists every name. */
const CASES_PER_PROJECT = 200;
const DECLARED_NAME = /(?<=^\s*name\s*:).*/gim;

/** Returns every name that a host might assign to the case, normalized to ignore how hosts rewrite names. */
const listPossibleNames = ({ folder, files }) =>
  [folder, ...collectStrings(files).flatMap((text) => text.match(DECLARED_NAME) ?? [])].map((name) =>
    name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''),
  );

/** Packs `cases` into as few projects as possible, separating cases whose names could collide. */
function packBatches(cases) {
  const batches = [];
  for (const testCase of cases) {
    const names = listPossibleNames(testCase);
    const canAcceptCase = ({ items, taken }) =>
      items.length < CASES_PER_PROJECT && !names.some((name) => taken.has(name));
    if (!batches.some(canAcceptCase)) batches.push({ items: [], taken: new Set() });
    const batch = batches.find(canAcceptCase);
    batch.items.push(testCase);
    for (const name of names) batch.taken.add(name);
  }
  return batches.map(({ items }) => items);
}

export async function runOtherHostProbe(id, modulesDirectory, recordings) {
  const host = HOSTS[id];
  for (const batch of packBatches(recordings.select('other-hosts.json'))) {
    try {
      const observations = await observeBatch(host, path.join(modulesDirectory, host.program), batch);
      for (const [index, testCase] of batch.entries()) {
        recordings.compare(testCase.id, testCase.observed, { [id]: observations[index] });
      }
    } catch (error) {
      recordings.fail(id, error);
    }
  }
}
