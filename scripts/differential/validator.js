// Runs `claude plugin validate` on the cases.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../probe/scratch.js';
import { MANIFEST, MARKETPLACE } from './fixtures.js';
import { formatMarketplace } from './layout.js';

const BATCH_SIZE = 150;
/** Validating a marketplace also validates these files of its plugins, which saves one process for each case. */
const BATCHED_FILES = new Set([MANIFEST, 'hooks/hooks.json']);

function runValidate(binary, { project, home, tmp }, target) {
  // The program may exit before it has written a large report to a pipe.
  const outputPath = path.join(tmp, 'report.json');
  const descriptor = fs.openSync(outputPath, 'w');
  const { error } = spawnSync(binary, ['plugin', 'validate', '--json', target], {
    cwd: project,
    env: { HOME: home, PATH: process.env.PATH },
    stdio: ['ignore', descriptor, 'inherit'],
  });
  fs.closeSync(descriptor);
  if (error) throw error;
  return JSON.parse(fs.readFileSync(outputPath, 'utf8'));
}

const listErrors = ({ manifest, contents }) =>
  [manifest, ...contents].flatMap(({ file, errors }) => errors.map((error) => ({ file, ...error })));

function validateBatch(binary, scratch, batch) {
  const entries = batch.map(({ directory }) => ({ name: directory, source: `./${directory}` }));
  writeFiles(scratch.project, { [MARKETPLACE]: formatMarketplace(entries) });
  const errors = listErrors(runValidate(binary, scratch, '.'));
  return batch.map(({ directory }, index) => [
    directory,
    errors.filter((error) => error.file.includes(`/${directory}/`) || error.path?.startsWith(`plugins[${index}]`)),
  ]);
}

/** Returns the errors of each of `cases`, keyed by its directory. */
export function collectValidatorErrors(binary, scratch, cases) {
  const { batched = [], single = [] } = Object.groupBy(cases, ({ file }) =>
    BATCHED_FILES.has(file) ? 'batched' : 'single',
  );
  const results = single.map(({ directory }) => [directory, listErrors(runValidate(binary, scratch, directory))]);
  for (let start = 0; start < batched.length; start += BATCH_SIZE) {
    results.push(...validateBatch(binary, scratch, batched.slice(start, start + BATCH_SIZE)));
  }
  return new Map(results);
}
