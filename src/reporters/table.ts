// The format-independent table model.
import type { Risk } from '../shell/risk.ts';

/** Text uses backtick quoting, like a finding's message. `undefined` is rendered as a dash. */
export type TableCell = string | { text: string; risk: Risk } | undefined;

export interface ColumnHeader {
  title: string;
  numeric?: true;
  /** For a chart, which needs a monospace font. */
  terminalOnly?: true;
}

export interface Column<Row> extends ColumnHeader {
  getCell: (row: Row) => TableCell;
}

export interface Table {
  columns: ColumnHeader[];
  rows: TableCell[][];
}

/** Omits each column whose cell is `undefined` in more than half of `rows`. */
export function createTable<Row>(rows: readonly Row[], candidateColumns: readonly Column<Row>[]): Table {
  const columns = candidateColumns.filter(
    ({ getCell }) => rows.filter((row) => getCell(row) !== undefined).length * 2 >= rows.length,
  );
  return { columns, rows: rows.map((row) => columns.map(({ getCell }) => getCell(row))) };
}
