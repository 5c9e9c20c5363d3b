// Parses the shell commands that a skill body instructs the model to run.
import { LIMITS } from '../core/limits.ts';
import type { CodeBlock } from '../parsers/markdown/blocks.ts';
import { findSpanAtOffset, type Outline } from '../parsers/markdown/outline.ts';
import type { SkillDocument } from '../parsers/skill-document.ts';
import { parseShell, type ShellScript } from '../shell/parse.ts';

const SHELL_FENCE = /(?:```|~~~) *(?:(?:ba|z)?sh|shell|console|terminal)\b/i;
const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|console|terminal)\b/i;
const WARNING =
  /\b(?:never|do not|don['’]t|must not|avoid|wrong|bad|incorrect|forbidden|prohibited|dangerous|unsafe|deprecated|anti-?patterns?|instead of)\b|[❌✗🚫⛔]/iu;
const COMMENT = /(?:^|\s)#.*/gm;
const PROMPT = /^ *\$ /;
/** `<name>` is not a pair of redirects. */
const PLACEHOLDER = /<[\w .:|/-]{1,60}>/g;
const MAX_INTRODUCTION_CHARS = 300;
const MAX_BLOCKS = 300;

/** Fast pre-check, which avoids parsing the outline. */
export const mayHaveShellBlock = ({ body }: SkillDocument): boolean => SHELL_FENCE.test(body);

/** Whether the block's heading, its preceding paragraph or a comment in it matches `WARNING`. */
function hasWarningContext(
  { start, content }: CodeBlock,
  { text, bodyStart }: SkillDocument,
  outline: Outline,
): boolean {
  const heading = outline.headings.findLast((candidate) => candidate.start < start)?.title ?? '';
  const precedingText = text.slice(Math.max(bodyStart, start - MAX_INTRODUCTION_CHARS), start).trimEnd();
  const paragraph = precedingText.split(/\n\s*\n|```/).at(-1) ?? '';
  return [heading, paragraph, ...(content.match(COMMENT) ?? [])].some((passage) => WARNING.test(passage));
}

/** Parses `code` from documentation. If any line has a `$ ` prompt, lines without one are treated as output. */
export function parseDocumentedCommand(code: string): ShellScript {
  const lines = code.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const commandLines = lines.filter((line) => PROMPT.test(line)).map((line) => line.replace(PROMPT, ''));
  return parseShell((commandLines.length > 0 ? commandLines : lines).join('\n').replace(PLACEHOLDER, '$$placeholder'));
}

/** Parses the shell code blocks of the body, except those that the body warns against. */
export const parseShellBlocks = (document: SkillDocument, outline: Outline): ShellScript[] =>
  outline.code
    .filter(({ language, content }) => SHELL_LANGUAGE.test(language) && content.length <= LIMITS.commandChars)
    .slice(0, MAX_BLOCKS)
    .filter((block) => !findSpanAtOffset(outline.comments, block.start) && !hasWarningContext(block, document, outline))
    .map(({ content }) => parseDocumentedCommand(content));
