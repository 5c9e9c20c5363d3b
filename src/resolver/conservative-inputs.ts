// The files that an automatic command may run beyond its resolved inputs. They are matched against the paths of a
// change, and are never enumerated or read.
import { createIdAssigner, removeDuplicates, removeDuplicatesBy } from '../core/collections.ts';
import { foldPath, getBasename, getDirname, isWithinDirectory, joinPath } from '../core/text/paths.ts';
import type { Capability, Input } from '../hosts/capability.ts';
import type { Revision } from '../hosts/revision.ts';
import type { Tree } from '../snapshot/tree.ts';
import { isInSourceDirectory } from './application.ts';
import { listSpelledNames } from './languages/names.ts';
import { DATA_FILE, findDirectory } from './paths.ts';
import type { CodeReference, ExecutionContext, UnresolvedReason, UnresolvedReference } from './reference.ts';
import { getInputText, type LocatedReference, locateReference } from './unresolved.ts';

/** These references lead into the application or an installed package, so the files near the script do not count. */
const BOUNDED_REASONS: ReadonlySet<UnresolvedReason> = new Set(['project-code', 'package']);
/** A name that more files have, such as `index.ts`, does not identify a module of the application. */
const MAX_FILES_PER_NAME = 2;
const MARKDOWN_FILE = /\.(?:md|mdx|mdc|markdown)$/i;
/** Relative to `.claude` or a plugin root. */
const SKILL_OR_SETTINGS = /^(?:skills(?:\/|$)|settings[\w.-]*\.json$)/;

export interface ConservativeInputs {
  origin: Capability;
  /** The files that `origin` reaches through a conservative reference, such as the config file of a formatter. */
  indirectInputs: readonly Input[];
  /** Returns the unresolved reference through which `origin` may run the file at `path`, if there is one. */
  findCause: (path: string) => LocatedReference | undefined;
}

/** An unresolved reference with the inputs through which a command reaches it. */
export interface ReachedReference {
  reference: UnresolvedReference;
  /** The command's own reference. */
  root: CodeReference;
  /** The nearest input that contains the reference. */
  container: Input | undefined;
  /** The script that the command itself starts, and the last script on the way to the reference. */
  entryScript: Input | undefined;
  lastScript: Input | undefined;
  /** The way to the reference includes a script that is only named, as in another task of a Taskfile. */
  isInferred: boolean;
}

interface SearchDirectory {
  path: string;
  /** The directory is `.claude` or a plugin root, whose skills and settings are reviewed separately. */
  isAgentDirectory: boolean;
  /** Its subdirectories and data files do not count. */
  isShallow?: true;
}

function listSearchDirectories(
  { reference, entryScript, lastScript, isInferred, root: { context, skill } }: ReachedReference,
  tree: Tree,
): SearchDirectory[] {
  const { reason, directories = [] } = reference;
  const isBounded = BOUNDED_REASONS.has(reason);
  const agentDirectories = listAgentDirectories(context).flatMap((path) => findDirectory(tree, path) ?? []);
  // The directory of an imported module of the application is not the command's own.
  const lastDirectory = lastScript && !isInSourceDirectory(lastScript.path) ? getDirname(lastScript.path) : '';
  const toSearchDirectory = (path: string): SearchDirectory => ({
    path,
    isAgentDirectory: agentDirectories.includes(path) && path !== skill,
  });
  const nearbyDirectories = [
    toSearchDirectory(getDirname(entryScript?.path ?? '')),
    { ...toSearchDirectory(lastDirectory), ...(isInferred && { isShallow: true as const }) },
    ...[...agentDirectories, skill ?? ''].map(toSearchDirectory),
  ];
  return [...directories.map(toSearchDirectory), ...(isBounded ? [] : nearbyDirectories)].filter(
    ({ path }) => path !== '' && path !== context.project,
  );
}

/** Returns a function that gives equal keys only to references with the same `listSearchDirectories`. */
function createSearchKeyFormatter(): (reached: ReachedReference) => string {
  const getId = createIdAssigner<unknown>();
  return ({ reference: { reason, directories = [] }, entryScript, lastScript, isInferred, root }) =>
    [BOUNDED_REASONS.has(reason), isInferred, root, entryScript?.path, lastScript?.path, ...directories]
      .map(getId)
      .join();
}

/** A plugin that is installed elsewhere has its own directory in place of the project's `.claude`. */
const listAgentDirectories = ({ project, plugin }: ExecutionContext): string[] =>
  plugin === undefined || isWithinDirectory(plugin, joinPath(project, '.claude'))
    ? [joinPath(project, '.claude'), plugin ?? '']
    : [plugin];

function createDirectoryMatcher({ path: directory, isAgentDirectory, isShallow }: SearchDirectory, tree: Tree) {
  const foldedDirectory = foldPath(directory);
  const isDirectMatch = (path: string): boolean =>
    (isShallow
      ? getDirname(path) === foldedDirectory && !DATA_FILE.test(path)
      : isWithinDirectory(path, foldedDirectory)) &&
    !(isAgentDirectory && SKILL_OR_SETTINGS.test(path.slice(foldedDirectory.length + 1)));
  const symlinkTargets = [...tree.listSymlinks()]
    .filter((symlink) => isDirectMatch(foldPath(symlink)))
    .flatMap((symlink) => tree.resolvePath(symlink).path || [])
    .map(foldPath);
  return (path: string): boolean =>
    isDirectMatch(path) || symlinkTargets.some((target) => isWithinDirectory(path, target));
}

const hasPathSuffix = (path: string, suffix: string): boolean => path === suffix || path.endsWith(`/${suffix}`);

/** Matches the scripts that the command's code names. A name that denotes a resolved input matches nothing else. */
function createNameMatcher(
  origin: Capability,
  references: readonly ReachedReference[],
  inputs: readonly Input[],
  tree: Tree,
) {
  const entryScripts = new Set(references.map(({ entryScript }) => entryScript));
  const resolvedPaths = inputs.flatMap(({ path }) => (tree.snapshot.entries.has(path) ? foldPath(path) : []));
  const ownInputs = inputs.filter((input) => !isInSourceDirectory(input.path) || entryScripts.has(input));
  const sources = removeDuplicates(
    [origin.analysis?.source ?? '', ...ownInputs.map(getInputText)].map(listSpelledNames),
  );
  const isResolved = (name: string): boolean => resolvedPaths.some((path) => hasPathSuffix(path, name));
  const isAmbiguous = (name: string): boolean =>
    tree.snapshot.entries
      .keys()
      .filter((path) => hasPathSuffix(path, name))
      .drop(MAX_FILES_PER_NAME)
      .some(Boolean);
  const matchesName = (path: string, name: string): boolean =>
    hasPathSuffix(path, name) &&
    !isResolved(name) &&
    (path === name || !isInSourceDirectory(path) || !isAmbiguous(name));
  return (path: string, isExecutable: boolean): boolean => {
    const basename = getBasename(path);
    return sources.some(
      ({ programs, scriptsByBasename }) =>
        (isExecutable && programs.has(basename)) ||
        scriptsByBasename.get(basename)?.some((name) => matchesName(path, name)),
    );
  };
}

/** `inputs` are all the files that `origin` reaches. */
export function createCauseFinder(
  origin: Capability,
  references: readonly ReachedReference[],
  inputs: readonly Input[],
  { tree, isProjectCode }: Revision,
): ConservativeInputs['findCause'] {
  const createMatchers = () => {
    const matchers = new Map<string, { cause: ReachedReference; matchesPath: ReturnType<typeof createNameMatcher> }>();
    for (const cause of removeDuplicatesBy(references, createSearchKeyFormatter())) {
      for (const directory of listSearchDirectories(cause, tree)) {
        const key = JSON.stringify(directory);
        if (!matchers.has(key)) matchers.set(key, { cause, matchesPath: createDirectoryMatcher(directory, tree) });
      }
    }
    const cause = references.find(({ reference }) => !BOUNDED_REASONS.has(reference.reason));
    return [
      ...matchers.values(),
      ...(cause ? [{ cause, matchesPath: createNameMatcher(origin, references, inputs, tree) }] : []),
    ];
  };
  let matchers: ReturnType<typeof createMatchers> | undefined;
  return (path) => {
    if (MARKDOWN_FILE.test(path) || isProjectCode?.(path)) return undefined;
    matchers ??= createMatchers();
    const [foldedPath, isExecutable] = [foldPath(path), tree.isExecutable(path)];
    const cause = matchers.find(({ matchesPath }) => matchesPath(foldedPath, isExecutable))?.cause;
    return cause && locateReference(cause.reference, cause.container, origin);
  };
}
