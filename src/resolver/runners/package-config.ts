// Resolves the config files that set a package manager's shell, plugins and registry.
import { getBasename, getDirname, joinPath } from '../../core/text/paths.ts';
import { parseWordList, parseWordSet } from '../../core/text/strings.ts';
import type { Input } from '../../hosts/capability.ts';
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import { decodeInput, type ResolverFiles } from '../files.ts';
import { listMentionedScripts } from '../languages/mentions.ts';
import { isFilePresent, listAncestorDirectories, resolvePathCandidates } from '../paths.ts';
import { createDirectoryContext, type ExecutionContext, type ResolverResult } from '../reference.ts';
import { parseYamlMapping, PNPM_WORKSPACE } from './manifest.ts';

const CONFIG_FILES = new Map([
  ['npm', '.npmrc'],
  ['pnpm', `.npmrc .pnpmfile.cjs .pnpmfile.mjs package.yaml package.json5 ${PNPM_WORKSPACE}`],
  ['yarn', '.npmrc .yarnrc .yarnrc.yml'],
  ['bun', '.npmrc bunfig.toml'],
]);
/** These keys only select packages and their versions. */
const DEPENDENCY_KEYS = parseWordSet(`
  packages catalog catalogs overrides patchedDependencies peerDependencyRules minimumReleaseAge minimumReleaseAgeExclude`);

function omitDependencyKeys(file: Input): Input | undefined {
  const data = getBasename(file.path) === PNPM_WORKSPACE ? parseYamlMapping(file) : undefined;
  if (!data) return file;
  const settings = Object.entries(data).filter(([key]) => !DEPENDENCY_KEYS.has(key));
  if (settings.length === 0) return undefined;
  return { path: file.path, part: { name: 'settings', text: toCanonicalJson(Object.fromEntries(settings)) } };
}

/** Includes the config files in the working directory and its ancestors, since any of them may be a workspace root. */
export async function resolvePackageConfigs(
  manager: string,
  explicitPaths: readonly string[],
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const names = parseWordList(CONFIG_FILES.get(manager) ?? '').filter(Boolean);
  const paths = listAncestorDirectories(context.cwd)
    .flatMap((directory) => names.map((name) => joinPath(directory, name)))
    .filter((path, index) => index === 0 || isFilePresent(files.tree, path));
  const configFiles = await Promise.all(
    [...paths, ...explicitPaths.flatMap((rawPath) => resolvePathCandidates(rawPath, context))].map((path) =>
      files.openFile(path),
    ),
  );
  return configFiles.flatMap((file) => {
    const input = omitDependencyKeys(file);
    return input
      ? {
          input,
          references: listMentionedScripts(
            decodeInput(file),
            createDirectoryContext(getDirname(file.path), context),
            files,
          ),
        }
      : [];
  });
}
