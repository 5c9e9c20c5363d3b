import type { Finding, Severity } from '../../core/finding.ts';
import { formatList } from '../../core/text/strings.ts';
import { RULES } from '../../rules/index.ts';
import { encodeUrlPath } from '../escape.ts';
import { formatCodeSpan, formatMarkdownMessage } from './escape.ts';
import type { Section } from './sections.ts';

/** Matches a relative link to a documentation page, which would not resolve from a summary. */
const RELATIVE_LINK = /\[([^\]]+)\]\((?!https:)[^)]*\)/g;

export const formatRuleLink = (id: string, rulesUrl: string | undefined): string => `[${id}](${rulesUrl ?? ''}#${id})`;

export function createRuleSection(findings: readonly Finding[]): Section {
  const ruleIds = new Set(findings.map(({ rule }) => rule));
  return {
    title: 'About these rules',
    items: RULES.filter(({ id }) => ruleIds.has(id)).map(
      ({ id, summary, rationale }) =>
        `- <a name="${id}"></a>**${id}**: ${summary} ${rationale.replaceAll('\n', ' ').replace(RELATIVE_LINK, '$1')}`,
    ),
    maxVisibleItems: 0,
  };
}

export interface LinkOptions {
  /** Base URL of the checked files. */
  filesUrl?: string | undefined;
  /** URL of the rule reference. */
  rulesUrl?: string | undefined;
}

/** Findings with the same rule, severity, message and help, at different locations. */
export type DuplicateFindings = [Finding, ...Finding[]];

export const SEVERITY_ICONS: Record<Severity, string> = { error: '❌', warning: '⚠️', notice: 'ℹ️' };
export const APPROVED_ICON = '✅';

const MAX_LOCATIONS = 3;
/** Limits the size of an overflow item, so that the summary can drop items individually to fit. */
const MAX_OVERFLOW_LOCATIONS = 20;

function formatLocationLink({ path, line }: Finding, { filesUrl }: LinkOptions): string {
  if (filesUrl === undefined) return formatCodeSpan(`${path}:${line}`);
  // The URL contains the full path. Without `plain=1`, GitHub renders Markdown files and ignores the line anchor.
  return `[${formatCodeSpan(`${path.split('/').slice(-2).join('/')}:${line}`)}](${filesUrl}/${encodeUrlPath(path)}?plain=1#L${line})`;
}

export const groupDuplicateFindings = (findings: readonly Finding[]): DuplicateFindings[] => [
  ...Map.groupBy(findings, ({ rule, severity, message, help }) => [rule, severity, message, help].join('\0')).values(),
];

/** Returns a formatter for the items of one list. The formatter emits each distinct help text only once. */
export function createFindingFormatter(
  links: LinkOptions,
  maxLocations = MAX_LOCATIONS,
): (duplicates: DuplicateFindings, badge?: string) => string {
  const emittedHelp = new Set<string>();
  return (duplicates, badge = SEVERITY_ICONS[duplicates[0].severity]) => {
    const [{ message, help, rule }] = duplicates;
    const locations = formatList(
      duplicates.map((finding) => formatLocationLink(finding, links)),
      maxLocations,
    );
    const helpSuffix = help && !emittedHelp.has(help) ? `<br>${formatMarkdownMessage(help)}` : '';
    emittedHelp.add(help);
    return `- ${badge} ${locations}: ${formatMarkdownMessage(message)} (${formatRuleLink(rule, links.rulesUrl)})${helpSuffix}`;
  };
}

/** Formats items, without help, for the locations of each group beyond `MAX_LOCATIONS`. */
export function formatOverflowItems(
  groups: readonly DuplicateFindings[],
  links: LinkOptions,
  badge?: string,
): string[] {
  const formatItem = createFindingFormatter(links, MAX_OVERFLOW_LOCATIONS);
  return groups.flatMap((duplicates) => {
    const overflowFindings = duplicates.slice(MAX_LOCATIONS).map((finding, index) => ({ ...finding, help: '', index }));
    return [...Map.groupBy(overflowFindings, ({ index }) => Math.floor(index / MAX_OVERFLOW_LOCATIONS)).values()].map(
      (chunk) => formatItem(chunk, badge),
    );
  });
}
