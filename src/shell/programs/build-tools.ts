// Task runners, compilers, test runners and linters.
import { PYTHON_MODULE } from './languages.ts';
import {
  ANY_COMMAND,
  BUILDS,
  CHANGES_DEPENDENCIES,
  CHECKS,
  createCriticalGrade,
  createDestroyGrade,
  createInstallGrade,
  createLowGrade,
  createMediumGrade,
  createPublishGrade,
  createSystemGrade,
  defineInlineCode,
  defineInterpreter,
  defineReadOnlyIfMatching,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineTaskRunner,
  defineWrapper,
  forbidArguments,
  INSPECTS,
  INSTALLS,
  MANAGES_CREDENTIALS,
  type Program,
  type ProgramTable,
  PUBLISHES,
  READ_ONLY,
  RUNS_PROJECT,
  SHELL_CODE,
} from './program.ts';

/** Any further argument may name another target or set a variable. */
const defineBuildTool = (configFiles: string, overrides: Partial<Program> = {}): Program =>
  defineTaskRunner(configFiles, {
    risk: 'high',
    reason: "can run any of the project's tasks, those that publish included",
    escalations: [[/(?:^|[ :])(?:deploy|publish|release)\w*(?: |$)/, createPublishGrade('can publish or deploy')]],
    ...overrides,
  });

const defineTestRunner = (configFiles: string): Program => ({
  ...createLowGrade("runs the project's tests"),
  configFiles,
});

export const BUILD_TOOLS: ProgramTable = {
  'make gmake bmake gnumake bsdmake remake': defineBuildTool('Makefile makefile GNUmakefile', {
    ...createCriticalGrade('can run any command through `--eval`'),
    optionsWithValues: '-C -j -I -o -W --directory',
    codeFileOptions: '-f --file --makefile',
    allowsOptionClusters: true,
    versionOptions: '-v',
    subcommands: { '--eval -E': SHELL_CODE },
  }),
  just: defineBuildTool('justfile Justfile', {
    ...createCriticalGrade('can run any command through `--command`'),
    optionsWithValues: '-d --working-directory',
    codeFileOptions: '-f --justfile',
    subcommands: {
      '-c --command': defineWrapper(),
      '--list -l --summary --show -s --dump': defineReadOnlyUnlessMatching(/^-(?!-unsorted$)/),
    },
  }),
  rake: defineBuildTool('Rakefile', {
    ...createCriticalGrade('can run any Ruby code through `-e`'),
    codeFileOptions: '-f --rakefile -r --require',
    subcommands: { '-e -p -E': defineInlineCode('Ruby') },
  }),
  'task mage invoke poe gulp grunt ant ninja meson scons msbuild fastlane sbt lein': defineBuildTool('Taskfile.yml', {
    codeFileOptions: '-f -t --file --taskfile --gulpfile -buildfile',
  }),
  xcodebuild: defineBuildTool('Package.swift', {
    subcommands: { '-list -version -showsdks': defineReadOnlyUnlessMatching(/^(?:build|test|archive|clean|install)/) },
  }),
  'gradle gradlew': defineBuildTool('build.gradle build.gradle.kts', {
    optionsWithValues: '-p -x',
    codeFileOptions: '-I --init-script -b',
    versionOptions: '-v',
  }),
  'mvn mvnw mvndebug': defineBuildTool('pom.xml', {
    ...createCriticalGrade('can run any command through a plugin such as `exec:exec`'),
    optionsWithValues: '-pl -P',
    codeFileOptions: '-f --file',
    versionOptions: '-v -version',
  }),
  'tox nox': defineBuildTool('tox.ini noxfile.py', { subcommands: { exec: ANY_COMMAND } }),
  cmake: defineSubcommands({
    '-E': defineSubcommands({ 'env time': defineWrapper(), chdir: defineWrapper({ skippedOperandCount: 1 }) }),
    '-P': defineInterpreter('CMake', ''),
    '--build -B -S --preset': { ...BUILDS, configFiles: 'CMakeLists.txt' },
    '--install': createSystemGrade('can write outside the project'),
  }),
  'bazel bazelisk buck pants': defineSubcommands({
    'build test query cquery': BUILDS,
    run: createMediumGrade('can run any target of the project'),
  }),
  cargo: defineSubcommands(
    {
      'build b check c test t bench clippy doc nextest fmt clean': { ...BUILDS, configFiles: 'build.rs' },
      'run r': { ...RUNS_PROJECT, configFiles: 'src/main.rs' },
      'tree metadata search info version locate-project pkgid --list': defineReadOnlyUnlessMatching(/^-Z|^--index/),
      'audit deny outdated': INSPECTS,
      'install binstall': createInstallGrade('can build and install any crate'),
      'add update remove': CHANGES_DEPENDENCIES,
      'publish yank owner': PUBLISHES,
      login: MANAGES_CREDENTIALS,
      watch: {
        ...createMediumGrade('can re-run any cargo command'),
        escalations: [[/(?:^| )(?:-s|--)(?: |$)/, ANY_COMMAND]],
      },
    },
    { versionOptions: '-V' },
  ),
  go: defineSubcommands({
    run: { ...createCriticalGrade('can download and run any Go program'), operand: 'script' },
    'build test vet fmt': BUILDS,
    'list doc version': defineReadOnlyUnlessMatching(/^--?(?:export|compiled|mod=mod|http|overlay)/),
    env: { ...createMediumGrade("can change Go's settings"), readOnly: forbidArguments(/^--?[wu]/) },
    'generate tool': createMediumGrade("can run the project's generators and tools"),
    mod: defineSubcommandsWithDefault({ 'graph why verify': READ_ONLY }, CHANGES_DEPENDENCIES),
    'work get': CHANGES_DEPENDENCIES,
    install: createInstallGrade('can build and install any Go program'),
  }),
  dotnet: defineSubcommands({
    'build test format restore clean publish pack list': BUILDS,
    'run watch': RUNS_PROJECT,
    'fsi script exec': createCriticalGrade('can run any .NET code'),
    '--info --list-sdks --list-runtimes': READ_ONLY,
    'tool workload new': defineSubcommandsWithDefault(
      { 'list search': READ_ONLY, 'run exec': createCriticalGrade('can run any .NET tool') },
      INSTALLS,
    ),
    add: INSTALLS,
    sln: defineSubcommands({ list: READ_ONLY }),
    nuget: defineSubcommandsWithDefault({ list: READ_ONLY }, PUBLISHES),
  }),
  'dart flutter zig stack cabal': defineSubcommands({
    'build test analyze format fmt': BUILDS,
    'doctor devices version env': defineReadOnlyIfMatching(/^(?:-v)?$/),
    run: RUNS_PROJECT,
    exec: defineWrapper(),
    pub: defineSubcommands({ publish: PUBLISHES, 'global add': INSTALLS, 'get outdated deps': INSPECTS }),
  }),
  mix: defineTaskRunner('mix.exs', {
    subcommands: { 'run eval': defineInlineCode('Elixir'), cmd: defineWrapper(), 'hex.publish': PUBLISHES },
  }),
  'rails django-admin manage.py flask artisan': defineTaskRunner('config/application.rb manage.py', {
    subcommands: {
      'runner r console c shell shell_plus tinker': defineInlineCode('application'),
      'db:drop db:reset flush dbshell migrate:fresh': createDestroyGrade('can wipe the database'),
    },
  }),
  'alembic prisma drizzle-kit knex sequelize flyway diesel sqlx dbt': {
    ...createMediumGrade('can change the database that the project points at'),
    escalations: [[/\b(?:reset|drop)\b/, createDestroyGrade('can wipe the database')]],
  },
  'gcc g++ cc clang clang++ rustc javac ghc': {
    ...createMediumGrade('can compile and write any file'),
    versionOptions: '-v -V -vV -version',
    escalations: [[/(?:^| )-wrapper\b/, ANY_COMMAND]],
  },
  adb: defineSubcommandsWithDefault(
    { 'devices version': READ_ONLY },
    createMediumGrade('can run commands on a connected device'),
  ),
  simctl: defineSubcommands({ list: READ_ONLY, spawn: defineWrapper({ skippedOperandCount: 1 }) }),

  'pytest unittest py.test': { ...defineTestRunner('conftest.py tests/conftest.py'), versionOptions: false },
  'jest vitest mocha ava karma cypress': defineTestRunner('package.json jest.config.js vitest.config.ts'),
  'rspec phpunit pest ctest bats': defineTestRunner('spec/spec_helper.rb phpunit.xml'),
  playwright: defineSubcommands({ test: defineTestRunner('playwright.config.ts'), 'show-report': INSPECTS }),
  coverage: defineSubcommands({
    run: defineInterpreter('Python', '', { subcommands: { '-m': PYTHON_MODULE } }),
    'report html xml': INSPECTS,
  }),
  'pre-commit prek lefthook': defineSubcommands({
    run: { ...createLowGrade("runs the project's commit hooks"), configFiles: '.pre-commit-config.yaml' },
  }),
  'tsc vite next webpack rollup esbuild tsup astro sphinx-build mkdocs hugo': BUILDS,
  [`eslint prettier biome oxlint stylelint markdownlint markdownlint-cli2 knip ruff black isort flake8 pylint mypy pyright ty
    bandit rubocop phpstan phpcs golangci-lint gofmt goimports staticcheck rustfmt clang-format clang-tidy swiftlint
    swiftformat ktlint shellcheck shfmt hadolint actionlint yamllint tflint vale codespell typos gitleaks semgrep trivy
    commitlint`]: CHECKS,
};
