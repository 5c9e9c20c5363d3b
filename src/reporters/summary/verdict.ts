// Describes the result of a run, its config, and what it did not review. Uses backtick quoting, like a finding's
// message.
import { removeDuplicates } from '../../core/collections.ts';
import { type Finding, SEVERITIES } from '../../core/finding.ts';
import { formatCount, formatList, quoteText } from '../../core/text/strings.ts';
import type { Coverage, Report } from '../../engine/report/report.ts';

const MAX_LISTED_ITEMS = 10;
const MAX_PATHS_PER_RULE = 3;

const formatQuotedItems = (items: readonly string[], maxItems = MAX_LISTED_ITEMS): string =>
  formatList(
    items.map((item) => quoteText(item, 300)),
    maxItems,
  );

export function describeConfigSource({ coverage: { config, policy } }: Report): string {
  const source = config === null ? 'the defaults' : quoteText(config, 300);
  return `Config: ${source}${policy ? ", under the organisation's policy" : ''}.`;
}

function formatIgnoredByRule({ ignored }: Coverage): string {
  const rules = [...Map.groupBy(ignored, ({ rule }) => rule)];
  return rules
    .map(
      ([rule, ignoredFindings]) =>
        `${quoteText(rule)} in ${formatQuotedItems(removeDuplicates(ignoredFindings.map(({ path }) => path)), MAX_PATHS_PER_RULE)}`,
    )
    .join('; ');
}

/** Returns one sentence each for excluded files, project code, ignored findings, disabled rules and unreadable files. */
export function describeOmissions({ coverage, ignored, skills, files }: Report): string[] {
  const { excluded, projectCode, rulesOff } = coverage;
  const unreadPaths = removeDuplicates([...skills, ...files].flatMap(({ unreviewed }) => unreviewed));
  return [
    excluded.length > 0 && `Excluded by the config, so not checked: ${formatQuotedItems(excluded)}.`,
    projectCode.length > 0 &&
      `The config marks ${formatQuotedItems(projectCode)} as project code, so edits there are not reviewed.`,
    ignored > 0 && `The config ignores ${formatCount(ignored, 'finding')}: ${formatIgnoredByRule(coverage)}.`,
    rulesOff.length > 0 && `The config turns off ${formatQuotedItems(rulesOff, Infinity)}.`,
    unreadPaths.length > 0 && `Could not be read: ${formatQuotedItems(unreadPaths)}.`,
  ].filter((sentence) => sentence !== false);
}

/** Returns text such as "1 error and 2 warnings". */
export function formatSeverityCounts(findings: readonly Finding[]): string {
  const counts = SEVERITIES.map((name) => [findings.filter(({ severity }) => severity === name).length, name] as const);
  return formatList(counts.filter(([count]) => count > 0).map(([count, name]) => formatCount(count, name)));
}

/** Returns text such as "2 changed skills and 1 other file", or an empty string if nothing was reviewed. */
export function describeReviewScope({ compared, skills, files, sources }: Report): string {
  const changedPrefix = compared ? 'changed ' : '';
  if (skills.length + files.length === 0 && sources.length > 0) {
    return formatCount(sources.length, `${changedPrefix}source`);
  }
  if (skills.length === 0) return files.length > 0 ? formatCount(files.length, `${changedPrefix}file`) : '';
  const otherFilesSuffix = files.length > 0 ? ` and ${formatCount(files.length, 'other file')}` : '';
  return formatCount(skills.length, `${changedPrefix}skill`) + otherFilesSuffix;
}

/** `countSummary` is the formatted finding count, or an empty string if there are no findings. */
export function describeOutcome(report: Report, countSummary: string): string {
  const { compared, coverage } = report;
  const scope = describeReviewScope(report);
  const excludedSuffix =
    coverage.excluded.length > 0 ? `, with ${formatCount(coverage.excluded.length, 'file')} excluded` : '';
  if (scope) return `${countSummary || `no ${compared ? 'new ' : ''}problems`} in ${scope}${excludedSuffix}`;
  if (countSummary || excludedSuffix) return (countSummary || 'nothing was checked') + excludedSuffix;
  return compared ? 'no skill or permission changed' : 'no skills found';
}
