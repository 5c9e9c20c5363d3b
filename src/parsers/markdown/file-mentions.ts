// Extracts the file paths that a Markdown text mentions.
import { getLinePrefix, getLineSuffix, type Span } from '../../core/text/lines.ts';
import { listMatches } from '../../core/text/patterns.ts';
import { copyText } from '../../core/text/strings.ts';
import { INLINE_CODE, isInCodeOrComment, type Outline } from './outline.ts';

export interface FileMention {
  /** The raw text of the target. */
  target: string;
  /** Without an anchor, a line number or escapes. */
  path: string;
  span: Span;
}

const LINK = /\]\((?:<([^<>\n]{1,500})>|([^\s()<>]{1,500}))(?: "[^"\n]{0,200}")?\)/g;
const LINK_DEFINITION = /^ {0,3}\[[^\]^\n]{1,100}\]: +([\w./-]{1,500}\.\w{1,5})(?:#\S*)?[ \t]*$/gm;
/** A path in a conventional skill subdirectory, either as an entire code span or as an interpreter's argument. */
const BUNDLED_PATH =
  /`(?:(?:python3?|node|bash|sh|uv run) )?((?:\.\/)?(?:references?|resources|scripts|assets|templates|examples)\/[\w./-]{1,200}\.\w{1,5})[` #]/g;
const SCRIPT_COMMAND = /^ {0,8}(?:python3?|node|bash|sh|uv run) ((?:\.\/)?scripts\/[\w./-]{1,200}\.\w{1,5})(?!\S)/gm;
const PATH_FROM_VARIABLE =
  /((?:\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}|\{baseDir\})\/[\w./-]{1,200}\.(?:sh|bash|py|[cm]?js|ts|rb|pl|ps1|md))\b(?![.-]\w)/g;

const PLACEHOLDER = /[{}[\]$*|…]|\.\.\.|path\/to|\b(?:[Xx]{3,}|N{3,}|YYYY|foo|example-\w+)\b|^[\w-]+$/;
/** A URL, an anchor, a host name without a scheme, or a website route. */
const NOT_A_FILE = /^(?:[a-z][\w+.-]*:|#|\/\/|~|@|www\.|[\w.-]+\.(?:com|org|io|dev|net)(?:\/|$)|\/(?!.*\.md(?:#|$)))/i;
/** A link to one of these files is usually part of a README that the skill generates. */
const PROJECT_DOCUMENT = /^(?:\.\/)?(?:CONTRIBUTING|CODE_OF_CONDUCT|SECURITY|CHANGELOG)\.md$/;
const ANCHOR_OR_LINE = /[#?].*|:\d+(?:-\d+)?$/;
const ESCAPE = /\\(?=\W)/g;

function parseTargetPath(target: string): string {
  const path = target.replace(ANCHOR_OR_LINE, '').replace(ESCAPE, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function matchMentions(pattern: RegExp, text: string, startOffset: number): FileMention[] {
  return listMatches(text.slice(startOffset), pattern).map((match) => {
    const target = copyText(match[1] ?? match[2] ?? '');
    const start = startOffset + match.index + match[0].lastIndexOf(target);
    return { target, path: parseTargetPath(target), span: { start, end: start + target.length } };
  });
}

const isPlaceholder = ({ path }: FileMention): boolean => PLACEHOLDER.test(path) || PROJECT_DOCUMENT.test(path);

/** Lists the Markdown links to files in `text`, including links inside code. */
export function listFileLinks(text: string, startOffset: number): FileMention[] {
  const definitions = text.includes(']: ') ? matchMentions(LINK_DEFINITION, text, startOffset) : [];
  const inlineLinks = text.includes('](') ? matchMentions(LINK, text, startOffset) : [];
  return [...inlineLinks, ...definitions].filter((link) => !NOT_A_FILE.test(link.target) && !isPlaceholder(link));
}

/** Lists paths such as `references/rules.md` in code spans. */
export const listBundledPaths = (text: string, startOffset: number): FileMention[] =>
  matchMentions(BUNDLED_PATH, text, startOffset).filter((mention) => !isPlaceholder(mention));

/** Scripts and documents under `{baseDir}`, `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`. */
export const listVariablePaths = (text: string): FileMention[] =>
  text.includes('${CLAUDE_') || text.includes('{baseDir}')
    ? matchMentions(PATH_FROM_VARIABLE, text, 0).map((mention) => ({
        ...mention,
        path: mention.path.replace('{baseDir}', '${CLAUDE_SKILL_DIR}'),
      }))
    : [];

/** Lists the scripts that lines such as `python scripts/build.py` run, typically in a code block. */
export const listScriptCommands = (text: string): FileMention[] =>
  text.includes('scripts/') ? matchMentions(SCRIPT_COMMAND, text, 0).filter((mention) => !isPlaceholder(mention)) : [];

/** An indented line that is not a list item, even if it continues a paragraph. */
const INDENTED_CODE = /^(?: {4}|\t)\s*(?![\s*+-]|\d+[.)])/;

/** Whether the mention is outside code blocks and comments. */
export const isInProse = ({ span }: FileMention, text: string, outline: Outline): boolean =>
  !isInCodeOrComment(outline, span.start) && !INDENTED_CODE.test(getLinePrefix(text, span.start));

/** Whether Markdown renders the mention as a link: it has an opening `[` and is not in a code span. */
export function isRenderedLink({ span }: FileMention, text: string): boolean {
  const linePrefix = getLinePrefix(text, span.start);
  return linePrefix.includes('[') && !linePrefix.replace(INLINE_CODE, '').includes('`');
}

/** Words that introduce an example, or a file that is optional or still to be written. */
const INTRODUCES_ABSENT_FILE =
  /\b(?:e\.g\.|(?:example|such as|like|create|generate|write|save|store|add|put|move|extract|output|new|optional|whether|if there is)(?:s|d|ed)?\b(?![/.-]\w))/i;
const FOLLOWS_ABSENT_FILE =
  /^.{0,12}\b(?:exists|optional|if (?:it exists|present|available)|(?:is|will be) (?:created|generated))/i;
const CLAUSE_END = /(?<!e\.g)[.;] /;

export function isOptionalMention({ span }: FileMention, text: string): boolean {
  const clause = getLinePrefix(text, span.start).split(CLAUSE_END).at(-1) ?? '';
  return INTRODUCES_ABSENT_FILE.test(clause) || FOLLOWS_ABSENT_FILE.test(getLineSuffix(text, span.end));
}
