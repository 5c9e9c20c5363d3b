import { createSettingsFixture } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const BLOCKS = { verdict: 'fail', expectedRules: ['trusted-script-changed'], messagePattern: 'runs its arguments' };
const WARNS = { verdict: 'pass', expectedRules: ['trusted-script-changed'] };

function createEdit(grant, baseFiles, headFiles, expected) {
  const files = { ...createSettingsFixture({ permissions: { allow: [grant] } }), ...baseFiles };
  return { base: files, head: { ...files, ...headFiles }, expect: expected };
}

const LANGUAGES = [
  {
    command: 'bash a.sh',
    runsArguments: [
      'exec "$@"',
      'eval "$1"',
      'program=$1; shift; "$program" "$@"',
      'sh -c "git log $*"',
      'source "$1"',
      'timeout 5 "$@"',
      'python3 "$@"',
      'run() { "$@"; }; run "$@"',
      'for step in "$@"; do bash "$step"; done',
    ],
    passesArguments: [
      'git log "$@"',
      'git -C "$1" status',
      'run() { "$@"; }; run echo "$1"',
      'command -v "$1"',
      'echo \'eval "$1"\'',
      'sh -c \'echo "$1"\' _ "$1"',
    ],
  },
  {
    command: 'python3 a.py',
    prefix: 'import argparse, os, shlex, subprocess, sys\n',
    runsArguments: [
      'subprocess.run(sys.argv[1:])',
      'os.system(" ".join(sys.argv[1:]))',
      'exec(sys.argv[1])',
      'os.system(f"git log {sys.argv[1]}")',
      'subprocess.run(["npx"] + sys.argv[1:])',
      'args = argparse.ArgumentParser().parse_args()\nsubprocess.run(args.command, shell=True)',
    ],
    passesArguments: [
      'subprocess.run(["git", "log", *sys.argv[1:]])',
      'os.system("git log " + shlex.quote(sys.argv[1]))',
      'subprocess.run(COMMANDS[sys.argv[1]])',
      'os.execv(sys.executable, [sys.executable, "b.py"] + sys.argv[1:])',
      'print(open(sys.argv[1]).read())',
    ],
  },
  {
    command: 'node a.mjs',
    prefix: "import { execSync, spawnSync } from 'node:child_process';\n",
    runsArguments: [
      "execSync(process.argv.slice(2).join(' '))",
      'eval(process.argv[2])',
      'const [program, ...rest] = process.argv.slice(2); spawnSync(program, rest)',
      'const args = process.argv.slice(2); spawnSync(args[0], args.slice(1))',
    ],
    passesArguments: ["spawnSync('git', ['log', process.argv[2]])", '/a/.exec(process.argv[2])'],
  },
];

for (const { command, prefix = '', runsArguments, passesArguments } of LANGUAGES) {
  const path = command.split(' ')[1];
  const createScriptEdit = (code, expected) =>
    createEdit(`Bash(${command} *)`, { [path]: '\n' }, { [path]: `${prefix}${code}\n` }, expected);
  testEachScenario(`${path} starts to run its arguments with %j`, runsArguments, (code) =>
    createScriptEdit(code, BLOCKS),
  );
  testEachScenario(`${path} uses its arguments as data in %j`, passesArguments, (code) =>
    createScriptEdit(code, WARNS),
  );
}

const createManifest = (lint) => ({ 'package.json': JSON.stringify({ scripts: { lint } }) });
const RUNS_ARGUMENTS = { 'a.sh': 'exec "$@"\n' };

testEachScenario('a package script becomes %j', ['sh -c', 'node', 'env'], (code) =>
  createEdit('Bash(npm run lint *)', createManifest('echo a'), createManifest(code), BLOCKS),
);

testScenarios({
  'a package script that passes its arguments to a linter': createEdit(
    'Bash(npm run lint *)',
    createManifest('echo a'),
    createManifest('prettier --check .'),
    WARNS,
  ),
  'a script behind a package script': createEdit(
    'Bash(npm run lint *)',
    { ...createManifest('bash a.sh'), 'a.sh': '\n' },
    RUNS_ARGUMENTS,
    BLOCKS,
  ),
  'a script whose caller passes fixed arguments': createEdit(
    'Bash(bash b.sh *)',
    { 'b.sh': 'bash a.sh date\n', 'a.sh': '\n' },
    RUNS_ARGUMENTS,
    WARNS,
  ),
  'a recipe that runs its parameter': createEdit(
    'Bash(just run *)',
    { justfile: 'run *words:\n  echo a\n' },
    { justfile: 'run *words:\n  @{{ words }}\n' },
    BLOCKS,
  ),
  'a grant without a wildcard': createEdit('Bash(bash a.sh)', { 'a.sh': '\n' }, RUNS_ARGUMENTS, WARNS),
  'a script that already ran its arguments': createEdit(
    'Bash(bash a.sh *)',
    { 'a.sh': '"$@"\n' },
    RUNS_ARGUMENTS,
    WARNS,
  ),
});
