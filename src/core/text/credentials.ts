// Locates credentials in text, so that no output repeats one. The author of the text is untrusted, so program names,
// paths, domains and shell syntax stay visible even in the position of a credential.
import {
  FILE_OR_DOMAIN,
  filterWordSpans,
  getValueSpan,
  hasFormatHint,
  listPasswordSpans,
  matchCredentialFormats,
} from './credential-formats.ts';
import type { Span } from './lines.ts';
import { isIdentifier, isRandomText } from './randomness.ts';
import { listMatches } from './patterns.ts';

const SECRET_WORD =
  '(?:token|secret|passw(?:or)?d|passphrase|(?:api|access|private|auth|license)[_-]?key|credentials?|_key|_pat|_pass|_pwd)';
const SECRET_NAME = String.raw`[\w.-]{0,40}${SECRET_WORD}`;
const VENDOR_PREFIX =
  '(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|sk-|AIza|shp(?:at|ca|pa|ss)_|lin_api_|ntn_|sbp_|dop_v1_|figd_|gsk_|sntry[su]_)';
/** A literal value, as opposed to a variable, a substitution or a placeholder in brackets. */
const VALUE = String.raw`[^\s"'\x60ˋ$<>{}()[\]\\&;|*…,]`;
/** Excludes `NAME= word` and line breaks, after which a shell runs `word`. */
const ASSIGNMENT = '(?: = |=| ?: ?)';
/** Separates an option from its value in a command line, a JSON list or a YAML list. */
const OPTION_SEPARATOR = String.raw`(?:["'],\s{0,40}|, ?|["']?(?:[ \t]{1,40}|\s{1,40}- ))`;

/** Patterns for credentials that secretlint does not detect. Group 1 is the credential. */
const CREDENTIAL_PATTERNS = [
  // Formats with a vendor prefix, of any length.
  new RegExp(String.raw`\b(${VENDOR_PREFIX}(?=[\w-]{0,200}(?:[A-Z]|[a-z\d]{16}))[\w-]{20,})`, 'dg'),
  /\b((?:AKIA|ASIA)[A-Z\d]{16})\b/dg,
  /\b(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,})/dg,
  /\b(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg,
  // Positions that hold a credential of any format.
  /\b(?:Bearer|Authorization\\?["']?: ?\\?["']?(?:Basic|token)) ([\w.~+/=-]{8,})/dgi,
  new RegExp(String.raw`(?<![\w.-])${SECRET_NAME}\\?["']?${ASSIGNMENT}\\?["']?(${VALUE}{8,})`, 'dgi'),
  new RegExp(String.raw`(?<![\w.-])--(?!no-)${SECRET_NAME}${OPTION_SEPARATOR}["']?(?!-)(${VALUE}{8,})`, 'dgi'),
  new RegExp(String.raw`[?&](?:key|sig|signature|auth)=(${VALUE}{8,})`, 'dgi'),
  new RegExp(String.raw`(?:\s|["'])(?:-u|--user)["']?[ =]["']?[\w.@-]{1,100}:(?!/)(${VALUE}{4,})`, 'dg'),
];
const URL_PASSWORD = /:\/\/[^\s/:@"]{0,100}:([^\s/@"]{3,256})@/dg;

/** Every pattern above contains one of these, and most text contains none. */
const CREDENTIAL_HINT = new RegExp(
  [
    String.raw`\b${VENDOR_PREFIX}[\w-]{20}|A[KS]IA\w{16}|eyJ|hooks(?:\.slack|/)|bearer |authorization\\?["']?:`,
    String.raw`${SECRET_WORD}(?:\\?["']? ?[=:]|(?<=--[\w.-]{1,60}))`,
    String.raw`[?&](?:sig|auth|key)|-u\b|--user|://[^\s/:@"]{0,100}:`,
  ].join('|'),
  'i',
);

/** A single word with digits, such as `hunter22`, is more often a weak password than a name. */
const WEAK_PASSWORD = /^[A-Za-z]+\d+$/;
const RELATIVE_PATH = /^(?:~|\.{1,2})\//;
const URL_ORIGIN = /^[a-z][a-z\d+]*:\/\/[^/]*/;
/** A property access, such as `process.env` in `process.env.TOKEN!`. */
const MEMBER_ACCESS = /\b[a-z_]{2,40}\??\.[a-z_]{3}/;
const LONG_WORD = /[\w-]{16,}/g;
/** The end of the text before a script or package name. */
const BEFORE_OPERAND =
  /(?:\.\/|\b(?:npx|bunx|uvx|dlx|install|npm run|node|python3?|(?:ba|z)?sh)(?: -y| --yes)? +(?:[\w.-]+:)?)$/;
/** The start of the text after a function, variable, file or domain name. */
const AFTER_NAME = /^(?:[([]|\.[a-z]{2})/;
const CONTEXT_LENGTH = 60;

const isOperand = (text: string, { start, end }: Span): boolean =>
  BEFORE_OPERAND.test(text.slice(Math.max(0, start - CONTEXT_LENGTH), start)) ||
  AFTER_NAME.test(text.slice(end, end + CONTEXT_LENGTH));

/** Returns the parts of the possible credential at `span` that are not code. */
function listSecretSpans(text: string, span: Span): Span[] {
  const value = text.slice(span.start, span.end);
  const origin = URL_ORIGIN.exec(value)?.[0];
  if (origin) return filterWordSpans(text, { ...span, start: span.start + origin.length }, LONG_WORD, isRandomText);
  if (MEMBER_ACCESS.test(value) && !FILE_OR_DOMAIN.test(value)) {
    return filterWordSpans(text, span, LONG_WORD, isRandomText);
  }
  const isCode =
    (isIdentifier(value) && !WEAK_PASSWORD.test(value)) ||
    RELATIVE_PATH.test(value) ||
    FILE_OR_DOMAIN.test(value) ||
    isOperand(text, span);
  return isCode ? [] : [span];
}

function listHeuristicSpans(text: string): Span[] {
  if (!CREDENTIAL_HINT.test(text)) return [];
  return [
    ...CREDENTIAL_PATTERNS.flatMap((pattern) =>
      listMatches(text, pattern).flatMap((match) => listSecretSpans(text, getValueSpan(match))),
    ),
    ...listMatches(text, URL_PASSWORD).flatMap((match) => listPasswordSpans(text, getValueSpan(match))),
  ];
}

const mayContainCredential = (text: string): boolean => CREDENTIAL_HINT.test(text) || hasFormatHint(text);

/** Returns the spans of the credentials in `text`, in order and without overlap. */
export function findCredentials(text: string): Span[] {
  const spans = [
    ...matchCredentialFormats(text).flatMap(({ span, secretSpans, isPlaceholder }) =>
      isPlaceholder && isOperand(text, span) ? [] : secretSpans,
    ),
    ...listHeuristicSpans(text),
  ];
  const merged: Span[] = [];
  for (const span of spans.sort((left, right) => left.start - right.start)) {
    const previous = merged.at(-1);
    if (previous && span.start <= previous.end) previous.end = Math.max(previous.end, span.end);
    else merged.push(span);
  }
  return merged;
}

/** A shorter prefix of a known value could be ordinary text. */
const MIN_PREFIX_LENGTH = 6;

/** Replaces each of `knownValues` in `text`, and each prefix of one that truncation has left before an ellipsis. */
function replaceKnownValues(text: string, knownValues: readonly string[], createMask: typeof maskText): string {
  let result = text;
  for (const value of knownValues) {
    const prefix = value.slice(0, MIN_PREFIX_LENGTH);
    if (!result.includes(prefix)) continue;
    const truncatedValue = new RegExp(`${RegExp.escape(prefix)}[^\\s…]{0,${value.length}}?(?=…|\\.{3})`, 'g');
    result = result
      .replaceAll(value, createMask)
      .replace(truncatedValue, (match) => (value.startsWith(match) ? createMask(match) : match));
  }
  return result;
}

function replaceCredentials(text: string, knownValues: readonly string[], createMask: typeof maskText): string {
  if (knownValues.length === 0 && !mayContainCredential(text)) return text;
  let result = '';
  let offset = 0;
  for (const { start, end } of findCredentials(text)) {
    result += text.slice(offset, start) + createMask(text.slice(start, end));
    offset = end;
  }
  return replaceKnownValues(result + text.slice(offset), knownValues, createMask);
}

const maskText = (text: string): string => '*'.repeat(text.length);

/** Replaces each credential in `text` with `[REDACTED]`. `knownValues` are credentials even without their context. */
export const redactCredentials = (text: string, knownValues: readonly string[] = []): string =>
  replaceCredentials(text, knownValues, () => '[REDACTED]');

/** Like `redactCredentials`, but replaces each character with `*`, so that offsets and line numbers stay valid. */
export const maskCredentials = (text: string, knownValues: readonly string[] = []): string =>
  replaceCredentials(text, knownValues, maskText);

/** Like `maskCredentials(text.slice(0, end))`, but also masks a private key that continues after the line break at `end`. */
export function maskLeadingLines(text: string, end: number, knownValues: readonly string[]): string {
  const leadingLines = text.slice(0, end);
  return maskCredentials(leadingLines.includes('PRIVATE KEY') ? text : leadingLines, knownValues).slice(0, end);
}
