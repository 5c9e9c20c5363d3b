// Discovers and reads the reviewed files of one or more revisions.
import { memoize, removeDuplicates } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { MAX_SKILL_BYTES } from '../core/facts/claude-code.ts';
import { LIMITS } from '../core/limits.ts';
import { joinPath } from '../core/text/paths.ts';
import { quoteText } from '../core/text/strings.ts';
import type { DiscoveredFile } from '../hosts/discovered-file.ts';
import { isConfirmedByContent } from '../hosts/discovery/confirm.ts';
import { Discovery } from '../hosts/discovery/discover.ts';
import { loadFileReaders } from '../hosts/registry.ts';
import { isSkillFile, type ReviewedFile, type Revision } from '../hosts/revision.ts';
import { parseProjectSettings, type Settings } from '../hosts/claude-code/settings.ts';
import { isLfsPointer } from '../parsers/document.ts';
import type { FileContent } from '../snapshot/snapshot.ts';
import { readDistinctFiles, type Tree } from '../snapshot/tree.ts';
import { assertSharedFileLimit } from './skill-directory.ts';

const SETTINGS_PATH = '.claude/settings.json';
/** Normally not committed, but the host applies it if it is. */
const LOCAL_SETTINGS_PATH = '.claude/settings.local.json';

export async function readProjectSettings(
  tree: Tree,
  discoveredFiles: readonly DiscoveredFile[],
): Promise<Pick<Revision, 'settings'>> {
  const bytesByPath = new Map<string, Buffer>();
  let unreadablePath: string | undefined;
  const projects = removeDuplicates([
    '',
    ...discoveredFiles.filter(isSkillFile).flatMap(({ loadPaths }) => loadPaths.map(({ project }) => project)),
  ]);
  const paths = projects
    .flatMap((project) => [SETTINGS_PATH, LOCAL_SETTINGS_PATH].map((name) => joinPath(project, name)))
    .flatMap((path) => tree.resolveFile(path) ?? []);
  await tree.snapshot.read(removeDuplicates(paths), LIMITS.fileBytes, (path, content) => {
    if (typeof content === 'string') unreadablePath = path;
    else bytesByPath.set(path, content);
  });
  if (unreadablePath) throw new RunError(`Cannot read ${quoteText(unreadablePath)}: it is unreadable or too large.`);

  const settings = new Map<string, Settings>();
  for (const project of projects) {
    const findFileBytes = (name: string): Buffer | undefined =>
      bytesByPath.get(tree.resolveFile(joinPath(project, name)) ?? '');
    const projectSettings = parseProjectSettings(findFileBytes(SETTINGS_PATH), findFileBytes(LOCAL_SETTINGS_PATH));
    if (projectSettings) settings.set(project, projectSettings);
  }
  return { settings };
}

/** The files to read from one tree. */
export interface DiscoveredTree {
  tree: Tree;
  discoveredFiles: readonly DiscoveredFile[];
}

export interface TreeDiscoveryResult extends DiscoveredTree {
  /** Maps each path that a manifest declares to its plugin root. */
  declaredPaths: ReadonlyMap<string, string>;
}

const EMPTY_BUFFER = Buffer.alloc(0);

const getRawContent = (_: string, content: FileContent): FileContent => content;

/** Discovers the reviewed files of each of `trees`. Reads file contents only for plugin manifests. */
export async function discoverReviewedFiles(
  trees: readonly Tree[],
  includes: readonly ((path: string) => boolean)[],
): Promise<TreeDiscoveryResult[]> {
  const [firstTree] = trees;
  if (!firstTree) return [];
  const firstDiscovery = new Discovery(firstTree);
  const firstManifestPaths = firstDiscovery.listManifestPaths();
  // Discovery depends only on the layout and the manifests, which most changes leave as they are.
  const hasSameResult = (tree: Tree): boolean =>
    tree === firstTree ||
    (firstManifestPaths.every((path) => tree.findObjectId(path) === firstTree.findObjectId(path)) &&
      tree.hasSameLayout(firstTree));
  const otherDiscoveries = trees.filter((tree) => !hasSameResult(tree)).map((tree) => new Discovery(tree));
  const getContent = await readDistinctFiles(
    [
      [firstTree, firstManifestPaths],
      ...otherDiscoveries.map((discovery) => [discovery.tree, discovery.listManifestPaths()] as const),
    ],
    LIMITS.fileBytes,
    getRawContent,
  );
  const discoverFiles = memoize((discovery: Discovery) =>
    discovery.discoverFiles((path) => getContent(discovery.tree, path), includes),
  );
  return trees.map((tree) => {
    const discovery = otherDiscoveries.find((candidate) => candidate.tree === tree) ?? firstDiscovery;
    return { tree, discoveredFiles: discoverFiles(discovery), declaredPaths: discovery.declaredPaths };
  });
}

export function createReviewedFile(
  { path, loadPaths, unresolvedEntry }: DiscoveredFile,
  content: FileContent,
): ReviewedFile {
  if (typeof content === 'string') return { path, loadPaths, unresolvedEntry, bytes: EMPTY_BUFFER, readError: content };
  if (isLfsPointer(content)) return { path, loadPaths, unresolvedEntry, bytes: EMPTY_BUFFER, readError: 'lfs' };
  return { path, loadPaths, unresolvedEntry, bytes: content, readError: unresolvedEntry };
}

/**
 * Returns the content of a file that needs no read. A plugin's executable is evaluated by name and may be a large
 * binary.
 */
function findPreloadedContent({ unresolvedEntry, loadPaths: [{ part, entry }] }: DiscoveredFile): Buffer | undefined {
  if (entry?.inline) return Buffer.from(entry.inline.text);
  return unresolvedEntry || part === 'program' ? EMPTY_BUFFER : undefined;
}

/** Reads all files in one batch. A file shared by several revisions is read once. */
async function readFiles(
  discoveredTrees: readonly DiscoveredTree[],
): Promise<(tree: Tree, discoveredFile: DiscoveredFile) => FileContent> {
  const readMatchingFiles = (shouldRead: (discoveredFile: DiscoveredFile) => boolean, maxBytes: number) => {
    const listPathsToRead = (discoveredFiles: readonly DiscoveredFile[]): string[] =>
      discoveredFiles
        .filter((discoveredFile) => shouldRead(discoveredFile) && !findPreloadedContent(discoveredFile))
        .map(({ path }) => path);
    return readDistinctFiles(
      discoveredTrees.map(({ tree, discoveredFiles }) => [tree, listPathsToRead(discoveredFiles)]),
      maxBytes,
      getRawContent,
    );
  };
  const [getSkillContent, getNonSkillContent] = await Promise.all([
    readMatchingFiles(isSkillFile, MAX_SKILL_BYTES),
    readMatchingFiles((discoveredFile) => !isSkillFile(discoveredFile), LIMITS.fileBytes),
  ]);
  return (tree, discoveredFile) =>
    findPreloadedContent(discoveredFile) ??
    (isSkillFile(discoveredFile) ? getSkillContent : getNonSkillContent)(tree, discoveredFile.path);
}

export async function loadRevisions(discoveredTrees: readonly DiscoveredTree[]): Promise<Revision[]> {
  const pendingRead = readFiles(discoveredTrees);
  return Promise.all(
    discoveredTrees.map(async ({ tree, discoveredFiles }) => {
      const [getContent, projectSettings] = await Promise.all([
        pendingRead,
        readProjectSettings(tree, discoveredFiles),
      ]);
      const files = discoveredFiles
        .map((discoveredFile) => createReviewedFile(discoveredFile, getContent(tree, discoveredFile)))
        .filter((file) => isConfirmedByContent(file, tree));
      assertSharedFileLimit(tree, files);
      await loadFileReaders(files);
      return { tree, files, ...projectSettings };
    }),
  );
}
