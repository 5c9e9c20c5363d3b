// Builds deduplicated rows, highest risk first, of what the repository lets Claude do without a permission prompt.
import { removeDuplicates } from '../../core/collections.ts';
import type { HostId } from '../../core/facts/hosts.ts';
import { getBasename } from '../../core/text/paths.ts';
import { compareText, formatList, quoteText } from '../../core/text/strings.ts';
import type { CapabilityReport, FileReport, Report, SkillReport } from '../../engine/report/report.ts';
import { HOSTS } from '../../hosts/registry.ts';
import { compareByRiskDescending } from '../../shell/risk.ts';
import { isSkill } from '../summary/costs.ts';
import { createDisplayNameLookup } from '../summary/skill-table.ts';

export type PermissionOwner = SkillReport | FileReport;
type Permission = Omit<CapabilityReport, 'kind'> & { kind: CapabilityReport['kind'] | 'unreviewed' };

export interface PermissionRow extends Pick<Permission, 'risk' | 'kind' | 'trigger'> {
  /** The host that reads the file. Skills, which hosts share, are listed under Claude Code. */
  host: HostId;
  /** When the file takes effect. */
  loadScope: string;
  /** Uses backtick quoting, like a finding's message. */
  text: string;
  path: string;
  line: number;
  /** Set if the row stands for several files. `path` and `line` then locate the first. */
  merged?: { fileCount: number; fileNames: string } | undefined;
}

const MAX_SUBJECT_LENGTH = 300;
const MAX_SCRIPTS = 8;
/** A row that occurs in more files than this is merged into one row. */
const MAX_REPEATS = 3;
const FILE_LOAD_SCOPES: Record<FileReport['kind'], string> = {
  settings: 'in every session',
  mcp: 'in every session, once the server is approved',
  memory: 'in every session',
  agent: 'when the agent runs',
  plugin: 'wherever the plugin is enabled',
};
const UNREVIEWED_PERMISSION: Omit<Permission, 'subject'> = {
  kind: 'unreviewed',
  risk: 'critical',
  reason: 'could not be read, and may allow anything',
  trigger: 'automatic',
  line: 1,
  via: [],
};

/** Returns the `owners` that the change does not remove, highest risk first. */
export const listCurrentOwners = <T extends PermissionOwner>(owners: readonly T[]): T[] =>
  owners.filter(({ change }) => change !== 'removed').sort(compareByRiskDescending);

export const listPermissions = ({ unreviewed, capabilities }: PermissionOwner): Permission[] => [
  ...unreviewed.map((subject) => ({ ...UNREVIEWED_PERMISSION, subject })),
  ...capabilities,
];

function describeLoadScope(owner: PermissionOwner): string {
  if (!isSkill(owner)) {
    // Other hosts differ in whether they ask before a server starts, which each row's text states.
    return FILE_LOAD_SCOPES[owner.kind === 'mcp' && owner.host !== 'claude-code' ? 'settings' : owner.kind];
  }
  const invoker = !owner.modelInvocable ? 'the user' : owner.userInvocable ? 'Claude or the user' : 'Claude';
  return `when ${invoker} invokes the skill${owner.loaded ? '' : ', once it is installed'}`;
}

/** The low-risk grants of one file share a row, even if their reasons differ. */
const isLowRiskGrant = ({ kind, risk }: Permission): boolean => kind === 'grant' && risk === 'low';

const formatDependencyChain = (via: readonly string[]): string =>
  via.length > 0 ? ` (via ${via.map((step) => quoteText(step)).join(' → ')})` : '';

function describePermissionGroup(group: [Permission, ...Permission[]]): string {
  const [{ kind, reason, via }] = group;
  const subjects = removeDuplicates(group.map(({ subject }) => quoteText(subject, MAX_SUBJECT_LENGTH)));
  // Sort grants so that the same set produces the same row in every file.
  const subjectList = formatList(kind === 'grant' ? subjects.sort(compareText) : subjects, Infinity);
  if (group.some((permission) => permission.reason !== reason)) return subjectList;
  return `${subjects.length > 1 ? 'each of ' : ''}${subjectList} ${reason}${formatDependencyChain(via)}`;
}

/** Describes the `scripts` that a row's commands depend on but do not name directly. */
function describeScripts(scripts: readonly Permission[]): string {
  const indirectScripts = scripts.filter(({ subject, via }) => !via[0]?.includes(getBasename(subject)));
  const quoteSubjects = (permissions: readonly Permission[]): string[] =>
    removeDuplicates(permissions.map(({ subject }) => quoteText(subject, MAX_SUBJECT_LENGTH)));
  const names = quoteSubjects(indirectScripts.toSorted((a, b) => a.via.length - b.via.length));
  // Omit the dependency chains: for a command that runs the project's source, they would dominate the output.
  if (names.length > MAX_SCRIPTS) return `; depends on ${formatList(names, MAX_SCRIPTS)} (\`--format json\` lists all)`;
  const chainDescriptions = [...Map.groupBy(indirectScripts, ({ via }) => formatDependencyChain(via.slice(1)))].map(
    ([chain, chainScripts]) => formatList(quoteSubjects(chainScripts), MAX_SCRIPTS) + chain,
  );
  return chainDescriptions.length > 0 ? `; depends on ${formatList(chainDescriptions, MAX_SCRIPTS)}` : '';
}

function createOwnerRows(owner: PermissionOwner): PermissionRow[] {
  const permissions = listPermissions(owner);
  const subjects = new Set(permissions.filter(({ kind }) => kind !== 'script').map(({ subject }) => subject));
  // A low-risk script is listed in the row of the capability that runs it.
  const isAttachedScript = ({ kind, risk, via: [parentSubject = ''] }: Permission): boolean =>
    kind === 'script' && risk === 'low' && subjects.has(parentSubject);
  const scriptsByParent = Map.groupBy(permissions.filter(isAttachedScript), ({ via }) => via[0]);
  const groups = Map.groupBy(
    permissions.filter((permission) => !isAttachedScript(permission)),
    (permission) =>
      isLowRiskGrant(permission)
        ? ''
        : [permission.risk, permission.kind, permission.trigger, permission.reason, ...permission.via].join('\0'),
  );
  return [...groups.values()].map((group) => {
    const [{ risk, kind, trigger, line }] = group;
    const scripts = removeDuplicates(group.map(({ subject }) => subject)).flatMap(
      (subject) => scriptsByParent.get(subject) ?? [],
    );
    const text = describePermissionGroup(group) + describeScripts(scripts);
    const host = isSkill(owner) ? 'claude-code' : owner.host;
    return { host, risk, kind, trigger, loadScope: describeLoadScope(owner), text, path: owner.path, line };
  });
}

function mergeDuplicateRows(
  rows: [PermissionRow, ...PermissionRow[]],
  getDisplayName: (path: string) => string,
): PermissionRow[] {
  if (rows.length <= MAX_REPEATS) return rows;
  const names = rows.map(({ path }) => quoteText(getDisplayName(path), Infinity));
  return [{ ...rows[0], merged: { fileCount: rows.length, fileNames: formatList(names, Infinity) } }];
}

const HOST_IDS = Object.keys(HOSTS);

/** Returns undefined if all `rows` belong to Claude Code, so that the output need not name a host. */
export const findHostNameGetter = (rows: readonly PermissionRow[]): ((row: PermissionRow) => string) | undefined =>
  rows.some(({ host }) => host !== 'claude-code') ? ({ host }) => HOSTS[host].name : undefined;

/** Sorts by host, then by descending risk. Within one risk level, automatic triggers come first. */
export const comparePermissionRows = (a: PermissionRow, b: PermissionRow): number =>
  HOST_IDS.indexOf(a.host) - HOST_IDS.indexOf(b.host) ||
  compareByRiskDescending(a, b) ||
  Number(b.trigger === 'automatic') - Number(a.trigger === 'automatic');

export function createPermissionRows(report: Report): PermissionRow[] {
  const getDisplayName = createDisplayNameLookup(report);
  const rows = [...listCurrentOwners(report.files), ...listCurrentOwners(report.skills)].flatMap(createOwnerRows);
  const duplicateRows = Map.groupBy(rows, ({ host, risk, kind, loadScope, text }) =>
    [host, risk, kind, loadScope, text].join('\0'),
  );
  return [...duplicateRows.values()]
    .flatMap((duplicates) => mergeDuplicateRows(duplicates, getDisplayName))
    .sort(comparePermissionRows);
}
