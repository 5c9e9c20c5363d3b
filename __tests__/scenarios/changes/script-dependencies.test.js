// Tests dependency resolution from a hook script. Only the dependency changes between base and head.
import { createSettingsFixture, createSkillFixture, formatInjectedCommand } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const MARKER_COMMAND = 'touch marker';
const formatJson = JSON.stringify;
const createStopHooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
const createHookSettings = (command, more) => createSettingsFixture({ ...createStopHooks(command), ...more });
const createServerFixture = (entry) => ({ '.mcp.json': formatJson({ mcpServers: { m: entry } }) });
const createLintPackage = (command, more) => ({ 'package.json': formatJson({ scripts: { lint: command }, ...more }) });

const createChangeScenario = (base, changes, expect) => ({ base, head: { ...base, ...changes }, expect });
const createBlockingScenario = (base, changes) =>
  createChangeScenario(base, changes, { verdict: 'fail', expectedRules: ['automatic-script-changed'] });
const createPassingScenario = (base, changes) =>
  createChangeScenario(base, changes, { verdict: 'pass', expectedRules: [] });
/** `path` is empty at the base. */
const createDependencyScenario = (path, base) =>
  createBlockingScenario({ ...base, [path]: '' }, { [path]: MARKER_COMMAND });
const createNonDependencyScenario = (path, base) =>
  createPassingScenario({ ...base, [path]: '' }, { [path]: MARKER_COMMAND });

const createShellHookFixture = (code) => ({ ...createHookSettings('bash t/a.sh'), 't/a.sh': code });
const createNodeHookFixture = (code) => ({ ...createHookSettings('node t/a.js'), 't/a.js': code });
const createPythonHookFixture = (code) => ({ ...createHookSettings('python3 t/a.py'), 't/a.py': code });

testEachScenario(
  'shell: %j runs the script',
  [
    'find t -name "b*.sh" | sort | while read -r f; do sh "$f"; done',
    'while read -r f; do bash "$f"; done < <(find t -type f)',
    'mapfile -t L < <(ls t/*.sh); for f in "${L[@]}"; do sh "$f"; done',
    'declare -A M=([a]=x [b]=t/b.sh); sh "${M[b]}"',
    '{ sh; } < t/b.sh',
    'eval sh t/b.sh',
    'select x in t/b.sh; do sh $x; done',
    'git ls-files "t/b*.sh" | xargs -n1 sh',
    `bash -c 'sh "$0"' t/b.sh`,
    'watch -n1 "sh t/b.sh"',
    'parallel sh ::: t/b.sh',
    'git -c alias.x="!sh t/b.sh" x',
    'cmd /c sh t/b.sh',
    'echo t/b.sh | xargs -I% sh %',
    'cat t/a.sh t/b.sh | sh',
    'sh "${0/a.sh/b.sh}"',
    'set -- t/b.sh; sh "$1"',
    'f=$(printf "%s/b.sh" t); sh "$f"',
    'NEXT=t/b.sh ./other',
    'env NEXT=t/b.sh ./other',
    'export NEXT=t/b.sh',
  ],
  (code) => createDependencyScenario('t/b.sh', createShellHookFixture(code)),
);

testEachScenario('shell: %j does not run the script', ['F=t/b.sh; shellcheck "$F"', 'cat t/b.sh | wc -l'], (code) =>
  createNonDependencyScenario('t/b.sh', createShellHookFixture(code)),
);

testEachScenario(
  'JavaScript: %j loads the module',
  [
    'const load = createRequire(import.meta.url); load("./b.js")',
    'eval(readFileSync(__dirname + "/b.js", "utf8"))',
    'const d = join(__dirname, "../t"); for (const f of readdirSync(d)) require(join(d, f))',
    'const { spawnSync: s } = require("child_process"); const all = [["node", "t/b.js"]]; s(...all[0])',
    'const tasks = { a: "node t/b.js" }; child_process.execSync(tasks.a)',
    'register("./b.js", import.meta.url)',
    'fork("t/b.js")',
    'import /* first */ "./b.js"',
    'await execa`node t/b.js`',
    'for (const name of ["./b.js"]) require(name)',
    'const run = promisify(exec); run("node t/b.js")',
  ],
  (code) => createDependencyScenario('t/b.js', createNodeHookFixture(code)),
);

testEachScenario(
  'JavaScript: %j does not load the module',
  ['console.log(readFileSync("./b.js"))', 'console.error("node t/b.js")', 'text.includes("node t/b.js")'],
  (code) => createNonDependencyScenario('t/b.js', createNodeHookFixture(code)),
);

testEachScenario(
  'Python: %j runs the script',
  [
    'os.execvp("sh", ["sh", "t/b.sh"])',
    'subprocess.run(args=["sh", "t/b.sh"])',
    'subprocess.run(("sh", "t/b.sh"))',
    'asyncio.create_subprocess_exec("sh", "t/b.sh")',
    'cmd = ["sh"]\ncmd.append("t/b.sh")\nsubprocess.run(cmd)',
    'for each in (["sh", "t/b.sh"],):\n  subprocess.run(each)',
    'from os import system\nsystem("sh t/b.sh")',
  ],
  (code) => createDependencyScenario('t/b.sh', createPythonHookFixture(code)),
);

testEachScenario(
  '%j runs the file',
  [
    ['awk -f t/prog a', 't/prog'],
    ['sed -f t/x.sed a', 't/x.sed'],
    ['for f in d/*; do sh "$f"; done', 'd/x.txt'],
    ['& "$env:CLAUDE_PROJECT_DIR\\t\\a.ps1"', 't/a.ps1'],
    ['pwsh -File .\\t\\a.ps1', 't/a.ps1'],
    ['poetry run ruff check', '.venv/bin/ruff'],
    ['env PATH=t fmt2', 't/fmt2'],
    ['perl -Imods -MFoo -e1', 'mods/Foo.pm'],
    ['npm --userconfig t/rc run lint', 't/rc'],
  ],
  ([command, path]) => createDependencyScenario(path, createHookSettings(command)),
);

const createInjectionFixture = (command) => createSkillFixture('allowed-tools: Bash', formatInjectedCommand(command));

testEachScenario(
  'a program takes code from a file as it starts: %j',
  [
    ['mvn --version', '.mvn/jvm.config', '-javaagent:a.jar'],
    ['uv pip list', '.venv/bin/python3', MARKER_COMMAND],
    ['uv python find', '.python-version', './a.sh'],
    ['rails --version', 'bin/rails', MARKER_COMMAND],
    ['bazel --version', 'tools/bazel', MARKER_COMMAND],
    ['composer show', 'vendor/composer/installed.json', '{"type":"composer-plugin"}'],
    ['ts-node a.ts', 'tsconfig.json', formatJson({ 'ts-node': { require: ['./b.js'] } })],
  ],
  ([command, path, text]) => createBlockingScenario(createInjectionFixture(command), { [path]: text }),
);

testEachScenario(
  'such a file names no code: %j',
  [
    ['mvn --version', '.mvn/jvm.config', '-Xmx2g'],
    ['uv python find', '.python-version', '3.12'],
    ['ts-node a.ts', 'tsconfig.json', formatJson({ compilerOptions: { strict: true } })],
  ],
  ([command, path, text]) => createPassingScenario(createInjectionFixture(command), { [path]: text }),
);

testEachScenario(
  '%j loads code',
  [
    { MAKEFLAGS: '--eval=x' },
    { PYTHONWARNINGS: 'all:0:a.b:0:0' },
    { npm_config_node_gyp: './x' },
    { UV_PYTHON: './x' },
  ],
  (env) =>
    createChangeScenario({}, createSettingsFixture({ env }), { verdict: 'fail', expectedRules: ['dangerous-setting'] }),
);

testEachScenario(
  '%j loads none',
  [{ MAKEFLAGS: '-j 8' }, { PYTHONWARNINGS: 'ignore::DeprecationWarning' }, { UV_PYTHON: '3.12' }],
  (env) => createPassingScenario({}, createSettingsFixture({ env })),
);

testEachScenario('%j only reads', ['brew config', 'adb devices', 'ollama list', 'psql -V'], (command) =>
  createPassingScenario(createInjectionFixture('ls'), createInjectionFixture(command)),
);

testScenarios({
  'package.json becomes a link to a module': createBlockingScenario(
    { ...createInjectionFixture(`node -p "require('./package.json').version"`), ...createLintPackage('') },
    { 'package.json': { symlink: 'a.js' }, 'a.js': MARKER_COMMAND },
  ),
  'a README beside the programs that a glob starts': createNonDependencyScenario(
    'd/README.md',
    createHookSettings('for f in d/*; do "$f"; done'),
  ),
  "a hook in a plugin of the settings' own marketplace": createChangeScenario(
    {},
    createSettingsFixture({
      extraKnownMarketplaces: { m: { source: { plugins: [{ name: 'p', ...createStopHooks(MARKER_COMMAND) }] } } },
    }),
    { verdict: 'fail', expectedRules: ['hook-command', 'risky-setting'] },
  ),
  'a variable that a sourced file sets': createDependencyScenario('t/b.sh', {
    ...createShellHookFixture('. t/c.sh; sh "$N"'),
    't/c.sh': 'N=t/b.sh',
  }),
  'an option in a shebang': createDependencyScenario('b.js', {
    ...createHookSettings('./a'),
    a: '#!/usr/bin/env -S node -r ./b.js\n',
  }),
  'a directory that is added to `sys.path`': createDependencyScenario(
    'lib/b.py',
    createPythonHookFixture('sys.path += ["lib"]\nimport b'),
  ),
  'a module in `__all__`': createDependencyScenario('t/p/b.py', {
    ...createPythonHookFixture('from p import *'),
    't/p/__init__.py': '__all__ = ["b"]',
  }),
  "the settings' `PYTHONPATH`": createDependencyScenario('lib/b.py', {
    ...createPythonHookFixture('import b'),
    ...createHookSettings('python3 t/a.py', { env: { PYTHONPATH: 'lib' } }),
  }),
  "a server's `PYTHONPATH`": createDependencyScenario(
    'src/m.py',
    createServerFixture({ command: 'python3', args: ['-m', 'm'], env: { PYTHONPATH: 'src' } }),
  ),
  "a script in a server's variable": createDependencyScenario(
    'b.sh',
    createServerFixture({ command: 'launch', env: { START: 'b.sh' } }),
  ),
  "an exported variable of make's": createDependencyScenario('b.sh', {
    ...createHookSettings('make a'),
    Makefile: 'export S=b.sh\na:\n\tsh $$S\n',
  }),
  'a module whose name is computed': createDependencyScenario(
    't/checks/b.py',
    createPythonHookFixture('import_module(f"checks.{name}")'),
  ),
  "PHP's include": createDependencyScenario('b.inc', {
    ...createHookSettings('php a.php'),
    'a.php': 'require __DIR__ . "/b.inc";',
  }),
  "Lua's require": createDependencyScenario('t/b.lua', {
    ...createHookSettings('lua a.lua'),
    'a.lua': 'require("t.b")',
  }),
  'a target of Nx': createBlockingScenario(
    {
      ...createHookSettings('npx nx run web:lint'),
      'web/project.json': formatJson({ targets: { lint: { command: 'true' } } }),
    },
    { 'web/project.json': formatJson({ targets: { lint: { command: MARKER_COMMAND } } }) },
  ),
  'an included Taskfile': createDependencyScenario('t/x.yml', {
    ...createHookSettings('task a'),
    'Taskfile.yml': 'includes:\n  x: ./t/x.yml\n',
  }),
  'a task that Ruby starts': createBlockingScenario(
    { ...createHookSettings('ruby a.rb'), 'a.rb': 'system("npm run lint")', ...createLintPackage('true') },
    createLintPackage(MARKER_COMMAND),
  ),
  'a task that pre-commit starts': createBlockingScenario(
    {
      ...createHookSettings('pre-commit run'),
      '.pre-commit-config.yaml': '- entry: npm run lint\n',
      ...createLintPackage('true'),
    },
    createLintPackage(MARKER_COMMAND),
  ),
  'a task of lint-staged in package.json': createBlockingScenario(
    { ...createHookSettings('npx lint-staged'), ...createLintPackage('', { 'lint-staged': { '*': 'true' } }) },
    createLintPackage('', { 'lint-staged': { '*': MARKER_COMMAND } }),
  ),
  "Wireit's command": createBlockingScenario(
    {
      ...createHookSettings('npm run lint'),
      ...createLintPackage('wireit', { wireit: { lint: { command: 'true' } } }),
    },
    createLintPackage('wireit', { wireit: { lint: { command: MARKER_COMMAND } } }),
  ),
  "a program in package.json's `config`": createBlockingScenario(
    {
      ...createHookSettings('npm run lint'),
      ...createLintPackage('$npm_package_config_c marker', { config: { c: 'echo' } }),
    },
    createLintPackage('$npm_package_config_c marker', { config: { c: 'touch' } }),
  ),
  '`env` picks the program of a script': createBlockingScenario(
    { ...createShellHookFixture('$RUN marker'), ...createHookSettings('bash t/a.sh', { env: { RUN: 'echo' } }) },
    createHookSettings('bash t/a.sh', { env: { RUN: 'touch' } }),
  ),
  '`env` gives a script a plain value': createPassingScenario(
    { ...createShellHookFixture('echo $MODE'), ...createHookSettings('bash t/a.sh', { env: { MODE: 'a' } }) },
    createHookSettings('bash t/a.sh', { env: { MODE: 'b' } }),
  ),
  "an env file sets Node's options": createBlockingScenario(
    { ...createHookSettings('node --env-file=ci.env a.js'), 'a.js': '', 'ci.env': 'A=1' },
    { 'ci.env': 'NODE_OPTIONS=--require ./b.js' },
  ),
  'an env file sets a plain value': createPassingScenario(
    { ...createHookSettings('node --env-file=ci.env a.js'), 'a.js': '', 'ci.env': 'A=1' },
    { 'ci.env': 'A=2' },
  ),
});
