// Checks that the resolver understands each argument of a task runner.
import { parseWordSet } from '../../core/text/strings.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import { ASSIGNMENT } from '../../shell/variables.ts';
import type { ResolverResult, RunnerReference, UnresolvedReason } from '../reference.ts';
import { parsePackageCommand } from './package-command.ts';

const OUTPUT_OPTIONS = '-s -q -v -h --silent --quiet --verbose --help --version --color --no-color';
const PACKAGE_MANAGER_OPTIONS = parseWordSet(`${OUTPUT_OPTIONS}
  -C --prefix --dir --cwd -F --filter --filter-prod -w --workspace -ws --workspaces --workspace-root -r --recursive -y --yes
  --no --no-install --if-present --parallel --stream --loglevel --reporter --json --offline --prefer-offline --bun -g --global
  -D --save-dev --no-save --frozen-lockfile --immutable --ignore-scripts --no-audit --no-fund --no-progress --omit --production
  --legacy-peer-deps --force --userconfig --globalconfig --use-yarnrc -p --package -A --all`);

/** The options that the resolver models, or that do not change which code runs. */
const KNOWN_OPTIONS = new Map([
  [
    'make',
    parseWordSet(`${OUTPUT_OPTIONS} -C --directory -f --file --makefile -j --jobs -k --keep-going -B --always-make -i -n
      --dry-run -w --no-print-directory`),
  ],
  [
    'just',
    parseWordSet(`${OUTPUT_OPTIONS} -f --justfile -d --working-directory -l --list --summary --show --dump -u --unsorted
      --yes -n --dry-run --no-deps --no-dotenv --unstable`),
  ],
  ...['npm', 'pnpm', 'yarn', 'bun'].map((manager) => [manager, PACKAGE_MANAGER_OPTIONS] as const),
]);
/** These runners select and infer tasks by rules that the resolver only approximates. */
const MONOREPO_RUNNERS = parseWordSet('turbo nx');
/** Without a match, these references have found no file that decides what runs. */
const LOOKUP_REASONS = new Map<string, UnresolvedReason>([
  ['imports', 'project-code'],
  ['main', 'generated'],
  ['composer', 'project-code'],
  ['deno', 'project-code'],
]);

/** Returns the arguments that the runner interprets itself, without those that it passes to a script or program. */
function listRunnerArguments({ program, args }: RunnerReference): readonly string[] {
  if (program === 'make' || program === 'just') {
    const words = args.filter((word) => !ASSIGNMENT.test(word));
    const recipeIndex = words.findIndex((word, index) => !word.startsWith('-') && !words[index - 1]?.startsWith('-'));
    return program === 'just' && recipeIndex >= 0 ? words.slice(0, recipeIndex + 1) : words;
  }
  const command = parsePackageCommand(program, args);
  if (!command) return [];
  if (command.isInstall) {
    return [...args.filter((word) => word.startsWith('-')), ...command.directories, ...command.filters];
  }
  const isNpmScript = program === 'npm' && command.scripts.length > 0;
  const end = isNpmScript ? args.indexOf('--') : args.indexOf(command.program ?? '') + 1 || -1;
  return args.slice(0, end < 0 ? undefined : end).filter((word) => !isNpmScript || !command.args.includes(word));
}

/** Returns the reason that `results` may not be all that `reference` runs, or undefined if they are. */
export function classifyRunnerArguments(
  reference: RunnerReference,
  results: readonly ResolverResult[],
): UnresolvedReason | undefined {
  const { program, args } = reference;
  if (MONOREPO_RUNNERS.has(program)) return 'project-code';
  const knownOptions = KNOWN_OPTIONS.get(program);
  if (!knownOptions) {
    const hasMatch = results.some(({ input, references }) => input !== undefined || references.length > 0);
    return hasMatch || (program === 'deno' && args[0] !== 'task') ? undefined : LOOKUP_REASONS.get(program);
  }
  const words = listRunnerArguments(reference);
  if (words.some((word) => word.includes(UNKNOWN))) return 'computed';
  const isUnknownOption = (word: string): boolean =>
    /^--?\w/.test(word) && !knownOptions.has(word.replace(/=.*|\d+$/s, ''));
  return words.some(isUnknownOption) ? 'unknown-option' : undefined;
}
