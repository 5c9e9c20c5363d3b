import { LIMITS } from '../core/limits.ts';
import { LineIndex } from '../core/text/lines.ts';
import { formatInteger } from '../core/text/strings.ts';
import { consumeBudget } from '../core/session-state.ts';

/** Enforces the limits on the lists of one document, and records an exceeded limit in `limitError`. */
export class DocumentLimits {
  /** See `Document.limitError`. */
  limitError: string | undefined;
  private totalCommandChars = 0;

  truncateItems<T>(items: T[], noun: string, limit: number = LIMITS.items): T[] {
    if (items.length <= limit) return items;
    this.limitError = `has more than ${formatInteger(limit)} ${noun}`;
    return items.slice(0, limit);
  }

  isGrantWithinLimit(rule: string): boolean {
    return this.isSizeWithinLimit(rule.length, LIMITS.grantChars, 'a grant');
  }

  acceptCommand(command: string): boolean {
    consumeBudget('commands', 1);
    if (!this.isSizeWithinLimit(command.length, LIMITS.commandChars, 'a command')) return false;
    this.totalCommandChars += command.length;
    return this.isSizeWithinLimit(this.totalCommandChars, LIMITS.totalCommandChars, 'commands');
  }

  private isSizeWithinLimit(size: number, limit: number, noun: string): boolean {
    if (size > limit) this.limitError = `has ${noun} of more than ${formatInteger(limit)} characters`;
    return size <= limit;
  }
}

/** The decoded text of a reviewed file. Parsers enforce the limits, so later stages do not have to. */
export interface Document {
  bytes: Buffer;
  text: string;
  lines: LineIndex;
  /** The exceeded limit, as a verb phrase. Content beyond a limit is omitted from the document. */
  limitError: string | undefined;
}

export function createTextDocument(bytes: Buffer): Document {
  const text = bytes.toString();
  return { bytes, text, lines: new LineIndex(text), limitError: undefined };
}

export const isLfsPointer = (bytes: Buffer): boolean =>
  bytes.length < 1024 && bytes.toString('latin1').startsWith('version https://git-lfs.');
