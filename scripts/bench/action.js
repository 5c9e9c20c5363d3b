// Measures the bundled Action as a process, against the mock GitHub server with 50 ms of latency per request. The
// server sends no rate-limit headers, so the Action does not delay writes. Usage: npm run bench:action [-- <case name
// pattern> [<run count>]]
import { createDivergedRepository } from '../../__tests__/support/github/history.js';
import { runAction } from '../../__tests__/support/github/runner.js';
import {
  generateNumberedLines,
  generatePackages,
  generateSkills,
  HOOK_CHAIN,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../../__tests__/support/github/samples.js';
import { serveRepository, stopGitHubs } from '../../__tests__/support/github/server.js';
import { createFeatureCases } from './features.js';

const RUNS = Number(process.argv[3] ?? 5);
const LATENCY_MS = 50;
const USAGE_REPORTER = new URL('report-usage.js', import.meta.url);

/** Each skill is about 8 KB, the average size of real skills. */
const createRealisticSkills = (count, fields) =>
  generateSkills(count, fields, generateNumberedLines(200).replaceAll('.', ': check it, and note the result.'));

/** Creates 1,200 packages of 250 files, with `directoryCount` directories each. No two directories are identical. */
function createMonorepo(directoryCount) {
  const files = {};
  for (let index = 0; index < 300_000; index++) {
    const directory = `packages/p${Math.floor(index / 250)}/src/d${index % directoryCount}`;
    files[`${directory}/file-${index}.js`] = `export default ${index % 1000};\n`;
  }
  return { ...files, ...createRealisticSkills(20) };
}

const README = { 'README.md': 'Edited.\n' };

/** Each case returns the base files, the files that the pull request writes, and an optional server configuration. */
const CASES = {
  'nothing reviewed changed, 20 skills': () => [createRealisticSkills(20), README],
  'the same, with a hook that depends on two scripts': () => [{ ...createRealisticSkills(20), ...HOOK_CHAIN }, README],
  '1 changed among 20': () => [{ ...createRealisticSkills(19), ...NARROW_GRANT_FILES }, WIDE_GRANT_FILES],
  '1 changed among 100': () => [{ ...createRealisticSkills(99), ...NARROW_GRANT_FILES }, WIDE_GRANT_FILES],
  '1 changed among 2,000': () => [{ ...createRealisticSkills(1999), ...NARROW_GRANT_FILES }, WIDE_GRANT_FILES],
  '320 new, each with a warning': () => [{}, createRealisticSkills(320, 'allowed-tools: Bash(rm *)')],
  'README, 1,200 packages, truncated tree': () => [
    generatePackages(1200),
    README,
    (github) => (github.limits.tree = 1000),
  ],
  'README, 1,200 packages, 502': () => [
    generatePackages(1200),
    README,
    (github) => github.fail(/trees/, 502, '', Infinity),
  ],
  'README, 300,000 files, 3,600 directories': () => [createMonorepo(1), README],
  'README, 300,000 files, 32,400 directories': () => [createMonorepo(25), README],
  ...createFeatureCases(),
};

async function measureRun(github) {
  Object.assign(github, { comments: [], reviews: [], threads: [] });
  const start = performance.now();
  const { outputs, log, requests } = await runAction(github, { env: { NODE_OPTIONS: `--import=${USAGE_REPORTER}` } });
  if (outputs.skills === undefined) throw new Error(log);
  const { cpuMs, megabytes } = JSON.parse(/^usage (.*)/m.exec(log)[1]);
  return { requests: requests.length, 'CPU ms': cpuMs, 'elapsed ms': performance.now() - start, MB: megabytes };
}

const computeMedian = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

const rows = {};
for (const [name, buildCase] of Object.entries(CASES).filter(([name]) =>
  new RegExp(process.argv[2] ?? '').test(name),
)) {
  const [base, edit, configureServer] = buildCase();
  const github = await serveRepository(createDivergedRepository(base, edit));
  github.latencyMs = LATENCY_MS;
  configureServer?.(github);
  // The first run, which fills the server's caches, is not counted.
  await measureRun(github);
  const runs = [];
  while (runs.length < RUNS) runs.push(await measureRun(github));
  rows[name] = Object.fromEntries(Object.keys(runs[0]).map((key) => [key, computeMedian(runs.map((run) => run[key]))]));
}
stopGitHubs();
console.table(rows);
