// Evaluates a skill against the hosts other than Claude Code.
import { HOST_DIRECTORY_PATTERN } from '../core/facts/hosts.ts';
import { getBasename, getDirname, joinPath } from '../core/text/paths.ts';
import { CODEX_SETTINGS } from '../hosts/codex/skills.ts';
import { checkAllHosts, type HostCompatibility } from '../hosts/compatibility.ts';
import type { HostInput, SkillPath } from '../hosts/skill-loader.ts';
import type { Tree } from '../snapshot/tree.ts';
import type { SkillArtifact } from './artifact.ts';
import type { Resource } from './resources.ts';

/** Matches a project directory from which a host loads skills, such as `.agents/skills`. */
const HOST_SKILLS_DIRECTORY = new RegExp(`(?:^|/)${HOST_DIRECTORY_PATTERN}/skills?(?:/|$)`);

/** True if the skill is in another host's skills directory, from which Claude Code does not load it. */
export const isForOtherHosts = ({ loadPath }: SkillArtifact): boolean =>
  loadPath.placement === 'elsewhere' && loadPath.pluginRoot === undefined && HOST_SKILLS_DIRECTORY.test(loadPath.path);

/**
 * True if the skill is outside every host's skills directory, which implies that it is distributed for installation.
 */
export const isPublished = ({ file }: SkillArtifact): boolean =>
  file.loadPaths.every(({ path }) => !HOST_SKILLS_DIRECTORY.test(path));

function isNestedSkill(path: string, tree: Tree): boolean {
  for (
    let ancestor = getDirname(getDirname(path));
    HOST_SKILLS_DIRECTORY.test(ancestor);
    ancestor = getDirname(ancestor)
  ) {
    const directory = tree.resolvePath(ancestor);
    if (directory.kind === 'directory' && tree.snapshot.entries.has(joinPath(directory.path, 'SKILL.md'))) {
      return true;
    }
  }
  return false;
}

function createHostInput(skill: SkillArtifact, resources: readonly Resource[], tree: Tree): HostInput {
  const { kind, file, loadPath, document } = skill;
  const paths = file.loadPaths.map(({ path, directory }): SkillPath => {
    const isLink = tree.findSymlinkTarget(joinPath(directory ?? getDirname(path), getBasename(path))) !== undefined;
    return { path, isSymlink: isLink, isNested: isNestedSkill(path, tree) };
  });
  return {
    kind,
    bytes: document.bytes,
    text: document.text,
    frontmatter: document.frontmatter,
    paths,
    directoryName: kind === 'skill' ? getBasename(getDirname(loadPath.path)) || loadPath.name : loadPath.name,
    codexSettings: resources.find(({ name }) => name === CODEX_SETTINGS)?.text,
  };
}

/** Returns each host's verdict on `skill`, or none if the file was unreadable or too complex to parse. */
export const getSkillHostVerdicts = (
  skill: SkillArtifact,
  resources: readonly Resource[],
  tree: Tree,
): HostCompatibility[] =>
  skill.file.readError || skill.document.frontmatterLimitError
    ? []
    : checkAllHosts(createHostInput(skill, resources, tree));
