// Shells and interpreters.
import {
  ANY_COMMAND,
  BUILDS,
  CHECKS,
  createCriticalGrade,
  createHostRejectedGrade,
  createLowGrade,
  createMediumGrade,
  defineInlineCode,
  defineInterpreter,
  defineReadOnlyIfMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineTaskRunner,
  forbidArguments,
  INSTALLS,
  matchArguments,
  PIPED_COMMANDS,
  PRINTS_ENVIRONMENT,
  type Program,
  type ProgramTable,
  PUBLISHES,
  READ_ONLY,
  RUNS_PROJECT,
  SHELL_CODE,
  STDIN_CODE,
} from './program.ts';

export const PYTHON_MODULE: Program = {
  ...createCriticalGrade('can run any Python module, and so any code'),
  operand: 'module',
};

/** Before the file operand, another option can still make the program run code. */
const FILE_CHECK: Program = {
  ...createCriticalGrade('can run any code through a further option'),
  operand: 'file',
  noArgumentGrade: createLowGrade('checks or tests the project'),
};
const SYNTAX_CHECK: Program = {
  ...FILE_CHECK,
  readOnly: matchArguments(/^[\w.$][^ ]*$/),
  // `+n` turns `-n` off again.
  escalations: [[/(?:^| )\+/, { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS }]],
};
/** Expressions that only print a version. */
const JAVASCRIPT_VERSION =
  /^(?:require\((['"])\.\/package\.json\1\)(?:\.\w+)+|process\.(?:version|platform|arch|versions\.\w+))$/;
const PYTHON_VERSION = /^import sys; ?print\(sys\.(?:version|version_info|executable|prefix|platform)\)$/;

const defineShell = (overrides: Partial<Program> = {}): Program =>
  defineInterpreter('shell', '', {
    ...ANY_COMMAND,
    allowsOptionClusters: true,
    optionsWithValues: '-o +o -O +O',
    codeFileOptions: '--rcfile --init-file',
    subcommands: { '-c --command --commands': SHELL_CODE, '-s --stdin': STDIN_CODE, '-n': SYNTAX_CHECK },
    ...overrides,
  });

const defineGenericInterpreter = (inlineOptions: string, overrides: Partial<Program> = {}): Program => ({
  ...defineInterpreter('', '', overrides),
  ...createCriticalGrade('can run any code'),
  subcommands: {
    [inlineOptions]: { ...createCriticalGrade('can run any code'), operand: 'code' },
    ...overrides.subcommands,
  },
});

export const LANGUAGES: ProgramTable = {
  [`sh bash rbash dash ash hush posh yash zsh rzsh ksh rksh mksh lksh rmksh pdksh oksh loksh csh bsd-csh tcsh fish nu xonsh
    elvish osh ysh rc es sash ion git-shell`]: defineShell(),
  'pwsh powershell pwsh-preview': defineInterpreter(
    'PowerShell',
    '-c -com -comm -comma -comman -command -e -ec -en -enc -encodedcommand -cwa -commandwithargs',
    {
      optionsWithValues:
        '-executionpolicy -ep -ex -workingdirectory -wd -windowstyle -w -inputformat -outputformat -configurationname -settingsfile',
      subcommands: { '-noexit -noe': STDIN_CODE },
    },
  ),
  cmd: SHELL_CODE,
  'python pythonw py pypy ipython bpython ptpython jython graalpy micropython': defineInterpreter('Python', '', {
    allowsOptionClusters: true,
    optionsWithValues: '-W -X --check-hash-based-pycs',
    subcommands: {
      '-c': { ...defineInlineCode('Python'), readOnly: matchArguments(PYTHON_VERSION) },
      '-m': PYTHON_MODULE,
      '-i': STDIN_CODE,
      '-V': READ_ONLY,
    },
  }),
  'node nodejs tsx ts-node ts-node-esm babel-node vite-node esno jiti zx coffee qjs js jsc d8 gjs rhino nodemon electron':
    defineInterpreter('JavaScript', '-e --eval', {
      codeFileOptions: '-r --require --import --loader --experimental-loader',
      optionsWithValues:
        '-C --conditions --env-file --env-file-if-exists --tsconfig --input-type --title --watch-path --icu-data-dir --openssl-config --redirect-warnings --diagnostic-dir --report-dir --report-filename --disable-warning',
      subcommands: {
        '-p -pe --print': { ...defineInlineCode('JavaScript'), readOnly: matchArguments(JAVASCRIPT_VERSION) },
        '-i --interactive inspect': STDIN_CODE,
        '-v': READ_ONLY,
        '--check -c': SYNTAX_CHECK,
        '--test': FILE_CHECK,
        '--run': defineTaskRunner('package.json'),
        watch: defineInterpreter('JavaScript', ''),
      },
    }),
  deno: defineInterpreter('JavaScript', 'eval', {
    versionOptions: '-V -v',
    subcommands: {
      'run serve x': defineInterpreter('JavaScript', '', { optionsWithValues: '-c --config' }),
      'repl jupyter': STDIN_CODE,
      task: defineTaskRunner('deno.json deno.jsonc package.json', { subcommands: { '--eval': SHELL_CODE } }),
      'test bench compile': BUILDS,
      'fmt lint check doc info': CHECKS,
      'install add': INSTALLS,
      publish: PUBLISHES,
    },
  }),
  'ruby jruby truffleruby mruby irb pry': defineInterpreter('Ruby', '-e', {
    allowsOptionClusters: true,
    optionsWithValues: '-I -C -E',
    codeFileOptions: '-r',
    versionOptions: '-v',
    subcommands: { '-c': SYNTAX_CHECK },
  }),
  'perl raku rakudo': defineInterpreter('Perl', '-e -E', {
    allowsOptionClusters: true,
    optionsWithValues: '-I -M -m',
    versionOptions: '-v -V',
    subcommands: { '-d': STDIN_CODE },
  }),
  'php php-cgi phpdbg': defineInterpreter('PHP', '-r -R -B -E --run', {
    optionsWithValues: '-d -c -z -t',
    versionOptions: '-v',
    subcommands: {
      '-a --interactive --': STDIN_CODE,
      '-l': { ...CHECKS, readOnly: forbidArguments(/^-/) },
      '-m --modules --ini': defineReadOnlyIfMatching(/^$/),
      '-i --info': PRINTS_ENVIRONMENT,
      '-S': createMediumGrade("serves the project's code on the network"),
      artisan: defineTaskRunner('artisan', { subcommands: { tinker: defineInlineCode('PHP') } }),
    },
  }),
  'r rscript': defineInterpreter('R', '-e'),
  'lua luajit texlua': defineInterpreter('Lua', '-e', {
    optionsWithValues: '-l',
    versionOptions: '-v',
    subcommands: { '-i': STDIN_CODE },
  }),
  julia: defineInterpreter('Julia', '-e -E --eval --print', {
    versionOptions: '-v',
    codeFileOptions: '-L --load',
    subcommands: { '-i': STDIN_CODE },
  }),
  osascript: defineInterpreter('AppleScript', '-e', { optionsWithValues: '-l -s', subcommands: { '-i': STDIN_CODE } }),
  'tclsh wish expect jimsh': defineInterpreter('Tcl', '-c', { optionsWithValues: '-encoding', versionOptions: false }),
  elixir: defineInterpreter('Elixir', '-e --eval', { versionOptions: '-v' }),
  'erl escript': defineInterpreter('Erlang', '-eval', { versionOptions: false }),
  'java jshell jrunscript jjs jbang groovy groovysh kotlin kotlinc scala scala-cli amm clojure clj bb':
    defineInterpreter('JVM', '-e', {
      optionsWithValues: '-cp -classpath --class-path',
      versionOptions: '-version',
    }),
  swift: defineInterpreter('Swift', '-e repl', {
    subcommands: { 'build test format': BUILDS, 'run package': RUNS_PROJECT },
  }),
  [`ghci runghc runhaskell ocaml utop racket guile chicken csi scheme sbcl clisp ecl swipl gprolog gforth octave matlab maxima
    sage gp gnuplot nim crystal janet fennel hy tcc cling csharp dotnet-script rdmd cscript wscript mshta`]:
    defineGenericInterpreter('-e -c --eval'),
  // These programs read further commands from standard input, regardless of their arguments.
  [`vi vim view rview rvim vimtutor editor vimdiff gvim nvim ex ed red emacs emacsclient gdb gdbtui lldb pdb jdb dlv at batch dc m4 gm4 newgrp
    scriptlive sqlplus erb gpg-connect-agent login sulogin`]: { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS },
  'dtrace bpftrace stap automator shortcuts rundll32 regsvr32 wmic papermill marimo pydoc lli jexec':
    createCriticalGrade('can run any code'),
  jupyter: defineSubcommandsWithDefault(
    { 'kernelspec server labextension': defineSubcommands({ list: READ_ONLY }), '--paths': READ_ONLY },
    createCriticalGrade('can run any notebook'),
  ),

  eval: {
    ...createHostRejectedGrade('can run any command, although Claude Code rejects its plain form'),
    operand: 'shell',
  },
  'source .': { ...createHostRejectedGrade('can run any shell script'), operand: 'script' },
  'trap alias': SHELL_CODE,
  'fc compgen mapfile readarray enable': ANY_COMMAND,
};

/** For `python -m`. Any other module is looked up as a program. */
export const PYTHON_MODULES: ProgramTable = {
  'code pdb asyncio idlelib pickle': STDIN_CODE,
  timeit: defineInlineCode('Python'),
  'runpy cProfile profile trace doctest': defineInterpreter('Python', '', {
    optionsWithValues: '-o -s',
    subcommands: { '-m': PYTHON_MODULE },
  }),
  'json.tool py_compile compileall venv site platform sysconfig': CHECKS,
  'http.server': createMediumGrade('can serve any directory to the network'),
};
