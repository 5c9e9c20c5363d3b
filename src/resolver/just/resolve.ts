// Resolves an invocation of just to one input for each recipe and each file that affects it.
import { removeDuplicates, removeDuplicatesBy } from '../../core/collections.ts';
import { getDirname, joinPath } from '../../core/text/paths.ts';
import type { Input } from '../../hosts/capability.ts';
import { parseArguments } from '../../shell/options.ts';
import { quoteShellArgument } from '../../shell/quoting.ts';
import { ASSIGNMENT } from '../../shell/variables.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { findShebangLanguage } from '../languages/source.ts';
import {
  applyDirectoryChanges,
  findNearestDirectory,
  isFilePresent,
  listAncestorDirectories,
  listMatchingDirectories,
  resolvePathCandidates,
} from '../paths.ts';
import {
  createDirectoryContext,
  createRunnerReference,
  createShellReference,
  type ExecutionContext,
  type Reference,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { attachReferences, createPartialInputs } from '../runners/parts.ts';
import { hasWildcard, toAbsolutePath, UNKNOWN } from '../../shell/evaluator/values.ts';
import { hasAttribute, Justfile, type JustfileEntry } from './justfile.ts';
import { type JustItem, parseJustfile, parseStringToken } from './parse.ts';

const JUSTFILE_NAMES = ['justfile', '.justfile'];
const OPTIONS_WITH_VALUES = 'f justfile d working-directory shell shell-arg dotenv-path dotenv-filename E color';
const NO_RECIPE_OPTIONS = 'l list summary s show dump variables groups init completions c command';
const RECIPE_PATH = /^(.*\/)([^/]*)$/s;
const SHEBANG = /^#!(.*)/;

/** Reads the justfile at `path` and its transitive imports. */
async function readJustfile(path: string, files: ResolverFiles): Promise<{ justfile: Justfile; unreadFiles: Input[] }> {
  const openedFiles = new Map<string, Input>();
  const parseEntries = (file: Input): JustfileEntry[] =>
    parseJustfile(decodeInput(file)).map((item) => ({ file, item }));
  for (let pendingPaths = [path]; pendingPaths.length > 0;) {
    const batchFiles = await Promise.all(pendingPaths.map((pendingPath) => files.openFile(pendingPath)));
    const newFiles = removeDuplicatesBy(batchFiles, (file) => file.path).filter((file) => !openedFiles.has(file.path));
    for (const file of newFiles) openedFiles.set(file.path, file);
    const imports = newFiles.flatMap(parseEntries).filter(({ item }) => item.kind === 'import');
    pendingPaths = imports.map(({ file, item }) =>
      joinPath(getDirname(file.path), parseStringToken(item.name) ?? parseStringToken(item.tokens[0]) ?? ''),
    );
  }
  const allFiles = [...openedFiles.values()];
  const entries = allFiles.flatMap(parseEntries);
  files.consumeBudget(entries.length);
  return { justfile: new Justfile(entries, getDirname(path)), unreadFiles: allFiles.filter(({ bytes }) => !bytes) };
}

function listModuleFiles({ file, item: { name, tokens } }: JustfileEntry, { tree }: ResolverFiles): string[] {
  const rawPath = parseStringToken(tokens[0]);
  const listModuleCandidates = (directory: string): string[] =>
    ['mod.just', ...JUSTFILE_NAMES].map((fileName) => `${directory}/${fileName}`);
  const paths =
    rawPath === undefined
      ? [`${name}.just`, ...listModuleCandidates(name)]
      : [rawPath, ...listModuleCandidates(rawPath)];
  return paths.map((path) => joinPath(getDirname(file.path), path)).filter((path) => isFilePresent(tree, path));
}

function listRecipeReferences(
  recipe: JustItem,
  args: readonly string[],
  justfile: Justfile,
  context: ExecutionContext,
  callerContext: ExecutionContext,
  files: ResolverFiles,
): Reference[] {
  const directoryOverrides = recipe.attributes
    .filter((attribute) => attribute.includes('working-directory'))
    .map((attribute) => attribute.map(parseStringToken).join(''));
  const directories = hasAttribute(recipe, 'no-cd')
    ? [callerContext.cwd]
    : applyDirectoryChanges(directoryOverrides, context, files.tree);
  return justfile.expandRecipeScripts(recipe, args).flatMap((code) => {
    files.consumeBudget(code.length / 20);
    const language = findShebangLanguage(SHEBANG.exec(code)?.[1] ?? '') ?? 'shell';
    return directories.map((cwd): Reference => ({ kind: 'code', language, code, args, context: { ...context, cwd } }));
  });
}

/** Lists the commands that run for every recipe: backticks, `shell(…)`, and a custom shell. */
function listItemReferences(
  { kind, name, tokens, isExported }: JustItem,
  justfile: Justfile,
  context: ExecutionContext,
): Reference[] {
  const strings = tokens.flatMap((token) => parseStringToken(token) ?? []);
  const commands = [
    ...tokens.filter((token) => token.startsWith('`')).map((token) => token.replaceAll('`', '')),
    ...(tokens.includes('shell') || (kind === 'set' && /shell|interpreter/.test(name)) ? strings.slice(0, 1) : []),
    ...(isExported
      ? justfile.evaluateExpression(tokens.slice(1)).map((value) => `${name}=${quoteShellArgument(value)}`)
      : []),
  ];
  return commands.map((command) => createShellReference(command, context));
}

/** `set dotenv-load` adds the variables of a file to the environment of every recipe. */
async function resolveDotenvFile(justfile: Justfile, files: ResolverFiles): Promise<ResolverResult[]> {
  const settings = ['path', 'filename', 'load', 'required', 'override'].flatMap((suffix) => [
    justfile.findSetting(`dotenv-${suffix}`),
  ]);
  const tokens = settings.find((setting) => setting !== undefined);
  if (!tokens) return [];
  const name = parseStringToken(tokens[1]) ?? '.env';
  const directory = findNearestDirectory(files.tree, justfile.directory, [name]) ?? justfile.directory;
  return [{ input: await files.openFile(joinPath(directory, name)), references: [] }];
}

/** `words` holds recipe names, each followed by its arguments, or a module name followed by its recipes. */
async function resolveRecipes(
  path: string,
  words: readonly string[],
  justfileContext: ExecutionContext,
  callerContext: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { justfile, unreadFiles } = await readJustfile(path, files);
  const [cwd = justfileContext.cwd] = applyDirectoryChanges(
    justfile.findSetting('working-directory')?.flatMap((token) => parseStringToken(token) ?? []) ?? [],
    justfileContext,
    files.tree,
  );
  const context = { ...justfileContext, cwd };
  const listModuleReferences = (tokens: readonly string[]): Reference[] =>
    tokens.flatMap((token, index) =>
      justfile
        .listEntries('mod', token)
        .flatMap((entry) => listModuleFiles(entry, files))
        .map((file) =>
          createRunnerReference(
            'just',
            ['-f', toAbsolutePath(file), ...tokens.slice(index + 1).filter((word) => word !== '::')],
            callerContext,
          ),
        ),
    );
  const defaultRecipe = justfile.findDefaultRecipe();
  const [firstWord = defaultRecipe ?? '', ...remainingWords] = words;
  const isModule =
    justfile.listEntries('mod', firstWord).length > 0 && justfile.listEntries('recipe', firstWord).length === 0;
  // Each later word is an argument or another recipe.
  const names = isModule
    ? []
    : [
        firstWord,
        ...remainingWords.filter((word) => justfile.listEntries('recipe', word).length > 0 && !hasWildcard(word)),
      ];
  const results = removeDuplicates(names).flatMap((name) => {
    const selectedEntries = justfile.selectEntries(name);
    files.consumeBudget(selectedEntries.length);
    const references = selectedEntries.flatMap(({ item }) => [
      ...listItemReferences(item, justfile, context),
      ...(item.kind === 'recipe'
        ? listRecipeReferences(
            item,
            item.name === firstWord ? remainingWords : [],
            justfile,
            context,
            callerContext,
            files,
          )
        : []),
      ...(item.tokens.includes('::') ? listModuleReferences(item.tokens) : []),
    ]);
    const lines = selectedEntries.flatMap(({ file, item }) =>
      [item, ...item.body].map((line) => ({ file, item: line })),
    );
    return attachReferences(createPartialInputs(name.replaceAll(UNKNOWN, '*'), lines), references);
  });
  const usesParentJustfile =
    justfile.findSetting('fallback') &&
    justfile.directory !== '' &&
    justfile.listEntries('recipe', firstWord).length === 0;
  const parentReferences = usesParentJustfile
    ? [createRunnerReference('just', words, createDirectoryContext(getDirname(justfile.directory), callerContext))]
    : [];
  return [
    ...results,
    { references: [...listModuleReferences(isModule ? words : []), ...parentReferences] },
    ...(await resolveDotenvFile(justfile, files)),
    ...unreadFiles.map((input) => ({ input, references: [] })),
  ];
}

function findJustfile(startDirectory: string, { tree }: ResolverFiles): string {
  const paths = listAncestorDirectories(startDirectory).flatMap((directory) =>
    tree
      .listChildren(directory)
      .flatMap((name) => (JUSTFILE_NAMES.includes(name.toLowerCase()) ? joinPath(directory, name) : [])),
  );
  return paths[0] ?? joinPath(startDirectory, 'justfile');
}

export async function resolveJust({ args, context }: RunnerReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const operands = parseArguments(args, OPTIONS_WITH_VALUES).operands.filter((word) => !ASSIGNMENT.test(word));
  const firstOperandIndex = args.indexOf(operands[0] ?? '');
  const options = parseArguments(firstOperandIndex < 0 ? args : args.slice(0, firstOperandIndex), OPTIONS_WITH_VALUES);
  if (options.hasOption(NO_RECIPE_OPTIONS)) return [];
  // `just web/lint` starts the justfile search in `web`.
  const [, directory, name = operands[0]] = RECIPE_PATH.exec(operands[0] ?? '') ?? [];
  const words = [...(name ? name.split('::') : []), ...operands.slice(1)];
  const [startDirectory = context.cwd] = applyDirectoryChanges(
    directory === undefined ? [] : [directory],
    context,
    files.tree,
  );
  const [path = findJustfile(startDirectory, files)] = options
    .getOptionValues('f justfile')
    .flatMap((rawPath) => resolvePathCandidates(rawPath, context));
  const directoryOptions = options.getOptionValues('d working-directory');
  const [cwd = ''] =
    directoryOptions.length > 0
      ? applyDirectoryChanges(directoryOptions, context, files.tree)
      : listMatchingDirectories(files.tree, getDirname(path));
  return resolveRecipes(path, words, createDirectoryContext(cwd, context), context, files);
}
