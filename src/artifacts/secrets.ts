// Detects the literal credentials in an artifact, its resources and the tasks that it runs.
import { removeDuplicatesBy } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { consumeBudget, getSharedInstance } from '../core/session-state.ts';
import type { Position } from '../core/text/lines.ts';
import { getActiveCapabilities } from '../hosts/capability.ts';
import { scanSecretCandidates } from '../parsers/file-scan.ts';
import { detectEncoding } from '../parsers/file-types.ts';
import { findSecretCandidates, type SecretCandidate } from '../parsers/secret-candidates.ts';
import type { Artifact } from './artifact.ts';
import type { Resource } from './resources.ts';

export interface Secret extends SecretCandidate {
  path: string;
  /** Undefined if `span` refers to the text of the artifact's document. */
  position?: Position;
}

/** A shorter word could also be an unrelated name. */
const MIN_KNOWN_VALUE_LENGTH = 8;
/** Every string of the report is searched for each value. */
const MAX_KNOWN_VALUES = 5_000;

/** The detected values of one request, in either revision. No pattern matches one that is truncated or out of context. */
class KnownSecretValues extends Set<string> {}

export const listKnownSecretValues = (): string[] => [...getSharedInstance(KnownSecretValues)];

function recordKnownValues({ secretWords }: Secret): void {
  const knownValues = getSharedInstance(KnownSecretValues);
  for (const word of secretWords) {
    if (word.length >= MIN_KNOWN_VALUE_LENGTH) knownValues.add(word);
  }
  if (knownValues.size > MAX_KNOWN_VALUES) throw new RunError('There are too many credentials to redact them all.');
}

/** Returns the candidates in the tasks that `artifact` runs, such as one script of a `package.json`. */
const listTaskCandidates = (artifact: Artifact): Secret[] =>
  getActiveCapabilities(artifact, 'script').flatMap(({ input: { path, part } }) =>
    (part ? scanSecretCandidates(Buffer.from(part.text)) : []).map((candidate) => ({
      ...candidate,
      path,
      position: { line: part?.lines?.[candidate.position.line - 1] ?? 1, column: 1 },
    })),
  );

export function listSecretCandidates(artifact: Artifact, resources: readonly Resource[]): Secret[] {
  const { bytes, text } = artifact.document;
  const documentCandidates =
    detectEncoding(bytes) === 'utf-8' ? findSecretCandidates(text) : scanSecretCandidates(bytes);
  return [
    ...documentCandidates.map((candidate) => ({ ...candidate, path: artifact.path })),
    ...resources.flatMap(({ path, secretCandidates }) => secretCandidates.map((candidate) => ({ ...candidate, path }))),
    ...listTaskCandidates(artifact),
  ];
}

/** Returns the `candidates` that secretlint reports: the first occurrence of each value in each file. */
export async function confirmSecrets(candidates: readonly Secret[]): Promise<Secret[]> {
  consumeBudget('findings', candidates.length);
  const { isReportedBySecretlint } = await import('./secretlint.ts');
  const results = await Promise.all(candidates.map(({ excerpt, path }) => isReportedBySecretlint(excerpt, path)));
  const secrets = candidates.filter((_, index) => results[index]);
  secrets.forEach(recordKnownValues);
  return removeDuplicatesBy(secrets, ({ path, secretWords }) => `${path} ${secretWords.join()}`);
}
