// Parses the approval command in a comment.
import type { Token } from 'markdown-it';
import { APPROVAL_COMMAND, APPROVAL_PROMPT_PHRASE, REJECTION_REASONS } from './messages.ts';

/** The digests that a comment approves, or the reason why its approval command is invalid. */
export type ApprovalAttempt = { digests: string[] } | { rejectionReason: string };

const COMMAND_LINE = new RegExp(`^${APPROVAL_COMMAND} +(?<digest>[0-9a-f]+)$`);
/**
 * Matches the command at the start of a line, or anywhere if a digest follows. Does not match other mentions in prose.
 */
const COMMAND_MENTION = /^[ \t>`*-]*\/skillvet\s+approve\b|\/skillvet\s+approve\s+[0-9a-f]{8}/im;

export const hasApprovalCommand = (body: string): boolean => COMMAND_MENTION.test(body);

const endsLine = (token: Token | undefined): boolean => token === undefined || token.type.endsWith('break');

function removeBlockquotes(blocks: readonly Token[]): Token[] {
  let depth = 0;
  return blocks.filter(({ tag, nesting }) => {
    if (tag === 'blockquote') depth += nesting;
    return depth === 0;
  });
}

/** Returns the lines of a top-level paragraph that consist only of plain text. */
const listPlainTextLines = ({ level, children }: Token): string[] =>
  (level === 1 ? (children ?? []) : [])
    .filter(
      (token, index, siblings) =>
        token.type === 'text' && token.level === 0 && [siblings[index - 1], siblings[index + 1]].every(endsLine),
    )
    .map(({ content }) => content);

/** Accepts only an unquoted plain-text command line. Returns undefined if `body` does not contain the command. */
export async function parseApprovalAttempt(body: string): Promise<ApprovalAttempt | undefined> {
  if (!hasApprovalCommand(body)) return undefined;
  const { default: MarkdownIt } = await import('markdown-it');
  const blocks = removeBlockquotes(new MarkdownIt({ html: true }).parse(body, {}));
  const unquotedText = blocks.map(({ content }) => content).join('\n');
  if (!hasApprovalCommand(unquotedText)) return { rejectionReason: REJECTION_REASONS.quoted };
  if (unquotedText.includes(APPROVAL_PROMPT_PHRASE)) return { rejectionReason: REJECTION_REASONS.copied };
  // An HTML tag such as `<blockquote>` or `<details>` also affects the blocks after the one that opens it.
  const tokens = blocks.flatMap((block) => [block, ...(block.children ?? [])]);
  if (tokens.some(({ type }) => type.startsWith('html'))) return { rejectionReason: REJECTION_REASONS.html };
  const digests = blocks.flatMap(listPlainTextLines).flatMap((line) => COMMAND_LINE.exec(line)?.groups?.digest ?? []);
  return digests.length > 0 ? { digests } : { rejectionReason: REJECTION_REASONS.malformed };
}
