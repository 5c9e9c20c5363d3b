// Separates the comments of a script from its code. In any doubt, text is code.
import { isDeepStrictEqual } from 'node:util';
import { forEachChild, type SyntaxNode } from 'unbash';
import { LineIndex, type Span } from '../core/text/lines.ts';
import type { Language } from '../resolver/reference.ts';
import { parseShell, parseShellSyntax } from '../shell/parse.ts';
import { lexCode, type SourceLanguage } from './source/lexer.ts';

interface CodeElement {
  text: string;
  isComment: boolean;
  span: Span;
}

interface SeparatedCode {
  significant: string[];
  comments: string[];
  /** The ranges of the elements in `significant`. */
  codeSpans: Span[];
}

/** A comment that an interpreter, a compiler, a scheduler or a checker reads. */
const DIRECTIVE_COMMENT = new RegExp(
  [
    String.raw`^#(?:!|SBATCH|PBS|BSUB|\$ |requires)|^\/\/\/|^\/[/*][#@!]|-\*-|\bvim?:|coding[:=]`,
    String.raw`^\W*(?:type|pragma|fmt|isort|ruff|flake8|pylint|pyright|mypy|cython|distutils|pyre|go|syntax|frozen_string_literal) ?[:=]`,
    String.raw`\b(?:shellcheck|noqa|nosec|nosemgrep|nosonar|eslint|oxlint|istanbul|gitleaks|webpack[A-Z]\w+|compdef|autoload)\b`,
    String.raw`\b(?:biome|prettier|deno-\w+|c8|v8)[- ]ignore|@(?:ts-|jsx|flow|deno-types|vite-|bun|jest-|vitest-|__PURE__|cmd|arg|env|option)`,
  ].join('|'),
  'i',
);
/** Inline script metadata (PEP 723), or the older dependency block. Either lists packages that a runner installs. */
const METADATA_START = /^# *(?:\/\/\/ *\S|(?:script )?(?:dependencies|requirements):)/i;
/** With another source encoding, such as UTF-7, a comment can contain a line break. */
const OTHER_ENCODING = /^[ \t\f]*#.*?coding[:=][ \t]*(?![ \t]|(?:utf-?8|ascii)(?![\w.-]))/im;
/** Code that reads its own source can execute or print its comments. */
const READS_OWN_SOURCE =
  /\b(?:open|readFile\w*|readTextFile\w*|file)\(\s*(?:new URL\(|fileURLToPath\()?(?:__file|import\.meta\.(?:url|filename|path)|(?:sys|process)\.argv\[[01]\])|__file__\)(?:\.resolve\(\))?\.(?:read_|open)|\bgetsource|\bgetcomments|\blinecache\b/;
const OWN_PATH = /\$\{?(?:0|BASH_SOURCE)\b(?!(?:\[0\])?(?:%|##))/;
const PATH_PROGRAM = /^(?:dirname|basename|realpath|readlink|echo|printf|\[|test|cd)$/;
/** An alias can open a quotation, and shells disagree on where `$'…\'…'` ends. */
const AMBIGUOUS_SHELL_SYNTAX = /\balias\s|\$'[^']*\\'/;
const SHELL_SEPARATOR = /\\\n|#[^\n]*|\n|[^ \t\n#\\]+|\\/g;
const ATOMIC_NODE_TYPES = new Set(['Word', 'HereDocBody', 'HereDocDelimiter', 'ArithmeticCommand', 'ArithmeticFor']);

/** Lists the nodes whose text is significant in its entirety. A comment can occur only between them. */
function listAtomicNodes(node: SyntaxNode, nodes: SyntaxNode[] = []): SyntaxNode[] {
  if (ATOMIC_NODE_TYPES.has(node.type)) nodes.push(node);
  else forEachChild(node, (child) => void listAtomicNodes(child, nodes));
  return nodes;
}

function listShellElements(code: string): CodeElement[] | undefined {
  const { hasSyntaxError, commands, inputFiles } = parseShell(code);
  const readsOwnSource =
    inputFiles.some(({ text }) => OWN_PATH.test(text)) ||
    commands.some(({ words: [name, ...args], assignments }) => {
      const isOwnPath = ({ value }: { value: string }): boolean =>
        OWN_PATH.test(value) && /^(?:\w+=)?"?\$(?!\()\S+$/.test(value);
      return assignments.some(isOwnPath) || (args.some(isOwnPath) && !PATH_PROGRAM.test(name?.value ?? ''));
    });
  if (hasSyntaxError || readsOwnSource || AMBIGUOUS_SHELL_SYNTAX.test(code)) return undefined;
  const elements: CodeElement[] = [];
  let offset = 0;
  let isLineStart = true;
  const nodes = listAtomicNodes(parseShellSyntax(code)).sort((a, b) => a.pos - b.pos);
  for (const { pos, end } of [...nodes, { pos: code.length, end: code.length }]) {
    if (pos < offset) return undefined;
    for (const { 0: text, index } of code.slice(offset, pos).matchAll(SHELL_SEPARATOR)) {
      const isComment = text.startsWith('#');
      // A comment starts at the start of a word and extends to the end of its line.
      const isDelimited =
        /^[ \t\n;]?$/.test(code.charAt(offset + index - 1)) && /^\n?$/.test(code.charAt(offset + index + text.length));
      if (isComment && !isDelimited) return undefined;
      const span = { start: offset + index, end: offset + index + text.length };
      if (text !== '\n' || !isLineStart) elements.push({ text, isComment, span });
      if (!isComment) isLineStart = text === '\n';
    }
    // The preceding character distinguishes `a=b` from `a= b`.
    if (end > pos) {
      elements.push({
        text: `${/\s/.test(code[pos - 1] ?? ' ') ? ' ' : '+'}${code.slice(pos, end)}`,
        isComment: false,
        span: { start: pos, end },
      });
    }
    isLineStart = false;
    offset = end;
  }
  return elements;
}

function listSourceElements(code: string, language: SourceLanguage): CodeElement[] | undefined {
  const { tokens, comments, isAmbiguous } = lexCode(code, language);
  if (isAmbiguous || READS_OWN_SOURCE.test(code) || (language === 'python' && OTHER_ENCODING.test(code))) {
    return undefined;
  }
  let previousEnd = 0;
  return [...tokens, ...comments]
    .sort((a, b) => a.offset - b.offset)
    .map(({ type, text, offset, indentation }) => {
      const span = { start: offset, end: offset + text.length };
      if (type === 'comment') return { text, isComment: true, span };
      // Line starts, indentation and adjacency can all be significant.
      const separator = indentation === undefined ? (offset > previousEnd ? ' ' : '') : `\n${indentation}`;
      previousEnd = span.end;
      return { text: separator + text, isComment: false, span };
    });
}

function listElements(code: string, language: SourceLanguage | 'shell'): CodeElement[] | undefined {
  try {
    return language === 'shell' ? listShellElements(code) : listSourceElements(code, language);
  } catch (error) {
    // Deep nesting overflows the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Splits `code` into the text that can affect its behaviour and the rest. Returns undefined if that is uncertain. */
function separateComments(code: string, language: Language): SeparatedCode | undefined {
  if (language === 'other' || code.includes('\0')) return undefined;
  const elements = listElements(code, language);
  if (!elements) return undefined;
  // A shebang takes effect only on the first line.
  const significant = [/^#!.*/.exec(code)?.[0] ?? ''];
  const comments: string[] = [];
  const codeSpans: Span[] = [];
  let isMetadata = false;
  for (const { text, isComment, span } of elements) {
    isMetadata = isComment && (isMetadata || METADATA_START.test(text));
    const isCode = !isComment || isMetadata || DIRECTIVE_COMMENT.test(text);
    (isCode ? significant : comments).push(text);
    if (isCode) codeSpans.push(span);
  }
  // A blank line inside or a comment after a metadata block can change where the block ends.
  significant.push(...(code.match(/^# *\/\/\/.*(?:\r?\n#.*)*/gm) ?? []));
  return { significant, comments, codeSpans };
}

export function differsOnlyInComments(baseCode: string, headCode: string, language: Language): boolean {
  const [base, head] = [separateComments(baseCode, language), separateComments(headCode, language)];
  if (!base || !head) return false;
  return isDeepStrictEqual(base.significant, head.significant) && !isDeepStrictEqual(base.comments, head.comments);
}

/** Returns the zero-based indexes of the lines that are blank or certainly contain only comments. */
export function collectCommentLines(code: string, language: Language): Set<number> {
  const codeSpans = separateComments(code, language)?.codeSpans;
  const lineIndexes = new Set(codeSpans && code.split('\n').keys());
  const lineIndex = new LineIndex(code);
  for (const { start, end } of codeSpans ?? []) {
    const lastLine = lineIndex.getPosition(Math.max(start, end - 1)).line;
    for (let { line } = lineIndex.getPosition(start); line <= lastLine; line++) lineIndexes.delete(line - 1);
  }
  return lineIndexes;
}
