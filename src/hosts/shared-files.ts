// Several hosts can read one file, such as a plugin's `hooks/hooks.json`. Each capability is reported for one host only.
import { memoizeInSession } from '../core/cache.ts';
import { extractProjectFile, type ProjectFile } from './extract.ts';
import { HOSTS } from './registry.ts';
import { getArtifactKind, type ReviewedFile, type Revision } from './revision.ts';

const getHostIndex = ({ loadPaths }: ReviewedFile): number => Object.keys(HOSTS).indexOf(loadPaths[0].host);

const groupJsonFilesByPath = memoizeInSession(({ files }: Revision) =>
  Map.groupBy(
    files.filter((file) => getArtifactKind(file) === 'plugin' || getArtifactKind(file) === 'mcp'),
    ({ path }) => path,
  ),
);

/** Removes from `extracted` what a host that precedes the host of `file` in `HOSTS` reads from the same file. */
export function omitSharedCapabilities(extracted: ProjectFile, file: ReviewedFile, revision: Revision): ProjectFile {
  const [{ host, kind, project }] = file.loadPaths;
  if (host === 'claude-code' || kind !== 'plugin') return extracted;
  const sharedKeys = new Set(
    (groupJsonFilesByPath(revision).get(file.path) ?? [])
      // In another project, the same command runs other scripts.
      .filter((other) => getHostIndex(other) < getHostIndex(file) && other.loadPaths[0].project === project)
      .flatMap((other) => extractProjectFile(other, revision).capabilities)
      .map(({ key }) => key),
  );
  const isUnshared = ({ key }: { key: string }): boolean => !sharedKeys.has(key);
  return {
    ...extracted,
    capabilities: extracted.capabilities.filter(isUnshared),
    restrictions: extracted.restrictions.filter(isUnshared),
  };
}
