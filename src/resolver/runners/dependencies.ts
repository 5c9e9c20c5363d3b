// Tells an installed package from an alias or a workspace package, which lead into the project's own code.
import { isRecord } from '../../core/collections.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import type { ResolverFiles } from '../files.ts';
import { isFilePresent, listAncestorDirectories } from '../paths.ts';
import { createUnresolvedReference, type ResolverResult, type RunnerReference } from '../reference.ts';
import { openManifest, PACKAGE_JSON } from './manifest.ts';

const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/]+/;
const LOCAL_VERSION = /^(?:workspace:|file:|link:|portal:|\.|\*?$)/;

/** A specifier is installed only if a package.json at or above `startDirectory` declares it with a registry version. */
export async function resolveBareSpecifier(
  { args: [startDirectory = '', specifier = ''], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { tree } = files;
  const name = PACKAGE_NAME.exec(specifier)?.[0] ?? specifier;
  const hasManifest = (directory: string): boolean => isFilePresent(tree, joinPath(directory, PACKAGE_JSON));
  const manifests = await Promise.all(
    listAncestorDirectories(startDirectory)
      .filter(hasManifest)
      .map((directory) => openManifest(directory, files)),
  );
  const version = manifests
    .flatMap(({ document: { data } }) => [data.dependencies, data.devDependencies, data.optionalDependencies])
    .map((dependencies) => (isRecord(dependencies) ? dependencies[name] : undefined))
    .find((value) => typeof value === 'string');
  // npm and Yarn link a workspace package that is declared with a version number.
  const mayBeWorkspacePackage =
    manifests.some(({ document }) => document.data.workspaces !== undefined) &&
    [...tree.listDirectories()].some(
      (directory) => name.endsWith(getBasename(directory) || '/') && hasManifest(directory),
    );
  const isInstalled = version !== undefined && !LOCAL_VERSION.test(version) && !mayBeWorkspacePackage;
  return isInstalled ? [] : [{ references: [createUnresolvedReference('project-code', specifier, context)] }];
}
