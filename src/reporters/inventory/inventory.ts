// The format-independent model of a command that lists data and never blocks.
import type { Report } from '../../engine/report/report.ts';
import type { Table } from '../table.ts';
import type { PermissionRow } from './permission-rows.ts';

/** All text is unescaped and uses backtick quoting, like a finding's message. */
export interface InventoryView {
  title: string;
  permissionRows?: PermissionRow[];
  tables?: Table[];
  listItems?: string[];
  footnotes: string[];
}

export interface Inventory {
  createView: (report: Report) => InventoryView;
  /** Returns the top-level JSON properties other than `version` and `coverage`. */
  toJson: (report: Report) => object;
}

export const pickProperties = <T, K extends keyof T>(record: T, keys: readonly K[]): Pick<T, K> =>
  Object.fromEntries(keys.map((key) => [key, record[key]])) as Pick<T, K>;
