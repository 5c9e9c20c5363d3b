// Selects the scripts that a change adds or edits, without reading any file.
import { posix } from 'node:path';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { createPluginLookup } from '../../artifacts/plugin-directories.ts';
import { memoize } from '../../core/collections.ts';
import { getDirname, joinPath } from '../../core/text/paths.ts';
import { getActiveCapabilities, type Input, type ScriptCapability } from '../../hosts/capability.ts';
import type { ReviewedFile } from '../../hosts/revision.ts';
import { hasMediaExtension, hasScriptExtension } from '../../parsers/file-types.ts';
import type { Tree } from '../../snapshot/tree.ts';
import type { Pair } from '../diff/pairing.ts';
import { diffTrees, type RevisionPair } from '../diff/revisions.ts';
import type { ComparedScript } from '../diff/scripts.ts';
import type { ScriptChangeReport } from '../report/report.ts';

export interface ScriptCandidate extends Pick<ScriptChangeReport, 'trigger' | 'change' | 'owner' | 'conservative'> {
  input: Input;
  /** The revision to compare with. Undefined unless `change` is `modified`. */
  baseInput: Input | undefined;
  /** The files that the script may source. */
  neighborPaths: readonly string[];
}

const isFile = (tree: Tree, path: string): boolean => tree.snapshot.entries.get(path)?.kind === 'file';

/** A file without an extension is a script only if its content starts with a shebang. */
const mayBeScript = (tree: Tree, path: string): boolean =>
  isFile(tree, path) &&
  (hasScriptExtension(path) || posix.extname(path) === '' || (tree.isExecutable(path) && !hasMediaExtension(path)));

function createExecutedCandidate(
  {
    input,
    trigger,
    baseInput: resolvedBaseInput,
    unresolvedText,
    isInferred,
  }: ScriptCapability & Pick<ComparedScript, 'baseInput' | 'unresolvedText'>,
  head: Artifact,
  neighborPaths: readonly string[],
  revisions: RevisionPair,
): ScriptCandidate {
  const baseTree = revisions.mergeBase.tree;
  const baseInput =
    resolvedBaseInput ?? (!input.part && isFile(baseTree, input.path) ? { path: input.path } : undefined);
  const isUnchanged = input.part
    ? input.part.text === baseInput?.part?.text
    : baseTree.findObjectId(baseInput?.path ?? input.path) === revisions.head.tree.findObjectId(input.path);
  return {
    input,
    baseInput: isUnchanged ? undefined : baseInput,
    change: isUnchanged ? 'reached' : baseInput ? 'modified' : 'added',
    trigger: trigger === 'automatic' ? 'automatic' : 'granted',
    conservative: unresolvedText !== undefined || isInferred === true,
    owner: head.path,
    neighborPaths,
  };
}

/** `removedObjectIds` identify the files that the script at `path` may have been moved from. */
function findBundledCandidate(
  path: string,
  basePath: string,
  removedObjectIds: ReadonlySet<string | undefined>,
  { mergeBase: { tree: baseTree }, head: { tree: headTree } }: RevisionPair,
): Omit<ScriptCandidate, 'owner' | 'neighborPaths'> | undefined {
  if (!mayBeScript(headTree, path)) return undefined;
  const objectId = headTree.findObjectId(path);
  const baseInput = isFile(baseTree, basePath) ? { path: basePath } : undefined;
  const isUnchanged = baseInput
    ? baseTree.findObjectId(basePath) === objectId && baseTree.isExecutable(basePath) === headTree.isExecutable(path)
    : removedObjectIds.has(objectId);
  if (isUnchanged) return undefined;
  return {
    input: { path },
    baseInput,
    change: baseInput ? 'modified' : 'added',
    trigger: 'bundled',
    conservative: false,
  };
}

/** Returns the scripts that `head` runs or grants and that the change affects, and the changed ones that it bundles. */
export function listArtifactCandidates(
  { base, head }: { base: Artifact | undefined; head: Artifact },
  changedScripts: readonly ComparedScript[],
  revisions: RevisionPair,
): ScriptCandidate[] {
  const baseTree = revisions.mergeBase.tree;
  const listBundledFiles = (artifact: Artifact | undefined): ReadonlyMap<string, string> =>
    artifact && isSkill(artifact) && !artifact.directory.isTruncated ? artifact.directory.files : new Map();
  const listAutomaticScripts = (artifact: Artifact | undefined): ScriptCapability[] =>
    artifact ? getActiveCapabilities(artifact, 'script').filter(({ trigger }) => trigger === 'automatic') : [];
  const [baseFiles, headFiles] = [listBundledFiles(base), listBundledFiles(head)];
  const neighborPaths = [
    ...headFiles.values(),
    ...getActiveCapabilities(head, 'script').map(({ input }) => input.path),
  ];

  // A new command can run a script that the change does not touch.
  const knownSubjects = new Set([...listAutomaticScripts(base), ...changedScripts].map(({ subject }) => subject));
  const activatedScripts = listAutomaticScripts(head).filter(
    ({ subject, input }) => !knownSubjects.has(subject) && baseTree.findObjectId(input.path) !== undefined,
  );
  const executedCandidates = [
    ...changedScripts.filter(({ change }) => change !== 'deleted'),
    ...activatedScripts.map((script) => ({ ...script, baseInput: script.input })),
  ].map((script) => createExecutedCandidate(script, head, neighborPaths, revisions));

  const removedObjectIds = new Set(
    [...baseFiles].flatMap(([name, path]) => (headFiles.has(name) ? [] : baseTree.findObjectId(path))),
  );
  const bundledCandidates = [...headFiles].flatMap(([name, path]) => {
    const candidate = findBundledCandidate(path, baseFiles.get(name) ?? path, removedObjectIds, revisions);
    return candidate ? { ...candidate, owner: head.path, neighborPaths } : [];
  });
  return [...executedCandidates, ...bundledCandidates];
}

/** Returns the changed scripts in the plugins that contain one of `pairs`. */
export function listPluginCandidates(pairs: readonly Pair<ReviewedFile>[], revisions: RevisionPair): ScriptCandidate[] {
  const { mergeBase, head } = revisions;
  const findPlugin = createPluginLookup(
    pairs.flatMap((pair) => pair.head ?? []),
    head.tree,
  );
  if (!findPlugin) return [];
  const changedPaths = [...diffTrees(mergeBase.tree, head.tree).paths];
  const removedObjectIds = new Set(
    changedPaths.filter((path) => !isFile(head.tree, path)).map((path) => mergeBase.tree.findObjectId(path)),
  );
  const listSiblings = memoize((directory: string) =>
    head.tree.listChildren(directory).map((name) => joinPath(directory, name)),
  );
  return changedPaths.flatMap((path) => {
    const owner = findPlugin(path);
    const candidate = owner === undefined ? undefined : findBundledCandidate(path, path, removedObjectIds, revisions);
    return candidate && owner !== undefined
      ? { ...candidate, owner, neighborPaths: listSiblings(getDirname(path)) }
      : [];
  });
}
