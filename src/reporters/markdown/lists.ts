// Builds the lists of the summary. A widening that a finding reports appears once, as that finding.
import { removeDuplicates, removeDuplicatesBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { formatInteger, formatList } from '../../core/text/strings.ts';
import type { PermissionChange } from '../../engine/diff/permission-changes.ts';
import { RULES } from '../../rules/index.ts';
import { compareByRiskDescending, type Risk } from '../../shell/risk.ts';
import { createMessageExtender, describeWidenings } from '../summary/changes.ts';
import { omitCompletedHelp, sortByPriority, unifyScriptMessages } from '../summary/findings.ts';
import type { Summary } from '../summary/summary.ts';
import { formatSeverityCounts } from '../summary/verdict.ts';
import { formatMarkdownMessage } from './escape.ts';
import {
  APPROVED_ICON,
  createFindingFormatter,
  type DuplicateFindings,
  formatOverflowItems,
  groupDuplicateFindings,
  type LinkOptions,
} from './findings.ts';
import { createScriptSection } from './scripts.ts';
import type { Section } from './sections.ts';
import { RISK_ICONS } from './table.ts';

const PERMISSION_RULE_IDS = new Set(RULES.filter(({ group }) => group === 'permissions').map(({ id }) => id));

interface ChangeMatches {
  /** All findings. The message of a finding that reports a widening also names what the widening replaces. */
  reported: Finding[];
  /** The risk of the widening, for each entry of `reported` that reports one. */
  risks: Map<Finding, Risk>;
  /** The changes that no finding reports. */
  unreported: PermissionChange[];
}

function matchChangesToFindings(changes: readonly PermissionChange[], findings: readonly Finding[]): ChangeMatches {
  const widened = changes.filter(({ direction }) => direction === 'widened');
  const changesBySubject = Map.groupBy(widened, ({ path, subject }) => `${path}\0${subject}`);
  // Each finding consumes one change, so that two hooks with the same command are both listed.
  const findingChanges = findings.map(({ owner, subject, rule }) =>
    PERMISSION_RULE_IDS.has(rule) ? changesBySubject.get(`${owner}\0${subject}`)?.shift() : undefined,
  );
  const matchedChanges = new Set(findingChanges.filter((change) => change !== undefined));
  const extendMessage = createMessageExtender([...matchedChanges]);
  const risks = new Map<Finding, Risk>();
  const reported = findings.map((finding, index) => {
    const change = findingChanges[index];
    if (!change) return finding;
    const extendedFinding = { ...finding, message: extendMessage(finding.message, change) };
    risks.set(extendedFinding, change.risk);
    return extendedFinding;
  });
  return { reported, risks, unreported: changes.filter((change) => !matchedChanges.has(change)) };
}

export interface ListOptions extends LinkOptions {
  /** Fingerprints of the findings that have an inline comment. */
  inlineFingerprints?: ReadonlySet<string> | undefined;
}

const MAX_VISIBLE_ITEMS = { blocking: 6, changes: 6, warnings: 3 };

const formatRiskBadge = (risk: Risk): string => `${RISK_ICONS[risk]} ${risk} ·`;

/** If `groups` exceed `maxVisibleItems`, reorders them so that many findings of one rule cannot hide another rule. */
function moveFirstOfEachRuleAhead(groups: DuplicateFindings[], maxVisibleItems: number): DuplicateFindings[] {
  if (groups.length <= maxVisibleItems) return groups;
  return removeDuplicates([...removeDuplicatesBy(groups, ([{ rule }]) => rule), ...groups]);
}

/** Appends the count of each rule to `title` if some of `findings` may be collapsed. */
function appendRuleCounts(title: string, findings: readonly Finding[]): string {
  if (findings.length <= MAX_VISIBLE_ITEMS.blocking) return title;
  const counts = [...Map.groupBy(findings, ({ rule }) => rule)].map(
    ([rule, { length }]) => `${formatInteger(length)} ${rule}`,
  );
  return `${title}: ${formatList(counts, MAX_VISIBLE_ITEMS.blocking)}`;
}

function createFindingSection(
  title: string,
  expandedFindings: Finding[],
  collapsedFindings: Finding[],
  maxVisibleItems: number,
  links: LinkOptions,
  badge?: string,
): Section {
  const [expandedGroups, collapsedGroups] = [
    moveFirstOfEachRuleAhead(groupDuplicateFindings(sortByPriority(expandedFindings)), maxVisibleItems),
    groupDuplicateFindings(sortByPriority(collapsedFindings)),
  ];
  const formatItem = createFindingFormatter(links);
  const groups = [...expandedGroups, ...collapsedGroups];
  const items = [
    ...groups.map((duplicates) => formatItem(duplicates, badge)),
    ...formatOverflowItems(groups, links, badge),
  ];
  return { title, items, maxVisibleItems: Math.min(maxVisibleItems, expandedGroups.length) };
}

export function createListSections(summary: Summary, options: ListOptions) {
  const { report, visibleFindings, narrowings } = summary;
  const { reported, risks, unreported } = matchChangesToFindings(report.permissionChanges, visibleFindings);
  const blocking = reported.filter((finding) => finding.blocking);
  const wideningGroups = groupDuplicateFindings(reported.filter((finding) => !finding.blocking && risks.has(finding)));
  const others = reported.filter((finding) => !finding.blocking && !risks.has(finding));
  const isCollapsed = ({ severity, fingerprint }: Finding): boolean =>
    severity === 'notice' || (options.inlineFingerprints?.has(fingerprint) ?? false);

  const formatItem = createFindingFormatter(options);
  const widenings = [
    ...wideningGroups.map((duplicates) => ({ risk: risks.get(duplicates[0]) ?? 'none', duplicates })),
    ...describeWidenings(report, unreported),
  ].sort(compareByRiskDescending);
  const widenedItems = widenings.map((widening) =>
    'text' in widening
      ? `- ${formatRiskBadge(widening.risk)} ${formatMarkdownMessage(widening.text)}`
      : formatItem(widening.duplicates, formatRiskBadge(widening.risk)),
  );
  const narrowedItems = narrowings.map((text) => `- ➖ ${formatMarkdownMessage(text)}`);
  const hasBlockingWidening = blocking.some((finding) => risks.has(finding));
  return {
    blocking: createFindingSection(
      appendRuleCounts(report.verdict === 'pass' ? 'Approved' : 'Blocking', blocking),
      unifyScriptMessages(blocking).map((finding) => omitCompletedHelp(finding, report.verdict)),
      [],
      MAX_VISIBLE_ITEMS.blocking,
      options,
      report.verdict === 'pass' ? APPROVED_ICON : undefined,
    ),
    changes: {
      title:
        widenedItems.length > 0
          ? `${hasBlockingWidening ? 'Other permission' : 'Permission'} changes`
          : 'Narrowed or removed permissions',
      items: [...widenedItems, ...formatOverflowItems(wideningGroups, options), ...narrowedItems],
      // Narrowings are expanded only if there is no widening and no blocking finding.
      maxVisibleItems: Math.min(
        MAX_VISIBLE_ITEMS.changes,
        widenedItems.length || (blocking.length > 0 ? 0 : narrowedItems.length),
      ),
    },
    scripts: createScriptSection(report),
    others: createFindingSection(
      `Not blocking: ${formatSeverityCounts(others)}`,
      others.filter((finding) => !isCollapsed(finding)),
      others.filter(isCollapsed),
      MAX_VISIBLE_ITEMS.warnings,
      options,
    ),
  } satisfies Record<string, Section>;
}
