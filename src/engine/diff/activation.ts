// Detects files and capabilities that a change activates. A capability that the host is believed to ignore is still
// reviewed, and counts as new when it becomes active.
import { memoizeInSession } from '../../core/cache.ts';
import { isWithinDirectory } from '../../core/text/paths.ts';
import type { Capability } from '../../hosts/capability.ts';
import { getLoadPriority, isLoadedByClaudeCode } from '../../hosts/discovered-file.ts';
import { MANIFEST } from '../../hosts/claude-code/schemas/manifest.ts';
import { getFileSpec } from '../../hosts/registry.ts';
import type { ReviewedFile, Revision } from '../../hosts/revision.ts';
import { findFileViolation } from '../../hosts/schema/validator.ts';
import { parseJson } from '../../parsers/json/document.ts';
import { type Artifact, isSkill, type SkillArtifact } from '../../artifacts/artifact.ts';
import type { RevisionPair } from './revisions.ts';

/** plugin-command-grants */
const areHooksInactive = ({ kind, loadPath }: Artifact): boolean =>
  kind === 'command' && loadPath.pluginRoot !== undefined;

/**
 * Returns the roots of the plugins that the host drops entirely because their manifest is invalid (plugin-parse-comma).
 */
export const getInvalidPluginRoots = memoizeInSession(({ files }: Revision): Set<string | undefined> => {
  const isInvalidManifest = ({ bytes }: ReviewedFile): boolean => {
    const document = parseJson(bytes);
    return (document.error ?? findFileViolation(document.value, MANIFEST)) !== undefined;
  };
  const manifests = files.filter(
    ({ loadPaths: [{ host, part }], readError }) => host === 'claude-code' && part === 'manifest' && !readError,
  );
  return new Set(
    manifests
      .filter(isInvalidManifest)
      .flatMap(({ loadPaths }) => loadPaths.flatMap(({ pluginRoot }) => pluginRoot ?? [])),
  );
});

function isDroppedByHost({ file }: Artifact, revision: Revision): boolean {
  if (file.loadPaths.every(({ pluginRoot }) => getInvalidPluginRoots(revision).has(pluginRoot))) return true;
  return getFileSpec(file.loadPaths[0]).mayBeSkipped?.(file) ?? false;
}

export function isCapabilityInactive(capability: Capability, artifact: Artifact, revision: Revision): boolean {
  const { kind, loadPath } = artifact;
  if (capability.isDropped || isDroppedByHost(artifact, revision)) return true;
  const settings = isLoadedByClaudeCode(loadPath) ? revision.settings.get(loadPath.project) : undefined;
  // settings-disable-hooks, mcp-disabled
  if (capability.kind === 'hook') return settings?.hooksDisabled === true || areHooksInactive(artifact);
  return capability.kind === 'server' && kind === 'mcp' && settings?.disabledServers.includes(capability.name) === true;
}

/** Returns the capabilities that are inactive in `base` and active in `head`. */
export function findActivatedCapabilities(base: Artifact, head: Artifact, revisions: RevisionPair): Capability[] {
  const inactiveCapabilities = base.capabilities.filter((capability) =>
    isCapabilityInactive(capability, base, revisions.mergeBase),
  );
  if (inactiveCapabilities.length === 0) return [];
  const activeKeys = new Set(
    head.capabilities
      .filter((capability) => !isCapabilityInactive(capability, head, revisions.head))
      .map(({ key }) => key),
  );
  return inactiveCapabilities.filter(({ key }) => activeKeys.has(key));
}

const isSkillDisabled = ({
  availability: { isDisabled, isModelInvocable, isUserInvocable },
  file,
}: SkillArtifact): boolean => isDisabled || (!isModelInvocable && !isUserInvocable && !file.readError);

function getActivationLevel(artifact: Artifact): number {
  const isDisabled = isSkill(artifact) ? isSkillDisabled(artifact) : artifact.ignored !== undefined;
  return isDisabled ? 0 : getLoadPriority(artifact.loadPath.placement);
}

/** Returns the project roots whose load path has the same load priority as the artifact's primary load path. */
const listPrimaryProjects = ({ file, loadPath }: Artifact): string[] =>
  file.loadPaths
    .filter(({ placement }) => getLoadPriority(placement) === getLoadPriority(loadPath.placement))
    .map(({ project }) => project);

/**
 * True if, compared with `base`, `head` is enabled, moved to where Claude Code loads it, or loaded in an additional
 * project.
 */
export function hasWiderLoadScope(base: Artifact, head: Artifact, revisions: RevisionPair): boolean {
  if (getActivationLevel(head) !== getActivationLevel(base)) return getActivationLevel(head) > getActivationLevel(base);
  // A plugin's hooks and servers start for every user who installed it.
  if (getActivationLevel(head) < getLoadPriority(head.kind === 'plugin' ? 'elsewhere' : 'loaded')) return false;
  const baseProjects = listPrimaryProjects(base);
  const isMissing = ({ tree }: Revision, project: string): boolean => tree.resolvePath(project).kind === 'missing';
  const isRenamedProject = (project: string): boolean =>
    isMissing(revisions.mergeBase, project) &&
    baseProjects.some((baseProject) => isMissing(revisions.head, baseProject));
  return listPrimaryProjects(head).some(
    (project) =>
      !baseProjects.some((baseProject) => isWithinDirectory(project, baseProject)) && !isRenamedProject(project),
  );
}
