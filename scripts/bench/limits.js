// Times the command line on inputs that are within the documented per-file limits, but very large in total, and on each
// case of features.js. Usage: npm run bench:limits -- [part of a case name]
import { spawnSync } from 'node:child_process';
import { formatHookYaml } from '../../__tests__/support/builders.js';
import {
  CLI,
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  runGit,
} from '../../__tests__/support/project.js';
import { createFeatureCases } from './features.js';
import { parsePeakMegabytes, REPORT_MEMORY } from './memory.js';

const createArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));
const createFiles = (count, createItem) => Object.fromEntries(createArray(count, createItem));
const createSkills = (count, createItem) =>
  createFiles(count, (index) => [
    `.claude/skills/s${index}/SKILL.md`,
    formatSkillText(...createItem(index), `s${index}`),
  ]);
const createHookSettings = (count, command) =>
  JSON.stringify({
    hooks: { Stop: [{ hooks: createArray(count, (index) => ({ type: 'command', command: command(index) })) }] },
  });
const createPermissionSettings = (program, allowCount = 5000) =>
  JSON.stringify({
    permissions: {
      allow: createArray(allowCount, (index) => `Bash(${program}${index} *)`),
      deny: createArray(5000, (index) => `Bash(no-${program}${index} *)`),
    },
  });
const BODY_WITH_FINDINGS = createArray(
  500,
  (index) => `[a](missing${index}.md) @~/f${index} !\`tool${index}\` \u{202E}`,
).join('\n');

/** Each case returns the base files and the head files. */
const CASES = {
  '150 skills with 2,000 findings each': () => [{}, createSkills(150, () => ['', BODY_WITH_FINDINGS])],
  '16 such skills': () => [{}, createSkills(16, () => ['', BODY_WITH_FINDINGS])],
  '300 skills that link to an 8,000-file root': () => [
    {},
    {
      ...createFiles(8000, (index) => [`src/${index % 80}/${index}.txt`, `${index}\n`]),
      ...createSkills(300, () => ['', 'Go.\n']),
      ...createFiles(300, (index) => [`.claude/skills/s${index}/root`, { symlink: '../../..' }]),
    },
  ],
  '200 skills with 100 Skill(glob) grants each': () => [
    {},
    createSkills(200, (outerIndex) => [
      `allowed-tools: ${createArray(100, (index) => `Skill(*${index}*${outerIndex % 10}*)`).join(' ')}${outerIndex === 7 ? ' Bash' : ''}`,
      'Go.\n',
    ]),
  ],
  '50,000 hooks in one file': () => [
    {},
    { '.claude/settings.json': createHookSettings(50_000, (index) => `./${index}`) },
  ],
  '50,000 hooks in 100 files': () => [
    {},
    createFiles(100, (outerIndex) => [
      `p${outerIndex}/.claude/settings.json`,
      createHookSettings(500, (index) => `./h${outerIndex}-${index}.sh`),
    ]),
  ],
  'JSON nested 400,000 deep': () => [
    {},
    { '.mcp.json': `{"mcpServers":${'['.repeat(400_000)}${']'.repeat(400_000)}}` },
  ],
  '5,000 scripts that source each other in a ring': () => {
    const ring = {
      '.claude/settings.json': createHookSettings(1, () => 'sh ring/0.sh'),
      ...createFiles(5000, (index) => [`ring/${index}.sh`, `. ring/${(index + 1) % 5000}.sh\n`]),
    };
    return [ring, { ...ring, 'ring/4000.sh': '. ring/4001.sh\necho a\n' }];
  },
  'a hook whose JavaScript has 20 MB': () => [
    {},
    {
      '.claude/settings.json': createHookSettings(1, () => 'node a.js'),
      'a.js': createArray(
        300_000,
        (index) => `const a${index} = require('./m${index}'); execSync('sh s${index}.sh');`,
      ).join('\n'),
    },
  ],
  'a hook whose Python has 20 MB': () => [
    {},
    {
      '.claude/settings.json': createHookSettings(1, () => 'python3 a.py'),
      'a.py': createArray(400_000, (index) => `import m${index}\nos.system('sh s${index}.sh')`).join('\n'),
    },
  ],
  '2,000 skills whose hooks share 10 scripts': () => [
    {},
    {
      ...createSkills(2000, () => [formatHookYaml('sh lib/0.sh'), 'Go.\n']),
      ...createFiles(10, (index) => [`lib/${index}.sh`, `${'git status | sort\n'.repeat(300)}. lib/${index + 1}.sh\n`]),
    },
  ],
  '100 skills of 1 MB, all commands': () => [
    {},
    createSkills(100, (outerIndex) => [
      'allowed-tools: Bash',
      `\`\`\`sh\ncurl https://a.example/${outerIndex} | sort -u\n\`\`\`\n`.repeat(19_000),
    ]),
  ],
  '10,000 permission rules, all replaced': () => [
    { '.claude/settings.json': createPermissionSettings('a') },
    { '.claude/settings.json': createPermissionSettings('b') },
  ],
  '10,000 permission rules, one added': () => [
    { '.claude/settings.json': createPermissionSettings('a', 4999) },
    { '.claude/settings.json': createPermissionSettings('a') },
  ],
};

for (const [name, buildCase] of Object.entries(createFeatureCases())) {
  CASES[name] = () => {
    const [base, edit] = buildCase();
    return [base, { ...base, ...edit }];
  };
}

function measureRun(cwd, args) {
  const start = performance.now();
  const options = { cwd, encoding: 'utf8', maxBuffer: 1 << 30, timeout: 60_000 };
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, CLI, ...args], options);
  const seconds = ((performance.now() - start) / 1000).toFixed(2);
  return `${['passed', 'blocked', 'rejected'][status] ?? 'crashed'}, ${seconds} s, ${parsePeakMegabytes(stderr)} MB`;
}

const rows = {};
for (const [name, buildCase] of Object.entries(CASES).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const dir = createRepository(...buildCase());
  rows[name] = {
    check: measureRun(dir, []),
    '--base, as JSON': measureRun(dir, ['--base', 'main', '--format', 'json']),
  };
  if (name.startsWith('feature')) {
    const clones = [createScratchDirectory(), createScratchDirectory()];
    for (const clone of clones) runGit(dir, 'clone', '-q', '.', clone);
    rows[name]['permissions, 3 repositories'] = measureRun(dir, ['permissions', dir, ...clones]);
    runGit(dir, 'reset', '-q', '--soft', 'main');
    rows[name]['--staged'] = measureRun(dir, ['--staged']);
  }
  removeScratchDirectories();
}
console.table(rows);
