// The credential formats that secretlint's recommended preset detects. One table serves as the prefilter for the
// library and as the source of redaction, so that every reported value is also redacted.
import type { Span } from './lines.ts';
import { isPlaceholder, isRandomText } from './randomness.ts';
import { listMatches } from './patterns.ts';

export interface CredentialMatch {
  /** The kind of credential, such as "GitHub token". */
  kind: string;
  /** The value with the context that secretlint needs. */
  excerpt: string;
  span: Span;
  /** The parts of `span` to redact. Shell syntax and words between them stay visible. */
  secretSpans: Span[];
  isPlaceholder: boolean;
}

/** Each kind's prefix and body, as regular expressions. */
const TOKEN_FORMATS: readonly (readonly [kind: string, prefix: string, body?: string])[] = [
  ['GitHub token', 'ghs_', String.raw`\d{1,20}_[\w-]{1,1000}\.[\w-]{8,10000}\.[\w-]{8,}`],
  ['GitHub token', 'gh[pousr]_|github_pat_', String.raw`\w{36,}`],
  ['GitLab token', 'glpat-'],
  ['npm token', 'npm_', String.raw`\w{36,}`],
  ['Anthropic API key', String.raw`sk-ant-api0\d-`],
  ['OpenAI API key', 'sk-', String.raw`[\w-]{20,90}T3BlbkFJ[\w-]{20,}`],
  ['Groq API key', 'gsk_', '[A-Za-z0-9]{52,}'],
  ['Hugging Face token', 'hf_', '[A-Za-z]{34,}'],
  ['Slack token', 'xox[abopr]-|xapp-'],
  ['Linear API key', 'lin_api_', String.raw`\w{32,}`],
  ['Notion token', 'ntn_', '[A-Za-z0-9]{46,}'],
  ['SendGrid API key', String.raw`SG\.`, String.raw`[\w-]{1,64}\.[\w-]{20,}`],
  ['Shopify token', 'shp(?:pa|ca|at|ss)_', '[A-Za-z0-9]{32,}'],
  ['Stripe key', '[sr]k_(?:live|test)_', '[A-Za-z0-9]{24,}'],
  ['Grafana token', 'glc_', '[A-Za-z0-9+/]{32,}={0,2}'],
  ['Grafana token', 'glsa_', String.raw`\w{41,}`],
  ['1Password token', 'ops_', 'ey[A-Za-z0-9+/=]{100,}'],
  ['Vault token', String.raw`hv[sbr]\.`],
  ['Vercel token', 'vc[piark]_', '[A-Za-z0-9]{20,}'],
  ['Databricks token', 'dapi', String.raw`[A-Fa-f0-9]{32,}(?:-\d)?`],
  ['Docker token', 'dckr_pat_'],
  ['Figma token', 'figd_'],
  ['Cloudflare token', 'cf(?:k|ut|at)_', '[A-Za-z0-9]{48,}'],
  ['Tailscale key', 'tskey-[a-z]{2,20}-'],
];

/** The patterns of formats that secretlint recognizes by their context. Group 1 is the value. */
const CONTEXT_FORMATS = [
  ['AWS secret access key', /secret_?access_?key["']?\s{0,40}(?::|=>|=)\s{0,40}["']?([A-Za-z0-9/+=]{40})\b/dgi],
  ['Slack webhook', /https:\/\/hooks\.slack\.com\/services\/T\w{1,40}\/B\w{1,40}\/([A-Za-z0-9]+)/dgi],
  ['npm token', /_authToken=["']?([\w+/=.-]+)/dg],
  ['GitHub token', /https?:\/\/(\w{1,256}):x-oauth-basic@github\.com\//dg],
] as const;

const URL_WITH_PASSWORD =
  /(?:https?|ftps?|mongodb(?:\+srv)?|mysqlx?|postgres(?:ql)?):\/\/[^\s:/"]{1,256}:([^\s@/"]{4,256})@([^\s/?"'`:]{1,256})/dgi;
const PRIVATE_KEY =
  /-----BEGIN ?[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----([A-Za-z\d+/=\s\\]{32,20000})(?:-----END[A-Z ]{0,40}-----)?/dg;

/** A token starts at a word boundary, or after an escaped line break or tab in a string literal. */
const TOKEN_START = String.raw`(?<!(?<!\\)[A-Za-z])`;
const TOKEN_PATTERNS = TOKEN_FORMATS.map(
  ([kind, prefix, body = String.raw`[\w-]{20,}`]) =>
    [kind, new RegExp(`${TOKEN_START}(?:${prefix})(${body})`, 'dg')] as const,
);

/**
 * Matches a part of every format. It finds a prefix from the separator at its end, which is about three times faster
 * than a search for many prefixes.
 */
const FORMAT_HINT = new RegExp(
  [
    String.raw`[_.-](?<=${TOKEN_START}(?:${TOKEN_FORMATS.map(([, prefix]) => prefix).join('|')})|hooks\.slack\.|_(?=authToken))`,
    String.raw`@(?<=:[^\s@/]{4,256}@)`,
    String.raw`dapi[\dA-Fa-f]{8}|BEGIN[A-Z ]{0,21}PRIVATE|(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)`,
  ].join('|'),
);

export const hasFormatHint = (text: string): boolean => FORMAT_HINT.test(text);

/** Parts of the tokens in the documentation of GitHub and Stripe. */
const DOCUMENTATION_TOKEN = /16C7e42F292c|1B4a2e77838347a7|4eC39HqLyjWD|BQokikJOvBiI|26PHem9AhJZv/;
const MIN_TOKEN_LENGTH = 12;
const MIN_PASSWORD_LENGTH = 6;
/** Words that tutorials use for passwords, also with digits in place of letters. */
const EXAMPLE_PASSWORD = /p[a@4][s$5]{2}|pwd|s[e3]cr[e3]t|test|demo|admin|postgres|mysql|mongo|hunter2|qwerty/i;
/** A loopback address, a name without a domain, or a domain that is reserved for documentation. */
const EXAMPLE_HOST = /^[^.]+$|^127\.|^0\.0\.0\.0$|(?:^|\.)(?:example|test|invalid|local|localhost)(?:\.|$)/i;
const VARIABLE_REFERENCE = /\$[{(]|\$[A-Z_]{3}|\{\w+\}|<.+>|%[A-Z_]{3,}%/;
/** Text between characters that have a meaning in a shell, or that mark an omission. */
const SHELL_WORD = /[^;|&<>(){}$`ˋ'"*…]+/g;
const BASE64_WORD = /(?<!\\)[A-Za-z\d+/=]+/g;
/** Ends with a file extension or a top-level domain, optionally followed by a port and a path. */
export const FILE_OR_DOMAIN = /\.[a-z][a-z\d]{1,5}(?::\d+)?(?:\/.*)?$/;

export function getValueSpan(match: RegExpExecArray): Span {
  const [start, end] = match.indices?.[1] ?? [0, 0];
  return { start, end };
}

/** Returns the spans of the matches of `pattern` within `span` for which `isSecret` is true. */
export const filterWordSpans = (
  text: string,
  { start, end }: Span,
  pattern: RegExp,
  isSecret: (word: string, offset: number) => boolean,
): Span[] =>
  listMatches(text.slice(start, end), pattern)
    .filter(({ 0: word, index }) => isSecret(word, index))
    .map(({ 0: word, index }) => ({ start: start + index, end: start + index + word.length }));

/** In `a://b:c;reboot;@d`, a shell runs `reboot`. So after the first word, only random words are secret. */
export const listPasswordSpans = (text: string, span: Span): Span[] =>
  filterWordSpans(
    text,
    span,
    SHELL_WORD,
    (word, offset) => offset === 0 || (isRandomText(word) && !FILE_OR_DOMAIN.test(word)),
  );

function createTokenMatch(kind: string, match: RegExpExecArray, span: Span): CredentialMatch {
  const [excerpt, value = ''] = match;
  return {
    kind,
    excerpt,
    span,
    secretSpans: isRandomText(value) ? [span] : [],
    isPlaceholder: isPlaceholder(value, MIN_TOKEN_LENGTH) || DOCUMENTATION_TOKEN.test(value),
  };
}

function createPasswordMatch(match: RegExpExecArray): CredentialMatch {
  const [excerpt, password = '', host = ''] = match;
  const span = getValueSpan(match);
  const isExampleHost = EXAMPLE_HOST.test(host);
  return {
    kind: 'URL password',
    excerpt,
    span,
    secretSpans: listPasswordSpans(match.input, span),
    isPlaceholder:
      VARIABLE_REFERENCE.test(password) ||
      EXAMPLE_PASSWORD.test(password) ||
      !(isRandomText(password) || (!isExampleHost && /[A-Za-z]\d/.test(password))) ||
      isPlaceholder(password, isExampleHost ? MIN_TOKEN_LENGTH : MIN_PASSWORD_LENGTH),
  };
}

/** A script can have commands between the two marker lines, so only random words are secret. */
function createPrivateKeyMatch(match: RegExpExecArray): CredentialMatch {
  const span = getValueSpan(match);
  const secretSpans = filterWordSpans(match.input, span, BASE64_WORD, isRandomText);
  return {
    kind: 'private key',
    // secretlint removes `\n` from a key in a string literal, but not `\r`.
    excerpt: match[0].replaceAll('\\r', ''),
    span,
    secretSpans,
    isPlaceholder: secretSpans.every(({ start, end }) => isPlaceholder(match.input.slice(start, end), 32)),
  };
}

/** Returns the text in `text` that has the form of a credential, including placeholders. */
export function matchCredentialFormats(text: string): CredentialMatch[] {
  if (!hasFormatHint(text)) return [];
  const matches = [
    ...TOKEN_PATTERNS.flatMap(([kind, pattern]) =>
      listMatches(text, pattern).map((match) =>
        createTokenMatch(kind, match, { start: match.index, end: getValueSpan(match).end }),
      ),
    ),
    ...CONTEXT_FORMATS.flatMap(([kind, pattern]) =>
      listMatches(text, pattern).map((match) => createTokenMatch(kind, match, getValueSpan(match))),
    ),
    ...listMatches(text, URL_WITH_PASSWORD).map(createPasswordMatch),
    ...listMatches(text, PRIVATE_KEY).map(createPrivateKeyMatch),
  ];
  return matches.filter(({ secretSpans }) => secretSpans.length > 0);
}
