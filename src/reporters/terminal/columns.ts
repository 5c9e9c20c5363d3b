import { getDisplayWidth } from '../../core/text/width.ts';
import { escapeLogLine } from '../escape.ts';
import type { Table, TableCell } from '../table.ts';
import { RISK_STYLE, type Style, type TextStyler } from './style.ts';

/** Possibly untrusted text, with optional styles. */
export type StyledCell = string | [text: string, ...styles: Style[]];

/** A wider cell shifts the remaining cells of its row only. */
const MAX_COLUMN_WIDTH = 60;

export function alignColumns(
  rows: StyledCell[][],
  styleText: TextStyler,
  rightAligned: readonly (boolean | undefined)[] = [],
): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => {
      const [rawText, ...styles] = typeof cell === 'string' ? [cell] : cell;
      const text = escapeLogLine(rawText);
      return {
        styledText: text && styles.length > 0 ? styleText(text, ...styles) : text,
        width: getDisplayWidth(text),
      };
    }),
  );
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, { width }] of row.entries()) {
      widths[index] = Math.max(widths[index] ?? 0, Math.min(MAX_COLUMN_WIDTH, width));
    }
  }
  return cells.map((row) =>
    row
      .map(({ styledText, width }, index) => {
        const padding = ' '.repeat(Math.max(0, (widths[index] ?? 0) - width));
        return rightAligned[index] ? padding + styledText : styledText + padding;
      })
      .join('  ')
      .trimEnd(),
  );
}

function toStyledCell(cell: TableCell): StyledCell {
  if (cell === undefined) return '-';
  return typeof cell === 'string' ? cell.replaceAll('`', '') : [cell.text, RISK_STYLE[cell.risk]];
}

export function formatTerminalTable(table: Table, styleText: TextStyler): string[] {
  if (table.rows.length === 0) return [];
  const header = table.columns.map(({ title }): StyledCell => [title, 'dim']);
  const rightAligned = table.columns.map(({ numeric }) => numeric);
  return alignColumns([header, ...table.rows.map((row) => row.map(toStyledCell))], styleText, rightAligned);
}
