// Finds the files that a skill mentions but that do not exist.
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates } from '../../core/collections.ts';
import { splitDirectoryVariable } from '../../core/facts/claude-code.ts';
import { LIMITS } from '../../core/limits.ts';
import { LineIndex, type Position } from '../../core/text/lines.ts';
import { getDirname, isUsuallyIgnored, joinPath } from '../../core/text/paths.ts';
import type { SkillArtifact } from '../../artifacts/artifact.ts';
import { isPublished } from '../../artifacts/host-verdicts.ts';
import type { Resource } from '../../artifacts/resources.ts';
import { listSkillDirectory } from '../../artifacts/skill-directory.ts';
import { getDeclaredCapabilities } from '../../hosts/capability.ts';
import type { Revision } from '../../hosts/revision.ts';
import { resolveDirectoryVariable } from '../../hosts/claude-code/variables.ts';
import { BodyIndex } from '../../parsers/body-index.ts';
import {
  type FileMention,
  isInProse,
  isOptionalMention,
  isRenderedLink,
  listScriptCommands,
} from '../../parsers/markdown/file-mentions.ts';
import type { PathResolution, Tree } from '../../snapshot/tree.ts';
import { listRequiredPaths } from './required-paths.ts';

export interface MissingTarget extends FileMention {
  /** The path of an existing file that differs only in case. */
  caseVariantPath?: string | undefined;
  /** The file is in the repository, but is not installed with the skill. */
  isOutsideBundle?: boolean;
}

/** Exceeds the per-rule limit on findings, so that the report indicates truncation. */
const MAX_MISSING_TARGETS = 2 * LIMITS.findingsPerRule;
/** Links in these files are relative to the destination that the file is copied to. */
const TEMPLATE = /(?:^|\/)(?:assets|examples?|fixtures|evals?|tests?)\/|template/i;
/** These files address people, so they are instructions only if the skill names them. */
const PROJECT_RECORD =
  /(?:^|\/)(?:change[-_]?log|changes|history|news|release[-_]?notes|releases|contributing|code[-_]of[-_]conduct|authors|credits|licen[cs]e|notices?)(?:[-_.][\w.-]*)?\.md$/i;
const REFERENCE_DIRECTORY = /^(?:\.\/)?(?:references?|resources)\//;
const RELATIVE_FILE = /^(?!\/).*\w\.\w{1,5}$/;
const AUTHORING =
  /\b(?:skill|plugin|hook|command)s?-(?:creat|dev|writ|author|struct)|\b(?:creat|writ|author|develop|build|add)\w*[ -](?:\w+[ -]){0,2}(?:skill|plugin|hook|slash command)s?\b/i;

/** Whether the skill explains how to write skills, plugins or hooks. Most paths in such a skill are examples. */
export const isAuthoringGuide = ({ name, document }: SkillArtifact): boolean =>
  AUTHORING.test(`${name}. ${document.description?.slice(0, 300) ?? ''}`);

/** A path outside the repository counts as existing only when resolved from the first directory (`index` 0). */
const isExistingTarget = (resolution: PathResolution, index: number): boolean =>
  resolution.kind === 'outside' ? index === 0 : resolution.kind !== 'missing' && !('hasCaseMismatch' in resolution);

function findMissingTarget(
  tree: Tree,
  directories: readonly string[],
  mention: FileMention,
  path = mention.path,
): MissingTarget[] {
  const resolutions: PathResolution[] = [];
  for (const directory of directories) {
    const resolution = tree.resolvePath(joinPath(directory, path));
    if (isExistingTarget(resolution, resolutions.length)) return [];
    resolutions.push(resolution);
  }
  const caseVariantPath = resolutions.find((candidate) => 'hasCaseMismatch' in candidate)?.path ?? undefined;
  return isUsuallyIgnored(path) ? [] : [{ ...mention, caseVariantPath }];
}

/** The directories from which the model resolves a path: the skill's, the project's and the plugin's root. */
function listSearchDirectories({ path, file: { loadPaths } }: SkillArtifact): string[] {
  const loadPathDirectories = loadPaths.flatMap((loadPath) => [
    getDirname(loadPath.path),
    loadPath.project,
    loadPath.pluginRoot ?? '',
  ]);
  return removeDuplicates([getDirname(path), ...loadPathDirectories, '']);
}

function listBrokenLinks(index: BodyIndex, directories: readonly string[], tree: Tree): MissingTarget[] {
  return index.links
    .flatMap((link) => findMissingTarget(tree, directories, link))
    .filter((link) => isInProse(link, index.text, index.outline))
    .slice(0, MAX_MISSING_TARGETS)
    .filter((link) => isRenderedLink(link, index.text));
}

/** Indexes skills by the relative paths of their bundled files. */
const getSkillsByBundledPath = memoizeInSession(({ files, tree }: Revision) => {
  const bundledFiles = files
    .filter(({ loadPaths }) => loadPaths[0].directory)
    .flatMap((file) =>
      Array.from(listSkillDirectory(tree, file).files.keys(), (path) => ({ path, name: file.loadPaths[0].name })),
    );
  return Map.groupBy(bundledFiles, ({ path }) => path);
});

/** Whether the mentioned `path` belongs to another skill that the body names. */
const isInNamedSkill = ({ path }: FileMention, { document }: SkillArtifact, revision: Revision): boolean =>
  getSkillsByBundledPath(revision)
    .get(path.replace(/^\.\//, ''))
    ?.some(({ name }) => document.body.includes(name)) ?? false;

function findMissingBundledPath(mention: FileMention, skill: SkillArtifact, tree: Tree): MissingTarget[] {
  const skillDirectory = getDirname(skill.path);
  const isReference = REFERENCE_DIRECTORY.test(mention.path);
  // `scripts/a.sh` may be in the user's project, unless the skill has that directory too.
  if (!isReference && tree.resolvePath(joinPath(skillDirectory, getDirname(mention.path))).kind !== 'directory') {
    return [];
  }
  const missingTargets = findMissingTarget(tree, listSearchDirectories(skill), mention);
  if (missingTargets.length > 0 || !isReference || !isPublished(skill)) return missingTargets;
  return findMissingTarget(tree, [skillDirectory], mention).map((target) => ({ ...target, isOutsideBundle: true }));
}

function findMissingVariablePath(mention: FileMention, { file }: SkillArtifact, tree: Tree): MissingTarget[] {
  const { variable = 'SKILL_DIR', relativePath } = splitDirectoryVariable(mention.path);
  const directories = resolveDirectoryVariable(file, variable, 'text');
  return directories.length === 0 ? [] : findMissingTarget(tree, directories, mention, relativePath);
}

/** Lists missing paths that are not links, except those that appear to be examples. */
function listMissingPaths(skill: SkillArtifact, index: BodyIndex, revision: Revision): MissingTarget[] {
  const inCodeSpans = skill.loadPath.directory === null ? [] : index.bundledPaths;
  const hasScripts = revision.tree.listChildren(getDirname(skill.path)).includes('scripts');
  const scriptCommands = hasScripts && skill.loadPath.directory !== null ? listScriptCommands(index.text) : [];
  const missingBundledPaths = inCodeSpans.flatMap((mention) => findMissingBundledPath(mention, skill, revision.tree));
  const missingTargets = [
    ...missingBundledPaths.filter((mention) => isInProse(mention, index.text, index.outline)),
    ...scriptCommands.flatMap((mention) => findMissingBundledPath(mention, skill, revision.tree)),
    ...index.variablePaths.flatMap((mention) => findMissingVariablePath(mention, skill, revision.tree)),
  ];
  if (missingTargets.length === 0 || isAuthoringGuide(skill)) return [];
  return missingTargets
    .slice(0, MAX_MISSING_TARGETS)
    .filter((mention) => !isOptionalMention(mention, index.text) && !isInNamedSkill(mention, skill, revision));
}

/** Excludes paths that a hook or an injected command requires; other rules report those. */
export function listMissingSkillTargets(skill: SkillArtifact, index: BodyIndex, revision: Revision): MissingTarget[] {
  const missingTargets = [
    ...(index.links.length > 0 ? listBrokenLinks(index, listSearchDirectories(skill), revision.tree) : []),
    ...listMissingPaths(skill, index, revision),
  ];
  if (missingTargets.length === 0) return [];
  const requiredPaths = getDeclaredCapabilities(skill, 'command').flatMap(({ subject }) =>
    listRequiredPaths(subject).map(({ path }) => path),
  );
  const hooks = getDeclaredCapabilities(skill, 'hook');
  return missingTargets.filter(
    ({ path }) => !requiredPaths.includes(path) && !hooks.some(({ subject }) => subject.includes(path)),
  );
}

/** The broken links of a supporting Markdown file. */
export function listMissingResourceTargets(
  { path, name, bytes, isBundled }: Resource,
  skill: SkillArtifact,
  tree: Tree,
): (MissingTarget & { position: Position })[] {
  if (!isBundled || !bytes?.includes('](') || TEMPLATE.test(name)) return [];
  if (PROJECT_RECORD.test(name) && !skill.document.body.includes(name)) return [];
  const text = bytes.toString();
  const links = listBrokenLinks(new BodyIndex(text), [getDirname(path), ...listSearchDirectories(skill)], tree);
  const missingTargets = links.filter((link) => RELATIVE_FILE.test(link.path));
  if (missingTargets.length === 0 || isAuthoringGuide(skill)) return [];
  const lines = new LineIndex(text);
  return missingTargets.map((link) => ({ ...link, position: lines.getPosition(link.span.start) }));
}
