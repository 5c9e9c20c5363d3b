import type { Risk } from '../../shell/risk.ts';
import type { ColumnHeader, Table, TableCell } from '../table.ts';
import { formatMarkdownMessage } from './escape.ts';

export const RISK_ICONS: Record<Risk, string> = { critical: '🔴', high: '🟠', medium: '🟡', low: '🟢', none: '⚪' };

function formatRow(cells: readonly string[], columns: readonly ColumnHeader[]): string {
  const visibleCells = cells.filter((_, index) => !columns[index]?.terminalOnly);
  return `| ${visibleCells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

function formatCell(cell: TableCell): string {
  if (cell === undefined) return '–';
  return typeof cell === 'string'
    ? formatMarkdownMessage(cell)
    : `${RISK_ICONS[cell.risk]} ${formatMarkdownMessage(cell.text)}`;
}

/** Wraps the heading of a numeric column, which would otherwise take width from the other columns. */
const formatHeading = ({ title, numeric }: ColumnHeader): string =>
  numeric ? title.replace(' per ', '<br>per ') : title;

export const formatTableHeader = ({ columns }: Table): string =>
  [columns.map(formatHeading), columns.map(({ numeric }) => (numeric ? '--:' : '---'))]
    .map((cells) => formatRow(cells, columns))
    .join('\n');

export const formatTableRows = ({ rows, columns }: Table): string[] =>
  rows.map((row) => formatRow(row.map(formatCell), columns));

export const formatMarkdownTable = (table: Table): string =>
  table.rows.length > 0 ? [formatTableHeader(table), ...formatTableRows(table)].join('\n') : '';
