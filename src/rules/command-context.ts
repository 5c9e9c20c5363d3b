// Classifies the Markdown context of an injected command. The host runs it in any context, even a comment or code
// block.
import { getLinePrefix, getLineSuffix } from '../core/text/lines.ts';
import type { CommandCapability } from '../hosts/capability.ts';
import { findSpanAtOffset, type Outline } from '../parsers/markdown/outline.ts';
import type { SkillDocument } from '../parsers/skill-document.ts';

type LocatedCommand = Pick<CommandCapability, 'subject' | 'span' | 'block'>;
type EnclosingContext = 'an HTML comment' | 'a code block' | 'inline code' | 'a sentence';

export const ESCAPE_EXAMPLE_HELP = 'If it is only an example, put a `\\` before the `!`.';

/** A code span ends at the next run of backticks that has the length of its opener. */
const CLOSED_CODE_SPAN = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g;
const INTRODUCES_EXAMPLE = /(?:\be\.g\.|\bfor example|\bexample:|\bsuch as|\bsyntax(?: is)?|\blike)[ ,:]*$/i;
const NAMES_SYNTAX = /^ +(?:syntax|notation|pattern|placeholder)/;
const PLACEHOLDER = /^(?:<[^<>]*>|(?:(?:shell|bash|your|some)[- ])?(?:command|cmd)|\.\.\.|…)$/;
const STARTS_CODE_OR_COMMENT = /``|~~~|<!--|^[ >]*(?: {4}|\t)/m;

/** Whether `body` contains a code block, a comment or a code span that can enclose a command. */
export const mayHideCommands = ({ body }: SkillDocument): boolean => STARTS_CODE_OR_COMMENT.test(body);

const endsInOpenCodeSpan = (linePrefix: string): boolean =>
  /` ?$/.test(linePrefix) && /` ?$/.test(linePrefix.replace(CLOSED_CODE_SPAN, 'code'));

export function findEnclosingContext(
  { span, block }: LocatedCommand,
  { text }: SkillDocument,
  outline: Outline,
): EnclosingContext | undefined {
  if (findSpanAtOffset(outline.comments, span.start)) return 'an HTML comment';
  const codeBlock = findSpanAtOffset(outline.code, span.start);
  if (codeBlock) return codeBlock.language.startsWith('!') ? undefined : 'a code block';
  const linePrefix = getLinePrefix(text, span.start);
  if (endsInOpenCodeSpan(linePrefix)) return 'inline code';
  return block && linePrefix.trim() !== '' ? 'a sentence' : undefined;
}

/** Whether `command` is probably an example that the author did not intend to run. */
export const isExampleCommand = (command: LocatedCommand, document: SkillDocument, outline: Outline): boolean =>
  findEnclosingContext(command, document, outline) !== undefined ||
  PLACEHOLDER.test(command.subject) ||
  INTRODUCES_EXAMPLE.test(getLinePrefix(document.text, command.span.start)) ||
  NAMES_SYNTAX.test(getLineSuffix(document.text, command.span.end));
