// Runs the engine in the test process, on in-memory files.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { checkRepository } from '../../src/engine/check.ts';
import { isExecutable, ROOT, toFileBytes } from './project.js';
import { createStrictCopy } from './strict.js';

export const readJson = (file) => JSON.parse(fs.readFileSync(path.join(ROOT, file), 'utf8'));

/** `files` has the format of `writeFiles`, plus {submodule: id}. Paths outside the project are omitted. */
export function createMemorySnapshot(files) {
  const projectFiles = Object.entries(files).filter(([name]) => !name.startsWith('../'));
  const contents = new Map(projectFiles.map(([name, file]) => [name, toFileBytes(file.submodule ?? file)]));
  const createEntry = (name, file) => ({
    kind: file.symlink ? 'symlink' : file.submodule ? 'submodule' : 'file',
    executable: isExecutable(file),
    id: createHash('sha1').update(contents.get(name)).digest('hex'),
  });
  return {
    entries: new Map(projectFiles.map(([name, file]) => [name, createEntry(name, file)])),
    async read(paths, maxBytes, visit) {
      for (const name of paths) visit(name, contents.get(name).length > maxBytes ? 'too-large' : contents.get(name));
    },
  };
}

/**
 * `base` and `tip` are file maps, like `head`. Other options are passed to the engine. Reading an undefined report key
 * throws.
 */
export async function computeCheckOutcome(head, { base, tip, ...options } = {}) {
  const mergeBase = base && createMemorySnapshot(base);
  const outcome = await checkRepository({
    head: createMemorySnapshot(head),
    base: base && { mergeBase, tip: tip ? createMemorySnapshot(tip) : mergeBase },
    ...options,
  });
  return { ...outcome, report: createStrictCopy(outcome.report) };
}

export const computeCheckReport = async (head, options) => (await computeCheckOutcome(head, options)).report;

/** Returns the distinct rule ids of the new findings. */
export const listNewRuleIds = ({ findings }) => [
  ...new Set(findings.filter((finding) => finding.new).map(({ rule }) => rule)),
];

export const SEEDED_RUN_OPTIONS = { seed: 20270102, numRuns: 300 };
