// Converts the address of a repository or registry to the canonical name that `sources.allow` matches.

const GITHUB_HOST = 'github.com';
const HOST_BY_PREFIX: Partial<Record<string, string>> = { github: GITHUB_HOST, gitlab: 'gitlab.com' };
const TRANSPORT_PREFIX = /^git[+:](?=[a-z]+:\/\/|[\w.-]+@)/;
const HOST_PREFIX = /^(github|gitlab):/;
const SCP_ADDRESS = /^[\w.-]+@([\w.-]+):\/?/;
/** URL parsers disagree about these characters, so git could contact another host than the one that is matched. */
const AMBIGUOUS_CHARACTER = /[\\\s\p{C}]/u;

function toUrlText(address: string, defaultHost: string): string {
  const text = address
    .replace(TRANSPORT_PREFIX, '')
    .replace(SCP_ADDRESS, 'ssh://$1/')
    .replace(HOST_PREFIX, (_, prefix: string) => `https://${HOST_BY_PREFIX[prefix] ?? ''}/`);
  if (text.includes('://')) return text;
  // The name of a GitHub account has no dot.
  return /^[^/]*\./.test(text) ? `https://${text}` : `https://${defaultHost}/${text}`;
}

/**
 * Returns `owner/repository` for GitHub and `host/path` for another host, in lower case and without credentials.
 * `defaultHost` applies to an `address` without a host.
 */
export function normalizeSourceAddress(address: string, defaultHost = GITHUB_HOST): string {
  const url = AMBIGUOUS_CHARACTER.test(address) ? null : URL.parse(toUrlText(address, defaultHost));
  if (!url) return `invalid:${address}`;
  const host = url.host.toLowerCase();
  const segments = url.pathname.split('/').filter(Boolean);
  // A host without a dot keeps its scheme, so that it differs from a GitHub account.
  const origin = host.includes('.') ? host : `${url.protocol}//${host}`;
  const isGitHub = host.replace(/^www\./, '') === GITHUB_HOST;
  return (isGitHub ? segments.slice(0, 2) : [origin, ...segments])
    .join('/')
    .replace(/\.git$/, '')
    .toLowerCase();
}

/** Converts an entry of `sources.allow`, which may be written as a URL, to a glob over canonical names. */
export const normalizeSourcePattern = (pattern: string): string =>
  /:\/\/|^git@|^github\.com\//i.test(pattern) ? normalizeSourceAddress(pattern) : pattern.toLowerCase();
