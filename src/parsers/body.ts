// Finds the injected commands and attachments in a skill body. Like the host, uses plain patterns and ignores Markdown
// structure.
import { LIMITS } from '../core/limits.ts';
import { shiftSpan, type Span } from '../core/text/lines.ts';
import { getMatchSpan, listMatches } from '../core/text/patterns.ts';
import { substituteEmptyArguments } from './arguments.ts';

export interface InjectedCommand {
  command: string;
  span: Span;
  block: boolean;
}

export interface Attachment {
  path: string;
  span: Span;
}

/** Replaces inline code with spaces, except a code span that follows `!` or another backtick. */
const maskInlineCode = (body: string): string =>
  body.replace(/`[^`\n]+`/g, (code, offset: number) =>
    body[offset - 1] === '!' || body[offset - 1] === '`' ? code : `\`${' '.repeat(code.length - 2)}\``,
  );

/** Stops after exceeding `LIMITS.items`, which the caller reports. `offset` is the start of `body` in its file. */
export function findInjectedCommands(body: string, offset: number): InjectedCommand[] {
  const commands: InjectedCommand[] = [];
  const collectCommands = (matches: Iterable<RegExpExecArray>, isBlock: boolean): void => {
    for (const match of matches) {
      const command = match[1]?.trim().replaceAll('\r\n', '\n');
      if (
        command &&
        commands.push({ command, span: shiftSpan(getMatchSpan(match), offset), block: isBlock }) > LIMITS.items
      ) {
        return;
      }
    }
  };
  if (body.includes('```!')) collectCommands(body.matchAll(/```!([^]*?)```/g), true);
  if (body.includes('!`')) collectCommands(maskInlineCode(body).matchAll(/(?<!\S)!`([^`]+)`/g), false);
  return commands.sort((a, b) => a.span.start - b.span.start);
}

const ATTACHMENT = /@(?<![^\s。、？！]@)(?:"([^"\n]+)"|(\S+))/g;

function stripTrailingPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && !/\w/.test(word[end - 1] ?? '')) end--;
  return word.slice(0, end);
}

/** Returns every `@path` in `body`, whether or not the file exists. */
function findPathMentions(body: string): Attachment[] {
  return listMatches(body, ATTACHMENT)
    .map((match) => {
      const rawPath = match[1] ?? stripTrailingPunctuation(match[2] ?? '');
      const start = match.index;
      return {
        path: rawPath.split('#')[0] ?? '',
        span: { start, end: start + rawPath.length + (match[1] === undefined ? 1 : 3) },
      };
    })
    .filter(({ path }) => path !== '');
}

/**
 * The host substitutes arguments first, so an empty argument can expose an `@path`. Substitution never forms an
 * injected command, because the host inserts a space (body-arguments-before-mark).
 */
export function findAttachments(body: string, offset: number, argumentNames: readonly string[]): Attachment[] {
  if (!body.includes('@')) return [];
  const substituted = substituteEmptyArguments(body, argumentNames);
  const exposedMentions = substituted
    ? findPathMentions(substituted.text).map(({ path, span }) => ({ path, span: substituted.toOriginalSpan(span) }))
    : [];
  return [...findPathMentions(body), ...exposedMentions].map(({ path, span }) => ({
    path,
    span: shiftSpan(span, offset),
  }));
}
