// Resolves the project root from the working directory and the path operands.
import fs from 'node:fs';
import path from 'node:path';
import { RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import { findFileStats } from '../snapshot/disk.ts';
import { isInsideDirectory, toRelativePath } from '../snapshot/disk-paths.ts';
import { type CliArguments, suggestCommand } from './arguments.ts';

export interface Workspace {
  root: string;
  /**
   * With `home`, and with `ancestor` (the root is merely an ancestor of the paths), the rest of the root is not part of
   * the project.
   */
  kind: 'git' | 'directory' | 'home' | 'ancestor';
  /** Relative to `root`. Undefined if the user specified no paths. */
  paths: string[] | undefined;
}

function* iterateAncestors(directory: string): Generator<string> {
  for (
    let current = directory, previous;
    current !== previous;
    [previous, current] = [current, path.dirname(current)]
  ) {
    yield current;
  }
}

/** Compares real paths, because `HOME` may contain a symlink or end with a separator. */
function isHomeDirectory(directory: string): boolean {
  const home = process.env.HOME ?? process.env.USERPROFILE;
  return (
    home !== undefined && fs.existsSync(home) && fs.realpathSync.native(home) === fs.realpathSync.native(directory)
  );
}

function isExistingPath(file: string): boolean {
  try {
    return Boolean(fs.lstatSync(file));
  } catch {
    return false;
  }
}

/**
 * Accepts Windows separators. Resolves symlinks, except from the last `.claude` segment on, which the engine resolves.
 */
function resolveExistingPath(rawPath: string): string {
  const file = [rawPath, rawPath.replaceAll('\\', '/')]
    .map((candidate) => path.resolve(candidate))
    .find(isExistingPath);
  if (file === undefined) throw new RunError(`${quoteText(rawPath)} does not exist.${suggestCommand(rawPath)}`);
  const segments = file.split(path.sep);
  const unresolvedSegments = segments.splice(
    segments.includes('.claude') ? segments.lastIndexOf('.claude') : segments.length,
  );
  const prefixPath = segments.join(path.sep) || path.sep;
  return fs.existsSync(prefixPath) ? path.join(fs.realpathSync(prefixPath), ...unresolvedSegments) : file;
}

const hasEntry = (directory: string, name: string): boolean => fs.existsSync(path.join(directory, name));
const isGitDirectory = (directory: string): boolean =>
  ['HEAD', 'objects', 'refs'].every((name) => hasEntry(directory, name));
const isRepositoryRoot = (directory: string): boolean => hasEntry(directory, '.git') || isGitDirectory(directory);

export const findWorkTreeRoot = (directory: string): string | undefined =>
  iterateAncestors(directory).find((ancestor) => hasEntry(ancestor, '.git'));

/**
 * In order of precedence: the git work tree, the nearest directory with a `.claude`, the working directory, the parent
 * of the target's directory.
 */
function resolveProjectRoot(target: string, cwd = process.cwd()): Pick<Workspace, 'root' | 'kind'> {
  const targetDirectory = findFileStats(target)?.isDirectory() ? target : path.dirname(target);
  const repository = findWorkTreeRoot(targetDirectory);
  if (repository !== undefined) return { root: repository, kind: 'git' };

  // The home directory's `.claude` contains personal skills, which do not belong to the projects below it.
  const project = iterateAncestors(targetDirectory).find(
    (directory) =>
      hasEntry(directory, '.claude') &&
      (!isHomeDirectory(directory) ||
        isInsideDirectory(path.join(directory, '.claude'), target) ||
        directory === target),
  );
  if (project !== undefined) return { root: project, kind: isHomeDirectory(project) ? 'home' : 'directory' };
  if (isInsideDirectory(cwd, target) && !isHomeDirectory(cwd) && cwd !== path.dirname(cwd)) {
    return { root: cwd, kind: 'directory' };
  }
  return { root: path.dirname(targetDirectory), kind: 'ancestor' };
}

function createWorkspace(
  operands: readonly string[],
  targets: string[],
  project: Pick<Workspace, 'root' | 'kind'>,
): Workspace {
  const outsideOperand = operands[targets.findIndex((target) => !isInsideDirectory(project.root, target))];
  if (outsideOperand !== undefined) {
    throw new RunError(
      `${quoteText(outsideOperand)} is not in the project at ${quoteText(project.root, 300)}. Check one project at a time.`,
    );
  }
  return {
    ...project,
    paths: targets.length > 0 ? targets.map((target) => toRelativePath(project.root, target)) : undefined,
  };
}

/**
 * The files of a commit or the index may not exist on disk, so the repository is found from the working directory and
 * `operands` are not checked for existence.
 */
function resolveGitWorkspace(operands: readonly string[], flag: '--head' | '--staged'): Workspace {
  const cwd = process.cwd();
  const root = flag === '--staged' ? findWorkTreeRoot(cwd) : iterateAncestors(cwd).find(isRepositoryRoot);
  if (root === undefined) {
    // A nonexistent operand is the more specific error.
    operands.forEach((operand) => resolveExistingPath(operand));
    throw new RunError(`${flag} needs a git repository, and this directory is not in one.`);
  }
  const targets = operands.map((rawPath) =>
    path.resolve(isGitDirectory(root) ? root : cwd, rawPath.replaceAll('\\', '/')),
  );
  return createWorkspace(operands, targets, { root, kind: 'git' });
}

export function resolveWorkspace({ command, operands, base, head, staged }: CliArguments): Workspace {
  const [firstOperand] = operands;
  // With `--head` or `--staged`, an operand of `permissions` may still name another repository, even a bare one.
  const readsGitObjects = staged || head !== undefined;
  if (command === 'permissions' && readsGitObjects && firstOperand !== undefined && isRepositoryRoot(firstOperand)) {
    return { root: fs.realpathSync(firstOperand), kind: 'git', paths: undefined };
  }
  if (staged) return resolveGitWorkspace(operands, '--staged');
  if (head !== undefined) return resolveGitWorkspace(operands, '--head');
  const targets = operands.map(resolveExistingPath);
  const firstTarget = targets[0] ?? process.cwd();
  const project = resolveProjectRoot(firstTarget);
  if (project.kind !== 'git' && isGitDirectory(firstTarget)) {
    throw new RunError('This is a bare repository, with no files to check. Name a commit with --head.');
  }
  // A single-skill project has its SKILL.md at the root.
  const isSingleSkill = base === undefined && hasEntry(project.root, 'SKILL.md');
  const defaultTargets = project.kind === 'ancestor' ? [process.cwd()] : isSingleSkill ? [project.root] : [];
  return createWorkspace(operands, targets.length > 0 ? targets : defaultTargets, project);
}

/**
 * Returns the project of a `file` that is open in an editor and need not exist. `workspaceDirectory` takes the role of
 * the working directory. Outside a project, only a SKILL.md is reviewed.
 */
export function findDocumentWorkspace(file: string, workspaceDirectory: string | undefined): Workspace | undefined {
  const fileProject = resolveProjectRoot(file, path.parse(file).root);
  const workspaceProject =
    fileProject.kind === 'git' || workspaceDirectory === undefined
      ? undefined
      : resolveProjectRoot(workspaceDirectory, workspaceDirectory);
  const project = workspaceProject?.kind === 'directory' ? workspaceProject : fileProject;
  if (project.kind !== 'ancestor') return { ...project, paths: hasEntry(project.root, 'SKILL.md') ? [''] : undefined };
  return path.basename(file) === 'SKILL.md' ? createWorkspace([file], [path.dirname(file)], project) : undefined;
}

/** Groups `args.operands` by project root. An operand that cannot be resolved is a group of its own. */
export function groupOperandsByProject(args: CliArguments): string[][] {
  function getGroupKey(operand: string): string {
    try {
      return resolveWorkspace({ ...args, operands: [operand] }).root;
    } catch {
      return operand;
    }
  }
  return [...Map.groupBy(args.operands, getGroupKey).values()];
}
