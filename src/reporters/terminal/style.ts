import { styleText } from 'node:util';
import type { Severity } from '../../core/finding.ts';
import type { Risk } from '../../shell/risk.ts';
import { escapeLogLine } from '../escape.ts';
import type { SummaryOptions } from '../summary/summary.ts';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan' | 'blue' | 'magenta';
export type TextStyler = (text: string, ...styles: Style[]) => string;

export const applyNoStyle: TextStyler = (text) => text;

// The caller decides whether the stream supports color.
export const applyAnsiStyle: TextStyler = (text, ...styles) => styleText(styles, text, { validateStream: false });

export const SEVERITY_STYLE: Record<Severity, Style> = { error: 'red', warning: 'yellow', notice: 'blue' };
export const RISK_STYLE: Record<Risk, Style> = {
  critical: 'red',
  high: 'magenta',
  medium: 'yellow',
  low: 'green',
  none: 'dim',
};

/** Escapes `message` for a terminal and highlights its backtick-quoted parts. */
export const styleMessage = (message: string, styler: TextStyler): string =>
  styler === applyNoStyle
    ? escapeLogLine(message)
    : escapeLogLine(message).replace(/`[^`]*`/g, (quoted) => styler(quoted, 'cyan'));

export const styleMessages = (messages: readonly string[], styler: TextStyler): string[] =>
  messages.map((message) => styleMessage(message, styler));

/** Joins the non-empty `blocks` with a blank line between them. */
export const joinBlocks = (blocks: readonly (readonly string[])[]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');

export interface TerminalOptions extends SummaryOptions {
  styleText: TextStyler;
  getSource: (path: string) => string | undefined;
  /** Converts a repository-relative path to a path relative to the working directory. */
  toDisplayPath: (path: string) => string;
  /** Displays every finding in detail, regardless of the finding count. */
  showAllDetails?: boolean;
}
