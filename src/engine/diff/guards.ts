// Detects a guard hook that a change removes or disables while a grant relies on it to block arbitrary commands.
import { GUARD_EVENTS } from '../../core/facts/settings.ts';
import { isWithinDirectory } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { getActiveCapabilities, type HookCapability, type Restriction } from '../../hosts/capability.ts';
import { isSkillKind, type LoadPath } from '../../hosts/discovered-file.ts';
import type { Revision } from '../../hosts/revision.ts';
import { mayMatchTool } from '../../parsers/hook-matcher.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { parseArtifact } from '../../artifacts/build.ts';
import { isCapabilityInactive } from './activation.ts';
import type { Pair } from './pairing.ts';
import type { RevisionPair } from './revisions.ts';

/** Whether the hook can block a call. */
export const isGuardHook = ({ hook, key }: HookCapability, { restrictions }: Artifact): boolean =>
  GUARD_EVENTS.has(hook.event) || restrictions.some((restriction) => restriction.key === key);

/** `PermissionRequest` does not occur for a granted call. */
const listActiveGuards = (artifact: Artifact, revision: Revision): HookCapability[] =>
  getActiveCapabilities(artifact, 'hook').filter(
    (guard) =>
      isGuardHook(guard, artifact) &&
      guard.hook.event !== 'PermissionRequest' &&
      !isCapabilityInactive(guard, artifact, revision),
  );

/** The settings that approve every shell command. */
const APPROVES_ALL_COMMANDS = /: bypassPermissions$|^sandbox\.autoAllowBashIfSandboxed: /;

/** The hooks of a skill or agent apply only while it runs. Other hooks apply to each skill of their project. */
const isScopedOwner = ({ kind }: LoadPath): boolean => isSkillKind(kind) || kind === 'agent';

/** Returns the grants of `revision` that can run any code while the hooks of `owner` apply. */
function listUnrestrictedGrants(
  owner: Artifact,
  head: Artifact | undefined,
  revision: Revision,
): { tool: string; subject: string }[] {
  const { host, project, placement } = owner.loadPath;
  const sharesSession = (loadPath: LoadPath): boolean => {
    if (loadPath.host !== host || loadPath.placement !== placement) return false;
    if (loadPath.kind === 'settings') return loadPath.project === project || loadPath.project === '';
    return !isScopedOwner(owner.loadPath) && isScopedOwner(loadPath) && isWithinDirectory(loadPath.project, project);
  };
  const artifacts = revision.files
    .filter(({ loadPaths }) => loadPaths.some(sharesSession))
    .map((file) => parseArtifact(file, revision));
  return [...(head ? [head] : []), ...artifacts].flatMap((artifact) => [
    ...getActiveCapabilities(artifact, 'grant')
      .filter(({ risk }) => risk === 'critical')
      .map(({ grant, subject }) => ({ tool: grant.tool, subject })),
    ...getActiveCapabilities(artifact, 'setting')
      .filter(({ subject }) => APPROVES_ALL_COMMANDS.test(subject))
      .map(({ subject }) => ({ tool: 'Bash', subject })),
  ]);
}

/**
 * Returns a critical restriction for each guard of `base` that is missing or inactive in `head` and that applied to an
 * unrestricted grant. An edited guard is omitted, because `hook-command` reports it.
 */
export function listRemovedGuards({ base, head }: Pair<Artifact>, revisions: RevisionPair): Restriction[] {
  if (!base || (!head && isScopedOwner(base.loadPath))) return [];
  const baseGuards = listActiveGuards(base, revisions.mergeBase);
  if (baseGuards.length === 0) return [];
  const headGuards = head ? listActiveGuards(head, revisions.head) : [];
  const [baseKeys, headKeys] = [new Set(baseGuards.map(({ key }) => key)), new Set(headGuards.map(({ key }) => key))];
  const editedEvents = new Set(headGuards.filter(({ key }) => !baseKeys.has(key)).map(({ hook }) => hook.event));
  const removedGuards = baseGuards.filter(({ key, hook }) => !headKeys.has(key) && !editedEvents.has(hook.event));
  if (removedGuards.length === 0) return [];
  const grants = listUnrestrictedGrants(base, head, revisions.head);
  return removedGuards.flatMap(({ key, subject, hook }) => {
    // Other hosts' matchers use their own tool names.
    const matcher = base.loadPath.host === 'claude-code' ? (hook.matcher ?? '') : '';
    const grant = grants.find(({ tool }) => mayMatchTool(matcher, tool));
    if (!grant) return [];
    const removedMessage = `no longer checks calls on ${quoteText(hook.event)}, while ${quoteText(grant.subject)} can run any code without asking`;
    return { kind: 'hook', key, subject, risk: 'critical', removedMessage, addedMessage: '' };
  });
}
