// Resolves the modules that Node loads through the fields of a package.json.
import { joinPath } from '../../core/text/paths.ts';
import { listObjectEntries } from '../../hosts/extractors/values.ts';
import type { ResolverFiles } from '../files.ts';
import { resolveJavaScriptModule } from '../languages/javascript.ts';
import type { ResolverResult, RunnerReference } from '../reference.ts';
import { matchesValuePattern } from '../../shell/evaluator/values.ts';
import { collectNestedStrings, getPackageDirectory, openManifest } from './manifest.ts';

/** Resolves a directory import through the `main` and `exports` fields of its package.json. */
export async function resolvePackageMain(
  { args: [directory = ''], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { file, document } = await openManifest(directory, files);
  const paths = collectNestedStrings([document.data.main, document.data.exports]).filter(
    (path) => !path.endsWith('.d.ts'),
  );
  const references = paths.flatMap((path) =>
    resolveJavaScriptModule(joinPath(directory, path), { language: 'javascript', context }, files),
  );
  return [{ ...(file.readError && { input: file }), references }];
}

/** Resolves a specifier such as `#log` through the `imports` field of the nearest package.json. */
export async function resolveSubpathImport(
  { args: [startDirectory = '', name = ''], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const { directory, document } = await openManifest(getPackageDirectory(startDirectory, files), files);
  const paths = listObjectEntries(document.data.imports).flatMap(([key, target]) => {
    const [prefix = '', suffix = ''] = key.split('*');
    const wildcardMatch = name.slice(prefix.length, name.length - suffix.length);
    return matchesValuePattern(key, name)
      ? collectNestedStrings(target).map((path) => path.replace('*', wildcardMatch))
      : [];
  });
  return [
    {
      references: paths.flatMap((path) =>
        resolveJavaScriptModule(joinPath(directory, path), { language: 'javascript', context }, files),
      ),
    },
  ];
}
