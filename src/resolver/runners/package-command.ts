// Parses the arguments of npm, pnpm, Yarn and Bun.
import { parseWordList, parseWordSet } from '../../core/text/strings.ts';
import { parseArguments } from '../../shell/options.ts';

export interface PackageCommand {
  /** The values of options such as `--prefix`. */
  directories: string[];
  /** The names, paths or patterns that select workspace packages. */
  filters: string[];
  /** The config files that options name. */
  configs: string[];
  scripts: string[];
  /** The program to run from `node_modules/.bin` if no script has that name. */
  program: string | undefined;
  /** The arguments passed to the script. */
  args: string[];
  /** Whether the command runs the lifecycle scripts of the entire workspace and of local dependencies. */
  isInstall: boolean;
}

const OPTIONS_WITH_VALUES = `C prefix dir cwd F filter filter-prod workspace scope include exclude from since loglevel registry reporter
  script-shell userconfig globalconfig use-yarnrc tag otp workspace-concurrency`;
const RUN_COMMANDS = parseWordSet('run run-script rum urn');
const EXEC_COMMANDS = parseWordSet('exec x dlx create init node');
const INSTALL_COMMANDS =
  parseWordSet(`install i in isntall add ci clean-install install-test it install-ci-test cit rebuild rb link ln
  update up upgrade uninstall remove rm un dedupe`);
/** An install runs only these scripts and their `pre` and `post` scripts. */
const INSTALL_SCRIPTS = parseWordList('install prepublish prepare dependencies pnpm:devPreinstall');
const LIFECYCLE_SCRIPTS = new Map(
  Object.entries({
    't tst test': 'test',
    start: 'start',
    stop: 'stop',
    restart: 'restart stop start',
    pack: 'pack prepare',
    publish: 'publish prepublishOnly pack prepare',
    version: 'version',
  }).flatMap(([names, scripts]) => parseWordList(names).map((name) => [name, parseWordList(scripts)])),
);
/** Package managers other than npm treat any subcommand that is not built in as a script name. */
const BUILT_IN_COMMANDS = parseWordSet('list ls why outdated audit info view config store licenses help pm workspaces');

function findScriptNames(
  manager: string,
  subcommand: string | undefined,
  operand: string | undefined,
): string[] | undefined {
  if (subcommand === undefined) return manager === 'yarn' ? INSTALL_SCRIPTS : undefined;
  if (RUN_COMMANDS.has(subcommand)) return operand === undefined ? undefined : [operand];
  if (INSTALL_COMMANDS.has(subcommand)) {
    return subcommand.endsWith('it') || subcommand.endsWith('test') ? [...INSTALL_SCRIPTS, 'test'] : INSTALL_SCRIPTS;
  }
  if (EXEC_COMMANDS.has(subcommand) || (manager === 'bun' && (subcommand === 'test' || subcommand === 'build'))) {
    return [];
  }
  if (subcommand === 'version' && operand === undefined) return undefined;
  return (
    LIFECYCLE_SCRIPTS.get(subcommand) ??
    (manager === 'npm' || BUILT_IN_COMMANDS.has(subcommand) ? undefined : [subcommand])
  );
}

/** Yarn selects packages with a subcommand that precedes the actual one. */
function parseYarnWorkspaceSelector([first, second, third]: readonly string[]): {
  skipCount: number;
  filters: string[];
} {
  if (first === 'workspace' && second !== undefined) return { skipCount: 2, filters: [second] };
  if (first !== 'workspaces' || third === undefined) return { skipCount: 0, filters: [] };
  return { skipCount: second === 'foreach' ? 2 : 1, filters: ['*'] };
}

/** Returns undefined for a command that runs no project code, such as `npm ls`. */
export function parsePackageCommand(manager: string, words: readonly string[]): PackageCommand | undefined {
  const optionsWithValues = manager === 'npm' ? `${OPTIONS_WITH_VALUES} w` : OPTIONS_WITH_VALUES;
  const allOptions = parseArguments(words, optionsWithValues);
  const { skipCount, filters } =
    manager === 'yarn' ? parseYarnWorkspaceSelector(allOptions.operands) : { skipCount: 0, filters: [] };
  const [subcommand, operand] = allOptions.operands.slice(skipCount);
  const scripts = findScriptNames(manager, subcommand, operand);
  if (!scripts) return undefined;

  const isInstall = scripts.includes('pnpm:devPreinstall');
  const nameIndex = skipCount + Number(RUN_COMMANDS.has(subcommand ?? ''));
  const trailingArgs = allOptions.getArgumentsAfter(nameIndex);
  // npm accepts options at any position. Other managers pass everything after the script name to the script.
  const managerOptions =
    manager === 'npm' || isInstall
      ? allOptions
      : parseArguments(words.slice(0, words.length - trailingArgs.length), optionsWithValues);
  const selectsAllPackages = managerOptions.hasOption('workspaces r recursive') || words.includes('-ws');
  const explicitFilters = words.includes('-ws')
    ? []
    : managerOptions.getOptionValues('w workspace F filter filter-prod');
  return {
    directories: managerOptions.getOptionValues('C prefix dir cwd'),
    configs: managerOptions.getOptionValues('userconfig globalconfig use-yarnrc config'),
    filters: [
      ...filters,
      ...(explicitFilters.length === 0 && selectsAllPackages ? ['*'] : explicitFilters),
      ...(manager === 'pnpm' && managerOptions.hasOption('w workspace-root') ? ['//'] : []),
    ],
    scripts:
      isInstall && managerOptions.hasOption('ignore-scripts') && !words.includes('--ignore-scripts=false')
        ? []
        : scripts,
    args: isInstall
      ? []
      : manager === 'npm'
        ? allOptions.operands.slice(nameIndex + 1)
        : trailingArgs.filter((word) => word !== '--'),
    program: EXEC_COMMANDS.has(subcommand ?? '') ? operand : scripts[0],
    isInstall,
  };
}
