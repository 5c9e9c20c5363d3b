// Compares the time from an edit to its diagnostics over stdio with that of a full check, in a git repository of 2,000
// skills, and measures the server's heap over 1,000 edits. Needs a current dist/.
// Usage: node scripts/bench/lsp.js [directory of skills]
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { LspClient } from '../../__tests__/support/lsp-client.js';
import {
  createScratchDirectory,
  removeScratchDirectories,
  runSkillvet,
  writeFiles,
} from '../../__tests__/support/project.js';
import { buildTree, commitWithOneChange, loadSourceSkills } from './trees.js';

const SKILL_COUNT = 2000;
const SKILL = '.claude/skills/skill-7/SKILL.md';
const SETTINGS = '.claude/settings.json';
const CONFIG = '.github/skillvet.yml';
/** For `node --import`: at SIGUSR2, collects garbage and prints the retained bytes to stderr. */
const REPORT_HEAP = `data:text/javascript,process.on('SIGUSR2', () => {
  gc();
  gc();
  console.error(String(process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers));
})`;

async function measureMedianMs(runCount, runTask) {
  const durations = [];
  for (let index = 0; index < runCount; index++) {
    const start = performance.now();
    await runTask(index);
    durations.push(performance.now() - start);
  }
  return durations.sort((a, b) => a - b)[runCount >> 1];
}

async function measureHeapMegabytes({ process: server }) {
  server.kill('SIGUSR2');
  const [output] = await once(server.stderr, 'data');
  return (Number(String(output)) / 2 ** 20).toFixed(1);
}

const formatSettings = (index) =>
  JSON.stringify({
    permissions: { allow: [`Bash(make target-${index})`] },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sh run.sh' }] }] },
  });

const root = createScratchDirectory();
const client = new LspClient(root, { nodeArgs: ['--expose-gc', '--import', REPORT_HEAP] });
try {
  buildTree(root, loadSourceSkills(process.argv[2]), SKILL_COUNT);
  writeFiles(root, { [SETTINGS]: formatSettings(0), 'run.sh': 'true\n', '.gitattributes': '*.md text eol=crlf\n' });
  commitWithOneChange(root);
  const skillText = fs.readFileSync(path.join(root, SKILL), 'utf8');
  const editSkill = (index) => client.lintText(SKILL, `${skillText}\nEdit ${index}: !\`echo ${index}\`\n`);

  // `compact` is the fastest format.
  const fullCheckMs = await measureMedianMs(3, () => runSkillvet(root, ['--format', 'compact']));
  console.log(`Full check: ${fullCheckMs.toFixed(0)} ms`);
  await client.initialize();
  const benchmarks = [
    ['First diagnostics', 1, () => client.lintText(SKILL, skillText)],
    ['Skill edit', 51, editSkill],
    ['Script edit', 21, (index) => client.lintText('run.sh', `echo ${index}\n`)],
    ['Settings edit', 21, (index) => client.lintText(SETTINGS, formatSettings(index))],
    ['Config edit', 5, (index) => client.lintText(CONFIG, `tokens: { max-body: ${9000 + index} }\n`)],
  ];
  for (const [label, runCount, runTask] of benchmarks) {
    const medianMs = await measureMedianMs(runCount, runTask);
    console.log(`${label}: ${medianMs.toFixed(0)} ms, ${(fullCheckMs / medianMs).toFixed(1)} times as fast`);
  }
  const heapSizes = [];
  for (let index = 0; index <= 1000; index++) {
    await editSkill(100 + index);
    if (index % 250 === 0) heapSizes.push(await measureHeapMegabytes(client));
  }
  console.log(`Heap at every 250th of 1,000 edits: ${heapSizes.join(', ')} MB`);
} finally {
  await client.stop();
  removeScratchDirectories();
}
