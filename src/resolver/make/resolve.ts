// Resolves an invocation of make to one input for each goal and each Makefile that affects it.
import { removeDuplicates } from '../../core/collections.ts';
import { joinPath } from '../../core/text/paths.ts';
import type { Input } from '../../hosts/capability.ts';
import { parseArguments, type ParsedArguments } from '../../shell/options.ts';
import { isCodeLoadingAssignment } from '../../shell/variables.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { applyDirectoryChanges, listMatchingFiles, resolvePathCandidates } from '../paths.ts';
import {
  createDirectoryContext,
  createShellReference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { attachReferences, createPartialInputs } from '../runners/parts.ts';
import { hasWildcard, toAbsolutePath, unionValues, UNKNOWN } from '../../shell/evaluator/values.ts';
import { Makefile, type MakefileEntry } from './makefile.ts';
import {
  findReferenceEnd,
  type MakeAssignment,
  type MakeStatement,
  parseMakeAssignment,
  parseMakefile,
} from './parse.ts';
import { MakeVariables } from './variables.ts';

/** In the search order of GNU make. */
const MAKEFILE_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const OPTIONS_WITH_VALUES = 'C directory f file makefile I include-dir o W E eval';
const RECIPE_PREFIXES = /^[ \t@+-]+/gm;
const SHELL_CALL = /\$[({]shell\s/g;
const NUMBER = /^\d+$/;

interface OpenedMakefile {
  file: Input;
  statements: readonly MakeStatement[];
}

async function openMakefile(path: string, files: ResolverFiles): Promise<OpenedMakefile> {
  const file = await files.openFile(path);
  return { file, statements: parseMakefile(decodeInput(file)) };
}

/**
 * Reads `paths` and their transitive includes. The statements of an included file are inserted at the `include`
 * directive.
 */
async function readMakefiles(
  paths: readonly string[],
  commandLineAssignments: readonly MakeAssignment[],
  context: ExecutionContext,
  files: ResolverFiles,
) {
  const builtInVariables = new Map([
    ['MAKE', ['make']],
    ['CURDIR', [toAbsolutePath(context.cwd)]],
    ['PWD', [toAbsolutePath(context.cwd)]],
  ]);
  const openedMakefiles = new Map<string, OpenedMakefile>();
  const includedPaths = new Map<MakeStatement, string[]>();
  for (let pendingPaths = paths; ;) {
    await Promise.all(pendingPaths.map(async (path) => openedMakefiles.set(path, await openMakefile(path, files))));
    const entries = flattenStatements(paths, openedMakefiles, includedPaths);
    files.consumeBudget(entries.length * 3);
    const variables = new MakeVariables(
      [...entries.flatMap(({ item }) => item.assignment ?? []), ...commandLineAssignments],
      builtInVariables,
      files,
    );
    for (const { item } of entries.filter((entry) => entry.item.include !== undefined)) {
      const candidatePaths = variables
        .expandNames(item.include ?? '')
        .flatMap((rawPath) => resolvePathCandidates(rawPath, context));
      includedPaths.set(
        item,
        candidatePaths.flatMap((path) => (hasWildcard(path) ? listMatchingFiles(files.tree, path, context) : path)),
      );
    }
    pendingPaths = removeDuplicates([...includedPaths.values()].flat()).filter((path) => !openedMakefiles.has(path));
    if (pendingPaths.length === 0) {
      return {
        openedFiles: Array.from(openedMakefiles.values(), ({ file }) => file),
        makefile: new Makefile(entries, variables, files),
      };
    }
  }
}

function flattenStatements(
  paths: readonly string[],
  openedMakefiles: ReadonlyMap<string, OpenedMakefile>,
  includedPaths: ReadonlyMap<MakeStatement, string[]>,
): MakefileEntry[] {
  const entries: MakefileEntry[] = [];
  const visitedPaths = new Set<string>();
  const addStatements = (path: string): void => {
    const { file, statements = [] } = openedMakefiles.get(path) ?? {};
    if (!file || visitedPaths.has(file.path)) return;
    visitedPaths.add(file.path);
    for (const item of statements) {
      entries.push({ file, item });
      includedPaths.get(item)?.forEach(addStatements);
    }
  };
  paths.forEach(addStatements);
  return entries;
}

/** Lists the outermost `$(shell …)` calls of a statement, and the command of a `!=` assignment. */
function listShellCalls({ text, immediate, assignment }: MakeStatement): string[] {
  const searchedText = assignment?.operator === '!=' ? immediate : text;
  const calls: string[] = [];
  let end = 0;
  for (const { index } of searchedText.matchAll(SHELL_CALL)) {
    if (index < end) continue;
    end = findReferenceEnd(searchedText, index);
    calls.push(searchedText.slice(index, end));
  }
  return calls;
}

function listSelectedCommands(selectedEntries: readonly MakefileEntry[], { variables }: Makefile): string[] {
  const statements = selectedEntries.map(({ item }) => item);
  const isOneShell = statements.some(({ rule }) => rule?.targets === '.ONESHELL');
  const recipes = statements.flatMap(({ rule }) => {
    if (!rule) return [];
    const prerequisites = variables.expandNames(rule.prerequisites).map((name) => name.replace('%', UNKNOWN));
    const automaticVariables = new Map([
      ['@', unionValues(variables.expandNames(rule.targets).map((name) => name.replace('%', UNKNOWN)))],
      ['<', prerequisites.slice(0, 1)],
      ['^', [prerequisites.join(' ')]],
    ]);
    const lines = rule.recipe.map(({ command = '' }) => command);
    return (isOneShell ? [lines.join('\n')] : lines).flatMap((line) => variables.expandText(line, automaticVariables));
  });
  const isReadByShell = (name: string): boolean =>
    isCodeLoadingAssignment(`${name}=`) ||
    recipes.some((line) => line.includes(`$${name}`) || line.includes(`\${${name}`));
  const environment = removeDuplicates(statements.flatMap(({ assignment }) => assignment?.name ?? []))
    .filter(isReadByShell)
    .flatMap((name) => variables.expandText(`$(${name})`).map((value) => `${name}="${value}"\n`));
  const otherCommands = [
    // make uses the output of a call as text, and does not run it.
    ...statements
      .flatMap(listShellCalls)
      .flatMap((text) => variables.expandText(text))
      .map((text) => `: ${text}`),
    ...(statements.some(({ assignment }) => assignment?.name === 'SHELL')
      ? variables.expandText('$(SHELL)').map((shell) => `${shell} -c :`)
      : []),
  ];
  const prelude = removeDuplicates(environment).join('');
  return removeDuplicates([...recipes, ...otherCommands]).map(
    (command) => prelude + command.replace(RECIPE_PREFIXES, ''),
  );
}

function listMakefilePaths(options: ParsedArguments, context: ExecutionContext, files: ResolverFiles): string[] {
  const explicitPaths = options
    .getOptionValues('f file makefile')
    .flatMap((rawPath) => resolvePathCandidates(rawPath, context));
  if (explicitPaths.length > 0) {
    return explicitPaths.flatMap((path) => (hasWildcard(path) ? listMatchingFiles(files.tree, path, context) : path));
  }
  const names = files.tree.listChildren(context.cwd);
  const defaultName = MAKEFILE_NAMES.find((name) => names.includes(name));
  return [joinPath(context.cwd, defaultName ?? 'Makefile')];
}

async function resolveMakeInDirectory(
  options: ParsedArguments,
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const commandLineAssignments = options.operands.flatMap((word) => parseMakeAssignment(word) ?? []);
  const words = options.operands.filter((word) => !parseMakeAssignment(word) && !NUMBER.test(word));
  const { openedFiles, makefile } = await readMakefiles(
    listMakefilePaths(options, context, files),
    commandLineAssignments,
    context,
    files,
  );
  // Next to a goal, an unknown word is treated as an option. Without a goal, it may be any goal.
  const explicitGoals = words.filter((word) => word !== UNKNOWN);
  const goals = explicitGoals.length > 0 ? explicitGoals : words.length > 0 ? ['*'] : makefile.listDefaultGoals();
  const results = removeDuplicates(goals).flatMap((goal) => {
    const selectedEntries = makefile.selectEntries([goal]);
    files.consumeBudget(selectedEntries.length);
    const references = listSelectedCommands(selectedEntries, makefile).map((command) =>
      createShellReference(command, context),
    );
    return attachReferences(createPartialInputs(goal.replaceAll(UNKNOWN, '*'), selectedEntries), references);
  });
  return [...results, ...openedFiles.filter(({ bytes }) => !bytes).map((input) => ({ input, references: [] }))];
}

export async function resolveMake({ args, context }: RunnerReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const options = parseArguments(args, OPTIONS_WITH_VALUES);
  const directories = applyDirectoryChanges(options.getOptionValues('C directory'), context, files.tree);
  return (
    await Promise.all(
      directories.map((cwd) => resolveMakeInDirectory(options, createDirectoryContext(cwd, context), files)),
    )
  ).flat();
}
