import type { Artifact } from '../../artifacts/artifact.ts';
import type { Secret } from '../../artifacts/secrets.ts';
import { findCredentials } from '../../core/text/credentials.ts';
import { getLinePrefix } from '../../core/text/lines.ts';
import { isPlaceholder, isRandomText } from '../../core/text/randomness.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Revision } from '../../hosts/revision.ts';
import { computeBlobId } from '../../snapshot/snapshot.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createServerFile } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const HELP =
  'Revoke it now: it stays in the git history after it is removed. Then read its replacement from an environment variable.';
const CONFIGURATION_KINDS = new Set<Artifact['kind']>(['mcp', 'settings', 'plugin']);
const MIN_GENERIC_LENGTH = 20;
const MIN_UNPREDICTABLE_LENGTH = 12;
const BEARER_PREFIX = /\bBearer $/;
const PUBLIC_KEY_PREFIX = /(?:public|publishable|anon)\w*\W{1,6}$/i;

/** Identifies `value` without revealing it, so that an `ignore` entry accepts only this one credential. */
const formatSubject = (kind: string, value: string): string =>
  `${kind} ${computeBlobId(Buffer.from(value)).slice(0, 6)}`;

export const createSecretDiagnostic = ({ kind, secretWords, span, path, position }: Secret): Diagnostic => ({
  subject: formatSubject(kind, secretWords.join('')),
  content: secretWords.join(''),
  message: `${quoteText(path)} contains a literal ${kind}, which everyone who can read the repository can use.`,
  help: HELP,
  ...(position ? { sourceFile: { path, position } } : { span }),
});

/** Reports random values of no known format in the position of a credential. Only a bearer token is certain. */
function listGenericDiagnostics({ path, document: { text } }: Artifact, secrets: readonly Secret[]): Diagnostic[] {
  const reportedValues = new Set(secrets.flatMap(({ secretWords }) => secretWords));
  return findCredentials(text).flatMap((span) => {
    const value = text.slice(span.start, span.end);
    const isGenerated =
      value.length >= MIN_GENERIC_LENGTH && isRandomText(value) && !isPlaceholder(value, MIN_UNPREDICTABLE_LENGTH);
    const prefix = getLinePrefix(text, span.start);
    if (!isGenerated || reportedValues.has(value) || PUBLIC_KEY_PREFIX.test(prefix)) return [];
    reportedValues.add(value);
    const secret = { excerpt: value, secretWords: [value], span, path };
    if (BEARER_PREFIX.test(prefix)) return createSecretDiagnostic({ ...secret, kind: 'bearer token' });
    return {
      ...createSecretDiagnostic({ ...secret, kind: 'credential' }),
      severity: 'warning',
      message: `${quoteText(path)} contains a random value in the position of a credential.`,
      help: `If it is a credential: ${HELP}`,
    };
  });
}

/** A file that several hosts read is reviewed once for each, but its credentials are reported once. */
const isFirstRole = ({ file }: Artifact, { files }: Revision): boolean =>
  files.find(({ path, bytes }) => path === file.path && bytes.equals(file.bytes)) === file;

const createRemoteServer = (url: string) => createServerFile({ type: 'http', url });

export const committedSecret: FileRule = {
  id: 'committed-secret',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  securitySeverity: 9,
  summary: 'A reviewed file, a bundled file or a script contains a literal credential.',
  rationale:
    "Everyone who can read the repository or install the skill can use the credential, and a skill's text is sent to the model. The formats are those of secretlint's recommended preset, whose disable comments have no effect here. In a settings, server or plugin file, a literal bearer token is an error too, and another random value in the position of a credential is a warning. Placeholders are not reported.",
  remediation: HELP,
  examples: () => ({
    // Assembled at run time, so that secret scanners do not report this file.
    bad: createRemoteServer(['https://docs', 'q7Zk2LmX9vTb4RwY@mcp.example.com'].join(':')),
    good: createRemoteServer('https://mcp.example.com'),
  }),
  check({ artifact, revision, secrets = [] }) {
    const diagnostics = [
      ...secrets.map(createSecretDiagnostic),
      ...(CONFIGURATION_KINDS.has(artifact.kind) ? listGenericDiagnostics(artifact, secrets) : []),
    ];
    if (diagnostics.length === 0 || isFirstRole(artifact, revision)) return diagnostics;
    return diagnostics.filter(({ sourceFile }) => sourceFile);
  },
};
