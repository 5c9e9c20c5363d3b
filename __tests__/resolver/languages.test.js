import { describe } from '@jest/globals';
import { createStubFiles, formatPackageJson, testCommands, testFileContents } from '../support/inputs.js';

describe('JavaScript', () => {
  const FILES = {
    ...createStubFiles(
      'tools/a.js tools/b.ts tools/lib/index.js tools/lib/c.cjs tools/x.sh tools/data.json src/app.js main.js',
    ),
    'package.json': formatPackageJson(
      { lint: 'true' },
      { main: 'main.js', imports: { '#lib/*': './tools/lib/*.cjs' } },
    ),
    'node_modules/left/index.js': '\n',
  };
  const prependSubprocessImport = (call) => `import cp from 'node:child_process';\n${call}`;
  testFileContents('node tools/run.mjs', 'tools/run.mjs', FILES, [
    ["import './a.js';", 'tools/a.js'],
    ['import {\n  x,\n} from "./b.js"', 'tools/b.ts'],
    ["export * from './lib'", 'tools/lib/index.js'],
    ["const a = require('./a'), data = require('./data.json');", 'tools/a.js tools/data.json'],
    ["await import('../src/app.js?v=1')", 'src/app.js'],
    ['await import(`./lib/${name}.cjs`)', 'tools/lib/c.cjs'],
    ["require(path.join(__dirname, 'lib', 'c.cjs'))", 'tools/lib/c.cjs'],
    ["require(__dirname + '/a.js')", 'tools/a.js'],
    ["import c from '#lib/c'", 'tools/lib/c.cjs'],
    ["import left from 'left'; import fs from 'node:fs'", 'node_modules/left/index.js'],
    ["require('../package.json').version", ''],
    ["import type { B } from './b.js';\n// import './a.js';", ''],
    ["fs.readFileSync('./a.js')", ''],
    [prependSubprocessImport("cp.execSync('npm run lint', { stdio: 'inherit' })"), 'package.json#lint'],
    [prependSubprocessImport("cp.spawnSync('sh', ['x.sh'], { cwd: 'tools' })"), 'tools/x.sh'],
    [prependSubprocessImport("const script = join(here, 'x.sh');\ncp.execFile(script)"), 'tools/x.sh'],
    [prependSubprocessImport("cp.spawn(process.execPath, [resolve(root, 'src/app.js')])"), 'src/app.js'],
    [prependSubprocessImport("cp.execSync('eslint src/app.js'); console.log('Run tools/x.sh')"), ''],
    ['await $`sh tools/x.sh`', 'tools/x.sh'],
  ]);
  testCommands(FILES, [
    ['node .', 'main.js'],
    ['node tools/a', 'tools/a.js'],
    ['node tools/lib', 'tools/lib/index.js'],
    ['node -r ./tools/a main.js', 'main.js tools/a.js'],
    ['NODE_OPTIONS="--require ./tools/a.js" eslint .', 'tools/a.js'],
    ['node -e "require(\'./tools/a\')"', 'tools/a.js'],
    ['bun tools/b.ts', 'tools/b.ts'],
    ['bun run tools/b.ts', 'tools/b.ts'],
    ['deno run -A tools/b.ts', 'tools/b.ts'],
    ['pnpm exec tsx tools/b.ts', 'tools/b.ts'],
    ['pnpm tsx tools/b.ts', 'tools/b.ts'],
    ['npx jest src/app.js', ''],
  ]);
});

describe('Python', () => {
  const FILES = {
    ...createStubFiles(
      'tools/a.py tools/b.py tools/x.sh tools/pkg/__init__.py tools/pkg/d.py tools/pkg/e.py lib/f.py top.py',
    ),
    ...createStubFiles('app/__main__.py tests/test_a.py conftest.py'),
    'tools/pkg/c.py': 'from . import d\nimport e\n',
  };
  const prependSubprocessImport = (call) => `import subprocess\n${call}`;
  testFileContents('python3 tools/run.py', 'tools/run.py', FILES, [
    ['import os, a as b', 'tools/a.py'],
    ['from a import b', 'tools/a.py'],
    ['def f():\n    import a; import b', 'tools/a.py tools/b.py'],
    ['from pkg import (\n    e,  # and d\n)', 'tools/pkg/__init__.py tools/pkg/e.py'],
    ['import pkg.c', 'tools/pkg/__init__.py tools/pkg/c.py tools/pkg/d.py'],
    ['import top', ''],
    ['sys.path.insert(0, str(Path(__file__).parent.parent))\nimport top', 'top.py'],
    ['sys.path.append(os.path.join(HERE, "..", "lib"))\nimport f', 'lib/f.py'],
    ['importlib.import_module("a")', 'tools/a.py'],
    ['runpy.run_path("top.py")', 'top.py'],
    ['# import a\nprint("tools/b.py")', ''],
    [prependSubprocessImport('subprocess.run(["bash", "tools/x.sh"], check=True)'), 'tools/x.sh'],
    [prependSubprocessImport('cmd = [sys.executable, str(HERE / "b.py")]\nsubprocess.check_call(cmd)'), 'tools/b.py'],
    ['os.system(f"sh {root}/tools/x.sh")', 'tools/x.sh'],
    [prependSubprocessImport('subprocess.run(["ruff", "check", "top.py"])'), ''],
  ]);
  testCommands(FILES, [
    ['python3 -m tools.pkg.e', 'tools/pkg/__init__.py tools/pkg/e.py'],
    ['python3 -m app', 'app/__main__.py'],
    ['python3 app', 'app/__main__.py'],
    ['uv run python -m top', 'top.py'],
    ['python3 -c "import top"', 'top.py'],
    ['PYTHONPATH=lib python3 -c "import f"', 'lib/f.py'],
    ['python3 -m pytest tests', ''],
    ['pytest tests/test_a.py', ''],
  ]);

  describe('a sibling that shadows a module', () => {
    testCommands(
      {
        ...createStubFiles(
          'one/json.py one/notes.py two/re/__init__.py three/a.py three/__pycache__/a.cpython-312.pyc ruff.py',
        ),
        'one/run.py': 'import json\n',
        'two/run.py': 'import json\n',
        'three/run': '#!/usr/bin/env -S uv run --script\nimport a\n',
      },
      [
        ['python3 one/run.py', 'one/run.py one/json.py'],
        ['python3 two/run.py', 'two/run.py two/re/__init__.py'],
        ['three/run', 'three/run three/a.py three/__pycache__/a.cpython-312.pyc'],
        ['python3 -m ruff check', 'ruff.py'],
      ],
    );
  });
});

describe('other languages', () => {
  testCommands(
    {
      ...createStubFiles('t/b.rb t/lib/Util.pm t/b.php t/b.ps1 t/unused.rb cmd/gen/main.go cmd/other/main.go'),
      't/a.rb': "require_relative 'b'\n",
      't/a.pl': 'use lib "$FindBin::Bin/lib";\nuse Util;\n',
      't/a.php': "<?php require __DIR__ . '/b.php';\n",
      't/a.ps1': '. "$PSScriptRoot\\b.ps1"\n',
    },
    [
      ['ruby t/a.rb', 't/a.rb t/b.rb'],
      ['perl t/a.pl', 't/a.pl t/lib/Util.pm'],
      ['php t/a.php', 't/a.php t/b.php'],
      ['pwsh -File t/a.ps1', 't/a.ps1 t/b.ps1'],
      ['go run ./cmd/gen', 'cmd/gen/main.go'],
    ],
  );
});
