import { describe, expect, test } from '@jest/globals';
import { computeCheckReport } from '../support/engine.js';
import { createHookFixture, formatPackageJson } from '../support/inputs.js';

const SCRIPT_PATHS = { bash: 'hooks/run.sh', python3: 'hooks/run.py', node: 'hooks/run.js' };
const FILES = {
  'package.json': formatPackageJson(
    { lint: 'eslint .', test: 'jest' },
    { dependencies: { zod: '^4.0.0', core: 'workspace:*' } },
  ),
  Makefile: 'SHELL := /bin/bash\nREV := $(shell git rev-parse HEAD)\nlint:\n\truff check .\n',
  'hooks/lib.sh': 'log() { echo "$1"; }\n',
  'hooks/util.py': '\n',
  'hooks/util.js': '\n',
  'tools/a.sh': 'echo a\n',
  'tools/b.sh': 'echo b\n',
  'tools/a.rb': 'puts 1\n',
  'src/app/__init__.py': '\n',
};

async function listReasons(command, files = {}) {
  const { unresolved } = await computeCheckReport({ ...FILES, ...files, ...createHookFixture(command) });
  return [...new Set(unresolved.map(({ reason }) => reason))].sort().join(' ');
}

const listScriptReasons = (interpreter, code) =>
  listReasons(`${interpreter} ${SCRIPT_PATHS[interpreter]}`, { [SCRIPT_PATHS[interpreter]]: `${code}\n` });

describe('a plain hook has no unresolved reference', () => {
  test.each([
    'jq -r .tool_input.file_path | xargs npx prettier --write',
    'jq -r .tool_input.file_path | { read -r file; case "$file" in *.go) gofmt -w "$file";; esac; }',
    'file=$(jq -r .tool_input.file_path); [ -f "$file" ] && uv run ruff format "$file" || true',
    'cd "$CLAUDE_PROJECT_DIR" && git status --short && git add -A && git commit -m wip',
    'echo "$(date) done" >> ~/.claude/log.txt; mkdir -p out; cp README.md out/',
    'python3 -m black "$1"; python3 -m json.tool a.json',
    'pnpm exec biome check --write .; pnpm eslint --fix "$FILE"; cargo fmt; node_modules/.bin/prettier -w .',
    'npm run --silent lint -- --fix "$FILE"',
    'make -s lint',
    `osascript -e 'display notification "Done"'; afplay /System/Library/Sounds/Glass.aiff`,
    'curl -s -X POST https://example.com/hook -d done; sed -i "s/a/b/" notes.txt; awk "{print \\$1}" a.txt',
    'command -v ruff >/dev/null && timeout 10 ruff check .; find . -name "*.tmp" -delete',
    'source hooks/lib.sh; log done; trap "log exit" EXIT; bash tools/a.sh',
  ])('%s', async (command) => expect(await listReasons(command)).toBe(''));

  test.each([
    ['bash', 'set -euo pipefail\nDIR="$(cd "$(dirname "$0")" && pwd)"\n. "$DIR/lib.sh"\ndeclare -A seen\nlog "$1"'],
    ['python3', 'import json, subprocess, util, requests\nsubprocess.run(["ruff", "format", json.load(f)["path"]])'],
    ['python3', 'import asyncio, subprocess\ndef run(x): pass\nasyncio.run(main())\nrun(name)'],
    [
      'node',
      'const { execSync } = require("child_process");\nrequire("./util");\n/a/.exec(text);\nexecSync(`git diff ${file}`);',
    ],
    ['node', 'import fs from "node:fs";\nimport { z } from "zod";\nconsole.log("import a file from \'disk\'");'],
  ])('%s: %j', async (interpreter, code) => expect(await listScriptReasons(interpreter, code)).toBe(''));
});

describe('a command that the resolver cannot follow is unresolved', () => {
  test.each([
    ['sh "$FILE"', 'computed'],
    ['for file in tools/*.sh; do sh "$file"; done', 'computed'],
    ['eval "$(jq -r .command checks.json)"', 'computed'],
    ['jq -r .command checks.json | sh', 'computed'],
    ['python3 -c "$(cat checks.txt)"', 'computed generated'],
    ['cd "$(jq -r .cwd)" && make lint', 'computed'],
    ['make -C "$DIR" lint', 'computed'],
    ['npm run "$TASK"', 'computed project-code'],
    ['run() { sh "$NEXT"; }; NEXT=tools/a.sh; run; NEXT=tools/b.sh; run', 'computed'],
    ['file=tools/a.sh; read -r file < list.txt; sh "$file"', 'computed'],
    ['run-parts tools', 'computed unknown-language'],
    ['env -C "$DIR" sh tools/a.sh', 'computed'],
    ['PATH="$PWD/tools:$PATH" git status', 'search-path'],
    ['NODE_PATH=tools node hooks/util.js', 'search-path'],
    ['node dist/hook.js', 'generated'],
    ['cp tools/a.sh .git/hooks/pre-commit', 'generated'],
    ['echo "export A=1" >> "$CLAUDE_ENV_FILE"', 'generated'],
    ['frobnicate --all', 'unknown-program'],
    ['pnpm frobnicate', 'unknown-program'],
    ['ruby tools/a.rb', 'unknown-language'],
    ['perl -e "do q(x)"', 'unknown-language'],
    ['task lint', 'unknown-language'],
    ['make -I tools lint', 'unknown-option'],
    ['npm --script-shell=tools/a.sh run lint', 'unknown-option'],
    ['git config core.hooksPath tools', 'unknown-option'],
    ['git config --local diff.notebook.textconv tools/strip', 'unknown-option'],
    ['git -c filter.a.clean=tools/clean add .', 'unknown-option'],
    ['echo ${x/$(./a.sh)/b}', 'computed syntax'],
    ['if true; then echo (', 'syntax'],
    ['npx -y some-server', 'package'],
    ['npm test', 'project-code'],
    ['uv run pytest', 'project-code'],
    ['python3 -m pytest', 'project-code'],
    ['node --test', 'project-code'],
    ['bun test', 'project-code'],
    ['cargo build', 'project-code'],
    ['uv sync', 'project-code'],
  ])('%s', async (command, reasons) => expect(await listReasons(command)).toBe(reasons));

  test.each([
    ['bash', 'exec "$@"', 'computed'],
    ['bash', 'sh "tools/${1:-a}.sh"', 'computed'],
    ['python3', 'import importlib\nimportlib.import_module(name)', 'computed'],
    ['python3', 'exec(open(path).read())', 'computed'],
    ['python3', 'import subprocess\nsubprocess.run(build_command())', 'computed'],
    ['python3', 'from subprocess import run as start\nstart(command)', 'computed'],
    [
      'python3',
      'import subprocess\nif a:\n  cmd = ["sh", "tools/a.sh"]\nelse:\n  cmd = ["true"]\nsubprocess.run(cmd)',
      'computed',
    ],
    ['python3', 'import sys\nsys.path.append(directory)', 'search-path'],
    ['python3', 'from app import checks', 'project-code'],
    ['node', 'await import(`./handlers/${name}.js`);', 'computed'],
    ['node', 'const run = promisify(require("child_process").exec);\nrun(command);', 'computed'],
    ['node', 'import * as cp from "node:child_process";\ncp.exec(command);', 'computed'],
    ['node', 'const load = createRequire(import.meta.url);', 'computed'],
    ['node', 'import "./dist/index.js";', 'generated'],
    ['node', 'import { a } from "@/lib/a";', 'project-code'],
    ['node', 'import {\n  a,\n} from "core";', 'project-code'],
  ])('%s: %j', async (interpreter, code, reasons) => expect(await listScriptReasons(interpreter, code)).toBe(reasons));
});

test('the report locates each reference of an unchanged command', async () => {
  const base = {
    ...createHookFixture('python3 hooks/run.py'),
    'hooks/run.py': 'import importlib\n# import_module(name)\nmodule = importlib.import_module(name)\n',
    '.claude/skills/s/SKILL.md':
      '---\nname: s\ndescription: Shows the state.\nallowed-tools: Bash(frobnicate)\n---\n!`frobnicate`\n',
  };
  const { unresolved } = await computeCheckReport(
    { ...base, 'README.md': 'b\n' },
    { base: { ...base, 'README.md': 'a\n' } },
  );
  expect(unresolved).toEqual([
    {
      path: '.claude/skills/s/SKILL.md',
      line: 6,
      text: 'frobnicate',
      reason: 'unknown-program',
      owner: '.claude/skills/s/SKILL.md',
      affected: false,
    },
    {
      path: 'hooks/run.py',
      line: 3,
      text: 'importlib.import_module(name)',
      reason: 'computed',
      owner: '.claude/settings.json',
      affected: false,
    },
  ]);
});
