// `skillvet permissions`: what the repository lets each host do without a permission prompt, highest risk first.
import { formatInteger } from '../../core/text/strings.ts';
import type { Report } from '../../engine/report/report.ts';
import { describeUnresolved } from '../summary/unresolved.ts';
import { describeOmissions, describeReviewScope } from '../summary/verdict.ts';
import { type Inventory, pickProperties } from './inventory.ts';
import { createPermissionRows, listCurrentOwners, listPermissions, type PermissionOwner } from './permission-rows.ts';

export const PERMISSIONS_TITLE = 'What agents may do without asking';

function listFootnotes(report: Report): string[] {
  const owners = listCurrentOwners<PermissionOwner>([...report.skills, ...report.files]);
  const counts = [...Map.groupBy(owners, ({ risk }) => risk)].map(
    ([risk, riskOwners]) => `${formatInteger(riskOwners.length)} ${risk}`,
  );
  const total =
    counts.length > 0 ? `${describeReviewScope(report)}, by highest risk: ${counts.join(', ')}.` : 'Nothing to list.';
  return [total, ...describeOmissions(report)];
}

export const permissionInventory: Inventory = {
  createView: (report) => ({
    title: PERMISSIONS_TITLE,
    permissionRows: createPermissionRows(report),
    listItems: describeUnresolved(report.unresolved).map((sentence) => `Unresolved: ${sentence}`),
    footnotes: listFootnotes(report),
  }),
  toJson: ({ skills, files, unresolved }) => ({
    skills: listCurrentOwners(skills).map((skill) => ({
      ...pickProperties(skill, ['path', 'name', 'loaded', 'modelInvocable', 'userInvocable', 'risk', 'grants']),
      capabilities: listPermissions(skill),
    })),
    files: listCurrentOwners(files).map((file) => ({
      ...pickProperties(file, ['path', 'host', 'kind', 'risk']),
      capabilities: listPermissions(file),
    })),
    unresolved,
  }),
};
