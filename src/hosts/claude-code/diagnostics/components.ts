// Finds the paths in a manifest or marketplace that do not lead to what they declare.
import { posix } from 'node:path';
import { formatDidYouMean } from '../../../core/text/closest-match.ts';
import { getBasename, getDirname, isUsuallyIgnored, joinPath } from '../../../core/text/paths.ts';
import { quoteText } from '../../../core/text/strings.ts';
import type { JsonPath } from '../../../parsers/json/document.ts';
import type { PathResolution, Tree } from '../../../snapshot/tree.ts';
import type { HostDiagnostic } from '../../diagnostic.ts';
import type { FileContext } from '../../key-table.ts';
import { createJsonFix } from '../../schema/diagnostics.ts';
import { type ComponentPath, type Declaration, listComponentPaths, listDeclarations } from './declarations.ts';

interface PathError extends Pick<HostDiagnostic, 'help' | 'severity'> {
  /** A verb phrase that follows the path. */
  problem: string;
  correctedPath?: string;
}

function describeMissingPath(path: string, tree: Tree): PathError {
  const parent = tree.resolvePath(getDirname(path.replace(/\/+$/, '')));
  const siblings = parent.kind === 'directory' ? tree.listChildren(parent.path) : [];
  return {
    problem: 'is not in the repository',
    help: `Commit it, or correct the path.${formatDidYouMean(posix.basename(path), siblings)}`,
    // A build can create the path before the plugin is published.
    ...(isUsuallyIgnored(path) && { severity: 'warning' }),
  };
}

/** A submodule, or a symlink out of the repository, may contain the path. */
function findResolutionError(
  resolution: PathResolution,
  path: string,
  expectedKind: ComponentPath['expectedKind'],
  tree: Tree,
): PathError | undefined {
  if (resolution.kind === 'missing' || resolution.kind === 'loop') return describeMissingPath(path, tree);
  if (resolution.kind !== 'file' && resolution.kind !== 'directory') return undefined;
  if (expectedKind !== undefined && resolution.kind !== expectedKind) {
    return expectedKind === 'file'
      ? { problem: 'is a directory', help: 'Name the file itself.' }
      : { problem: 'is a file', help: 'Name the directory that contains it.' };
  }
  if (!resolution.hasCaseMismatch) return undefined;
  const help = `The path is spelled ${quoteText(resolution.path)}.`;
  return { problem: 'does not exist on a case-sensitive file system', help, severity: 'warning' };
}

function findComponentError(
  { rawPath, expectedKind }: ComponentPath,
  directory: string,
  tree: Tree,
): PathError | undefined {
  // plugin-path-escapes
  if (/^\.\.(?:\/|$)/.test(posix.normalize(rawPath))) {
    return { problem: "is outside the plugin's directory", help: 'Move it into the plugin, and correct the path.' };
  }
  const path = posix.normalize(joinPath(directory, rawPath));
  if (path.includes('\\') && tree.resolvePath(path.replaceAll('\\', '/')).kind !== 'missing') {
    return { problem: 'exists only on Windows', help: 'Separate directories with `/`.', severity: 'warning' };
  }
  const error = findResolutionError(tree.resolvePath(path), path, expectedKind, tree);
  const namesSkillFile = error?.problem === 'is a file' && getBasename(rawPath) === 'SKILL.md';
  return namesSkillFile ? { ...error, correctedPath: rawPath.slice(0, -'SKILL.md'.length) } : error;
}

function* checkDeclaration(
  { name, data, jsonPath, root }: Declaration,
  context: FileContext,
): Generator<HostDiagnostic> {
  const {
    document,
    file,
    revision: { tree },
  } = context;
  function createDiagnostic(path: JsonPath, rawPath: string, effect: string, error: PathError): HostDiagnostic {
    const { problem, correctedPath, ...details } = error;
    const fullPath = [...jsonPath, ...path];
    return {
      code: 'missing-component',
      subject: `${name}: ${rawPath}`,
      span: document.getSpan(fullPath),
      message: `Claude Code ${effect}, because ${quoteText(rawPath)} ${problem}.`,
      fix:
        correctedPath === undefined
          ? undefined
          : createJsonFix(document, { path: fullPath, correction: { value: correctedPath } }),
      ...details,
    };
  }
  if (typeof data.source === 'string' && jsonPath.length > 0) {
    const path = joinPath(getDirname(getDirname(file.loadPaths[0].path)), data.source);
    const error = findResolutionError(root, path, 'directory', tree);
    if (error) yield createDiagnostic(['source'], data.source, `cannot install ${quoteText(name)}`, error);
  }
  if (root.kind !== 'directory') return;
  for (const component of listComponentPaths(data)) {
    const error = findComponentError(component, root.path, tree);
    const effect = `does not load this entry of ${quoteText(component.key)}`;
    if (error) yield createDiagnostic(component.jsonPath, component.rawPath, effect, error);
  }
}

export const listMissingComponents = (context: FileContext): HostDiagnostic[] =>
  listDeclarations(context.file, context.revision).flatMap((declaration) => [
    ...checkDeclaration(declaration, context),
  ]);
