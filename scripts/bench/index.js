// Times skillvet and its peers as processes. See docs/figures.md. Usage: npm run bench -- [skills directory]
// [--sizes 20,2000] [--runs 11] [--scratch <directory>] [--no-peers] [--peers <directory with node_modules>]
// [--compare <cli path of another build>]
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from '../../__tests__/support/project.js';
import { isolateProcess } from '../isolate.js';
import { parsePeakMegabytes, REPORT_MEMORY } from './memory.js';
import { buildTree, commitWithOneChange, loadSourceSkills } from './trees.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '20,2000' },
    runs: { type: 'string', default: '11' },
    scratch: { type: 'string', default: path.join(os.tmpdir(), 'skillvet-bench') },
    compare: { type: 'string' },
    peers: { type: 'string' },
    'no-peers': { type: 'boolean' },
  },
});
const scratch = path.resolve(options.scratch);
const node = process.execPath;
const comparedCli = options.compare && path.resolve(options.compare);
const isSkillvetCommand = (words) => words.includes(CLI) || words.includes(comparedCli);
const getInstalledPath = (file) => path.resolve(options.peers ?? scratch, 'node_modules', file);
const PEER_PACKAGES = ['@anthropic-ai/claude-code@2.1.361', 'skill-check@1.2.0', 'claude-code-lint@0.5.0'];
const PEERS = {
  'claude plugin validate': [
    getInstalledPath(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    'plugin',
    'validate',
    '.claude/skills',
  ],
  'skill-check': [
    node,
    getInstalledPath('.bin/skill-check'),
    'check',
    '.claude/skills',
    '--no-security-scan',
    '--no-installs',
  ],
  'claude-code-lint': [node, getInstalledPath('.bin/claudelint'), 'validate-skills'],
};
const peers = options['no-peers'] ? {} : PEERS;

if (!options['no-peers'] && !options.peers && !fs.existsSync(getInstalledPath('.bin/claudelint'))) {
  execFileSync('npm', ['install', '--prefix', scratch, '--ignore-scripts', '--silent', ...PEER_PACKAGES], {
    stdio: 'inherit',
  });
}
if (!options['no-peers']) isolateProcess();

const TIMEOUT_MS = 20_000;

function runTimedCommand(cwd, [program, ...args]) {
  const env = { PATH: '/usr/bin:/bin', HOME: path.join(scratch, 'home') };
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 1 << 30,
    timeout: TIMEOUT_MS,
  });
  const ms = performance.now() - start;
  // A timeout of a peer is tolerated, and affects only that round.
  if (isSkillvetCommand(args) ? error || status > 1 : error && error.code !== 'ETIMEDOUT') {
    throw new Error(`${args.join(' ')} failed: ${error ?? stderr}`);
  }
  return { ms, megabytes: parsePeakMegabytes(stderr) };
}

function measureProjectSize(skillCount, sources) {
  const [plainDirectory, repository, fixDirectory] = ['plain', 'repository', 'fix'].map((name) =>
    path.join(scratch, name),
  );
  for (const dir of [plainDirectory, repository]) fs.rmSync(dir, { recursive: true, force: true });
  const bytes = buildTree(plainDirectory, sources, skillCount);
  buildTree(repository, sources, skillCount);
  commitWithOneChange(repository);

  const createCliCase = (cwd, ...args) => ({ cwd, command: [node, CLI, ...args] });
  const baseCases = {
    ...Object.fromEntries(Object.entries(peers).map(([name, command]) => [name, { cwd: plainDirectory, command }])),
    'node -e 0': { cwd: plainDirectory, command: [node, '-e', '0'] },
    check: createCliCase(plainDirectory),
    'check, in git': createCliCase(repository),
    '--base, one changed': createCliCase(repository, '--base', 'main'),
    '--base, one changed, as JSON': createCliCase(repository, '--base', 'main', '--format', 'json'),
    permissions: createCliCase(plainDirectory, 'permissions'),
    tokens: createCliCase(plainDirectory, 'tokens'),
    hosts: createCliCase(plainDirectory, 'hosts'),
    '--fix': { ...createCliCase(fixDirectory, '--fix'), prepare: () => buildTree(fixDirectory, sources, skillCount) },
    ...Object.fromEntries(
      ['json', 'compact', 'sarif', 'markdown', 'github'].map((format) => [
        `--format ${format}`,
        createCliCase(plainDirectory, '--format', format),
      ]),
    ),
  };
  const cases = {};
  for (const [name, benchmarkCase] of Object.entries(baseCases)) {
    cases[name] = benchmarkCase;
    if (comparedCli && benchmarkCase.command.includes(CLI)) {
      cases[`${name} (compared build)`] = { ...benchmarkCase, command: benchmarkCase.command.with(1, comparedCli) };
    }
  }
  fs.rmSync(fixDirectory, { recursive: true, force: true });

  // The cases are interleaved, so that system load affects them equally. The first round only warms the disk cache.
  const times = new Map(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= Number(options.runs); round++) {
    for (const [name, { cwd, command, prepare }] of Object.entries(cases)) {
      prepare?.();
      const { ms } = runTimedCommand(cwd, command);
      if (round > 0) times.get(name).push(ms);
    }
  }
  const computeMedian = (name) => times.get(name).sort((a, b) => a - b)[times.get(name).length >> 1];
  const fastestPeer = Math.min(...Object.keys(peers).map(computeMedian));
  const rows = Object.entries(cases).map(([name, { cwd, command }]) => {
    const row = { 'median ms': Math.round(computeMedian(name)) };
    if (!isSkillvetCommand(command)) return [name, row];
    const { megabytes } = runTimedCommand(cwd, [node, '--import', REPORT_MEMORY, ...command.slice(1)]);
    const ratio = Number.isFinite(fastestPeer) && {
      'times the fastest peer': Number((fastestPeer / computeMedian(name)).toFixed(2)),
    };
    return [name, { ...row, ...ratio, 'peak MB': megabytes }];
  });
  console.log(
    `${skillCount} skills of ${(bytes / 1000).toFixed(1)} KB on average; Node ${process.version}, ${os.availableParallelism()} cores`,
  );
  console.table(Object.fromEntries(rows));
}

fs.mkdirSync(path.join(scratch, 'home'), { recursive: true });
const sources = loadSourceSkills(positionals[0]);
for (const skillCount of options.sizes.split(',')) measureProjectSize(Number(skillCount), sources);
