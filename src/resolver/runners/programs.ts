// The programs that read their tasks from project files.
import { getBasename } from '../../core/text/paths.ts';
import { parseWordList, parseWordSet } from '../../core/text/strings.ts';
import { createRunnerReference, type ExecutionContext, type RunnerReference } from '../reference.ts';

export interface TaskRunnerSpec {
  /**
   * File names or patterns, relative to the nearest directory that contains one. The files are not parsed, so each is
   * an input in full.
   */
  paths: readonly string[];
  /** Matches the arguments of an invocation that runs a task. */
  taskArguments: RegExp;
  /** Options that name a file to use instead of `paths`. */
  fileOptions: string;
  /** Options that set the working directory. */
  directoryOptions: string;
  /** The package.json key that can hold the tasks instead. */
  packageKey?: string;
  /** The directories that contain the runner's scripts, separated by spaces. */
  scriptDirectories?: string;
  /** The tasks build the application. */
  isBuildTool?: true;
}

const defineTaskRunner = (paths: string, overrides: Partial<TaskRunnerSpec> = {}): TaskRunnerSpec => ({
  paths: parseWordList(paths),
  taskArguments: /^/,
  fileOptions: '',
  directoryOptions: '',
  ...overrides,
});

export const TASK_RUNNERS: ReadonlyMap<string, TaskRunnerSpec> = new Map(
  Object.entries({
    task: defineTaskRunner('Taskfile.yml Taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml .taskrc.yml', {
      fileOptions: 't taskfile',
      directoryOptions: 'd dir',
    }),
    mise: defineTaskRunner(
      `mise.toml .mise.toml mise.local.toml .mise.local.toml mise/config.toml .mise/config.toml .config/mise.toml
      .config/mise/config.toml mise-tasks/** .mise-tasks/** mise/tasks/** .mise/tasks/** .config/mise/tasks/**`,
      {
        directoryOptions: 'C cd',
        taskArguments: /^(?!(?:ls|list|which|where|current|version|doctor|exec|x|install|i|trust|activate|env)\b)./,
      },
    ),
    rake: defineTaskRunner('Rakefile Rakefile.rb rakelib/*.rake lib/tasks/*.rake', {
      fileOptions: 'f rakefile',
      directoryOptions: 'C',
    }),
    tox: defineTaskRunner('tox.ini tox.toml toxfile.py', { fileOptions: 'c conf' }),
    nox: defineTaskRunner('noxfile.py', { fileOptions: 'f noxfile' }),
    invoke: defineTaskRunner('tasks.py tasks/__init__.py invoke.yaml', { scriptDirectories: 'tasks' }),
    mage: defineTaskRunner('magefile.go magefiles/*.go', { directoryOptions: 'd' }),
    gulp: defineTaskRunner('gulpfile.* gulpfile.js/index.js', { fileOptions: 'f gulpfile', directoryOptions: 'cwd' }),
    grunt: defineTaskRunner('Gruntfile.*', { fileOptions: 'gruntfile', scriptDirectories: 'grunt tasks' }),
    gradle: defineTaskRunner(
      'build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradle/wrapper/gradle-wrapper.*',
      { directoryOptions: 'p project-dir', isBuildTool: true, scriptDirectories: 'buildSrc build-logic' },
    ),
    mvn: defineTaskRunner('pom.xml .mvn/extensions.xml .mvn/*.config .mvn/wrapper/*', {
      fileOptions: 'f file',
      isBuildTool: true,
    }),
    ant: defineTaskRunner('build.xml', { isBuildTool: true }),
    cargo: defineTaskRunner('.cargo/config.toml .cargo/config Makefile.toml', {
      isBuildTool: true,
      taskArguments: /^(?!(?:tree|metadata|search|info|version|locate-project|pkgid)\b)\S/,
    }),
    'pre-commit': defineTaskRunner('.pre-commit-config.yaml', {
      fileOptions: 'c config',
      taskArguments: /^(?:run\b|$)/,
    }),
    lefthook: defineTaskRunner('lefthook.y*ml .lefthook.y*ml lefthook-local.y*ml', {
      taskArguments: /^run\b/,
      scriptDirectories: '.lefthook .lefthook-local',
    }),
    'lint-staged': defineTaskRunner('.lintstagedrc* lint-staged.config.*', {
      fileOptions: 'c config',
      packageKey: 'lint-staged',
    }),
  }),
);

const ALIASES = new Map([
  ['gmake', 'make'],
  ['gnumake', 'make'],
  ['yarnpkg', 'yarn'],
  ['pnpx', 'pnpm'],
  ['bunx', 'bun'],
  ['npx', 'npm'],
  ['run-s', 'npm-run-all'],
  ['run-p', 'npm-run-all'],
  ['npm-run-all2', 'npm-run-all'],
  ['lerna', 'turbo'],
  ['gradlew', 'gradle'],
  ['mvnw', 'mvn'],
  ['go-task', 'task'],
  ['inv', 'invoke'],
  ['prek', 'pre-commit'],
]);
const PARSED_RUNNERS = parseWordSet('make just npm pnpm yarn bun deno npm-run-all concurrently turbo nx composer git');
const PACKAGE_EXECUTOR = /^(?:npx|pnpx|bunx)$/;
const VERSION_OR_EXTENSION = /(?<=.)@.*|\.(?:exe|cmd|bat|phar)$/;
const INFO_OPTION = /^(?:--version|--help)$/;

/** Whether the resolver of `runner` reports the unresolved references of the invocation. */
export function reportsUnresolvedReferences({ program, args }: RunnerReference): boolean {
  const spec = TASK_RUNNERS.get(program);
  if (spec) return !spec.isBuildTool && spec.taskArguments.test(args.join(' '));
  if (program === 'bun' && (args[0] === 'test' || args[0] === 'build')) return false;
  return program === 'deno' ? args[0] === 'task' : program !== 'git';
}

/** Returns undefined if the command does not invoke a runner. */
export function parseRunnerCall(
  [program = '', ...args]: readonly string[],
  context: ExecutionContext,
): RunnerReference | undefined {
  const rawName = getBasename(program).replace(VERSION_OR_EXTENSION, '');
  const name = ALIASES.get(rawName) ?? rawName;
  const isRunner =
    name === 'node'
      ? args.some((word) => /^--(?:run|env-file)/.test(word))
      : PARSED_RUNNERS.has(name) || TASK_RUNNERS.has(name);
  if (!isRunner || INFO_OPTION.test(args.join(' '))) return undefined;
  return createRunnerReference(name, PACKAGE_EXECUTOR.test(rawName) ? ['exec', ...args] : args, context);
}
