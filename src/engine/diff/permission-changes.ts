import { removeDuplicatesBy } from '../../core/collections.ts';
import type { HostId } from '../../core/facts/hosts.ts';
import { formatList, quoteText } from '../../core/text/strings.ts';
import { isNoOpGrant } from '../../grants/coverage.ts';
import type { Grant } from '../../grants/grant.ts';
import { GrantIndex } from '../../grants/grant-index.ts';
import {
  type Capability,
  type ChangedScript,
  getDeclaredCapabilities,
  type Restriction,
} from '../../hosts/capability.ts';
import type { Risk } from '../../shell/risk.ts';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { type FieldEdit, listFieldEdits } from './field-edits.ts';
import type { GrantDiff } from './grants.ts';
import type { Pair } from './pairing.ts';
import { addSimilarPairs } from './similar-capabilities.ts';

type PairingKeyGetter = (capability: Capability) => string | undefined;

/** Keys that stay the same when a hook, server or setting command is edited, most reliable first. */
const PAIRING_KEY_GETTERS: PairingKeyGetter[] = [
  (capability) => (capability.kind === 'hook' ? `${capability.hook.event} ${capability.subject}` : undefined),
  (capability) => (capability.kind === 'hook' ? capability.hook.eventDescription : undefined),
  (capability) => (capability.kind === 'server' ? capability.name : undefined),
  (capability) =>
    capability.kind === 'setting' && (capability.command !== undefined || capability.alert?.level === 'unknown')
      ? capability.subject.split(': ', 1)[0]
      : undefined,
];

/**
 * Maps each of `addedCapabilities` that is an edit to its counterpart in `removedCapabilities`. Affects only the
 * report's text, never the verdict.
 */
export function pairEditedCapabilities(
  addedCapabilities: readonly Capability[],
  removedCapabilities: readonly Capability[],
): Map<Capability, Capability> {
  const pairs = new Map<Capability, Capability>();
  const pairedBaseCapabilities = new Set<Capability>();
  for (const getPairingKey of PAIRING_KEY_GETTERS) {
    const groupUnpairedCapabilities = (capabilities: readonly Capability[]): Map<string | undefined, Capability[]> =>
      Map.groupBy(
        capabilities.filter((capability) => !pairs.has(capability) && !pairedBaseCapabilities.has(capability)),
        getPairingKey,
      );
    const removedByKey = groupUnpairedCapabilities(removedCapabilities);
    for (const [key, addedGroup] of groupUnpairedCapabilities(addedCapabilities)) {
      const removedGroup = removedByKey.get(key);
      // Groups of different sizes cannot be paired unambiguously.
      if (key === undefined || removedGroup?.length !== addedGroup.length) continue;
      for (const [index, baseCapability] of removedGroup.entries()) {
        pairs.set(addedGroup[index] ?? baseCapability, baseCapability);
        pairedBaseCapabilities.add(baseCapability);
      }
    }
  }
  return pairs;
}

export interface PermissionChange {
  /** The file that declares the capability or restriction. */
  path: string;
  /** The host that reads the file. */
  host: HostId;
  kind: Capability['kind'] | Restriction['kind'];
  subject: string;
  risk: Risk;
  /** A verb phrase that follows the subject. Uses the same quoting as `Finding.message`. */
  reason: string;
  direction: 'widened' | 'narrowed';
  /**
   * For a widened grant, the narrower grants that it replaces. For an edited hook, server or setting, its previous
   * subject.
   */
  replaces: string[];
  /** For a widening that edits a hook, server, setting or injected command, the parts that differ. */
  edits?: FieldEdit[];
  /** True if the change adds or removes a restriction, such as a deny rule. */
  restriction: boolean;
}

type ChangeDescription = Pick<PermissionChange, 'kind' | 'subject' | 'risk' | 'reason'>;

/**
 * Returns the active capabilities that are compared by key. Grants are compared by coverage, and scripts by content.
 */
const listKeyedCapabilities = (artifact: Artifact | undefined): Capability[] =>
  artifact?.capabilities.filter(({ kind, isActive }) => isActive && kind !== 'grant' && kind !== 'script') ?? [];

function subtractByKey<T extends { key: string }>(items: readonly T[], excludedItems: readonly { key: string }[]): T[] {
  const keys = new Set(excludedItems.map(({ key }) => key));
  return items.filter(({ key }) => !keys.has(key));
}

const subtractCapabilities = (artifact: Artifact | undefined, otherArtifact: Artifact | undefined): Capability[] =>
  subtractByKey(
    removeDuplicatesBy(listKeyedCapabilities(artifact), ({ key }) => key),
    listKeyedCapabilities(otherArtifact),
  );

/** Returns `restriction` with messages that name the entries which only `otherRestriction` allows, if there are any. */
function subtractAllowlist(restriction: Restriction, otherRestriction: Restriction): Restriction[] {
  if (!otherRestriction.allowedEntries) return [];
  const extraEntries = new Set(otherRestriction.allowedEntries).difference(new Set(restriction.allowedEntries));
  if (extraEntries.size === 0) return [];
  const entryList = formatList(Array.from(extraEntries, (entry) => quoteText(entry)));
  return [{ ...restriction, removedMessage: `now allows ${entryList}`, addedMessage: `no longer allows ${entryList}` }];
}

/** Returns the restrictions of `artifact` that `otherArtifact` does not have in the same or a wider form. */
function subtractRestrictions(artifact: Artifact | undefined, otherArtifact: Artifact | undefined): Restriction[] {
  // A skill's restrictions limit only that skill, so they are irrelevant if it is absent from either revision.
  if (!artifact || artifact.file.readError || (isSkill(artifact) && (!otherArtifact || otherArtifact.file.readError))) {
    return [];
  }
  const otherByKey = new Map(otherArtifact?.restrictions.map((restriction) => [restriction.key, restriction]));
  const indexRestrictionGrants = (restrictions: Restriction[]): GrantIndex =>
    new GrantIndex(restrictions.flatMap(({ grant }) => grant ?? []));
  const otherRestrictions = otherArtifact?.restrictions ?? [];
  const [anyRules, denyRules] = [
    indexRestrictionGrants(otherRestrictions),
    indexRestrictionGrants(otherRestrictions.filter(({ isAskRule }) => !isAskRule)),
  ];
  const isCovered = ({ grant, isAskRule }: Restriction): boolean =>
    grant !== undefined && grant.scope.kind !== 'nothing' && (isAskRule ? anyRules : denyRules).coversGrant(grant);
  // Removing a deny rule allows nothing without a prompt if an ask rule still covers it.
  const limitRisk = (restriction: Restriction): Restriction =>
    restriction.risk === 'critical' && isCovered({ ...restriction, isAskRule: true })
      ? { ...restriction, risk: 'medium' }
      : restriction;
  return removeDuplicatesBy(artifact.restrictions, ({ key }) => key).flatMap((restriction) => {
    const otherRestriction = otherByKey.get(restriction.key);
    if (otherRestriction) return subtractAllowlist(restriction, otherRestriction);
    return isCovered(restriction) ? [] : limitRisk(restriction);
  });
}

/** The permission differences between two revisions of a file, excluding scripts. */
export interface PermissionDiff {
  addedCapabilities: Capability[];
  removedCapabilities: Capability[];
  removedRestrictions: Restriction[];
  addedRestrictions: Restriction[];
}

/**
 * Diffs capabilities and restrictions. A guard hook or an unknown key is both, but is reported once; editing it does not count as
 * removing a restriction.
 */
export function diffPermissions({ base, head }: Pair<Artifact>, grants: GrantDiff): PermissionDiff {
  const addedCapabilities = [...grants.addedGrants, ...subtractCapabilities(head, base)];
  const removedCapabilities = [...grants.removedGrants, ...subtractCapabilities(base, head)];
  const newEvents = new Set(
    getDeclaredCapabilities({ capabilities: addedCapabilities }, 'hook').map(({ hook }) => hook.event),
  );
  const editedHooks = getDeclaredCapabilities({ capabilities: removedCapabilities }, 'hook').filter(({ hook }) =>
    newEvents.has(hook.event),
  );
  const editedCapabilities = [
    ...editedHooks,
    ...pairEditedCapabilities(addedCapabilities, removedCapabilities).values(),
  ];
  const removedRestrictions = subtractByKey(subtractRestrictions(base, head), editedCapabilities);
  return {
    addedCapabilities,
    removedCapabilities: subtractByKey(removedCapabilities, removedRestrictions),
    removedRestrictions,
    addedRestrictions: subtractByKey(subtractRestrictions(head, base), addedCapabilities),
  };
}

function describeScriptChange({
  subject,
  trigger,
  change,
  unresolvedText,
  isInferred,
}: ChangedScript): ChangeDescription {
  if (unresolvedText !== undefined) {
    return { kind: 'script', subject, risk: 'critical', reason: 'changed, and may run automatically' };
  }
  if (change === 'deleted') {
    return { kind: 'script', subject, risk: 'critical', reason: 'was deleted, but is still called' };
  }
  const changePhrase = change === 'added' ? 'is new' : change === 'reached' ? 'is newly referenced' : 'changed';
  return trigger === 'automatic'
    ? {
        kind: 'script',
        subject,
        risk: 'critical',
        reason: `${changePhrase}, and ${isInferred ? 'may run' : 'runs'} automatically`,
      }
    : { kind: 'script', subject, risk: 'medium', reason: `${changePhrase}, and may be run without asking` };
}

/**
 * Returns the base grants whose keys are absent from `head`. One that a wider grant covers is reported as replaced, not
 * removed.
 */
function listDroppedGrants({ base, head }: Pair<Artifact>): Grant[] {
  const headKeys = new Set(head?.capabilities.map(({ key }) => key));
  const baseGrants = base ? getDeclaredCapabilities(base, 'grant') : [];
  return baseGrants.filter(({ key, grant }) => !headKeys.has(key) && !isNoOpGrant(grant)).map(({ grant }) => grant);
}

/** Maps each grant of `addedCapabilities` to the rules of the `droppedGrants` that it covers. */
function groupReplacedRules(addedCapabilities: Capability[], droppedGrants: readonly Grant[]): Map<Grant, string[]> {
  const addedGrants = getDeclaredCapabilities({ capabilities: addedCapabilities }, 'grant').map(({ grant }) => grant);
  const index = new GrantIndex(addedGrants);
  const rulesByGrant = new Map<Grant, string[]>(addedGrants.map((grant) => [grant, []]));
  for (const droppedGrant of droppedGrants) {
    for (const grant of index.listCoveringGrants(droppedGrant)) rulesByGrant.get(grant)?.push(droppedGrant.rule);
  }
  return rulesByGrant;
}

export function listPermissionChanges(
  { path, loadPath: { host } }: Artifact,
  pair: Pair<Artifact>,
  { addedCapabilities, removedCapabilities, removedRestrictions, addedRestrictions }: PermissionDiff,
  scripts: readonly ChangedScript[],
): PermissionChange[] {
  const createChange = (
    { kind, subject, risk, reason }: ChangeDescription,
    direction: PermissionChange['direction'],
    replaces: string[] = [],
  ): PermissionChange => ({ path, host, kind, subject, risk, reason, direction, replaces, restriction: false });
  const replacedRules = groupReplacedRules(addedCapabilities, listDroppedGrants(pair));
  const baseByEditedCapability = addSimilarPairs(
    pairEditedCapabilities(addedCapabilities, removedCapabilities),
    addedCapabilities,
    removedCapabilities,
  );
  const listReplacedSubjects = (capability: Capability): string[] =>
    capability.kind === 'grant'
      ? (replacedRules.get(capability.grant) ?? [])
      : [baseByEditedCapability.get(capability)?.subject ?? []].flat();
  const createWidening = (capability: Capability): PermissionChange => {
    const change = createChange(capability, 'widened', listReplacedSubjects(capability));
    const baseCapability = baseByEditedCapability.get(capability);
    return baseCapability ? { ...change, edits: listFieldEdits(baseCapability, capability) } : change;
  };
  // A restriction that revokes a grant is reported as a change to that grant.
  const createRestrictionFilter = (capabilities: Capability[]): ((restriction: Restriction) => boolean) => {
    const reportedSubjects = new Set(capabilities.flatMap(({ kind, subject }) => (kind === 'grant' ? subject : [])));
    return ({ subject }) => !reportedSubjects.has(subject);
  };
  return [
    ...addedCapabilities.map(createWidening),
    ...scripts.map((script) => createChange(describeScriptChange(script), 'widened')),
    ...removedRestrictions.filter(createRestrictionFilter(addedCapabilities)).map((restriction) => ({
      ...createChange({ ...restriction, reason: restriction.removedMessage }, 'widened'),
      restriction: true,
    })),
    ...removedCapabilities.map((capability) => createChange(capability, 'narrowed')),
    ...addedRestrictions.filter(createRestrictionFilter(removedCapabilities)).map((restriction) => ({
      ...createChange({ ...restriction, reason: restriction.addedMessage }, 'narrowed'),
      restriction: true,
    })),
  ];
}
