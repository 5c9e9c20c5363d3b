import { describe } from '@jest/globals';
import { createStubFiles, testCommands, testFileContents } from '../support/inputs.js';

const FILES = {
  ...createStubFiles(
    'a.sh tools/lib.sh tools/other.sh tools/a.py tools/steps/1.sh tools/steps/2.sh web/a.sh src/app.py',
  ),
  'tools/steps/README.md': 'Steps.\n',
  'bin/tidy': '#!/bin/sh\n',
};

describe('a command', () => {
  testCommands(FILES, [
    ['cd web && ./a.sh', 'web/a.sh'],
    ['(cd web && ./a.sh); ./a.sh', 'a.sh web/a.sh'],
    ['(cd web); ./a.sh', 'a.sh'],
    ['cd web; cd ..; ./a.sh', 'a.sh'],
    ['pushd web; popd; ./a.sh', 'a.sh'],
    ['if true; then cd web; fi; ./a.sh', 'a.sh web/a.sh'],
    ['env -C web ./a.sh', 'web/a.sh'],
    ['cd "$CLAUDE_PROJECT_DIR/web" && sh a.sh', 'web/a.sh'],
    ['"${CLAUDE_PROJECT_DIR:-.}/a.sh"', 'a.sh'],
    ['cd "$(git rev-parse --show-toplevel 2>/dev/null || pwd)" && ./a.sh', 'a.sh'],
    ['d=web; s="$d/a.sh"; sh "$s"', 'web/a.sh'],
    ['"$SOMEWHERE/tools/lib.sh"', 'tools/lib.sh'],
    ['for s in tools/steps/*; do sh "$s"; done', 'tools/steps/1.sh tools/steps/2.sh tools/steps/README.md'],
    ['sh "tools/steps/$STEP.sh"', 'tools/steps/1.sh tools/steps/2.sh'],
    ['sh "$ANYTHING"', ''],
    ["bash -c 'cd web && ./a.sh'", 'web/a.sh'],
    ['eval "$(./a.sh)"', 'a.sh'],
    ['diff <(./a.sh) tools/lib.sh', 'a.sh'],
    ['x=1; echo "${x%$(./a.sh)}"', 'a.sh'],
    ['x[$(./a.sh)]=1', 'a.sh'],
    ['trap ./a.sh EXIT', 'a.sh'],
    ['sh <<EOF\n./a.sh\nEOF', 'a.sh'],
    ['find . -name "*.py" -exec ./a.sh {} +', 'a.sh'],
    ['git ls-files | xargs ./a.sh', 'a.sh'],
    ['PATH=./bin:$PATH tidy', 'bin/tidy'],
    ['tidy', ''],
    ['BASH_ENV=tools/lib.sh bash a.sh', 'a.sh tools/lib.sh'],
    ['$PYTHON tools/a.py src/app.py', 'tools/a.py'],
    ['retry-thrice ./a.sh', 'a.sh'],
    ['some-linter src/app.py', ''],
    ['./a.sh src/app.py', 'a.sh'],
    ['echo ./a.sh; cat tools/lib.sh; chmod +x web/a.sh; test -x bin/tidy', ''],
    ['.venv/bin/python tools/a.py', 'tools/a.py'],
    ['~/a.sh; /opt/a.sh; ../a.sh', ''],
  ]);
});

describe('a script', () => {
  testFileContents('./tools/run.sh lib', 'tools/run.sh', FILES, [
    ['. "$(dirname "$0")/lib.sh"', 'tools/lib.sh'],
    ['source `dirname $0`/lib.sh', 'tools/lib.sh'],
    ['source "${0%/*}/lib.sh"', 'tools/lib.sh'],
    ['source "${BASH_SOURCE%/*}/../a.sh"', 'a.sh'],
    [
      'DIR="$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd)"\n. "$DIR/lib.sh"; ./a.sh',
      'a.sh tools/lib.sh',
    ],
    ['readonly ROOT=$(dirname "$(dirname "$(readlink -f "$0")")")\nexec "$ROOT/web/a.sh"', 'web/a.sh'],
    ['cd "$(dirname "$0")/../web" || exit 1\n./a.sh', 'web/a.sh'],
    ['source ./lib.sh', 'tools/lib.sh'],
    ['name=$1; shift; exec bash "$(dirname "$0")/$name.sh" "$@"', 'tools/lib.sh'],
    ['step() { sh "tools/steps/$1.sh"; }\nstep 2', 'tools/steps/2.sh'],
    ['unused() { ./a.sh; }', 'a.sh'],
    ['again() { again; ./a.sh; }; again', 'a.sh'],
    ['cmd=(python3 tools/a.py); "${cmd[@]}"', 'tools/a.py'],
    ['case $X in a) s=a.sh;; *) s=web/a.sh;; esac; sh $s', 'a.sh web/a.sh'],
    ['python3 - <<EOF\nimport src.app\nEOF', 'src/app.py'],
    ['# ./a.sh\necho "Run ./a.sh first"\ncat <<EOF\n./a.sh\nEOF', ''],
    ['\uFEFF. tools/lib.sh\r\n./a.sh\r', 'a.sh tools/lib.sh'],
    ['#!./bin/tidy', 'bin/tidy'],
    ['"$0" again', ''],
  ]);
});

describe('a launcher', () => {
  testCommands(
    {
      ...createStubFiles('hooks/start hooks/a.py hooks/dist/stop.mjs src/app.py'),
      'hooks/run.cmd': ': << \'BATCH\'\n@echo off\nBATCH\nexec bash "$(dirname "$0")/$1"\n',
      'hooks/python.sh': 'for p in python3 python; do exec "$p" "$@"; done\n',
      'hooks/launch.py': 'import subprocess\n',
    },
    [
      ['hooks/run.cmd start', 'hooks/run.cmd hooks/start'],
      ['sh hooks/python.sh hooks/a.py', 'hooks/python.sh hooks/a.py'],
      ['python3 hooks/launch.py stop', 'hooks/launch.py hooks/dist/stop.mjs'],
      ['python3 hooks/launch.py src/app.py', 'hooks/launch.py'],
    ],
  );
});
