import { formatCount } from '../../core/text/strings.ts';
import { escapeLogLine } from '../escape.ts';
import type { InventoryView } from '../inventory/inventory.ts';
import { findHostNameGetter, type PermissionRow } from '../inventory/permission-rows.ts';
import { formatTerminalTable } from './columns.ts';
import { joinBlocks, RISK_STYLE, styleMessage, styleMessages, type TerminalOptions } from './style.ts';

type InventoryOptions = Pick<TerminalOptions, 'styleText' | 'toDisplayPath'>;

function formatPermissionLines(row: PermissionRow, { styleText, toDisplayPath }: InventoryOptions): string[] {
  const { path, line, merged, kind, text } = row;
  const location = merged ? formatCount(merged.fileCount, 'file') : `${toDisplayPath(path)}:${line}`;
  const firstLine = `  ${styleText(escapeLogLine(location), 'bold')}  ${styleText(`${kind}:`, 'dim')} ${styleMessage(text, styleText)}`;
  return merged ? [firstLine, `    in ${styleMessage(merged.fileNames, styleText)}`] : [firstLine];
}

export function formatTerminalInventory(view: InventoryView, options: InventoryOptions): string {
  const { permissionRows = [], tables = [], listItems = [], footnotes } = view;
  const { styleText } = options;
  const getHostName = findHostNameGetter(permissionRows);
  const rowsByHeading = Map.groupBy(
    permissionRows,
    (row) => `${getHostName ? `${getHostName(row)}: risk` : 'Risk'} ${row.risk}, ${row.loadScope}:`,
  );
  return joinBlocks([
    ...[...rowsByHeading].map(([heading, rows]) => [
      styleText(heading, RISK_STYLE[rows[0].risk], 'bold'),
      ...rows.flatMap((row) => formatPermissionLines(row, options)),
    ]),
    ...tables.map((table) => formatTerminalTable(table, styleText)),
    styleMessages(listItems, styleText),
    styleMessages(footnotes, styleText),
  ]);
}
