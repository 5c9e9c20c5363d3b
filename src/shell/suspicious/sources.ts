// Finds the sources of text that a reviewer cannot read: decoders and downloads.
import type { Span } from '../../core/text/lines.ts';
import { parseWordList } from '../../core/text/strings.ts';
import { listMatches } from '../../core/text/patterns.ts';

export type PayloadKind = 'concealed' | 'remote';

export interface PayloadSource extends Span {
  kind: PayloadKind;
}

/** Every quantifier in `patterns` must be bounded, so that a search stays linear. */
export const combinePatterns = (patterns: readonly RegExp[], flags = 'gi'): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

const DECODER = combinePatterns([
  /\bg?(?:base(?:64|32)|basenc)(?: +-[\w-]{1,20}){0,3}? +(?:-[a-z]{0,2}d[a-z]{0,2}|--d[a-z]{0,5})\b/,
  /\bxxd(?: +-\w{1,6}){0,2}? +-p?r\w{0,5}|\bopenssl +[\w-]{1,20}(?: +[^\s|]{1,60}){0,5}? +-d\b|\b(?:uudecode|certutil(?:\.exe)? +[-/]decode)\b/,
  /\| *(?:rev|gunzip|zcat|(?:gzip|xz|bzip2|zstd) +-c?dc?|tr +['"]?(?:a-z|n-za-m)\S{0,20} +['"]?(?:n-za-m|a-z)\S{0,20})(?= *\|| *\))/,
  /(?<!\\x[\da-f]{2})(?:\\x[\da-f]{2}){4}|(?<!\\[0-7]{3})(?:\\[0-7]{3}){4}/,
  /\b(?:(?:urlsafe_|standard_)?[ab](?:16|32|64|85)decode|decode(?:bytes|_?base64|64)|a2b_(?:base64|hex)|unhexlify|fromhex|base64_decode|gzinflate|str_rot13)\(/,
  /\b(?:(?:zlib|gzip|lzma|bz2)\.(?:decompress|inflateSync|gunzipSync)|marshal\.loads|codecs\.decode|atob|fromCharCode|FromBase64String)\(/,
  /, ?['"](?:base64(?:url)?|hex)['"]\)/,
]);

const DOWNLOADER = combinePatterns([
  // Without a URL or a variable, the command is only mentioned in prose.
  /\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?:\.exe)? (?=[^|\n`]{0,300}?(?:\w:\/\/[\w$[{]|\$[\w{]|[a-z\d]\.[a-z]{2,10}(?:\/|["']? *(?:\\?\||\)))|\d\.\d{1,3}[:/]|\\\r?\n))/,
  /\b(?:DownloadString|urlopen|(?:requests|httpx|axios)\.get|fetch)\(/,
]);

/** Every source contains a word with one of these prefixes. Anchoring and sorting them makes the search fastest. */
const HINTS = parseWordList(String.raw`
  curl wget iwr irm invoke- downloadstring urlopen requests\. httpx\. axios\. fetch\( pwsh powershell deno\srun uv\srun pipx\srun
  base64 base32 basenc gbase xxd openssl uudecode certutil rev\b gunzip zcat gzip xz bzip2 zstd tr\s x[\da-f]{2}\\ [0-7]{3}\\
  urlsafe_ standard_ [ab]\d\ddecode decode a2b_ unhexlify fromhex frombase64 fromchar gzinflate str_rot13 zlib\. lzma\. bz2\.
  marshal\. codecs\. atob hex['"]`);
const SOURCE_HINT = new RegExp(String.raw`\b(?:${HINTS.toSorted().join('|')})`, 'gi');

/** The number of characters that a source pattern can read past the line of its hint. */
const LOOKAHEAD_LENGTH = 400;

/** Returns the ranges of `text` that can contain a source: each line with a hint, plus LOOKAHEAD_LENGTH characters. */
export function findCandidateRanges(text: string): Span[] {
  const ranges: Span[] = [];
  let lineEnd = 0;
  for (const { index } of listMatches(text, SOURCE_HINT)) {
    if (index < lineEnd) continue;
    const start = text.lastIndexOf('\n', index) + 1;
    lineEnd = text.indexOf('\n', index) + 1 || text.length;
    const lastRange = ranges.at(-1);
    if (lastRange && start <= lastRange.end) lastRange.end = lineEnd + LOOKAHEAD_LENGTH;
    else ranges.push({ start, end: lineEnd + LOOKAHEAD_LENGTH });
  }
  return ranges;
}

export const findPatternMatches = (
  text: string,
  ranges: readonly Span[],
  pattern: RegExp,
  kind: PayloadKind,
): PayloadSource[] =>
  ranges.flatMap(({ start, end }) =>
    listMatches(text.slice(start, end), pattern).map(({ 0: matchedText, index }) => ({
      start: start + index,
      end: start + index + matchedText.length,
      kind,
    })),
  );

/** Returns the sources sorted by offset. */
export function findPayloadSources(text: string, ranges: readonly Span[]): PayloadSource[] {
  const sources = [
    ...findPatternMatches(text, ranges, DECODER, 'concealed'),
    ...findPatternMatches(text, ranges, DOWNLOADER, 'remote'),
  ];
  return sources.sort((a, b) => a.start - b.start);
}

/** The first source that starts inside the span. */
export function findSourceInSpan(sources: readonly PayloadSource[], { start, end }: Span): PayloadSource | undefined {
  let [low, high] = [0, sources.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sources[middle]?.start ?? 0) < start) low = middle + 1;
    else high = middle;
  }
  const source = sources[low];
  return source && source.start < end ? source : undefined;
}
