// Compares the CPU time of one edit in a session with that of a full check, and measures the heap over 1,000 edits.
// Usage: node --expose-gc scripts/bench/session.js [directory of skills]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { checkRepository } from '../../src/engine/check.ts';
import { Session } from '../../src/engine/session.ts';
import { createDirectorySnapshot } from '../../src/snapshot/directory.ts';
import { writeFiles } from '../../__tests__/support/project.js';
import { buildTree, loadSourceSkills } from './trees.js';

const SKILL_COUNT = 2000;
const SKILL = '.claude/skills/skill-7/SKILL.md';
const SETTINGS = '.claude/settings.json';

async function measureMedianCpuMs(runCount, runTask) {
  const durations = [];
  for (let index = 0; index < runCount; index++) {
    const start = process.cpuUsage();
    await runTask(index);
    const { user, system } = process.cpuUsage(start);
    durations.push((user + system) / 1000);
  }
  return durations.sort((a, b) => a - b)[runCount >> 1].toFixed(1);
}

function measureHeapMegabytes() {
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return ((heapUsed + arrayBuffers) / 2 ** 20).toFixed(1);
}

const formatSettings = (index) =>
  JSON.stringify({
    permissions: { allow: [`Bash(make target-${index})`] },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh run.sh' }] }] },
  });

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'skillvet-bench-'));
try {
  buildTree(root, loadSourceSkills(process.argv[2]), SKILL_COUNT);
  writeFiles(root, { [SETTINGS]: formatSettings(0), 'run.sh': 'true\n' });
  const skillText = fs.readFileSync(path.join(root, SKILL), 'utf8');
  const session = new Session({ head: createDirectorySnapshot(root) });
  const editFile = (file, text) => {
    session.updateFile(file, text);
    return session.lintFile(file);
  };
  const editSkill = (index) => editFile(SKILL, `${skillText}\nEdit ${index}: !\`echo ${index}\`\n`);
  const benchmarks = [
    ['Full check', 3, () => checkRepository({ head: createDirectorySnapshot(root) })],
    ['First request', 1, () => session.lintFile(SKILL)],
    ['Script edit', 21, (index) => editFile('run.sh', `echo ${index}\n`)],
    ['Settings edit', 21, (index) => editFile(SETTINGS, formatSettings(index))],
    ['Skill edit', 51, editSkill],
  ];
  for (const [label, runCount, runTask] of benchmarks) {
    console.log(`${label}: ${await measureMedianCpuMs(runCount, runTask)} ms`);
  }
  const initialMegabytes = measureHeapMegabytes();
  for (let index = 100; index < 1100; index++) await editSkill(index);
  console.log(`Heap over 1,000 edits: ${initialMegabytes} MB, then ${measureHeapMegabytes()} MB`);
} finally {
  fs.rmSync(root, { recursive: true });
}
