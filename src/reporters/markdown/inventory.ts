import { quoteText } from '../../core/text/strings.ts';
import type { InventoryView } from '../inventory/inventory.ts';
import { findHostNameGetter, type PermissionRow } from '../inventory/permission-rows.ts';
import { type Column, createTable } from '../table.ts';
import { formatMarkdownMessage } from './escape.ts';
import { joinParagraphs } from './sections.ts';
import { formatMarkdownTable } from './table.ts';

const TRIGGER_LABELS: Record<PermissionRow['trigger'], string> = { automatic: 'automatically', model: 'by the model' };

const PERMISSION_COLUMNS: Column<PermissionRow>[] = [
  { title: 'Risk', getCell: ({ risk }) => ({ risk, text: risk }) },
  { title: 'Where', getCell: ({ path, line, merged }) => merged?.fileNames ?? quoteText(`${path}:${line}`, Infinity) },
  { title: 'What', getCell: ({ kind, text }) => `${kind}: ${text}` },
  { title: 'Started', getCell: ({ trigger }) => TRIGGER_LABELS[trigger] },
  { title: 'When', getCell: ({ loadScope }) => loadScope },
];

export function formatMarkdownInventory(view: InventoryView): string {
  const { title, permissionRows = [], tables = [], listItems = [], footnotes } = view;
  const getHostName = findHostNameGetter(permissionRows);
  const columns = getHostName ? [{ title: 'Host', getCell: getHostName }, ...PERMISSION_COLUMNS] : PERMISSION_COLUMNS;
  const markdown = joinParagraphs(
    `### ${title}`,
    ...[createTable(permissionRows, columns), ...tables].map(formatMarkdownTable),
    listItems.map((item) => `- ${formatMarkdownMessage(item)}`).join('\n'),
    ...footnotes.map((footnote) => formatMarkdownMessage(footnote)),
  );
  return `${markdown}\n`;
}
