// Parses frontmatter as the other hosts do, without Claude Code's repairs.
import { memoizeInSession } from '../core/cache.ts';
import { isRecord } from '../core/collections.ts';
import { parseYaml, type YamlIrregularities, YamlLimitError } from '../parsers/frontmatter/yaml.ts';
import type { HostInput } from './skill-loader.ts';

export interface StrictYaml extends YamlIrregularities {
  data: Readonly<Record<string, unknown>>;
}

/** Each pattern matches a full line. `closer` includes the preceding line break and has the `g` flag. */
export interface Delimiters {
  opener: RegExp;
  closer: RegExp;
}

/** Invalid YAML is slow to parse, and each host may parse it several times. */
const MAX_REPARSED_CHARS = 16_384;
const QUOTED_OR_BRACKETED_VALUE =
  /^( *)[\w-]+:\s{1,100}(?:"(?:[^"\\]|\\[^]){0,4000}"|'(?:[^']|''){0,4000}'|\[[^\]]{0,4000}\]|\{[^}]{0,4000}\})/gm;
const COMMENT_AFTER_QUOTE = /^( *[\w-]+: ["'].*["'])#/gm;

/** Returns the part of `text` between the delimiters, including its last line break. */
export function extractFrontmatterBlock(text: string, { opener, closer }: Delimiters): string | undefined {
  const start = opener.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  closer.lastIndex = start - 1;
  const end = closer.exec(text)?.index;
  return end === undefined ? undefined : text.slice(start, end + 1);
}

/**
 * Rewrites `source` as standard YAML. The hosts' parsers let a quoted or bracketed value continue at any indentation,
 * and let a comment follow it without a space (yaml-multiline-quoted-unindented, flow-same-indent, quote-then-comment).
 */
const normalizeLenientSyntax = (source: string): string =>
  source
    .replace(QUOTED_OR_BRACKETED_VALUE, (entry, indent: string) =>
      entry.replace(/\n(?! *\r?\n)/g, `\n ${indent.slice(0, 16)}`),
    )
    .replace(COMMENT_AFTER_QUOTE, '$1 #');

const parseYamlCached = memoizeInSession((source: string): StrictYaml | undefined => {
  const { error, value, irregularities } = parseYaml(source);
  return error ? undefined : { data: isRecord(value) ? value : {}, ...irregularities };
});

/** Returns undefined if `source` is not valid YAML. Throws if `source` exceeds a size or complexity limit. */
export function parseStrictYaml(source: string, { frontmatter }: HostInput): StrictYaml | undefined {
  const { state, head, block, data } = frontmatter;
  if (state === 'valid' && !frontmatter.error && source === head.slice(block.start, block.end)) {
    const { duplicateKeys, hasUnknownTag } = frontmatter.irregularities;
    return { data, duplicateKeys, hasUnknownTag };
  }
  if (source.length > MAX_REPARSED_CHARS) throw new YamlLimitError('is too long');
  return parseYamlCached(source) ?? parseYamlCached(normalizeLenientSyntax(source));
}

/** A control character, a line with only a tab, or a tab-indented comment. */
// eslint-disable-next-line no-control-regex
const REJECTED_BY_LIBYAML = /[\0-\x08\v\f\x0E-\x1F\x7F-\x84\x86-\x9F\uFFFE\uFFFF]|\n\t[ \t]*[#\r\n]/;
const SURROGATE_ESCAPE = /^[^"\n]*: ".*\\u[dD][89abAB]/m;
const OTHER_LINE_BREAK = /[\x85\u2028\u2029]/g;
const MERGE_KEY = /^<<:/gm;

/**
 * Parses `source` as libyaml does, which Codex and Copilot use (escape-character, tab-blank-line, line-separator,
 * manual-merged).
 */
export function parseLibyamlDocument(source: string, skill: HostInput): StrictYaml | undefined {
  if (REJECTED_BY_LIBYAML.test(source) || (source.includes('\\u') && SURROGATE_ESCAPE.test(source))) return undefined;
  return parseStrictYaml(source.replace(OTHER_LINE_BREAK, '\n').replace(MERGE_KEY, 'not-merged:'), skill);
}
