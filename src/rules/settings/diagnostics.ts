import { quoteCommand } from '../../core/text/strings.ts';
import { type Artifact, isSkill } from '../../artifacts/artifact.ts';
import { type Alert, getDeclaredCapabilities, type Restriction } from '../../hosts/capability.ts';
import type { JsonPath } from '../../parsers/json/document.ts';
import type { Risk } from '../../shell/risk.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { ChangeInput } from '../rule.ts';

/** Creates a diagnostic for each active setting or remote server whose alert has `level`. */
export function* createAlertDiagnostics({ capabilities }: Artifact, level: Alert['level']): Generator<Diagnostic> {
  for (const capability of capabilities) {
    if (capability.kind !== 'setting' && capability.kind !== 'server') continue;
    const { kind, subject, key, reason, span, isActive, alert } = capability;
    if (alert?.level !== level || (!isActive && level !== 'ignored')) continue;
    const message = `${kind === 'server' ? 'The server ' : ''}${quoteCommand(subject)} ${reason}.`;
    yield { subject, content: key, span, message, help: alert.help };
  }
}

/** Returns `sandbox.enabled` for the subject `sandbox.enabled: true`. */
const getSettingName = (subject: string): string => subject.split(': ', 1).join();

/** Matches a removed setting whose new value already has its own finding. */
function createReplacementPredicate({ addedCapabilities }: ChangeInput): (restriction: Restriction) => boolean {
  const replacedSettings = new Set(
    getDeclaredCapabilities({ capabilities: addedCapabilities }, 'setting').map(({ subject }) =>
      getSettingName(subject),
    ),
  );
  const unrestrictedKeys = new Set(
    getDeclaredCapabilities({ capabilities: addedCapabilities }, 'grant').flatMap(({ risk, grant }) =>
      risk === 'critical' ? grant.key : [],
    ),
  );
  // A rule with a `jsonPath` can have its action changed in place, from `ask` to `allow`.
  return ({ kind, subject, grant, jsonPath }) =>
    grant && jsonPath
      ? unrestrictedKeys.has(grant.key)
      : kind === 'setting' && replacedSettings.has(getSettingName(subject));
}

/** The JSON path in the head revision that is closest to the removed restriction. */
function getRestrictionJsonPath({ kind, subject, isAskRule, jsonPath }: Restriction): JsonPath {
  if (jsonPath) return jsonPath;
  if (kind === 'grant') return ['permissions', isAskRule ? 'ask' : 'deny'];
  return kind === 'hook' ? ['hooks'] : getSettingName(subject).split('.');
}

/**
 * Reports the restrictions of `risk` that `change` removes. If the host now ignores the entire file, `file-ignored` reports that
 * instead.
 */
export function checkRemovedRestrictions(change: ChangeInput, risk: Risk): Diagnostic[] {
  const { base, head, removedRestrictions } = change;
  if (
    !base ||
    (isSkill(base) && risk !== 'critical') ||
    (head && !isSkill(head) && head.ignored) ||
    head?.document.limitError
  ) {
    return [];
  }
  const isReplaced = createReplacementPredicate(change);
  return removedRestrictions
    .filter((restriction) => restriction.risk === risk && !isReplaced(restriction))
    .map((restriction) => ({
      subject: restriction.subject,
      span: head && !isSkill(head) ? head.document.getSpan(getRestrictionJsonPath(restriction)) : undefined,
      message: `${restriction.kind === 'hook' ? 'The hook ' : ''}${quoteCommand(restriction.subject)} ${restriction.removedMessage}.`,
      help:
        risk === 'critical'
          ? 'Restore it, or have a maintainer approve the change.'
          : 'Check that the removal is intended, or restore it.',
    }));
}
