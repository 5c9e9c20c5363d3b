// Finds the `@path` imports of a memory file. Unlike a skill's attachments, they are ignored in code and comments
// (memory-import-syntax). An import in ambiguous Markdown is included.
import { getLinePrefix } from '../core/text/lines.ts';
import type { Attachment } from './body.ts';
import { type CodeBlock, findBlocks } from './markdown/blocks.ts';

const IMPORT = /(?<![^\s*_~>[`])@((?:[^\s\\`]|\\ )+)/g;
const FENCE_INDENT = /^ *(?=[`~])/;
const INLINE_CODE = /(?<![`\\])(`{1,2})[^`\n]+\1(?!`)/g;
const TRAILING_PUNCTUATION = new Set('.,;:!?)]*_~"\'');
const MAX_PATH_LENGTH = 4096;

const maskText = (text: string): string => ' '.repeat(text.length);

/** Whether Markdown parsers agree that `block` of `text` is code. They differ on nesting and on uneven indentation. */
function isUnambiguousCode({ start, end, isFenced, isNested }: CodeBlock, text: string): boolean {
  if (!isFenced) {
    const previousLine = getLinePrefix(text, Math.max(0, start - 1));
    return !isNested && (previousLine.trim() === '' || previousLine.startsWith('#'));
  }
  const source = text.slice(start, end);
  const indent = FENCE_INDENT.exec(source)?.[0];
  return indent !== undefined && source.split('\n').every((line) => line.startsWith(indent) || line.trim() === '');
}

/** Replaces code blocks and inline code with spaces. */
function maskCode(text: string): string {
  let maskedText = '';
  for (const block of findBlocks(text, 0).code) {
    if (!isUnambiguousCode(block, text)) continue;
    const source = text.slice(block.start, block.end);
    maskedText += text.slice(maskedText.length, block.start) + source.replace(/[^\n]+/g, maskText);
  }
  return (maskedText + text.slice(maskedText.length)).replace(INLINE_CODE, maskText);
}

/** Replaces HTML comments with spaces. A comment that starts mid-line cannot extend past its paragraph. */
function maskComments(text: string): string {
  let maskedText = '';
  for (let start = text.indexOf('<!--'); start >= 0; start = text.indexOf('<!--', maskedText.length)) {
    const end = text.indexOf('-->', start + 2) + 3;
    if (end < 3) break;
    const comment = text.slice(start, end);
    const isComment = start === 0 || text[start - 1] === '\n' || (text[start - 1] !== '\\' && !/\n\s*\n/.test(comment));
    maskedText += text.slice(maskedText.length, start) + (isComment ? maskText(comment) : comment);
  }
  return maskedText + text.slice(maskedText.length);
}

function stripTrailingPunctuation(word: string): string {
  let end = word.length;
  while (TRAILING_PUNCTUATION.has(word[end - 1] ?? '')) end--;
  return word.slice(0, end);
}

/** Returns every import in `text`, whether or not the file exists. */
export function findMemoryImports(text: string): Attachment[] {
  if (!text.includes('@')) return [];
  return Array.from(maskComments(maskCode(text)).matchAll(IMPORT), ({ 1: word = '', index: start }) => {
    const rawPath = stripTrailingPunctuation(word.split('#', 1).join());
    return { path: rawPath.replaceAll('\\ ', ' '), span: { start, end: start + rawPath.length + 1 } };
  }).filter(({ path }) => path !== '' && path.length <= MAX_PATH_LENGTH);
}
