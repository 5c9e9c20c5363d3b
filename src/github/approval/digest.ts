import { createHash } from 'node:crypto';
import { removeDuplicates } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { compareText } from '../../core/text/strings.ts';
import type { CheckResult } from '../../engine/check.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';

type DigestEntry = Pick<Finding, 'fingerprint' | 'path'>;

/** The scripts of a new command share that command's finding. The digest counts each script as a separate finding. */
function listScriptsWithoutFinding(
  { unredactedReport: report }: CheckResult,
  owners: readonly string[],
  head: Snapshot,
): DigestEntry[] {
  const fingerprints = new Set(report.findings.map(({ fingerprint }) => fingerprint));
  return report.permissionChanges
    .filter(({ kind, risk, path }) => kind === 'script' && risk === 'critical' && owners.includes(path))
    .map(({ path: owner, subject }) => ({
      fingerprint: `automatic-script-changed ${owner} ${subject} 1`,
      path: head.entries.has(subject) ? subject : subject.slice(0, subject.indexOf('#')),
    }))
    .filter(({ fingerprint }) => !fingerprints.has(fingerprint));
}

/**
 * Returns the findings that an approval covers: those that block, and the errors of an edited command that needs no
 * approval of its own, such as a hook with a narrower matcher.
 */
function listApprovedFindings({ unredactedReport: { findings, permissionChanges } }: CheckResult): Finding[] {
  const edits = permissionChanges.filter(({ direction, replaces }) => direction === 'narrowed' && replaces.length > 0);
  const isEditedCommand = ({ rule, severity, owner, subject }: Finding): boolean =>
    severity === 'error' &&
    rule.endsWith('-command') &&
    edits.some((edit) => edit.path === owner && edit.subject === subject);
  return findings.filter((finding) => finding.blocking || isEditedCommand(finding));
}

const listOwners = (findings: readonly Finding[]): string[] =>
  removeDuplicates(findings.flatMap(({ owner }) => owner ?? []));

/** Returns a predicate for the files that the digest of `outcome` covers, entirely or in part. */
export function createApprovedPathMatcher(outcome: CheckResult): (path: string) => boolean {
  const findings = listApprovedFindings(outcome);
  const inputNames = listOwners(findings).flatMap((owner) => [owner, ...outcome.getInputContents(owner).keys()]);
  const names = removeDuplicates([...findings.map(({ path }) => path), ...inputNames]);
  // The name of one task in a file is `path#task`.
  return (path) => names.some((name) => name === path || name.startsWith(`${path}#`));
}

/** `name` is a path, or `path#task` for one task in a file. */
interface DigestRecord {
  name: string;
  json: string;
}

function listDigestRecords(outcome: CheckResult, head: Snapshot): DigestRecord[] {
  const findings = listApprovedFindings(outcome);
  const owners = listOwners(findings);
  return [
    ...[...findings, ...listScriptsWithoutFinding(outcome, owners, head)].map(({ fingerprint, path }) => ({
      name: path,
      json: JSON.stringify([fingerprint, path, head.entries.get(path)?.id]),
    })),
    ...owners
      .flatMap((owner) => [...outcome.getInputContents(owner)])
      .map(([name, content]) => ({ name, json: JSON.stringify([name, content]) })),
  ];
}

/**
 * Computes a 128-bit digest of the blocking findings and of all content that their skills and files depend on. Posted
 * approvals contain digests, so the digest of given content must never change.
 */
export function computeApprovalDigest(outcome: CheckResult, head: Snapshot): string {
  const records = listDigestRecords(outcome, head).map(({ json }) => json);
  return createHash('sha256').update(records.sort(compareText).join('\n')).digest('hex').slice(0, 32);
}

type DigestInput = [outcome: CheckResult, head: Snapshot];

/** Returns the names of the files and tasks that make the digests of `approved` and `current` differ. */
export function listChangedInputs(approved: DigestInput, current: DigestInput): string[] {
  const [approvedRecords, currentRecords] = [listDigestRecords(...approved), listDigestRecords(...current)];
  const toJsonSet = (records: DigestRecord[]): Set<string> => new Set(records.map(({ json }) => json));
  const changedJson = toJsonSet(approvedRecords).symmetricDifference(toJsonSet(currentRecords));
  const names = removeDuplicates(
    [...currentRecords, ...approvedRecords].filter(({ json }) => changedJson.has(json)).map(({ name }) => name),
  );
  // A new blocking finding also adds the records of its unchanged inputs.
  const findObjectId = ([, { entries }]: DigestInput, name: string): string | undefined =>
    (entries.get(name) ?? entries.get(name.split('#', 1).join()))?.id;
  const editedNames = names.filter((name) => findObjectId(approved, name) !== findObjectId(current, name));
  return editedNames.filter((name) => !editedNames.some((other) => other.startsWith(`${name}#`))).sort(compareText);
}
