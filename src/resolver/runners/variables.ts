// Resolves a variable that a script executes but does not set. The project's settings or package.json may define it.
import { joinPath } from '../../core/text/paths.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { getJsonValue, type JsonPath } from '../../parsers/json/document.ts';
import type { ResolverFiles } from '../files.ts';
import { isFilePresent } from '../paths.ts';
import {
  createShellReference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { getManifestLine, getPackageDirectory, openManifest, type PackageManifest } from './manifest.ts';

const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'];
const PACKAGE_CONFIG = /^npm_package_config_(.+)/;

function resolveManifestValue(manifest: PackageManifest, path: JsonPath, context: ExecutionContext): ResolverResult[] {
  const value = getJsonValue(manifest.document, path);
  if (value === undefined) return [];
  const part = { name: path.join('.'), text: stringifyValue(value), lines: [getManifestLine(manifest, path)] };
  return [{ input: { path: manifest.file.path, part }, references: [createShellReference(part.text, context)] }];
}

export async function resolveExecutedVariable(
  { args: [name = ''], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const key = PACKAGE_CONFIG.exec(name)?.[1];
  if (key !== undefined) {
    return resolveManifestValue(
      await openManifest(getPackageDirectory(context.cwd, files), files),
      ['config', key],
      context,
    );
  }
  const existingPaths = SETTINGS_FILES.filter((settingsPath) =>
    isFilePresent(files.tree, joinPath(context.project, settingsPath)),
  );
  const settings = await Promise.all(
    existingPaths.map((settingsPath) => openManifest(context.project, files, settingsPath)),
  );
  return settings.flatMap((manifest) => resolveManifestValue(manifest, ['env', name], context));
}
