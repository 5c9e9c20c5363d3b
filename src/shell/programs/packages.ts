// Package managers and environment runners.
import { PYTHON_MODULE } from './languages.ts';
import {
  ANY_COMMAND,
  BUILDS,
  CHANGES_DEPENDENCIES,
  CHECKS,
  createCriticalGrade,
  createInstallGrade,
  createLowGrade,
  createMediumGrade,
  defineInlineCode,
  defineInterpreter,
  defineReadOnlyIfMatching,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineTaskRunner,
  defineWrapper,
  INSPECTS,
  INSTALLS,
  MANAGES_CREDENTIALS,
  matchArguments,
  PIPED_COMMANDS,
  type Program,
  type ProgramTable,
  PUBLISHES,
  READ_ONLY,
  SHELL_CODE,
  STDIN_CODE,
} from './program.ts';
import { CHANGES_SYSTEM } from './system.ts';

const PACKAGE_RUNNER: Program = {
  ...createCriticalGrade('can download and run any package'),
  operand: 'package',
  optionsWithValues: '-p --package --from --with --python --spec --workspace -w',
  subcommands: { '-c --call': SHELL_CODE },
};
const NPX: Program = {
  ...PACKAGE_RUNNER,
  prefersLocal: true,
  noArgumentGrade: PIPED_COMMANDS,
  subcommands: { ...PACKAGE_RUNNER.subcommands, '-y --yes': PACKAGE_RUNNER },
};
const INSTALLS_TOOL = createInstallGrade('can install any tool');
const NPM_SCRIPT: Program = { ...createLowGrade("runs one of the project's scripts"), configFiles: 'package.json' };
const NPM_OPTIONS = '--prefix -C --dir --cwd --filter -F --workspace';
const NON_REGISTRY_SOURCE =
  /^(?:\.|\/|file:|git[+:@]|github:|-[ifr]$|--(?:find-links|index|extra-index|source|repo|log|path|eval))|\.rb$/;
const SETTING_WITHOUT_SECRET = /^(?!.*(?:auth|token|passw|key))[\w.@:-]+$/i;

/** Querying a spec that is a directory, repository or URL fetches or builds it. */
const QUERY = defineReadOnlyUnlessMatching(NON_REGISTRY_SOURCE);
const QUERIES: ProgramTable = {
  'list ls show view info search outdated why explain tree freeze which where current': QUERY,
  'audit check help version doctor licenses': { ...INSPECTS, readOnly: matchArguments(/^(?:--json|--short)?$/) },
  'env python self': defineSubcommands({ 'list info find dir version': QUERY }),
};
/** `config get` can print a token. */
const CONFIG = defineSubcommandsWithDefault(
  { get: defineReadOnlyIfMatching(SETTING_WITHOUT_SECRET), 'list ls': INSPECTS },
  MANAGES_CREDENTIALS,
);

const NPM_COMMANDS: ProgramTable = {
  'run run-script': defineTaskRunner('package.json', {
    optionsWithValues: NPM_OPTIONS,
    readOnly: matchArguments(/^$/),
  }),
  'test t start build lint dev typecheck format pack': NPM_SCRIPT,
  'install i add link': INSTALLS,
  ci: createLowGrade("installs the project's locked dependencies"),
  'update up upgrade uninstall remove rm dedupe prune rebuild version pkg': CHANGES_DEPENDENCIES,
  'outdated info why': QUERY,
  audit: defineReadOnlyUnlessMatching(/^fix$/),
  'help licenses': INSPECTS,
  'publish unpublish deprecate dist-tag owner access': PUBLISHES,
  'login adduser token set config': MANAGES_CREDENTIALS,
  'dlx x create init': PACKAGE_RUNNER,
};

/** Yarn and Bun lack these subcommands, and would run a script of the same name. */
const NPM_QUERIES: ProgramTable = {
  'list ls ll view show search whoami root prefix bin ping': QUERY,
  version: { ...CHANGES_DEPENDENCIES, readOnly: matchArguments(/^(?:--json)?$/) },
  pkg: defineSubcommandsWithDefault({ get: READ_ONLY }, CHANGES_DEPENDENCIES),
  'dist-tag owner access': defineSubcommandsWithDefault({ 'ls list': QUERY }, PUBLISHES),
  config: CONFIG,
};

/** pnpm, Yarn and Bun run a script or an installed program by its bare name. */
const defineNodePackageManager = (extraSubcommands: ProgramTable): Program =>
  defineSubcommands(
    { ...NPM_COMMANDS, ...extraSubcommands },
    {
      ...ANY_COMMAND,
      optionsWithValues: NPM_OPTIONS,
      versionOptions: '-v',
      defaultSubcommand: defineWrapper({ configFiles: 'package.json' }),
    },
  );

const PYTHON_RUN = defineWrapper({
  optionsWithValues:
    '--with --with-requirements --python -p --project --directory --package --group --extra --env-file -n --name -e',
  subcommands: { '-m --module': PYTHON_MODULE, '-': STDIN_CODE },
});
const PIP = defineSubcommands(
  {
    'install download wheel sync': INSTALLS,
    'uninstall compile': CHANGES_DEPENDENCIES,
    ...QUERIES,
    config: CONFIG,
  },
  { versionOptions: '-V' },
);

/** A tool that runs a project task for an unknown subcommand must pass its own `queries`. */
const defineEnvironmentManager = (
  runSubcommands: string,
  extraSubcommands: ProgramTable = {},
  queries = QUERIES,
): Program =>
  defineSubcommands(
    {
      [runSubcommands]: PYTHON_RUN,
      shell: defineWrapper({ noArgumentGrade: PIPED_COMMANDS }),
      'install add create': INSTALLS,
      'sync lock venv': createLowGrade("sets up the project's environment"),
      'update upgrade remove uninstall': CHANGES_DEPENDENCIES,
      ...queries,
      'build test fmt': BUILDS,
      'publish upload push': PUBLISHES,
      ...extraSubcommands,
    },
    { optionsWithValues: '--directory --project -C', versionOptions: '-V -v' },
  );

export const PACKAGES: ProgramTable = {
  npm: defineSubcommands(
    { ...NPM_COMMANDS, ...NPM_QUERIES, 'explain query fund': QUERY, 'exec x': NPX, explore: ANY_COMMAND },
    { ...ANY_COMMAND, optionsWithValues: `${NPM_OPTIONS} -w`, versionOptions: '-v' },
  ),
  pnpm: defineNodePackageManager({
    ...NPM_QUERIES,
    exec: defineWrapper(),
    store: defineSubcommands({ 'path status': READ_ONLY }),
  }),
  yarn: defineNodePackageManager({
    'list bin': QUERY,
    config: CONFIG,
    exec: defineWrapper(),
    workspace: defineWrapper({
      configFiles: 'package.json',
      skippedOperandCount: 1,
      subcommands: { run: defineTaskRunner('package.json') },
    }),
    workspaces: defineSubcommands({
      'list info': READ_ONLY,
      foreach: defineWrapper({ configFiles: 'package.json' }),
      run: defineTaskRunner('package.json'),
    }),
    node: defineInterpreter('JavaScript', '-e -p --eval --print'),
  }),
  bun: defineNodePackageManager({
    run: defineInterpreter('JavaScript', '-e --eval', { optionsWithValues: NPM_OPTIONS, configFiles: 'package.json' }),
    '-e -p --eval --print repl': defineInlineCode('JavaScript'),
    exec: SHELL_CODE,
    pm: defineSubcommands({ 'ls bin whoami': READ_ONLY }),
    '-': STDIN_CODE,
  }),
  'npx bunx': NPX,
  'pnpx uvx': PACKAGE_RUNNER,
  corepack: defineWrapper({ subcommands: { 'enable prepare': createMediumGrade('can install a package manager') } }),
  'nx turbo lerna rush moon': defineSubcommands(
    { exec: defineWrapper(), 'publish release': PUBLISHES, 'run run-many affected': defineTaskRunner('package.json') },
    { defaultSubcommand: NPM_SCRIPT },
  ),

  pip: PIP,
  uv: defineEnvironmentManager('run', {
    pip: PIP,
    // These subcommands resolve the project first, which can build it.
    'tree export': INSPECTS,
    tool: defineSubcommands({ run: PACKAGE_RUNNER, 'install upgrade': INSTALLS, list: READ_ONLY }),
  }),
  pipx: defineEnvironmentManager('runpip', { run: PACKAGE_RUNNER }),
  'poetry pipenv hatch rye pixi conda mamba micromamba': defineEnvironmentManager('run exec'),
  pdm: defineEnvironmentManager('run', {}, { 'list show info search outdated': QUERY }),
  'mise rtx': defineEnvironmentManager(
    'exec x run',
    { 'install use': INSTALLS_TOOL },
    { 'ls list current which where version outdated': QUERY },
  ),
  'asdf rbenv pyenv nvm fnm volta devbox flox devenv rustup opam': defineEnvironmentManager('exec x run', {
    'install use add': INSTALLS_TOOL,
    'versions version-name version-file': READ_ONLY,
    'toolchain target component plugin plugins': defineSubcommands({ 'list ls': READ_ONLY }),
  }),
  direnv: defineSubcommands({ exec: defineWrapper({ skippedOperandCount: 1 }), 'status version': READ_ONLY }),
  nix: defineSubcommands({
    'run shell': ANY_COMMAND,
    develop: defineSubcommands(
      { '-c --command': defineWrapper() },
      { ...ANY_COMMAND, defaultSubcommand: defineSubcommands({ '-c --command': defineWrapper() }, ANY_COMMAND) },
    ),
    'build flake fmt eval search': createMediumGrade('can fetch and build any flake'),
    profile: INSTALLS,
  }),
  'nix-shell guix': {
    ...ANY_COMMAND,
    subcommands: { '--run --command': SHELL_CODE },
    fixedArgumentGrade: PIPED_COMMANDS,
  },
  // A Gemfile is Ruby code, so even listing its gems runs it.
  'bundle bundler': defineEnvironmentManager(
    'exec',
    { console: STDIN_CODE },
    { 'list show info outdated check': INSPECTS, version: READ_ONLY },
  ),
  'cpan cpanm': INSTALLS,
  'luarocks nuget pod': defineSubcommands({
    install: INSTALLS,
    'push trunk upload': PUBLISHES,
    'list search': QUERY,
    'show info outdated': INSPECTS,
  }),
  gem: defineEnvironmentManager('exec', { yank: PUBLISHES }),
  composer: defineEnvironmentManager(
    'exec',
    { 'require global': INSTALLS, 'run run-script': defineTaskRunner('composer.json') },
    { 'list show info search outdated why licenses': QUERY },
  ),
  'brew apt apt-get dnf yum apk pacman zypper snap flatpak port choco winget scoop dpkg rpm': defineSubcommands(
    {
      ...QUERIES,
      '--prefix --cellar --repository --cache --caskroom leaves deps uses desc policy': QUERY,
      '-l -L --list --status --print-architecture -qa -qi -ql -Q -Qi -Qe -Qq': defineReadOnlyUnlessMatching(/^-/),
      config: { ...INSPECTS, readOnly: matchArguments(/^$/) },
      services: defineSubcommandsWithDefault({ 'list info': READ_ONLY }, CHANGES_SYSTEM),
      'sh ruby irb run': { ...ANY_COMMAND, fixedArgumentGrade: PIPED_COMMANDS },
    },
    {
      ...createInstallGrade('can install or remove any software on the machine'),
      defaultSubcommand: createInstallGrade('can install or remove software on the machine'),
    },
  ),
  'apt-cache dpkg-query': defineReadOnlyUnlessMatching(/^-[a-z]*[oc]|^gencaches$/),
  'twine vsce ovsx semantic-release release-it goreleaser np': defineSubcommands(
    { 'check ls package': CHECKS },
    { ...PUBLISHES, defaultSubcommand: PUBLISHES },
  ),
  changeset: defineSubcommands({ publish: PUBLISHES, 'add status version': createLowGrade('edits release notes') }),
};
