// `skillvet permissions <directory>…`: one inventory of several repositories.
import path from 'node:path';
import { quoteText } from '../../core/text/strings.ts';
import type { Report } from '../../engine/report/report.ts';
import type { InventoryView } from './inventory.ts';
import { comparePermissionRows, type PermissionRow } from './permission-rows.ts';
import { permissionInventory, PERMISSIONS_TITLE } from './permissions.ts';

/** `directory` is the repository's root as displayed, with forward slashes. */
export type RepositoryResult = { directory: string } & ({ report: Report } | { error: string });

function prefixRow(row: PermissionRow, directory: string): PermissionRow {
  const { merged } = row;
  return {
    ...row,
    path: path.posix.join(directory, row.path),
    merged: merged && { ...merged, fileNames: `${quoteText(directory, Infinity)}: ${merged.fileNames}` },
  };
}

export function createRepositoriesView(results: readonly RepositoryResult[]): InventoryView {
  const views = results.map((result) => {
    const { permissionRows = [], footnotes }: Omit<InventoryView, 'title'> =
      'report' in result
        ? permissionInventory.createView(result.report)
        : { footnotes: [`Could not be read, so not listed. ${result.error}`] };
    return {
      rows: permissionRows.map((row) => prefixRow(row, result.directory)),
      footnotes: footnotes.map((footnote) => `${quoteText(result.directory, Infinity)}: ${footnote}`),
    };
  });
  return {
    title: PERMISSIONS_TITLE,
    permissionRows: views.flatMap(({ rows }) => rows).sort(comparePermissionRows),
    footnotes: views.flatMap(({ footnotes }) => footnotes),
  };
}

export const toRepositoryJson = (result: RepositoryResult): object => ({
  path: result.directory,
  ...('report' in result
    ? { ...permissionInventory.toJson(result.report), coverage: result.report.coverage }
    : { error: result.error }),
});
