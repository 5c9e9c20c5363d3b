// Detects edits after which a capability does no more than before, so that they need no new approval.
import { toCanonicalJson } from '../../parsers/json/canonical.ts';
import type { Capability, HookCapability } from '../../hosts/capability.ts';
import { listSessionSettings, type Revision } from '../../hosts/revision.ts';
import { coversMatcher } from '../../parsers/hook-matcher.ts';
import { differsOnlyInVariableQuoting } from '../../shell/variable-quoting.ts';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import type { LintedArtifact } from '../lint/lint-artifacts.ts';
import { isGuardHook } from './guards.ts';
import type { PermissionChange } from './permission-changes.ts';
import type { RevisionPair } from './revisions.ts';

export interface NarrowingEdit {
  base: Capability;
  head: Capability;
  /** A verb phrase that follows the subject of `head`. */
  reason: string;
}

const QUOTING_REASON = 'differs only in the quotes or braces of its variables';

function describeHookEdit(base: HookCapability, head: HookCapability, baseArtifact: Artifact): string | undefined {
  const [baseHook, headHook] = [base.hook, head.hook];
  if (baseHook.optionsIdentity !== headHook.optionsIdentity) return undefined;
  if (!differsOnlyInVariableQuoting(baseHook.script, headHook.script)) return undefined;
  if (baseHook.matcher === undefined || headHook.matcher === undefined) return undefined;
  if (!coversMatcher(baseHook.matcher, headHook.matcher)) return undefined;
  const isSameCondition = baseHook.condition === headHook.condition;
  if (isSameCondition && coversMatcher(headHook.matcher, baseHook.matcher)) {
    return baseHook.script === headHook.script ? 'has an equivalent matcher' : QUOTING_REASON;
  }
  // The matcher of `FileChanged` lists the files to watch, so an empty one does not cover others.
  if (isGuardHook(base, baseArtifact) || (baseHook.event === 'FileChanged' && !baseHook.matcher)) return undefined;
  if (!isSameCondition && baseHook.condition !== undefined) return undefined;
  return `now runs only on ${headHook.eventDescription}, instead of ${baseHook.eventDescription}`;
}

/** Returns the reason that `head` does no more than `base`, or undefined if it may do more. */
function describeEdit(base: Capability, head: Capability, baseArtifact: Artifact): string | undefined {
  if (base.kind === 'hook' && head.kind === 'hook') return describeHookEdit(base, head, baseArtifact);
  if (base.kind === 'command' && head.kind === 'command') {
    return base.risk === head.risk && differsOnlyInVariableQuoting(base.subject, head.subject)
      ? QUOTING_REASON
      : undefined;
  }
  if (base.kind !== 'setting' || head.kind !== 'setting') return undefined;
  if (head.impliedBy === base.key) return 'replaces a wider setting';
  if (base.command === undefined || head.command === undefined || base.risk !== head.risk) return undefined;
  const isSameSetting = base.key.replace(base.command.trim(), '') === head.key.replace(head.command.trim(), '');
  return isSameSetting && differsOnlyInVariableQuoting(base.command, head.command) ? QUOTING_REASON : undefined;
}

/** Serializes what determines the meaning of a command, apart from its text. */
function serializeCommandContext(artifact: Artifact, revision: Revision): string {
  const fields = isSkill(artifact) ? artifact.document.data : {};
  const variables = listSessionSettings(artifact.file, revision).map((settings) => settings?.env ?? {});
  return toCanonicalJson([fields.shell ?? null, fields.arguments ?? null, variables]);
}

function listUnmatchedCapabilities({ capabilities }: Artifact, otherArtifact: Artifact): Capability[] {
  const otherKeys = new Set(otherArtifact.capabilities.map(({ key }) => key));
  return capabilities.filter(
    ({ kind, key, isActive }) => isActive && kind !== 'grant' && kind !== 'script' && !otherKeys.has(key),
  );
}

/** A file with more edited capabilities than this is compared by key only, since each pair is tested. */
const MAX_COMPARED_PAIRS = 10_000;

export function findNarrowingEdits(base: Artifact, head: Artifact, revisions: RevisionPair): NarrowingEdit[] {
  const [removed, added] = [listUnmatchedCapabilities(base, head), listUnmatchedCapabilities(head, base)];
  const pairCount = removed.length * added.length;
  if (pairCount === 0 || pairCount > MAX_COMPARED_PAIRS) return [];
  if (serializeCommandContext(base, revisions.mergeBase) !== serializeCommandContext(head, revisions.head)) return [];
  return added.flatMap((headCapability) => {
    for (const baseCapability of removed) {
      const reason = describeEdit(baseCapability, headCapability, base);
      if (reason) return { base: baseCapability, head: headCapability, reason };
    }
    return [];
  });
}

/** Returns `base` as if it already contained `edits`, so that the comparison with `head` does not report them. */
export function applyNarrowingEdits(
  base: LintedArtifact,
  head: LintedArtifact,
  edits: readonly NarrowingEdit[],
): LintedArtifact {
  if (edits.length === 0) return base;
  const editsByBaseKey = Map.groupBy(edits, (edit) => edit.base.key);
  const listReplacements = (key: string): Capability[] | undefined => editsByBaseKey.get(key)?.map((edit) => edit.head);
  const headKeys = new Set(edits.map((edit) => edit.head.key));
  return {
    ...base,
    capabilities: base.capabilities.flatMap((capability) =>
      capability.kind === 'script'
        ? { ...capability, origin: listReplacements(capability.origin.key)?.[0] ?? capability.origin }
        : (listReplacements(capability.key) ?? capability),
    ),
    restrictions: [
      ...base.restrictions.filter(({ key }) => !editsByBaseKey.has(key)),
      ...head.restrictions.filter(({ key }) => headKeys.has(key)),
    ],
    findings: [...base.findings, ...head.findings.filter(({ diagnostic }) => headKeys.has(diagnostic.content ?? ''))],
  };
}

export const toPermissionChange = (
  { path, loadPath }: Artifact,
  { base, head, reason }: NarrowingEdit,
): PermissionChange => ({
  path,
  host: loadPath.host,
  kind: head.kind,
  subject: head.subject,
  risk: head.risk,
  reason,
  direction: 'narrowed',
  replaces: [base.subject],
  restriction: false,
});
