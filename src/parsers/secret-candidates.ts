import { type CredentialMatch, matchCredentialFormats } from '../core/text/credential-formats.ts';

/** A value that has the form of a credential and is no placeholder. Only secretlint confirms it. */
export interface SecretCandidate extends Pick<CredentialMatch, 'kind' | 'excerpt' | 'span'> {
  /** The redacted parts of the value. */
  secretWords: string[];
}

export const findSecretCandidates = (text: string): SecretCandidate[] =>
  matchCredentialFormats(text)
    .filter(({ isPlaceholder }) => !isPlaceholder)
    .map(({ kind, excerpt, span, secretSpans }) => ({
      kind,
      excerpt,
      span,
      secretWords: secretSpans.map(({ start, end }) => text.slice(start, end)),
    }));
